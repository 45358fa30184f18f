# The instruction paper: people, our learners and the networks, through one battery.


include: "../functions/instructions.smk"


import re

from fastmapping.instructions.learners.biased import FITTED
from fastmapping.instructions.learners.protocol import BUILT_IN
from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.instructions.settings import EVEN_ODDS, TRANSFER, VARIANTS

PARTS = f"{OUT}/analysis/instructions"
BATTERY = CONFIG.instructions.model_dump(include={"participants", "folds", "seed"})
LEARNERS = {name.replace(":", "."): name for name in ["rules", *CONFIG.instructions.learners]}
BIASED = [variant for variant in VARIANTS if WITH_PEOPLE or variant not in (TRANSFER, EVEN_ODDS)]
WHO = [*LEARNERS, *BIASED, *ARCHITECTURES]
NETWORKS = [
    f"{name}-{width}"
    for name, design in ARCHITECTURES.items()
    for width in design.halvings(CONFIG.rnn.narrowest)[1:]
]
NETWORKS += [f"{name}{kind}" for name in ARCHITECTURES for kind in ("", "-control")]


wildcard_constraints:
    architecture="|".join(ARCHITECTURES),
    learner="|".join(map(re.escape, LEARNERS)),
    variant="|".join(VARIANTS),
    width=r"\d+",


rule measure_people:
    input:
        people=PEOPLE,
    output:
        measures=f"{PARTS}/people.measures.csv",
        shown=f"{PARTS}/people.shown.csv",
    log:
        f"{OUT}/logs/measure_people/job.log",
    benchmark:
        f"{OUT}/benchmarks/measure_people/job.tsv"
    priority: 48
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("instructions.gather:measure_people"),
    shell:
        STEP


rule score_yardsticks:
    input:
        people=PEOPLE,
    output:
        nats=f"{PARTS}/yardsticks.csv",
    log:
        f"{OUT}/logs/score_yardsticks/job.log",
    benchmark:
        f"{OUT}/benchmarks/score_yardsticks/job.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("instructions.runs:score_yardsticks", folds=CONFIG.instructions.folds),
    shell:
        STEP


rule run_learner:
    input:
        people=PEOPLE,
    output:
        responses=f"{PARTS}/{{learner}}.responses.csv",
        nats=f"{PARTS}/{{learner}}.nats.csv",
    log:
        f"{OUT}/logs/run_learner/{{learner}}.log",
    benchmark:
        f"{OUT}/benchmarks/run_learner/{{learner}}.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "instructions.runs:run_learner",
            learner=lambda wildcards: LEARNERS[wildcards.learner],
            **BATTERY,
        ),
        learner_code=learner_code,
    shell:
        STEP


rule solve_episodes:
    output:
        scores=f"{PARTS}/{{learner}}.episodes.csv",
    log:
        f"{OUT}/logs/solve_episodes/{{learner}}.log",
    benchmark:
        f"{OUT}/benchmarks/solve_episodes/{{learner}}.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "instructions.runs:solve_episodes",
            learner=lambda wildcards: LEARNERS[wildcards.learner],
            count=CONFIG.instructions.episodes,
            seed=CONFIG.instructions.seed,
        ),
        learner_code=learner_code,
    shell:
        STEP


rule run_biased:
    input:
        people=PEOPLE,
    output:
        responses=f"{PARTS}/{{variant}}.responses.csv",
        nats=f"{PARTS}/{{variant}}.nats.csv",
        parameters=f"{OUT}/tables/instructions/{{variant}}.parameters.csv",
    log:
        f"{OUT}/logs/run_biased/{{variant}}.log",
    benchmark:
        f"{OUT}/benchmarks/run_biased/{{variant}}.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "instructions.crossvalidation:run_biased",
            variant=wildcard("variant"),
            **BATTERY | {"participants": simulated},
        ),
        shipped=None if WITH_PEOPLE else FITTED.read_text(encoding="utf-8"),
    shell:
        STEP


rule train_narrow_rnn:
    output:
        accuracy=f"{PARTS}/{{architecture}}-{{width}}.accuracy.csv",
    log:
        f"{OUT}/logs/train_narrow_rnn/{{architecture}}-{{width}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_narrow_rnn/{{architecture}}-{{width}}.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "instructions.rnn.runs:train_narrow",
            architecture=wildcard("architecture"),
            width=wildcard("width"),
            presentations=CONFIG.rnn.presentations,
            seeds=CONFIG.rnn.seeds,
        ),
    shell:
        STEP


rule run_full_size_rnn:
    input:
        people=PEOPLE,
    output:
        accuracy=f"{PARTS}/{{architecture}}.accuracy.csv",
        responses=f"{PARTS}/{{architecture}}.responses.csv",
        nats=f"{PARTS}/{{architecture}}.nats.csv",
    log:
        f"{OUT}/logs/run_full_size_rnn/{{architecture}}.log",
    benchmark:
        f"{OUT}/benchmarks/run_full_size_rnn/{{architecture}}.tsv"
    priority: 17
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "instructions.rnn.runs:run_full_size",
            architecture=wildcard("architecture"),
            presentations=CONFIG.rnn.presentations,
            seeds=CONFIG.rnn.seeds,
            folds=CONFIG.instructions.folds,
        ),
    shell:
        STEP


rule train_rnn_control:
    output:
        accuracy=f"{PARTS}/{{architecture}}-control.accuracy.csv",
    log:
        f"{OUT}/logs/train_rnn_control/{{architecture}}.log",
    benchmark:
        f"{OUT}/benchmarks/train_rnn_control/{{architecture}}.tsv"
    priority: 16
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "instructions.rnn.runs:train_control",
            architecture=wildcard("architecture"),
            control=CONFIG.rnn.control,
            seeds=CONFIG.rnn.seeds,
        ),
    shell:
        STEP


rule gather_instructions:
    input:
        response_parts=expand(f"{PARTS}/{{who}}.responses.csv", who=WHO),
        nats_parts=expand(f"{PARTS}/{{who}}.nats.csv", who=WHO),
        accuracy_parts=expand(f"{PARTS}/{{name}}.accuracy.csv", name=NETWORKS),
        episodes=f"{PARTS}/rules.episodes.csv",
        people=rules.measure_people.output.measures if WITH_PEOPLE else [],
        yardsticks=rules.score_yardsticks.output.nats if WITH_PEOPLE else [],
        own=OWN_TABLES["measures"],
    output:
        measures=f"{OUT}/tables/instructions/measures.csv",
        likelihood=f"{OUT}/tables/instructions/likelihood.csv",
        networks=f"{OUT}/tables/instructions/networks.csv",
    log:
        f"{OUT}/logs/gather_instructions/job.log",
    benchmark:
        f"{OUT}/benchmarks/gather_instructions/job.tsv"
    priority: 15
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **SMALL,
    params:
        **step("instructions.gather:gather_instructions"),
    shell:
        STEP
