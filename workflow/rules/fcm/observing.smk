# The codes that are analysed: the authors', and what our networks make of unseen layouts.

CODE = f"{OUT}/{OURS}/{{encoder}}-{{seed}}"


rule unpack_published:
    """The authors' encodings and labels, in published/."""
    output:
        labels=ANALYSIS.labels("published"),
        cases=ANALYSIS.cases("published"),
        encodings=[f"{OUT}/published/{encoder}-0.test.npy" for encoder in dataset.ENCODERS],
        answers=ANALYSIS.answers("published", "classifier", 0),
    log:
        f"{LOGS}/unpack_published/job.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.published:unpack_published"),
    shell:
        SHELL


if not TRAINING.in_unity:

    rule build_test_set:
        output:
            frames=f"{OUT}/{OURS}{{variant}}/frames.npy",
            labels=f"{OUT}/{OURS}{{variant}}/labels.csv",
            cases=f"{OUT}/{OURS}{{variant}}/cases.csv",
        log:
            f"{LOGS}/build_test_set{{variant}}/{{source}}.log",
        wildcard_constraints:
            variant="(/[a-z-]+)?",
        priority: of(ANALYSIS.building_priority)
        resources:
            **needs(Needs(seconds=5)),
        params:
            **planned(ANALYSIS.building),
        shell:
            SHELL


rule encode_frames:
    input:
        weights=of(ANALYSIS.weights),
        frames=of(ANALYSIS.frames),
    output:
        encodings=f"{CODE}.test.npy",
    log:
        f"{LOGS}/encode_frames/{{source}}-{{encoder}}-{{seed}}.log",
    wildcard_constraints:
        encoder="|".join(e for each in TRAINING.sources.values() for e in each),
    resources:
        **needs(LARGE),
    params:
        **step("encoders.encode:encode_frames"),
    shell:
        SHELL


rule encode_stages:
    input:
        stages=of(ANALYSIS.stages),
        frames=of(ANALYSIS.frames),
    output:
        encodings=f"{CODE}.stages.npy",
    log:
        f"{LOGS}/encode_stages/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(Needs(seconds=2)),
    params:
        **step("encoders.encode:encode_stages"),
    shell:
        SHELL


rule encode_control:
    input:
        frames=of(ANALYSIS.frames),
        matched=of(ANALYSIS.matched_code),
    output:
        encodings=f"{OUT}/{OURS}/{{control}}-{{seed}}.test.npy",
    log:
        f"{LOGS}/encode_control/{{source}}-{{control}}-{{seed}}.log",
    wildcard_constraints:
        control="|".join(CONTROLS),
    resources:
        **needs(LARGE),
    params:
        **step("encoders.controls:encode_control", "control", "seed", network=CONFIG.network),
    shell:
        SHELL


if CONFIG.frozen:

    rule encode_frozen:
        input:
            frames=of(ANALYSIS.frames),
            matched=of(ANALYSIS.agents_code),
        output:
            encodings=f"{OUT}/{OURS}/{{frozen}}-{{seed}}.test.npy",
        log:
            f"{LOGS}/encode_frozen/{{source}}-{{frozen}}-{{seed}}.log",
        wildcard_constraints:
            frozen="|".join(CONFIG.frozen),
        resources:
            **needs(Needs(CONFIG.test_set.frames_per_concept, 4000)),
        params:
            **planned(ANALYSIS.freezing),
        shell:
            SHELL


rule classify_frames:
    input:
        weights=of(ANALYSIS.weights),
        frames=of(ANALYSIS.frames),
    output:
        answers=f"{CODE}.answers.csv",
    log:
        f"{LOGS}/classify_frames/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(LARGE),
    params:
        **step("encoders.encode:classify_frames", classes=TRAINING.world.classes),
    shell:
        SHELL


rule reconstruct_frames:
    input:
        weights=of(ANALYSIS.weights),
        frames=of(ANALYSIS.frames),
    output:
        pictures=f"{CODE}.pictures.npy",
        errors=f"{CODE}.errors.csv",
    log:
        f"{LOGS}/reconstruct_frames/{{source}}-{{encoder}}-{{seed}}.log",
    resources:
        **needs(LARGE),
    params:
        **step("encoders.encode:reconstruct_frames"),
    shell:
        SHELL


rule run_agent:
    input:
        weights=of(ANALYSIS.weights),
    output:
        episodes=f"{CODE}.episodes.csv",
        encodings=f"{CODE}.run.npy",
        labels=f"{CODE}.run.csv",
        film=f"{CODE}.film.npy",
    log:
        f"{LOGS}/run_agent/{{source}}-{{encoder}}-{{seed}}.log",
    wildcard_constraints:
        encoder="|".join(e for each in TRAINING.sources for e in ANALYSIS.agents(each)),
    threads: TRAINING.playing_threads
    resources:
        **needs(TRAINING.playing_needs(CONFIG.test_run.frames)),
    params:
        **planned(ANALYSIS.test_run),
    shell:
        SHELL


rule run_random_policy:
    output:
        episodes=f"{OUT}/{OURS}/random-{{seed}}.episodes.csv",
    log:
        f"{LOGS}/run_random_policy/{{source}}-{{seed}}.log",
    threads: TRAINING.playing_threads
    resources:
        **needs(TRAINING.playing_needs(0)),
    params:
        **planned(ANALYSIS.test_run),
    shell:
        SHELL


rule write_film:
    input:
        film=f"{OUT}/{{source}}/{{encoder}}-{CONFIG.seeds[0]}.film.npy",
    output:
        gif=report(f"{OUT}/figures/film-{OURS}-{{encoder}}.gif", category="Figures"),
    log:
        f"{LOGS}/write_film/{{source}}-{{encoder}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.figures.frames:write_film"),
    shell:
        SHELL
