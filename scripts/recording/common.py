"""What every recording shares: the model, the label on its files, and going on where it stopped."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import strictlab as sl
from strictlab.jsondata.values import Json, to_json

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "sample_schemas"
MAX_TOKENS = 120


@dataclass(frozen=True)
class Recorder:
    model: str
    command: str

    @property
    def short_name(self) -> str:
        return self.model.rpartition("/")[2]

    def decode(self, schema: Json, prompt: str, **options: Any) -> sl.Trace:
        """The likeliest token is always taken, so a recording can be repeated."""
        return sl.decode(schema, prompt, **{"max_tokens": MAX_TOKENS, **options}, model=self.model)

    def label(self, path: Path, key: str, data: dict[str, Json]) -> None:
        """Adds one entry to a file of recordings, with what made it."""
        entries = json.loads(path.read_bytes()) if path.exists() else {}
        entries[key] = {"model": self.model, "date": str(date.today()), "command": self.command, **data}
        lines = (f"{to_json(name)}: {to_json(entry)}" for name, entry in entries.items())
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def resumed(path: Path, jobs: Iterable[dict[str, Json]], run: Callable[[dict[str, Json]], dict[str, Json]]) -> None:
    """Appends a line for each job whose id the file does not have yet."""
    done = {json.loads(line)["id"] for line in path.read_bytes().splitlines()} if path.exists() else set()
    for job in jobs:
        if job["id"] not in done:
            line = to_json(run(job))
            with path.open("a", encoding="utf-8") as file:
                file.write(line + "\n")
            print(f"{path.parent.name} {job['id']}", flush=True)
