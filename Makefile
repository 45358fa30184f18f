PYTHON ?= python3
UNITY_PYTHON ?= python3.11
BIN := .venv/bin
INSTALLED := .venv/installed
LOCK := envs/requirements.lock
SNAKEMAKE := $(BIN)/snakemake --cores all
# As the workflow sets them, for ours and the peers alike.
MALLOC := MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=1073741824

.PHONY: figures test lint bench install unity smoke-slurm smoke-conda expected lock

figures: $(INSTALLED) ## Every figure and the report; PRESET=smoke overrides config.yaml's preset
	$(SNAKEMAKE) $(if $(PRESET),--config preset=$(PRESET))

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy
	$(BIN)/snakemake --lint

bench: $(INSTALLED) ## Speed, each figure beside its peer
	$(BIN)/pip install --quiet --requirement envs/bench.txt --constraint $(LOCK)
	$(MALLOC) $(BIN)/python benchmarks/training.py
	$(BIN)/python benchmarks/concepts.py
	$(MALLOC) $(BIN)/python benchmarks/instructions.py

install: $(INSTALLED)

unity: .venv-unity/installed ## Unity's package, in an environment of its own

smoke-slurm: $(INSTALLED) ## smoke from empty, through a one-node Slurm that it starts and ends
	.ci/with-slurm $(BIN)/snakemake --profile profiles/slurm --slurm-status-command squeue \
	  --slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1 \
	  --retries 0 --forceall --config preset=smoke output=results/slurm

smoke-conda: $(INSTALLED) ## smoke from empty, with every job in conda's environment
	$(SNAKEMAKE) --sdm conda --forceall --config preset=smoke output=results/conda

expected: $(INSTALLED) ## Record laptop and extended, whose further seeds give verify its tolerances
	$(SNAKEMAKE) --config preset=laptop
	$(SNAKEMAKE) --config preset=extended
	$(BIN)/fastmapping record results/laptop --more-seeds results/extended
	$(BIN)/fastmapping record results/extended

# PyTorch's CUDA libraries stay out of the lock, so that it installs a CPU build too.
lock: ## Pin the newest versions that pyproject.toml allows, and the same PyTorch
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install $$(grep '^torch==' $(LOCK)) -e '.[dvc,experiment,slurm,tables,dev]'
	$(BIN)/pip freeze --exclude-editable | grep -Eiv '^(nvidia|cuda|triton)' | sed 's/+.*//' > $(LOCK)

$(INSTALLED): $(LOCK) pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement $(LOCK) --editable .
	touch $@

.venv-unity/installed: envs/unity.txt
	$(UNITY_PYTHON) -m venv --clear .venv-unity
	.venv-unity/bin/pip install --no-deps --requirement $<
	touch $@
