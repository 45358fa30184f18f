"""An edit reruns what it can change and no more, and a stale result never counts as up to date."""

import os
import shutil

import pytest

PACKAGE = "src/fastmapping"
SPARSE_AUTOENCODERS = {"autoencoder-sparse", "autoencoder-sparse-shuffled"}
AUTOENCODERS = {"autoencoder", "autoencoder-shuffled", *SPARSE_AUTOENCODERS}
# With all that learns from the play or the frames of the shuffled tower's explorer.
EXPLORERS = {"explorer", "explorer-floor-light", "explorer-shuffled", "frames"} | {
    f"{name}-shuffled"
    for name in (
        "replay-explorer",
        "replay-random",
        "contrastive",
        "autoencoder",
        "autoencoder-sparse",
    )
}
EVERYTHING = {"curious", "rewarded", "rewarded-curious", "classifier", *EXPLORERS, *AUTOENCODERS}
RNNS = {"train_narrow_rnn", "run_full_size_rnn", "train_rnn_control"}
LEARNERS = {"run_learner", "solve_episodes", "run_biased"}


@pytest.mark.parametrize(
    ("file", "old", "new", "retrained"),
    [
        ("config.yaml", "clip: 0.2", "clip: 0.3", EVERYTHING),
        ("config.yaml", "10\n  learning_rate: 1.0e-3", "10\n  learning_rate: 0.1", AUTOENCODERS),
        ("config.yaml", "strength: 1", "strength: 2", {"curious", "rewarded-curious"}),
        ("config.yaml", "strength: 0.01", "strength: 0.02", {"rewarded-curious"}),
        ("config.yaml", "temperature: 0.2", "temperature: 0.3", {"contrastive-shuffled"}),
        ("config.yaml", "horizon: 32", "horizon: 31", EXPLORERS),
        ("config.yaml", "sharpness: 6", "sharpness: 5", SPARSE_AUTOENCODERS),
        ("config.yaml", "pairs: 10", "pairs: 4", set()),
        ("config.yaml", "order: 2", "order: 3", set()),
        (f"{PACKAGE}/encoders/objectives/autoencoder.py", "mse_loss", "l1_loss", AUTOENCODERS),
        (f"{PACKAGE}/encoders/events.py", "RARE = 0.03", "RARE = 0.04", EXPLORERS),
        (f"{PACKAGE}/encoders/networks.py", "nn.SiLU", "nn.ReLU", EVERYTHING),
        (f"{PACKAGE}/tower/state.py", "WALL_HEIGHT = 2.2", "WALL_HEIGHT = 3", EVERYTHING),
        (f"{PACKAGE}/tower/testset.py", "= 0.1, 12", "= 0.2, 12", set()),
        (f"{PACKAGE}/_io/drawing.py", '"bold"', '"normal"', set()),
        (f"{PACKAGE}/papers/fcm/figures/accuracy.py", "FCM, triplets", "Triplets", set()),
        (f"{PACKAGE}/papers/fcm/claims.yaml", "paper: 9.3", "paper: 9.4", set()),
        (f"{PACKAGE}/papers/fcm/part.html.j2", "Every network", "All networks", set()),
        ("config.yaml", "  seed: 0\n\nmeta", "  seed: 1\n\nmeta", LEARNERS),
        ("config.yaml", "batch: 16", "batch: 8", {"train_rnn_control"}),
        (f"{PACKAGE}/instructions/rnn/architectures.py", "dropout=0.5", "dropout=0.4", RNNS),
        (f"{PACKAGE}/instructions/learners/induction.py", "IONS = 4", "IONS = 3", LEARNERS),
        (f"{PACKAGE}/papers/instructions/claims.yaml", "paper: 2.5", "paper: 2.6", set()),
    ],
)
def test_a_change_retrains_just_what_it_touches(project, file, old, new, retrained):
    project.edit(file, old, new)
    jobs = project.planned_jobs()
    rules = {rule for rule, _ in jobs}
    assert "write_report" in rules
    assert trained_in(jobs) | (rules & (RNNS | LEARNERS)) == retrained


