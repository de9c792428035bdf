PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint

demo: .venv/product
ifdef URL
	@$(BIN)/sitemine run "$(URL)" --db demo/sitemine.db --out demo
else
	@$(BIN)/python examples/demo.py
endif

# The tests of one file share their sites and servers, so they go to one process.
test: .venv/installed
	@$(BIN)/python -m compileall -q sitemine analysis
	$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno fmt --check

.venv/product: pyproject.toml | $(BIN)/python
	@echo "Installing sitemine into .venv, once. This takes about a minute." >&2
	@$(INSTALL) .
	@touch $@

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing sitemine and its tools into .venv, once. This takes a few minutes." >&2
	@$(INSTALL) '.[dev]'
	@touch .venv/product $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sitemine needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@$(PYTHON) -m venv .venv
