# Training. Each result goes into the store, and the run gets a copy in models/.


rule train_agent:
    output:
        **TRAINING.files,
    log:
        f"{LOGS}/train_agent/{{encoder}}-{{seed}}.log",
    wildcard_constraints:
        encoder="|".join(sorted({*TRAINING.agents} - {*TRAINING.recorded, *LEGS.agents})),
    priority: of(TRAINING.priority)
    threads: of(TRAINING.training_threads)
    resources:
        **needs(TRAINING.training_needs),
    params:
        **kept(TRAINING.training),
    shell:
        SHELL


if TRAINING.recorded:

    use rule train_agent as train_explorer with:
        output:
            **TRAINING.files,
            recording=TRAINING.play,
        log:
            f"{LOGS}/train_explorer/{{encoder}}-{{seed}}.log",
        wildcard_constraints:
            encoder="|".join(TRAINING.recorded),


rule collect_frames:
    input:
        agent=of(TRAINING.collector_weights),
    output:
        **TRAINING.frames,
    log:
        f"{LOGS}/collect_frames/frames{{suffix}}-{{seed}}.log",
    priority: 2
    threads: TRAINING.playing_threads
    resources:
        **needs(TRAINING.playing_needs(CONFIG.collect.frames)),
    params:
        **kept(TRAINING.collecting),
    shell:
        SHELL


for kind, encoders in TRAINING.passive_kinds.items():

    rule:
        name:
            f"train_{kind}"
        input:
            unpack(of(TRAINING.training_data)),
        output:
            **TRAINING.files,
        log:
            f"{LOGS}/train_{kind}/{{encoder}}-{{seed}}.log",
        wildcard_constraints:
            encoder="|".join(encoders),
        priority: of(TRAINING.priority)
        resources:
            **needs(TRAINING.training_needs),
        params:
            **kept(TRAINING.training),
        shell:
            SHELL
