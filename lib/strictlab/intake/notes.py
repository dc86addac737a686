"""What was assumed or left out while a log was read."""

from collections import Counter
from collections.abc import Iterable

from strictlab.jsondata.values import count


class Notes:
    def __init__(self) -> None:
        self._sentences: list[str] = []
        self._counts = Counter[str]()
        self._firsts: dict[str, str] = {}

    def say(self, sentence: str) -> None:
        self._sentences.append(sentence)

    def start_with(self, sentences: Iterable[str]) -> None:
        self._sentences[:0] = sentences

    def tally(self, sentence: str, line: int) -> None:
        """One more record of which the sentence is true. It has {} where their number goes."""
        self._counts[sentence] += 1
        self._firsts.setdefault(sentence, f"line {line:,}")

    def sentences(self) -> list[str]:
        counted = []
        for sentence, number in self._counts.items():
            place = self._firsts[sentence] if number == 1 else f"the first on {self._firsts[sentence]}"
            counted.append(sentence.replace("{}", f"{count(number, 'record')} ({place})", 1))
        return self._sentences + counted
