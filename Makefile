# Each target works alone, given Python 3.11 or later, make and a C++ compiler.
PYTHON ?= python3
FOLDER ?= samples
QUERY ?= a rocket on the launch pad
DATA ?= ../shared/data

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check --constraint constraints.txt

# Handed over in the environment, so that quotes and dollars in them stay text.
export RUN_FOLDER := $(value FOLDER)
export RUN_QUERY := $(value QUERY)

.PHONY: run test lint bench

# Each folder gets a library of its own, so that the hits are from that folder alone.
run: .venv/.product
	@library=".venv/libraries/$$(printf %s "$$RUN_FOLDER" | cksum | cut -d' ' -f1)"; \
	$(BIN)/hybrid index --library "$$library" -- "$$RUN_FOLDER"; indexed=$$?; \
	$(BIN)/hybrid search --library "$$library" -n 5 -- "$$RUN_QUERY" && exit $$indexed

# The locale can fall back to ASCII in the middle of a run, and the tests write files in many scripts.
test: .venv/.dev
	$(BIN)/python -X utf8 -m pytest --numprocesses 2

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks --data "$(DATA)" $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv; the first time takes a few minutes." >&2
	@$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/.product

# PySceneDetect asks for the OpenCV build with a GUI, which would clash with ours.
.venv/.bench: .venv/.dev
	$(INSTALL) --editable ".[bench]"
	$(INSTALL) --no-deps scenedetect
	@touch $@
