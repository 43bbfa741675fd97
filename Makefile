# `make chat` and `make test` each create the environment that they need, in .venv.
PYTHON ?= python3
VENV ?= .venv
# The release that the project is tested with. Set TORCH to "torch --index-url ..." for a particular build.
TORCH ?= torch==2.13.0
BIN := $(VENV)/bin
# Compiling every installed module takes minutes, so Python compiles and keeps only those that it imports.
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: chat test test-slow lint

chat: $(VENV)/.installed
	@$(BIN)/uniconv chat $(ARGS)

# Each core runs its own tests, so each worker gets one thread.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

test: $(VENV)/.installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(VENV)/.installed-dev
	$(PYTEST) -m slow $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(VENV)/.installed: pyproject.toml
	@echo "Setting up $(VENV); this takes a few minutes, once." >&2
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) $(TORCH) >&2 </dev/null
	@$(INSTALL) --editable . >&2 </dev/null
	@touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	@$(INSTALL) --editable '.[dev]' >&2 </dev/null
	@touch $@
