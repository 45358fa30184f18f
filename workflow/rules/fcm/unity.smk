# What only a run in Unity needs: the player's frame size, and labels from folders of images.


rule probe_player:
    """The size of the frames that Unity's player draws."""
    output:
        player=TRAINING.unity.player,
    log:
        f"{LOGS}/probe_player/job.log",
    resources:
        **needs(LARGE),
    params:
        **planned(lambda: TRAINING.unity.probe),
    shell:
        SHELL


rule import_test_set:
    """The test set, from a folder of labelled images."""
    input:
        player=TRAINING.unity.player,
    output:
        frames=ANALYSIS.frames(),
        labels=ANALYSIS.labels(),
        cases=ANALYSIS.cases(),
    log:
        f"{LOGS}/import_test_set/job.log",
    resources:
        **needs(LARGE),
    params:
        **planned(lambda: TRAINING.unity.test_set),
    shell:
        SHELL


rule import_training_set:
    """The classifier's training frames, from a folder of labelled images."""
    input:
        test_frames=ANALYSIS.frames(),
    output:
        **TRAINING.unity.training_files,
    log:
        f"{LOGS}/import_training_set/job.log",
    resources:
        **needs(LARGE),
    params:
        **planned(lambda: TRAINING.unity.training_set),
    shell:
        SHELL
