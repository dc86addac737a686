"""Find the step at which a field stopped being what the model meant."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from strictlab.codec.wires import Misfit
from strictlab.decoding.fitting import Path, fits, shapes_at
from strictlab.decoding.modes import Decoder
from strictlab.decoding.reasons import ABOUT_CONTENT, ABOUT_KEYS, ABOUT_VALUES, NARROWER, RefusalCode
from strictlab.decoding.sampler import Step
from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json

PICKED = "The mask allowed the model's first choice, but another token was forced or sampled."
LOST = "No rule required this. The scripted model lost its place."
RESHAPED = "The mask refused nothing here. The value does not survive the way to this vendor's shape and back."


class Causes:
    """`written` is the output's value, in the shape that the grammar has."""

    def __init__(self, decoder: Decoder, steps: Sequence[Step], meant: Json, written: Json, is_valid: bool) -> None:
        self.decoder = decoder
        self.steps = steps
        self.meant = meant
        self.written = written
        self.is_valid = is_valid
        self.refusals: dict[str, list[int]] = defaultdict(list)
        self.picks: list[int] = []
        for index, step in enumerate(steps):
            best = max(step.candidates, key=lambda candidate: candidate.after)
            if step.after < best.after:
                self.picks.append(index)
            if step.refusal_code in ABOUT_CONTENT:
                self.refusals[step.place].append(index)

    def of(self, kind: str, pointer: str) -> tuple[int | None, str]:
        """The index of the step, and the cause in words."""
        path = self._path(kind, pointer)
        place = pointers.join(path)
        index = self._refusal(kind, path)
        earlier = [each for each in self.picks if index is None or each < index]
        here = [each for each in earlier if self.steps[each].place == place]
        if here:
            return here[0], PICKED
        if earlier and (index is None or self.is_valid):
            return earlier[0], PICKED
        if index is None:
            return None, RESHAPED if self.decoder.wire and self.decoder.wire.needs_restore else LOST
        step = self.steps[index]
        if step.refusal_code is RefusalCode.VALUE and kind == "changed" and self._was_allowed(pointer, path):
            return index, NARROWER
        if self.is_valid and step.refusal_code is not RefusalCode.NARROWER:
            return index, f"{NARROWER} {step.refusal}"
        return index, step.refusal

    def _was_allowed(self, pointer: str, path: Path) -> bool:
        wanted = pointers.resolve(self.meant, pointer)
        if isinstance(wanted, (dict, list)):
            return False
        return fits(wanted, shapes_at(self.decoder.root, self.written, path))

    def _path(self, kind: str, pointer: str) -> Path:
        """Where the field is in the output. One that was dropped gets a key under what is left of its parent."""
        place = pointer
        if self.decoder.wire:
            with suppress(Misfit):
                place = self.decoder.wire.trace(self.written, pointer)
        path, value = list[str | int](), self.written
        for key in pointers.split(pointers.nearest(self.written, place)):
            path.append(int(key) if isinstance(value, list) else key)
            value = value[path[-1]]
        if kind == "dropped" and isinstance(value, dict):
            path.append(pointers.split(pointer)[-1])
        return tuple(path)

    def _refusal(self, kind: str, path: Path) -> int | None:
        """The nearest refusal: at the field's key, in its value, or else in what holds it."""
        if kind == "invented":
            # What is refused inside an invented value is only filler.
            found = self._around(path) or self._inside(path)
        else:
            found = self._at(path, ABOUT_VALUES) or self._inside(path) or self._around(path)
        return found[0] if found else None

    def _around(self, path: Path) -> list[int]:
        found: list[int] = []
        while path and not found:
            found = self._at_key(path) or self._at(path[:-1], ABOUT_VALUES)
            path = path[:-1]
        return found

    def _at(self, path: Path, codes: tuple[RefusalCode, ...]) -> list[int]:
        return [each for each in self.refusals.get(pointers.join(path), []) if self.steps[each].refusal_code in codes]

    def _inside(self, path: Path) -> list[int]:
        place = pointers.join(path)
        return sorted(found[0] for at, found in self.refusals.items() if f"{at}/".startswith(f"{place}/"))

    def _at_key(self, path: Path) -> list[int]:
        if not path or isinstance(path[-1], int):
            return []
        keys = list(pointers.resolve(self.written, pointers.join(path[:-1])))
        found = self._at(path[:-1], ABOUT_KEYS)
        if path[-1] in keys:
            return [each for each in found if self.steps[each].keys_before == keys.index(path[-1])]
        # A key that was dropped was refused where the model wanted a key, and not where it wanted to close.
        return self._at(path[:-1], (RefusalCode.KEYS,)) or found
