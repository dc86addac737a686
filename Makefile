PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench reference

run: .venv/installed
	$(BIN)/strictlab serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --cov $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# make bench CORPUS=path/to/maskbench adds the figures for real schemas.
bench: .venv/installed-dev
	for name in library command_line browser load; do $(BIN)/python -m benchmarks.$$name || exit 1; done
	$(if $(CORPUS),$(BIN)/python -m benchmarks.corpus $(CORPUS))

reference: .venv/installed
	$(BIN)/python -m scripts.write_reference

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
