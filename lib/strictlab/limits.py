"""The limits past which input is refused. docs/performance.md lists them, and a test keeps it current.

Caps on how much is shown or searched stand beside the code that they serve.
"""

import os
from dataclasses import dataclass

from strictlab.errors import InputError

MB = 1_000_000


@dataclass(frozen=True)
class Limit:
    subject: str
    maximum: int
    unit: str

    @property
    def amount(self) -> str:
        if self.unit == "bytes" and self.maximum % MB == 0:
            return f"{self.maximum // MB:,} MB"
        return f"{self.maximum:,} {self.unit}"

    @property
    def breach(self) -> str:
        return f"{self.subject} is over the limit of {self.amount}."

    def enforce(self, used: int, pointer: str | None = None) -> None:
        if used > self.maximum:
            raise InputError(self.breach, pointer=pointer)


SCHEMA_SIZE = Limit("The schema", 2 * MB, "bytes")
SOURCE_SIZE = Limit("Zod or Pydantic source", 500_000, "characters")
PYDANTIC_PART = Limit("A Pydantic class or value, with its aliases written out,", 50_000, "parts")
PYDANTIC_WORK = Limit("The work of reading Pydantic source", 500_000, "steps")
ZOD_WORK = Limit("The work of reading Zod source", 1_000_000, "steps")
ZOD_PARSE_TIME = Limit("The processor time for parsing Zod source", 2, "seconds")
MESSAGE_SIZE = Limit("A vendor's error message", 100_000, "characters")
NESTING = Limit("Nesting", 100, "levels")
FAN_OUT = Limit("The number of subschemas that apply to one value", 20_000, "subschemas")
YAML_VALUES = Limit("The YAML, with its aliases written out,", 200_000, "values")
BORROWING = Limit("The work of giving each schema in a file its definitions", 5_000_000, "references")
OUTPUT_SIZE = Limit("One output", 5 * MB, "bytes")
LOG_SIZE = Limit("A log in the browser", int(os.environ.get("STRICTLAB_MAX_LOG_MB", "50")) * MB, "bytes")
WORKBOOK_SIZE = Limit("A workbook in the browser, unpacked,", 4 * LOG_SIZE.maximum, "bytes")
RULES_SIZE = Limit("The rules file", 200_000, "characters")
EXPRESSION_SIZE = Limit("A rule expression", 2_000, "characters")
EXPRESSION_STEPS = Limit("The work done by one rule", 1_000_000, "steps")
NUMBER_SIZE = Limit("A number in a rule's arithmetic", 200, "digits")
PROOF_COST = Limit("The work of proving two schemas compatible", 70_000, "pairs of cases")
PROOF_WIDTH = Limit("An object or a set of definitions that must be proved compatible whole", 3_000, "members")
INTENT_SIZE = Limit("The text that the model wants to say", 100_000, "characters")
PROMPT_SIZE = Limit("A prompt for a real model", 4_000, "characters")
REAL_TOKENS = Limit("A real model's answer in the browser", 200, "tokens")
REAL_QUEUE = Limit("The queue for a real model", 20, "questions")
REAL_SILENCE = Limit("The time for one of a real model's tokens", 180, "seconds")
DECODE_TOKENS = Limit("The token limit of a decode", 20_000, "tokens")
KEPT_LOGS = Limit("The logs that the server keeps for reloads, compressed,", 200 * MB, "bytes")
KEPT_LOG_TIME = Limit("The time for which it keeps an unused one", 120, "minutes")
LINK_SIZE = Limit("A share link", 100_000, "characters")
LINK_CONTENT = Limit("The content of a share link", 10 * MB, "bytes")
JOB_TIME = Limit("The time for one job in the browser", 5, "seconds")
LARGE_JOB_TIME = Limit("The time for a job on the largest input", 60, "seconds")
JOB_MEMORY = Limit("The memory for one job in the browser", 500 * MB, "bytes")
