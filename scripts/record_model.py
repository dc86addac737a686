"""Record a real model for the samples: `python -m scripts.record_model`. It goes on where it stopped.

To record a part afresh, delete its files first.
"""

from argparse import ArgumentParser

from scripts.recording.common import Recorder
from scripts.recording.lessons import record_lessons
from scripts.recording.logs import record_log
from scripts.recording.shapes import record_shapes

PARTS = {
    "refund": lambda recorder: record_log(recorder, "refund"),
    "ticket": lambda recorder: record_log(recorder, "ticket"),
    "lessons": record_lessons,
    "shapes": record_shapes,
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    arguments = parser.parse_args()
    for part in arguments.part or PARTS:
        PARTS[part](
            Recorder(arguments.model, f"python -m scripts.record_model --part {part} --model {arguments.model}")
        )


if __name__ == "__main__":
    main()
