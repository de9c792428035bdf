PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
ifdef URL
	@$(BIN)/sitemine run "$(URL)" --db demo/sitemine.db --out demo
else
	@$(BIN)/python examples/demo.py
endif

test: .venv/installed
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno lint
	DENO_NO_UPDATE_CHECK=1 $(BIN)/deno fmt --check

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "sitemine needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@echo "Installing into .venv, once. This takes a minute or two." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
