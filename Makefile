# `make chat` and `make test` each create the environment that they need, in .venv.
PYTHON ?= python3
VENV ?= .venv
# The release that the project is tested with. Set TORCH to "torch --index-url ..." for a particular build.
TORCH ?= torch==2.13.0
BIN := $(VENV)/bin

.PHONY: chat test lint

chat: $(VENV)/.installed
	@$(BIN)/uniconv chat $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(VENV)/.installed: pyproject.toml
	@echo "Setting up $(VENV); this takes a few minutes, once." >&2
	@$(PYTHON) -m venv $(VENV)
	@$(BIN)/pip install --quiet --disable-pip-version-check $(TORCH) >&2 </dev/null
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable . >&2 </dev/null
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]' >&2 </dev/null
	@touch $@
