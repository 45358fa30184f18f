# Reproduces both papers. docs/architecture.md explains how it fits together.

from fastmapping.papers.needs import LARGE, SMALL, Needs
from fastmapping.workflow.directives import SHELL, inputs_of, needs, of
from fastmapping.workflow.driver import Driver


configfile: f"{workflow.basedir}/config.yaml"


report: "workflow/captions/workflow.rst"


DRIVER = Driver(workflow, config)
BUILD = DRIVER.build
CONFIG, OUT, LOGS = BUILD.config, BUILD.folder, f"{BUILD.folder}/logs"
step, planned, kept = DRIVER.params.step, DRIVER.params.planned, DRIVER.params.kept


rule all:
    """Every figure, table and verdict of the chosen papers, and the report."""
    default_target: True
    input:
        of(BUILD.everything),


rule published:
    """The figures, verdicts and report on the authors' data alone. It trains nothing."""
    input:
        lambda wildcards: BUILD.reported("-published"),


include: "workflow/rules/report.smk"


for rule_file in BUILD.rule_files():

    include: rule_file


include: "workflow/rules/store.smk"


# With `--sdm conda`, every job runs in this one environment.
for each_rule in workflow.rules:
    each_rule.conda_env = None if each_rule.norun else f"{workflow.basedir}/envs/jobs.yaml"


onstart:
    DRIVER.start()


onsuccess:
    DRIVER.succeed()


onerror:
    DRIVER.fail()
