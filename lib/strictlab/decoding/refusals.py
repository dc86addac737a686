"""Pick the refused token that best explains a step."""

from collections.abc import Iterable

from strictlab.decoding.grammar import Grammar, Masker
from strictlab.decoding.reasons import ABOUT_CONTENT, Reason, Reasons, RefusalCode
from strictlab.decoding.scanner import Position


class Refusals:
    """Follows the output, and explains the tokens that cannot come next."""

    def __init__(self, grammar: Grammar, masker: Masker) -> None:
        self.reasons = Reasons(grammar.root)
        self.masker = masker
        self.position = Position()
        self.written = b""

    def follow(self, data: bytes) -> None:
        self.position = self.position.after(data)
        self.written += data

    def explain(self, refused: Iterable[int]) -> tuple[int, Reason]:
        """`refused` is best first. A token that is refused only for its layout gives way to one with a deeper cause."""
        vocabulary, found = self.masker.vocabulary, []
        for token in refused:
            data = b"" if token == vocabulary.eos_token_id else vocabulary.tokens[token]
            reason, is_settled = self._why_not(data)
            if reason.code in ABOUT_CONTENT:
                return token, reason
            found.append((token, reason))
            if is_settled:
                break
        return found[0]

    def _why_not(self, data: bytes) -> tuple[Reason, bool]:
        """The reason, and whether the token goes on past its whitespace to something that is allowed."""
        accepted = min(self.masker.accepted_bytes(data), max(len(data) - 1, 0))
        head, tail = data[:accepted], data[accepted:]

        def allows(more: bytes) -> bool:
            return self.masker.allows(head + more) if more else self.masker.can_end_after(head)

        reason = self.reasons.why(self.written + head, self.position.after(head), tail, allows)
        if reason.code is not RefusalCode.WHITESPACE or tail.lstrip() in (b"", tail):
            return reason, False
        if allows(tail.lstrip()):
            return reason, True
        deeper, is_settled = self._why_not(head + tail.lstrip())
        return deeper if deeper.code in ABOUT_CONTENT else reason, is_settled
