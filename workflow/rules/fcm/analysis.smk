# The analyses of one code. The same rules serve the authors' encodings and ours.

PART = f"{OUT}/analysis/{{source}}/{{encoder}}-{{seed}}"
OUR_PART = f"{OUT}/analysis/{OURS}/{{encoder}}-{{seed}}"
NAMED = "encoder", "seed"
SAMPLED = {"sampled": ANALYSIS.sampled}
RESAMPLING = {"resamples": CONFIG.concepts.resamples, "resampling_seed": CONFIG.concepts.seed}
READOUT = {"concepts": CONFIG.concepts, "protocol": ANALYSIS.protocol}


rule sweep_encoder:
    input:
        unpack(of(ANALYSIS.tested_code)),
        answers=of(ANALYSIS.answers),
    output:
        draws=f"{PART}.draws.csv",
    log:
        f"{LOGS}/sweep_encoder/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(ANALYSIS.sweep_needs),
    params:
        **step(
            "concepts.analyse:sweep_encoder", *NAMED, **SAMPLED, **READOUT, full=ANALYSIS.is_full
        ),
    shell:
        SHELL


rule score_concept:
    input:
        unpack(of(ANALYSIS.published_codes)),
    output:
        draws=f"{OUT}/analysis/published/{{concept}}.accuracy.csv",
    log:
        f"{LOGS}/score_concept/{{concept}}.log",
    resources:
        **needs(Needs(seconds=3)),
    params:
        **planned(ANALYSIS.scoring),
    shell:
        SHELL


rule compare_methods:
    input:
        unpack(of(ANALYSIS.tested_code)),
    output:
        measures=f"{PART}.methods.csv",
    log:
        f"{LOGS}/compare_methods/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(ANALYSIS.sweep_needs),
    params:
        **step("concepts.comparison:compare_methods", *NAMED, **SAMPLED, concepts=CONFIG.concepts),
    shell:
        SHELL


rule read_otherwise:
    input:
        unpack(of(ANALYSIS.tested_code)),
    output:
        measures=f"{OUR_PART}.otherwise.csv",
    log:
        f"{LOGS}/read_otherwise/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(Needs(seconds=5)),
    params:
        **step("concepts.otherwise:read_otherwise", *NAMED, **SAMPLED, concepts=CONFIG.concepts),
    shell:
        SHELL


rule trace_encoder:
    input:
        encodings=rules.encode_stages.output.encodings,
        cases=of(ANALYSIS.cases),
    output:
        trace=f"{OUR_PART}.trace.csv",
    log:
        f"{LOGS}/trace_encoder/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(LARGE),
    params:
        **step("concepts.analyse:trace_encoder", *NAMED, **READOUT),
    shell:
        SHELL


rule describe_sparsity:
    input:
        unpack(of(ANALYSIS.code)),
    output:
        measures=f"{PART}.{{frames}}.sparsity.csv",
        activity=f"{PART}.{{frames}}.activity.csv",
        sample=f"{PART}.{{frames}}.sample.csv",
    log:
        f"{LOGS}/describe_sparsity/{{source}}-{{encoder}}-{{seed}}-{{frames}}.log",
    resources:
        **needs(SMALL),
    params:
        **step(
            "concepts.sparsity:describe_sparsity",
            *NAMED,
            **SAMPLED,
            **RESAMPLING,
            frames_name=ANALYSIS.frames_name,
            fixed_activity=CONFIG.concepts.fixed_activity,
        ),
    shell:
        SHELL


rule project_code:
    input:
        unpack(of(ANALYSIS.projected_code)),
    output:
        points=f"{PART}.tsne.csv",
        measures=f"{PART}.distinctness.csv",
    log:
        f"{LOGS}/project_code/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(Needs(seconds=1 + CONFIG.projection.frames / 200)),
    params:
        **step(
            "papers.fcm.projection:project_code",
            *NAMED,
            **RESAMPLING,
            sampled=ANALYSIS.projected_sampled,
            concepts=ANALYSIS.concepts,
            actions=ANALYSIS.actions,
            projection=CONFIG.projection,
        ),
    shell:
        SHELL


rule work_example:
    input:
        unpack(of(ANALYSIS.tested_code)),
    output:
        example=f"{PART}.example.json",
    log:
        f"{LOGS}/work_example/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("concepts.analyse:work_example", concepts=CONFIG.concepts),
    shell:
        SHELL


rule measure_climbing:
    input:
        episodes=f"{OUT}/{{source}}/{{encoder}}-{{seed}}.episodes.csv",
    output:
        measures=f"{OUR_PART}.climbing.csv",
    log:
        f"{LOGS}/measure_climbing/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.performance:measure_climbing", *NAMED, **RESAMPLING),
    shell:
        SHELL


rule measure_reconstruction:
    input:
        errors=rules.reconstruct_frames.output.errors,
        labels=of(ANALYSIS.labels),
    output:
        measures=f"{OUR_PART}.reconstruction.csv",
    log:
        f"{LOGS}/measure_reconstruction/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.performance:measure_reconstruction", *NAMED, **SAMPLED, **RESAMPLING),
    shell:
        SHELL
