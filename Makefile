PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench reference

run: .venv/installed
	$(BIN)/strictlab serve $(ARGS)

# Without Node, the tests of Zod and of TypeScript are skipped.
test: .venv/installed-dev $(if $(shell command -v npm),tests/node/node_modules)
	$(BIN)/pytest --cov $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# CORPUS=, TOOLS= and RECORDED= add the figures for real schemas and recordings: see docs/performance.md.
bench: .venv/installed-dev $(if $(CORPUS)$(TOOLS),.venv/installed-bench) $(if $(CORPUS),tests/node/node_modules)
	for name in library command_line browser load; do $(BIN)/python -m benchmarks.$$name || exit 1; done
	$(if $(CORPUS),$(BIN)/python -m benchmarks.corpus $(CORPUS))
	$(if $(CORPUS),$(BIN)/python -m benchmarks.typescript $(CORPUS))
	$(if $(CORPUS),$(BIN)/python -m benchmarks.score_adapt $(CORPUS) --peers)
	$(if $(TOOLS),$(BIN)/python -m benchmarks.score_adapt $(TOOLS) --tool --peers)
	$(if $(RECORDED),$(BIN)/python -m benchmarks.score_recorded $(RECORDED))

reference: .venv/installed
	$(BIN)/python -m scripts.write_reference
	$(BIN)/python -m scripts.freeze_tables

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@ .venv/installed

tests/node/node_modules: tests/node/package.json
	cd tests/node && npm install --silent --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@
