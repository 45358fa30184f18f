# The validated settings, and how a rule calls the library.

import hashlib
import os
import shlex
import sys
from importlib.resources import files
from pathlib import Path

from pydantic_core import to_json
from snakemake.settings.types import DeploymentMethod

from fastmapping import names, survival
from fastmapping.config import read_yaml, resolve
from fastmapping.errors import InputError
from fastmapping.fingerprint import fingerprint, kernel_fingerprint
from fastmapping.installed import CHECKOUT

WORKFLOW = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).parent
try:
    CONFIG = resolve(config, workflow.config_settings.overwrite_config, WORKFLOW / "presets")
except InputError as error:
    sys.exit(f"error: {error}")

OUT = os.path.normpath(f"{CONFIG.output}/{CONFIG.preset}")
WORLD = CONFIG.tower.source
IN_UNITY = WORLD == "unity"
SEEDS = CONFIG.seeds
TRAINED = CONFIG.networks()
PLAIN = [name for name in TRAINED if name in names.KINDS]  # those that are no variant
AGENTS = [name for name in TRAINED if names.kind_of(name) in names.AGENTS]
CONTROLS = ["untrained", "mean-colour", "random"]
RESAMPLING = {"resamples": CONFIG.concepts.resamples, "seed": CONFIG.concepts.seed}

ENVIRONMENT = str(WORKFLOW.parent / "envs/jobs.yaml")
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
if IN_CONDA and not CHECKOUT:
    sys.exit("error: --sdm conda installs from a checkout of fastmapping, so run it in one")

os.environ.update(
    # Numba's cache overlooks edits to a constant in another file, so each version gets its own.
    NUMBA_CACHE_DIR=os.path.abspath(f".snakemake/numba/{kernel_fingerprint()}"),
    # Without these, glibc maps and zeroes fresh pages for every batch.
    MALLOC_MMAP_THRESHOLD_=str(2**30),
    MALLOC_TRIM_THRESHOLD_=str(2**30),
    FASTMAPPING_CHECKOUT=str(CHECKOUT),  # for envs/jobs.yaml
    **{survival.RUN_ID: str(os.getpid())},
)

PYTHON = "python" if IN_CONDA else shlex.quote(sys.executable)
STEP = "{params.python} -m fastmapping step {params.function} {params.settings:q} {params.files:q} 2>&1 | tee {log:q}"


onstart:
    try:
        workflow.folder_lock = survival.claim_folder(Path(OUT))
        check_unity({job.rule.name for job in workflow.dag.needrun_jobs()})
    except InputError as error:
        sys.exit(f"error: {error}")


wildcard_constraints:
    seed=r"\d+",
    source="published|tower|unity",
    agent=f"({'|'.join(names.AGENTS)})[a-z-]*",
    encoder="[a-z-]+",
    control="|".join(CONTROLS),
    frames="test|run",


def step(function, machine={}, **settings):
    """The params of a job that calls `function` with those settings and its own named files.

    A setting may be a function of the wildcards. The job gets nothing else from the config, and
    reruns when these settings or the code that the function imports change. `machine` holds the
    arguments that only say how it runs here.
    """

    def settings_json(wildcards):
        return to_json(
            {key: value(wildcards) if callable(value) else value for key, value in settings.items()}
        ).decode()

    # Snakemake does not record a param whose function takes input, output or threads.
    def files_json(wildcards, input, output):
        paths = {name: paths for name, paths in [*input.items(), *output.items()] if paths}
        return to_json(paths | machine).decode()

    def python(wildcards, threads):
        return f"{CONFIG.unity.launcher} {PYTHON}".strip() if "unity" in machine else PYTHON

    return {
        "function": function,
        "code": fingerprint(f"fastmapping.{function.partition(':')[0]}"),
        "settings": settings_json,
        "files": files_json,
        "python": python,
    }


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
