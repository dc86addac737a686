"""Train the embedded byte-level BPE vocabulary on the project's own samples, docs and source.

Run `pip install -e '.[vocabulary]'` first. Share links name forced tokens by their text, not their id,
so a new vocabulary leaves them readable.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

ROOT = Path(__file__).resolve().parents[1]
SIZE = 4_096
LONGEST = 16
# Words, single digits, and runs of punctuation, which give tokens such as `",` and `":"`.
PIECES = r" ?[A-Za-z]+|_[a-z]+|[0-9]|[^\x00-\x7f]+|[\x21-\x2f\x3a-\x40\x5b-\x5e\x7b-\x7e]+|\s+"


def json_texts() -> Iterator[str]:
    for path in sorted(ROOT.glob("sample_schemas/*/schema*.json")):
        value = json.loads(path.read_bytes())
        yield json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    for path in sorted(ROOT.glob("sample_schemas/*/outputs.jsonl")):
        for line in path.read_text(encoding="utf-8").splitlines():
            output = json.loads(line).get("output", "")
            yield from (output, output.replace('": ', '":').replace(', "', ',"').replace(", {", ",{"))


def corpus() -> Iterator[str]:
    yield from list(json_texts()) * 5
    for pattern in ("README.md", "docs/*.md", "sample_schemas/*/*.yaml", "lib/**/*.py"):
        yield from (path.read_text(encoding="utf-8") for path in sorted(ROOT.glob(pattern)))


def main() -> None:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(PIECES), "isolated")
    # One character stands for one byte. The last id is left for the end token.
    alphabet = [chr(byte) for byte in range(256)]
    trainer = trainers.BpeTrainer(
        vocab_size=SIZE - 1, initial_alphabet=alphabet, max_token_length=LONGEST, show_progress=False
    )
    tokenizer.train_from_iterator((text.encode().decode("latin-1") for text in corpus()), trainer)
    merged = sorted(token for token in tokenizer.get_vocab() if len(token) > 1)
    target = ROOT / "lib/strictlab/decoding/vocabulary.json"
    target.write_text(json.dumps(merged, separators=(",", ":")) + "\n")
    print(f"{len(merged) + 257} tokens written to {target.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
