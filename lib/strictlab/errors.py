"""The errors that Strictlab raises. Each says where, why and what to do."""


class StrictlabError(ValueError):
    def __init__(
        self,
        reason: str,
        remedy: str = "",
        *,
        pointer: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.remedy = remedy
        self.pointer = pointer
        self.line = line
        self.column = column

    @property
    def place(self) -> str:
        parts = []
        if self.line is not None:
            parts.append(f"line {self.line}")
        if self.column is not None:
            parts.append(f"column {self.column}")
        if self.pointer is not None:
            parts.append(self.pointer or "the root")
        return ", ".join(parts)

    def __str__(self) -> str:
        text = f"{self.reason} {self.remedy}".strip()
        return f"At {self.place}: {text}" if self.place else text


class InputError(StrictlabError):
    """A schema, rules file, log, link or value that cannot be read."""


class CannotAdapt(StrictlabError):
    """No schema that the target takes can honestly stand for this one."""
