"""Follows one call of Snakemake from its start to its end.

This is the only module that reaches into Snakemake's own objects. It adds the jobs with stale
results to those that Snakemake is forced to run, and filters what Snakemake prints.
"""

import gc
import os
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.jobs import Job
from snakemake.logging import ColorizingTextHandler, logger
from snakemake.settings.types import DeploymentMethod
from tqdm import tqdm

from fastmapping._runtime import locks
from fastmapping._runtime.current import note_current
from fastmapping._runtime.installed import CHECKOUT
from fastmapping._runtime.settings import merged
from fastmapping.config import own_settings, resolve
from fastmapping.errors import InputError
from fastmapping.workflow.build import Build
from fastmapping.workflow.directives import Params, PlannedJob, Wildcards
from fastmapping.workflow.display import Display, Shown
from fastmapping.workflow.job_server import start_job_server
from fastmapping.workflow.staleness import rescue_networks, staleness

UPDATE_NEEDRUN, OUTPUT_DATE = DAG.update_needrun, Job.output_mintime


@contextmanager
def plainly() -> Iterator[None]:
    """End on an error that the user can correct with its message, and no traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


class Driver:
    """`workflow` and `config` are the Snakefile's globals of those names."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        gc.freeze()  # or Python searches all of Snakemake's modules for garbage, again and again
        self.workflow, project = workflow, Path(workflow.basedir)
        self.in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
        if not project.samefile("."):  # Snakemake searches it for modules, but the jobs do not
            sys.path[:] = [folder for folder in sys.path if folder != str(project)]
        self.display, self.held = Display(), list[object]()
        with plainly():
            if self.in_conda and not CHECKOUT:
                raise InputError(
                    "--sdm conda installs from a checkout of fastmapping, so run it in one"
                )
            own = own_settings(Path("config.yaml"), project / "config.yaml")
            overrides = [own, workflow.config_settings.overwrite_config]
            settings = resolve(config, merged(*overrides), project / "workflow/presets")
            self.build = Build(settings, project / "workflow")
            self.run = Path(self.build.folder)
            self._set_environment()
            if workflow.is_main_process:
                self._fill_store()
                self._watch()
        self.params = Params(self.build, "python" if self.in_conda else shlex.quote(sys.executable))

    def store_entry(self, trainer: Any) -> Callable[[Wildcards], str]:
        """The input of the rule that reuses what `trainer` makes. It exists if that is stored."""
        find, store = self.params.stored[trainer.params.job], self.build.store

        def entry(wildcards: Wildcards) -> str:
            found = not self._is_forced(trainer) and store.entry_file(find(wildcards).key)
            return str(found or store.folder / "none")

        return entry

    def start(self) -> None:
        """Call from `onstart`."""
        dag = self.workflow.dag
        jobs = [job for job in dag.needrun_jobs() if not job.is_norun]
        with plainly():
            self.held.append(locks.claim_folder(self.run))
            self.build.store.note_user(self.run)
            for paper in self.build.papers.values():
                paper.check({job.rule.name for job in jobs})
            rescue_networks(_planned(jobs).values(), self.build.store)
            for job, planned in _planned(jobs).items():
                if planned.step.stored_as and self._is_forced(job.rule):
                    self.build.store.set_aside(planned.step.key)
        if self.workflow.local_exec and not self.in_conda:
            self.held.append(start_job_server())
        if self._shows_progress:
            self.display.start({dag.jobid(job): _shown(job) for job in jobs})

    def succeed(self) -> None:
        """Call from `onsuccess`."""
        dag = self.workflow.dag
        self._note_results()
        asked = [str(file) for job in dag.targetjobs for file in job.output or job.input[:1]]
        named = ", ".join(sorted(os.path.abspath(file) for file in asked))  # noqa: PTH100
        self.display.end(f"Finished in {tqdm.format_interval(self.display.elapsed)}: {named}")

    def fail(self) -> None:
        """Call from `onerror`."""
        self.display.end("The run has stopped. The same command goes on from what is finished.")

    @property
    def _shows_progress(self) -> bool:
        output = self.workflow.output_settings
        return not (output.dryrun or output.verbose or output.printshellcmds)

    def _is_forced(self, rule: Any) -> bool:
        """Whether the user asked for all of the rule's jobs to run, stored or not."""
        asked = self.workflow.dag_settings
        return asked.forceall or rule.name in asked.forcerun

    def _set_environment(self) -> None:
        kernels = Path(".snakemake/numba", self.build.run.fingerprints.of_kernels())
        os.environ |= {
            # Numba's cache overlooks an edit in another file, so each version gets its own.
            "NUMBA_CACHE_DIR": str(kernels.absolute()),
            # Without these, glibc maps and zeroes fresh pages for every batch.
            "MALLOC_MMAP_THRESHOLD_": str(2**30),
            "MALLOC_TRIM_THRESHOLD_": str(2**30),
            # PyTorch's idle threads would spin 60 times as long, on cores that `in_parts` needs.
            "GOMP_SPINCOUNT": "5000",
            "FASTMAPPING_CHECKOUT": str(CHECKOUT),  # for envs/jobs.yaml
            locks.RUN_ID: str(os.getpid()),
        }

    def _fill_store(self) -> None:
        """Networks that came by `dvc pull` or from an earlier release are not in the store yet."""
        for run in {self.run, *self.build.store.neighbours()}:
            self.build.store.add_run(run)
        for paper in self.build.papers.values():
            paper.prepare()

    def _watch(self) -> None:
        async def update_needrun(dag: DAG, create_inventory: bool = False) -> None:
            if create_inventory:  # which only the first call does
                self._force_stale_jobs(dag)
                self._arrange(dag)
            await UPDATE_NEEDRUN(dag, create_inventory)
            if create_inventory and not (self.workflow.output_settings.dryrun or len(dag)):
                self._note_results()

        async def output_date(job: Job) -> float | None:
            """Copying a run changes its dates, so a job with a receipt goes by that alone."""
            return None if _is_planned(job) else await OUTPUT_DATE.__get__(job)

        DAG.update_needrun, Job.output_mintime = update_needrun, property(output_date)
        if self._shows_progress:
            for handler in logger.handlers:
                if isinstance(handler, ColorizingTextHandler):
                    handler.addFilter(self.display)

    def _arrange(self, dag: DAG) -> None:
        """Put the quick results first, and drop the rate limit, whose timers slow local runs."""
        dag.priorityfiles.add(f"{self.run}/report-published.html")
        if self.workflow.local_exec and self.workflow.scheduling_settings:
            self.workflow.scheduling_settings.max_jobs_per_timespan = None

    def _force_stale_jobs(self, dag: DAG) -> None:
        causes, jobs = Counter[str](), _planned(dag.jobs)
        for job, planned in jobs.items():
            readers = (jobs[each] for each in dag.depending[job] if each in jobs)
            if stale := staleness(planned, readers, self.run, self.build.memo):
                dag.forcefiles.update(job.output)
                if stale.is_damage:
                    print(f"warning: {stale.cause}", file=sys.stderr)
                else:
                    causes[stale.cause] += 1
        for cause, count in causes.items():
            print(f"Results out of date because {cause}: {count}", file=sys.stderr)
        self.build.memo.save()

    def _note_results(self) -> None:
        files = [str(file) for job in self.workflow.dag.jobs for file in job.output]
        note_current(self.run, self.build.saving_config().step.key, files)
        # Hashed now, so that the next run need not.
        for file in files:
            self.build.memo.sha256(Path(file))
        self.build.store.add_run(self.run)
        self.build.memo.save()


def _planned(jobs: Iterable[Any]) -> dict[Any, PlannedJob]:
    with plainly():
        return {job: job.params.job for job in jobs if _is_planned(job)}


def _is_planned(job: Any) -> bool:
    return "job" in job.rule.params.keys()  # noqa: SIM118


def _shown(job: Any) -> Shown:
    title = " ".join([job.rule.name, *filter(None, job.wildcards)])
    return Shown(title, job.resources.get("seconds", 1), Path(job.log[0]) if job.log else None)
