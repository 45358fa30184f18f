# Agents that train in legs. Each leg goes into the store, and is scored when it ends.

IN_LEGS = "|".join(LEGS.agents)


rule train_leg:
    input:
        unpack(inputs_of(LEGS.leg)),
    output:
        **LEGS.files,
    log:
        f"{LOGS}/train_leg/{{encoder}}-{{seed}}-{{end}}.log",
    wildcard_constraints:
        encoder=IN_LEGS,
    priority: 1
    threads: of(TRAINING.training_threads)
    resources:
        **needs(LEGS.needs),
    params:
        **kept(LEGS.step),
    shell:
        SHELL


rule finish_legs:
    input:
        unpack(of(LEGS.last_files)),
    output:
        weights=TRAINING.files["weights"],
        curve=TRAINING.files["curve"],
    log:
        f"{LOGS}/finish_legs/{{encoder}}-{{seed}}.log",
    wildcard_constraints:
        encoder=IN_LEGS,
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.scaling:finish_legs"),
    shell:
        SHELL


rule score_leg:
    input:
        unpack(inputs_of(LEGS.scoring)),
    output:
        scores=LEGS.scores,
    log:
        f"{LOGS}/score_leg/{{encoder}}-{{seed}}-{{end}}.log",
    priority: 3
    resources:
        **needs(LARGE),
    params:
        **planned(LEGS.scoring),
    shell:
        SHELL


rule gather_legs:
    input:
        unpack(inputs_of(LEGS.gathering)),
    output:
        legs=f"{OUT}/tables/legs.csv",
    log:
        f"{LOGS}/gather_legs/job.log",
    resources:
        **needs(SMALL),
    params:
        **planned(LEGS.gathering),
    shell:
        SHELL


rule legs:
    """Every leg of the agents that train in legs, with its scores. No other network trains."""
    input:
        rules.gather_legs.output,
        BUILD.saved_config,
