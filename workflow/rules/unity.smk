# What only a run in Unity needs: the player's frame size, and labels from folders of images.


include: "../functions/unity.smk"


PLAYERS = {"unity": CONFIG.unity} if IN_UNITY else {}
TEST_IMAGES = CONFIG.unity.test_images or CONFIG.unity.images


rule probe_player:
    output:
        player=f"{OUT}/unity/player.json",
    log:
        f"{OUT}/logs/probe_player/job.log",
    benchmark:
        f"{OUT}/benchmarks/probe_player/job.tsv"
    priority: 50
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("tower.backends:probe_player", PLAYERS, tower=CONFIG.tower),
    shell:
        STEP


rule import_test_set:
    input:
        player=rules.probe_player.output.player,
    output:
        frames=f"{OUT}/unity/frames.npy",
        labels=f"{OUT}/unity/labels.csv",
        cases=f"{OUT}/unity/cases.csv",
    log:
        f"{OUT}/logs/import_test_set/job.log",
    benchmark:
        f"{OUT}/benchmarks/import_test_set/job.tsv"
    priority: 50
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step(
            "tower.folders:import_test_set",
            folder=TEST_IMAGES,
            test_set=CONFIG.test_set,
            shared=TEST_IMAGES == CONFIG.unity.images,
        ),
        listing=listing(TEST_IMAGES),
    shell:
        STEP


rule import_training_set:
    input:
        test_frames=rules.import_test_set.output.frames,
    output:
        frames=f"{OUT}/models/labelled.npy",
        labels=f"{OUT}/models/labelled.csv",
    log:
        f"{OUT}/logs/import_training_set/job.log",
    benchmark:
        f"{OUT}/benchmarks/import_training_set/job.tsv"
    priority: 50
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **LARGE,
    params:
        **step("tower.folders:import_training_set", folder=CONFIG.unity.images),
        listing=listing(CONFIG.unity.images),
    shell:
        STEP
