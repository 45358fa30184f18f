# Compositional instructions. fastmapping/papers/instructions/plan.py plans these jobs.

import re

from fastmapping.instructions.rnn.architectures import ARCHITECTURES
from fastmapping.papers.instructions.plan import SOLVERS

PLAN = BUILD.papers["instructions"]


wildcard_constraints:
    architecture="|".join(ARCHITECTURES),
    learner="|".join(map(re.escape, [*PLAN.learners, *PLAN.language_models])),
    biased="|".join(PLAN.biased),
    width=r"\d+",


rule instructions_figure2:
    """People's accuracy in Experiment 1, on the authors' data."""
    input:
        BUILD.figure("curriculum-instructions"),


rule instructions_figure3:
    """People's biases in Experiments 2 and 3, on the authors' data."""
    input:
        BUILD.figure("trials-instructions"),


rule instructions_figure4:
    """People's mutual exclusivity, on the authors' data."""
    input:
        BUILD.figure("exclusivity-published"),


rule unpack_people:
    """The responses of the authors' participants, in published/."""
    output:
        people=PLAN.unpacked,
    log:
        f"{LOGS}/unpack_people/job.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.instructions.people:unpack_people"),
    shell:
        SHELL


rule measure_people:
    """The paper's measures of those responses."""
    input:
        people=PLAN.unpacked,
    output:
        measures=f"{PLAN.parts}/people.measures.csv",
        shown=f"{PLAN.parts}/people.shown.csv",
    log:
        f"{LOGS}/measure_people/job.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.instructions.gather:measure_people"),
    shell:
        SHELL


rule measure_participants:
    """The same measures of your own participants, from the file in experiment.export."""
    input:
        export=PLAN.export or [],
    output:
        **PLAN.own,
    log:
        f"{LOGS}/measure_participants/job.log",
    resources:
        **needs(LARGE),
    params:
        **step("experiment.analysis:measure_participants"),
    shell:
        SHELL


rule score_yardsticks:
    """How well people's responses are predicted without any learner."""
    input:
        people=PLAN.unpacked,
    output:
        nats=f"{PLAN.parts}/yardsticks.csv",
    log:
        f"{LOGS}/score_yardsticks/job.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.instructions.runs:score_yardsticks", folds=CONFIG.instructions.folds),
    shell:
        SHELL


rule run_learner:
    input:
        people=PLAN.people,
    output:
        responses=f"{PLAN.parts}/{{learner}}.responses.csv",
        nats=f"{PLAN.parts}/{{learner}}.nats.csv",
    log:
        f"{LOGS}/run_learner/{{learner}}.log",
    resources:
        **needs(PLAN.learner_needs),
    params:
        **planned(PLAN.examining),
    shell:
        SHELL


rule solve_episodes:
    output:
        scores=f"{PLAN.parts}/{{learner}}.episodes.csv",
    log:
        f"{LOGS}/solve_episodes/{{learner}}.log",
    resources:
        **needs(PLAN.learner_needs),
    params:
        **planned(PLAN.solving),
    shell:
        SHELL


rule run_biased:
    input:
        people=PLAN.people,
    output:
        responses=f"{PLAN.parts}/{{biased}}.responses.csv",
        nats=f"{PLAN.parts}/{{biased}}.nats.csv",
        parameters=f"{PLAN.tables}/{{biased}}.parameters.csv",
    log:
        f"{LOGS}/run_biased/{{biased}}.log",
    resources:
        **needs(PLAN.learner_needs),
    params:
        **planned(PLAN.fitting),
    shell:
        SHELL


rule meta_learners:
    """The two meta-learners, trained anew, in models/. No other target needs them."""
    input:
        expand(f"{OUT}/models/{{meta}}.safetensors", meta=["meta", "meta-biased"]),


rule train_meta:
    input:
        start=of(PLAN.meta_start),
    output:
        weights=f"{OUT}/models/{{meta,meta|meta-biased}}.safetensors",
        curve=f"{OUT}/models/{{meta,meta|meta-biased}}.curve.csv",
    log:
        f"{LOGS}/train_meta/{{meta}}.log",
    threads: PLAN.settings.meta.cores
    resources:
        **needs(PLAN.meta_needs),
    params:
        **kept(PLAN.training_meta),
    shell:
        SHELL


rule train_narrow_rnn:
    output:
        accuracy=f"{PLAN.parts}/{{architecture}}-{{width}}.accuracy.csv",
    log:
        f"{LOGS}/train_narrow_rnn/{{architecture}}-{{width}}.log",
    priority: 3
    resources:
        **needs(PLAN.rnn_needs),
    params:
        **kept(PLAN.training_narrow),
    shell:
        SHELL


rule train_rnn_again:
    output:
        accuracy=f"{PLAN.parts}/{{architecture}}-{{width}}-again.accuracy.csv",
    log:
        f"{LOGS}/train_rnn_again/{{architecture}}-{{width}}.log",
    priority: 3
    resources:
        **needs(PLAN.again_needs),
    params:
        **kept(PLAN.training_again),
    shell:
        SHELL


rule run_full_size_rnn:
    input:
        people=PLAN.people,
    output:
        accuracy=f"{PLAN.parts}/{{architecture}}.accuracy.csv",
        responses=f"{PLAN.parts}/{{architecture}}.responses.csv",
        nats=f"{PLAN.parts}/{{architecture}}.nats.csv",
    log:
        f"{LOGS}/run_full_size_rnn/{{architecture}}.log",
    priority: 3
    resources:
        **needs(PLAN.rnn_needs),
    params:
        **kept(PLAN.training_full_size),
    shell:
        SHELL


rule train_rnn_control:
    output:
        accuracy=f"{PLAN.parts}/{{architecture}}-control.accuracy.csv",
    log:
        f"{LOGS}/train_rnn_control/{{architecture}}.log",
    priority: 3
    resources:
        **needs(PLAN.control_needs),
    params:
        **kept(PLAN.training_control),
    shell:
        SHELL


rule gather_instructions:
    """The measures of people and of every learner, in tables/instructions/."""
    input:
        response_parts=expand(f"{PLAN.parts}/{{who}}.responses.csv", who=PLAN.who),
        nats_parts=expand(f"{PLAN.parts}/{{who}}.nats.csv", who=PLAN.who),
        accuracy_parts=expand(f"{PLAN.parts}/{{name}}.accuracy.csv", name=PLAN.networks),
        episode_parts=expand(f"{PLAN.parts}/{{who}}.episodes.csv", who=SOLVERS),
        people=PLAN.of_people("measures"),
        yardsticks=PLAN.with_people(rules.score_yardsticks.output.nats),
        own=PLAN.of_export("measures"),
        own_stimuli=PLAN.of_export("stimuli"),
    output:
        measures=PLAN.measures,
        likelihood=f"{PLAN.tables}/likelihood.csv",
        networks=f"{PLAN.tables}/networks.csv",
    log:
        f"{LOGS}/gather_instructions/job.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.instructions.gather:gather_instructions", who=PLAN.who, solvers=SOLVERS),
    shell:
        SHELL
