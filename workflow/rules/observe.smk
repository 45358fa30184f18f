# What the networks make of towers that no training saw.


include: "../functions/observe.smk"


rule build_test_set:
    output:
        frames=f"{OUT}/tower/frames.npy",
        labels=f"{OUT}/tower/labels.csv",
        cases=f"{OUT}/tower/cases.csv",
    log:
        f"{OUT}/logs/build_test_set/job.log",
    benchmark:
        f"{OUT}/benchmarks/build_test_set/job.tsv"
    priority: 35
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("tower.testset:build_test_set", tower=CONFIG.tower, test_set=CONFIG.test_set),
    shell:
        STEP


TEST_SET = rules.import_test_set.output if IN_UNITY else rules.build_test_set.output


rule build_variant_test_set:
    output:
        frames=f"{OUT}/tower/{{encoder}}/frames.npy",
        labels=f"{OUT}/tower/{{encoder}}/labels.csv",
        cases=f"{OUT}/tower/{{encoder}}/cases.csv",
    log:
        f"{OUT}/logs/build_variant_test_set/{{encoder}}.log",
    benchmark:
        f"{OUT}/benchmarks/build_variant_test_set/{{encoder}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("tower.testset:build_test_set", tower=section_of("tower"), test_set=CONFIG.test_set),
    shell:
        STEP


rule encode_frames:
    input:
        weights=f"{MODEL}.safetensors",
        frames=test_file("frames.npy"),
    output:
        encodings=f"{OUT}/{WORLD}/{{encoder}}-{{seed}}.test.npy",
    log:
        f"{OUT}/logs/encode_frames/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/encode_frames/{{encoder}}-{{seed}}.tsv"
    wildcard_constraints:
        encoder="|".join(TRAINED),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("encoders.encode:encode_frames"),
    shell:
        STEP


rule encode_stages:
    input:
        stages=f"{MODEL}.stages.safetensors",
        frames=test_file("frames.npy"),
    output:
        encodings=f"{OUT}/{WORLD}/{{encoder}}-{{seed}}.stages.npy",
    log:
        f"{OUT}/logs/encode_stages/{{encoder}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/encode_stages/{{encoder}}-{{seed}}.tsv"
    priority: 32
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("encoders.encode:encode_stages"),
    shell:
        STEP


rule encode_control:
    input:
        frames=TEST_SET.frames,
    output:
        encodings=f"{OUT}/{WORLD}/{{control}}-{{seed}}.test.npy",
    log:
        f"{OUT}/logs/encode_control/{{control}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/encode_control/{{control}}-{{seed}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "encoders.encode:encode_control",
            control=wildcard("control"),
            seed=wildcard("seed"),
            network=CONFIG.network,
        ),
    shell:
        STEP


rule classify_frames:
    input:
        weights=f"{OUT}/models/classifier-{{seed}}.safetensors",
        frames=TEST_SET.frames,
    output:
        answers=f"{OUT}/{WORLD}/classifier-{{seed}}.answers.csv",
    log:
        f"{OUT}/logs/classify_frames/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/classify_frames/{{seed}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("encoders.encode:classify_frames"),
    shell:
        STEP


rule reconstruct_frames:
    input:
        weights=f"{OUT}/models/autoencoder-{{seed}}.safetensors",
        frames=TEST_SET.frames,
    output:
        pictures=f"{OUT}/{WORLD}/autoencoder-{{seed}}.pictures.npy",
        errors=f"{OUT}/{WORLD}/autoencoder-{{seed}}.errors.csv",
    log:
        f"{OUT}/logs/reconstruct_frames/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/reconstruct_frames/{{seed}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("encoders.encode:reconstruct_frames"),
    shell:
        STEP


rule run_agent:
    input:
        weights=f"{OUT}/models/{{agent}}-{{seed}}.safetensors",
    output:
        episodes=f"{OUT}/{WORLD}/{{agent}}-{{seed}}.episodes.csv",
        encodings=f"{OUT}/{WORLD}/{{agent}}-{{seed}}.run.npy",
        labels=f"{OUT}/{WORLD}/{{agent}}-{{seed}}.run.csv",
        film=f"{OUT}/{WORLD}/{{agent}}-{{seed}}.film.npy",
    log:
        f"{OUT}/logs/run_agent/{{agent}}-{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/run_agent/{{agent}}-{{seed}}.tsv"
    priority: 10
    conda:
        ENVIRONMENT
    threads: PLAYING_THREADS
    resources:
        **PLAYING,
    params:
        **step(
            "encoders.episodes:run_agent",
            PLAYERS,
            seed=wildcard("seed"),
            tower=section_of("tower", "agent"),
            test_run=CONFIG.test_run,
        ),
    shell:
        STEP


rule run_random_policy:
    output:
        episodes=f"{OUT}/{WORLD}/random-{{seed}}.episodes.csv",
    log:
        f"{OUT}/logs/run_random_policy/{{seed}}.log",
    benchmark:
        f"{OUT}/benchmarks/run_random_policy/{{seed}}.tsv"
    conda:
        ENVIRONMENT
    threads: PLAYING_THREADS
    resources:
        **PLAYING,
    params:
        **step(
            "encoders.episodes:run_random_policy",
            PLAYERS,
            seed=wildcard("seed"),
            tower=CONFIG.tower,
            test_run=CONFIG.test_run,
        ),
    shell:
        STEP
