"""What Undo brings back. Whatever else must go to make room, it is never what the visitor typed."""

from strictlab.workshop.samples import samples
from strictlab.workshop.workspace import TEXT_FIELDS, Workspace

DEPTH = 20


def texts_of(workspace: Workspace) -> tuple[str, ...]:
    return tuple(getattr(workspace, name) for name in TEXT_FIELDS)


def has_own_text(workspace: Workspace) -> bool:
    """Whether any text in it is the visitor's, and so cannot be had again from a sample."""
    sample = samples().get(workspace.sample)
    shipped = [Workspace(), *sample.workspaces] if sample else [Workspace()]
    return any(getattr(workspace, name) not in [getattr(each, name) for each in shipped] for name in TEXT_FIELDS)


class History:
    def __init__(self) -> None:
        self.earlier: list[Workspace] = []
        """The next to come back is last. What was undone goes to the far end, so that undo loses nothing either."""
        self.undone = 0

    @property
    def can_undo(self) -> bool:
        return len(self.earlier) > self.undone

    def remember(self, workspace: Workspace) -> None:
        """Of a sample as it ships, only the latest is kept."""
        is_own = has_own_text(workspace)
        kept = [
            each for each in self.earlier if texts_of(each) != texts_of(workspace) and (is_own or has_own_text(each))
        ]
        self.earlier, self.undone = [*kept, workspace], 0
        if len(self.earlier) > DEPTH:
            self.earlier.remove(next((each for each in self.earlier if not has_own_text(each)), kept[0]))

    def undo(self, current: Workspace) -> Workspace:
        restored = self.earlier.pop()
        if self.can_undo and texts_of(restored) == texts_of(current):
            restored = self.earlier.pop()
        self.earlier.insert(0, current)
        self.undone += 1
        return restored

    def redo(self, current: Workspace) -> Workspace:
        self.earlier.append(current)
        self.undone -= 1
        return self.earlier.pop(0)
