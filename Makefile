PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
LOCK := envs/requirements.lock
SNAKEMAKE := $(BIN)/snakemake --cores all

.PHONY: figures test lint install expected lock

figures: $(INSTALLED) ## Every figure and the report; PRESET=smoke overrides config.yaml's preset
	$(SNAKEMAKE) $(if $(PRESET),--config preset=$(PRESET))

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy

install: $(INSTALLED)

expected: $(INSTALLED) ## Record the laptop run, with two more seeds for the spread that verify allows
	$(SNAKEMAKE) --config preset=laptop
	$(SNAKEMAKE) --config preset=laptop 'seeds=[3,4]' output=results/more-seeds
	$(BIN)/fastmapping record results/laptop --more-seeds results/more-seeds/laptop

# PyTorch's CUDA libraries stay out of the lock, so that it installs a CPU build too.
lock: ## Pin the newest versions that pyproject.toml allows, and the same PyTorch
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install $$(grep '^torch==' $(LOCK)) -e '.[dvc,dev]'
	$(BIN)/pip freeze --exclude-editable | grep -Eiv '^(nvidia|cuda|triton)' | sed 's/+.*//' > $(LOCK)

$(INSTALLED): $(LOCK) pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement $(LOCK) --editable .
	touch $@
