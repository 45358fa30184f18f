# The codes that are analysed: the authors', and what our networks make of unseen layouts.

CODE = f"{OUT}/{WORLD}/{{encoder}}-{{seed}}"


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
            frames=f"{OUT}/{WORLD}{{variant}}/frames.npy",
            labels=f"{OUT}/{WORLD}{{variant}}/labels.csv",
            cases=f"{OUT}/{WORLD}{{variant}}/cases.csv",
        log:
            f"{LOGS}/build_test_set{{variant}}/job.log",
        wildcard_constraints:
            variant="(/[a-z-]+)?",
        # First, so that the renderer is compiled once, and before the agents need it.
        priority: lambda wildcards: 0 if wildcards.variant else 4
        resources:
            **needs(Needs(seconds=5)),
        params:
            **planned(ANALYSIS.building),
        shell:
            SHELL


rule encode_frames:
    input:
        weights=TRAINING.files["weights"],
        frames=of(ANALYSIS.frames),
    output:
        encodings=f"{CODE}.test.npy",
    log:
        f"{LOGS}/encode_frames/{{encoder}}-{{seed}}.log",
    wildcard_constraints:
        encoder="|".join(TRAINING.kinds),
    resources:
        **needs(LARGE),
    params:
        **step("encoders.encode:encode_frames"),
    shell:
        SHELL


rule encode_stages:
    input:
        stages=TRAINING.files["stages"],
        frames=of(ANALYSIS.frames),
    output:
        encodings=f"{CODE}.stages.npy",
    log:
        f"{LOGS}/encode_stages/{{encoder}}-{{seed}}.log",
    resources:
        **needs(Needs(seconds=2)),
    params:
        **step("encoders.encode:encode_stages"),
    shell:
        SHELL


rule encode_control:
    input:
        frames=ANALYSIS.frames(),
    output:
        encodings=f"{OUT}/{WORLD}/{{control}}-{{seed}}.test.npy",
    log:
        f"{LOGS}/encode_control/{{control}}-{{seed}}.log",
    wildcard_constraints:
        control="untrained|mean-colour|random",
    resources:
        **needs(LARGE),
    params:
        **step("encoders.encode:encode_control", "control", "seed", network=CONFIG.network),
    shell:
        SHELL


rule classify_frames:
    input:
        weights=f"{OUT}/models/classifier-{{seed}}.safetensors",
        frames=ANALYSIS.frames(),
    output:
        answers=f"{OUT}/{WORLD}/classifier-{{seed}}.answers.csv",
    log:
        f"{LOGS}/classify_frames/{{seed}}.log",
    resources:
        **needs(LARGE),
    params:
        **step("encoders.encode:classify_frames", classes=TRAINING.world.classes),
    shell:
        SHELL


rule reconstruct_frames:
    input:
        weights=TRAINING.files["weights"],
        frames=ANALYSIS.frames(),
    output:
        pictures=f"{CODE}.pictures.npy",
        errors=f"{CODE}.errors.csv",
    log:
        f"{LOGS}/reconstruct_frames/{{encoder}}-{{seed}}.log",
    resources:
        **needs(LARGE),
    params:
        **step("encoders.encode:reconstruct_frames"),
    shell:
        SHELL


rule run_agent:
    input:
        weights=TRAINING.files["weights"],
    output:
        episodes=f"{CODE}.episodes.csv",
        encodings=f"{CODE}.run.npy",
        labels=f"{CODE}.run.csv",
        film=f"{CODE}.film.npy",
    log:
        f"{LOGS}/run_agent/{{encoder}}-{{seed}}.log",
    wildcard_constraints:
        encoder="|".join(TRAINING.agents),
    threads: TRAINING.playing_threads
    resources:
        **needs(TRAINING.playing_needs(CONFIG.test_run.frames)),
    params:
        **planned(TRAINING.test_run),
    shell:
        SHELL


rule run_random_policy:
    output:
        episodes=f"{OUT}/{WORLD}/random-{{seed}}.episodes.csv",
    log:
        f"{LOGS}/run_random_policy/{{seed}}.log",
    threads: TRAINING.playing_threads
    resources:
        **needs(TRAINING.playing_needs(0)),
    params:
        **planned(TRAINING.test_run),
    shell:
        SHELL


rule write_film:
    input:
        film=f"{OUT}/{WORLD}/{{encoder}}-{CONFIG.seeds[0]}.film.npy",
    output:
        gif=report(f"{OUT}/figures/film-{WORLD}-{{encoder}}.gif", category="Figures"),
    log:
        f"{LOGS}/write_film/{{encoder}}.log",
    resources:
        **needs(SMALL),
    params:
        **step("papers.fcm.figures.frames:write_film"),
    shell:
        SHELL
