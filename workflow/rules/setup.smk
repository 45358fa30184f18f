# The validated settings, and how a rule calls the library.

import json
import os
import shlex
import sys
from importlib.resources import files
from pathlib import Path

from pydantic_core import to_json

from fastmapping import names
from fastmapping.config import read_yaml, resolve
from fastmapping.errors import InputError
from fastmapping.fingerprint import fingerprint, kernel_fingerprint

WORKFLOW = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).parent
try:
    CONFIG = resolve(config, workflow.config_settings.overwrite_config, WORKFLOW / "presets")
except InputError as error:
    sys.exit(f"error: {error}")

OUT = os.path.normpath(f"{CONFIG.output}/{CONFIG.preset}")
SEEDS = CONFIG.seeds
TRAINED = CONFIG.networks()
PLAIN = [name for name in TRAINED if name in names.KINDS]  # those that are no variant
AGENTS = [name for name in TRAINED if names.kind_of(name) in names.AGENTS]
CONTROLS = ["untrained", "mean-colour", "random"]
RESAMPLING = {"resamples": CONFIG.concepts.resamples, "seed": CONFIG.concepts.seed}

# Numba's cache overlooks edits to a constant in another file, so each version gets its own.
os.environ["NUMBA_CACHE_DIR"] = os.path.abspath(f".snakemake/numba/{kernel_fingerprint()}")
# Without these, glibc maps and zeroes fresh pages for every batch.
os.environ["MALLOC_MMAP_THRESHOLD_"] = os.environ["MALLOC_TRIM_THRESHOLD_"] = str(2**30)

# Snakemake records the command before it is filled in, so the interpreter's path reruns nothing.
PYTHON = shlex.quote(sys.executable)
STEP = "{PYTHON} -m fastmapping step {params.function} {params.settings:q} {params.files:q} 2>&1 | tee {log:q}"


wildcard_constraints:
    seed=r"\d+",
    source="published|tower",
    agent=f"({'|'.join(names.AGENTS)})[a-z-]*",
    encoder="[a-z-]+",
    control="|".join(CONTROLS),
    frames="test|run",


def step(function, **settings):
    """The params of a rule that calls `function` with those settings and its own named files.

    A setting may be a function of the wildcards. The job gets nothing else from the config, and
    reruns when these settings or the code that the function imports change.
    """

    def settings_json(wildcards):
        return to_json(
            {key: value(wildcards) if callable(value) else value for key, value in settings.items()}
        ).decode()

    def files_json(wildcards, input, output):
        return json.dumps(
            {name: paths for name, paths in [*input.items(), *output.items()] if paths}
        )

    code = fingerprint("fastmapping." + function.partition(":")[0])
    return {"function": function, "code": code, "settings": settings_json, "files": files_json}


def for_seeds(pattern, encoders):
    """The pattern's files, for each encoder and each seed that it is trained with."""
    return [
        pattern.format(encoder=encoder, seed=seed)
        for encoder in encoders
        for seed in CONFIG.seeds_of(encoder)
    ]


def section_of(name, wildcard="encoder"):
    """A setting for `step`: that section of the config, as the network's variant changes it."""
    return lambda wildcards: getattr(TRAINED[wildcards[wildcard]], name)


def wildcard(name):
    return lambda wildcards: wildcards[name]


def local(path):
    """Relative to the working folder, so that a moved or cloned project reruns nothing."""
    return os.path.relpath(path)