def trained_in(jobs):
    """The encoders that the jobs train, with "frames" if they collect those."""
    trainers = (job for rule, job in jobs if rule.startswith("train_") and "encoder=" in job)
    encoders = {job.partition("encoder=")[2].partition(",")[0] for job in trainers}
    return encoders | {"frames" for rule, _ in jobs if rule == "collect_frames"}


def test_what_only_informs_people_and_unitys_player_rerun_nothing(project):
    project.edit(f"{PACKAGE}/encoders/networks.py", "import math\n", "import math  # for fan-in\n")
    project.edit(f"{PACKAGE}/encoders/networks.py", '"""', '"""Reworded. ')
    project.edit(f"{PACKAGE}/_runtime/progress.py", " left{postfix}", " to go{postfix}")
    project.edit(f"{PACKAGE}/encoders/ppo.py", '"steps"', '"moves"')
    project.edit(f"{PACKAGE}/encoders/collect.py", "rarely sees", "seldom sees")
    project.edit(f"{PACKAGE}/tower/unity/player.py", "SIGKILL", "SIGTERM")
    project.edit(f"{PACKAGE}/tower/unity/game.py", "= 5, 100", "= 6, 100")
    assert project.would_run() == set()


def test_a_new_threshold_in_a_new_folder_trains_nothing(built):
    jobs = built.planned_jobs("--config", "output=elsewhere", "concepts={threshold: 0.3}")
    rules = {rule for rule, _ in jobs}
    assert rules >= {"reuse_agent", "reuse_frames", "reuse_narrow_rnn", "sweep_encoder"}
    assert not trained_in(jobs) | (rules & RNNS)


def test_results_speak_for_themselves_when_snakemakes_records_are_lost(project):
    shutil.rmtree(project.folder / ".snakemake/metadata")
    for path in project.results.rglob("*"):  # DVC has given them dates in no order
        os.utime(path, (0, 1e9))
    assert project.would_run() == set()
    assert {"save_config", "gather_sweeps"} <= project.would_run("--config", "seeds=[8]")
    assert "sweep_encoder" in project.would_run("--config", "concepts={pairs: 4}")
    # Every file that this needs exists, and only the lists of inputs have changed.
    fewer = project.would_run("--config", "variants={autoencoder-sparse: null}")
    assert "gather_sweeps" in fewer
    assert "sweep_encoder" not in fewer


def test_deleting_what_lies_between_does_not_hide_a_changed_setting(project):
    for folder in ("analysis/tower", "tower"):
        shutil.rmtree(project.results / folder)
    assert "gather_sweeps" in project.would_run("--config", "protocol={tower: authors}")


def test_damaged_results_are_named_and_made_again(project):
    names = "report.html", "analysis/tower/random-0.draws.csv", "models/curious-0.safetensors"
    files = [project.results / name for name in names]
    before = [file.read_bytes() for file in files]
    for file, content in zip(files, before, strict=True):
        file.write_bytes(content[: len(content) // 2] * (file.suffix != ".html"))
    planning = project.run("snakemake --dry-run")
    assert all(f"{name} is damaged" in planning for name in names)
    assert not any(rule.startswith("train_") for rule in project.ran("snakemake --cores all"))
    assert [file.read_bytes() for file in files[1:]] == before[1:]
    assert "what held" in files[0].read_text()


def test_a_copied_run_is_up_to_date_whatever_its_dates(project):
    copy = project.folder / "copy/smoke"
    shutil.copytree(project.results, copy, copy_function=shutil.copyfile)
    for weights in copy.glob("models/*"):
        weights.touch()
    rules = project.would_run("--config", "output=copy")
    assert rules == {"save_config", "write_report", "write_manifest"}
