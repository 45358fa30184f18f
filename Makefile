PYTHON ?= python3
OLDEST_PYTHON ?= python3.11
NEWEST_PYTHON ?= python3.13
UNITY_PYTHON ?= python3.11
BIN := .venv/bin
INSTALLED := .venv/installed
LOCK := envs/requirements.lock
CHECK_SYSTEM := -I src/fastmapping/_runtime/systems.py
PYTEST := -m pytest --numprocesses auto --dist worksteal
SNAKEMAKE := $(BIN)/snakemake --cores all
# As the workflow sets them, for ours and the peers alike.
MALLOC := MALLOC_MMAP_THRESHOLD_=1073741824 MALLOC_TRIM_THRESHOLD_=1073741824

.PHONY: figures check test test-fast test-minimum test-newest lint docs bench
.PHONY: install unity smoke-slurm smoke-conda expected lock

figures: $(INSTALLED) ## Every figure and the report; PRESET=smoke overrides config.yaml's preset
	$(SNAKEMAKE) $(if $(PRESET),--config preset=$(PRESET))

check: $(INSTALLED) ## Recompute the recorded results without training, and compare them with the README
	$(BIN)/fastmapping check

test: $(INSTALLED) ## Every test, on all cores
	$(BIN)/python $(PYTEST)

test-fast: $(INSTALLED) ## The quick tests, which need no workflow run, browser or network
	$(BIN)/python $(PYTEST) -m "not external and not slow"

test-minimum: .venv-minimum/installed ## The library's tests, with the oldest versions allowed
	.venv-minimum/bin/python $(PYTEST) -m "not external"

test-newest: .venv-newest/installed ## The library's tests, on the newest Python that we support
	.venv-newest/bin/python $(PYTEST) -m "not external"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/snakemake --lint
	if command -v actionlint > /dev/null; then actionlint; fi

docs: $(INSTALLED) ## The manual, in site/
	$(BIN)/mkdocs build --strict

bench: $(INSTALLED) ## Speed, each figure beside its peer
	$(BIN)/pip install --quiet --requirement envs/bench.txt --constraint $(LOCK)
	$(MALLOC) $(BIN)/python benchmarks/training.py
	$(BIN)/python benchmarks/curious.py
	$(BIN)/python benchmarks/concepts.py
	$(BIN)/python benchmarks/encode.py
	$(BIN)/python benchmarks/compare.py
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/workflow_times.py
	$(MALLOC) $(BIN)/python benchmarks/instructions.py
	$(BIN)/python benchmarks/meta.py

install: $(INSTALLED)

unity: .venv-unity/installed ## Unity's package, in an environment of its own

smoke-slurm: $(INSTALLED) ## smoke from empty, through a one-node Slurm that it starts and ends
	.ci/with-slurm $(BIN)/snakemake --profile profiles/slurm --slurm-status-command squeue \
	  --slurm-init-seconds-before-status-checks 1 --seconds-between-status-checks 1 \
	  --retries 0 --forceall --config preset=smoke output=results/slurm store=results/slurm/store

smoke-conda: $(INSTALLED) ## smoke from empty, with every job in conda's environment
	$(SNAKEMAKE) --sdm conda --forceall --config preset=smoke output=results/conda store=results/conda/store

expected: $(INSTALLED) ## Record laptop and extended, whose further seeds give verify its tolerances
	$(SNAKEMAKE) --config preset=extended
	$(BIN)/fastmapping record results/extended --networks
	$(SNAKEMAKE) --config preset=laptop
	for seed in 11 13; do $(SNAKEMAKE) --config preset=laptop "seeds=[$$seed]" output=results/$$seed || exit; done
	$(BIN)/fastmapping record results/laptop --brief --more-seeds results/extended \
	  --more-seeds results/11/laptop --more-seeds results/13/laptop
	$(BIN)/fastmapping tower watch --out docs/film.gif
	$(BIN)/jupyter execute --inplace examples/first_concept.ipynb
	$(BIN)/python benchmarks/calibration.py
	$(BIN)/python docs/fill_numbers.py

# PyTorch's CUDA libraries stay out of the lock, so that it installs a CPU build too.
# pip freeze forgets that GPBoost is for some machines only.
lock: ## Pin the newest versions that pyproject.toml allows, and the same PyTorch
	@$(PYTHON) $(CHECK_SYSTEM)
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install $$(grep '^torch==' $(LOCK)) -e '.[dvc,experiment,hf,minigrid,notebook,slurm,tables,dev]'
	$(BIN)/pip freeze --exclude-editable | grep -Eiv '^(nvidia|cuda|triton)' \
	  | sed -e 's/+.*//' -e "s/^gpboost==.*/&; platform_machine != 'aarch64'/" > $(LOCK)

$(INSTALLED): $(LOCK) pyproject.toml
	@$(PYTHON) $(CHECK_SYSTEM)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement $(LOCK) --editable .
	touch $@

# Slurm's plugin is left out, since it needs newer versions of NumPy, pandas and PyYAML than we do.
.venv-minimum/installed: pyproject.toml .ci/minimum-pins
	@$(OLDEST_PYTHON) $(CHECK_SYSTEM)
	$(OLDEST_PYTHON) -m venv .venv-minimum
	.venv-minimum/bin/python .ci/minimum-pins > .venv-minimum/pins.txt
	.venv-minimum/bin/pip install --constraint .venv-minimum/pins.txt -e '.[dvc,experiment,hf,minigrid,notebook,tables,dev]'
	touch $@

.venv-newest/installed: $(LOCK) pyproject.toml
	@$(NEWEST_PYTHON) $(CHECK_SYSTEM)
	$(NEWEST_PYTHON) -m venv .venv-newest
	.venv-newest/bin/pip install --requirement $(LOCK) --editable .
	touch $@

.venv-unity/installed: envs/unity.txt
	@$(UNITY_PYTHON) $(CHECK_SYSTEM)
	$(UNITY_PYTHON) -m venv --clear .venv-unity
	.venv-unity/bin/pip install --no-deps --requirement $<
	touch $@
