# Each target works alone, given Python 3.15, make and a C++ compiler.
PYTHON ?= python3
FOLDER ?= samples
QUERY ?= a rocket on the launch pad
DATA ?= ../shared/data

BIN := .venv/bin
# uv fetches and builds several packages at once, and shows each as it goes.
INSTALL := $(BIN)/uv pip install --python $(BIN)/python --system-certs --constraints constraints.txt
export UV_HTTP_TIMEOUT ?= 300

# Handed over in the environment, so that quotes and dollars in them stay text.
export RUN_FOLDER := $(value FOLDER)
export RUN_QUERY := $(value QUERY)

.PHONY: run test lint bench

# Each folder gets a library of its own, so that the hits are from that folder alone.
run: .venv/.product
	@library=".venv/libraries/$$(printf %s "$$RUN_FOLDER" | cksum | cut -d' ' -f1)"; \
	$(BIN)/hybrid index --library "$$library" -- "$$RUN_FOLDER"; indexed=$$?; \
	$(BIN)/hybrid search --library "$$library" -n 5 -- "$$RUN_QUERY" && exit $$indexed

test: .venv/.dev
	$(BIN)/python -m pytest --numprocesses 2

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks --data "$(DATA)" $(ONLY)

VERSION := $(shell cat .python-version)
is_recent = $(shell $(1) -c 'import sys; print(sys.version_info >= tuple(map(int, "$(VERSION)".split("."))))' 2>/dev/null)
require = $(if $(1),,$(error $(2)))

$(BIN)/uv:
	$(call require,$(filter True,$(call is_recent,$(PYTHON))),hybrid needs Python $(VERSION) or later. Name one with PYTHON=python$(VERSION))
	$(call require,$(shell command -v $(firstword $(CXX)) c++),hybrid needs a C++ compiler such as g++ to build four of its libraries)
	$(if $(wildcard .venv/pyvenv.cfg),$(call require,$(filter True,$(call is_recent,$(BIN)/python)),.venv is from an older Python. Move it away and try again))
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/uv
	@echo "Installing into .venv. The first time takes some minutes: see Install in README.md." >&2
	@$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/.product

# PySceneDetect asks for the OpenCV build with a GUI, which would clash with ours.
# faster-whisper asks for onnxruntime, which has no build for this Python.
.venv/.bench: .venv/.dev
	$(INSTALL) --editable ".[bench]"
	$(INSTALL) --no-deps scenedetect faster-whisper
	@touch $@
