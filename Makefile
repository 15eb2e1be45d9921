PYTHON ?= python3
# For `bassette run`, as in: make FLAGS="--log --configfile workflow/quick.yaml"
FLAGS ?=
BIN := .venv/bin
INSTALLED := .venv/installed
WITH_SCAN := .venv/installed-scan

.PHONY: all scan test lint bench test-on-demand

all: $(INSTALLED)
	@$(BIN)/python -m bassette run $(FLAGS)

scan: $(WITH_SCAN)

test: $(WITH_SCAN)
	$(BIN)/python -m pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

lint: $(INSTALLED)
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m mypy

test-on-demand: $(WITH_SCAN)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,slurm]'
	$(BIN)/python -m pytest tests/on_demand

bench: $(WITH_SCAN)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python tests/benchmarks/run.py

$(WITH_SCAN): $(INSTALLED)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[scan]'
	@touch $@

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bassette needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q workflow/bassette
	@touch $@
