"""What Snakemake and DVC rerun, and what they do without the authors' data."""

import shutil

import pandas as pd
import pytest
from project import Project, rules_in

TRAINING = {"train_agent", "collect_frames", "train_autoencoder", "train_classifier"}
RNNS = {"train_narrow_rnn", "run_full_size_rnn", "train_rnn_control"}
LEARNERS = {"run_learner", "solve_episodes", "run_biased"}
INSTRUCTIONS = "src/fastmapping/instructions"
ENCODERS = "src/fastmapping/encoders"


def test_snakemake_after_dvc_runs_nothing(built):
    assert built.would_run() == set()


def test_dvc_after_snakemake_runs_nothing(project):
    (project.folder / "dvc.lock").unlink()
    shutil.rmtree(project.folder / ".dvc/cache")
    (project.results / "models/classifier-0.curve.csv").unlink()
    assert "train_classifier" in rules_in(project.run("snakemake --cores all"))
    output = project.run("dvc repro")
    assert output.count("Nothing to be done") == 2
    assert rules_in(output) == set()


def test_a_clone_that_pulls_from_a_remote_runs_nothing(project, tmp_path):
    project.run("dvc remote add --default lab", str(tmp_path / "remote"))
    project.run("dvc push")
    project.run("git add --all")
    project.run("git -c user.name=Test -c user.email=test@example.org commit --message Results")
    project.run("git clone .", str(tmp_path / "clone"))
    clone = Project(tmp_path / "clone")
    clone.run("dvc pull")
    assert not (clone.results / "published").exists()
    assert clone.read("results/smoke/claims.csv") == project.read("results/smoke/claims.csv")
    assert clone.would_run() == set()
    assert clone.would_run(FASTMAPPING_DATA=str(tmp_path / "empty")) == set()
    assert rules_in(clone.run("dvc repro")) == set()
    clone.edit("config.yaml", "gamma: 0.99", "gamma: 0.9")
    assert "train_agent" in clone.would_run()


def test_a_figure_setting_only_redraws(project):
    project.edit("config.yaml", "font_size: 9", "font_size: 10")
    rules = project.would_run()
    assert "draw_accuracy" in rules
    assert {rule for rule in rules if not rule.startswith("draw_")} == {
        "save_config",
        "write_report",
    }


@pytest.mark.parametrize(
    ("file", "old", "new", "retrained"),
    [
        ("config.yaml", "learning_rate: 6.0e-4", "learning_rate: 2.0e-4", TRAINING),
        ("config.yaml", "learning_rate: 1.0e-3", "learning_rate: 2.0e-3", {"train_autoencoder"}),
        ("config.yaml", "strength: 1", "strength: 2", {"train_agent"}),  # but not the rewarded one
        ("config.yaml", "memory: 20", "memory: 21", {"train_agent"}),
        ("config.yaml", "sharpness: 6", "sharpness: 5", {"train_agent", "train_autoencoder"}),
        ("config.yaml", "pairs: 10", "pairs: 4", set()),
        (f"{ENCODERS}/fit.py", "mse_loss", "l1_loss", {"train_autoencoder", "train_classifier"}),
        (f"{ENCODERS}/networks.py", "nn.SiLU", "nn.ReLU", TRAINING),
        ("src/fastmapping/tower/world.py", "WALL_HEIGHT = 2.2", "WALL_HEIGHT = 3", TRAINING),
        ("src/fastmapping/report/figures/style.py", '"bold"', '"normal"', set()),
        ("src/fastmapping/report/claims.yaml", "paper: 9.3", "paper: 9.4", set()),
        ("config.yaml", "  seed: 0\n\nrnn", "  seed: 1\n\nrnn", LEARNERS),
        ("config.yaml", "batch: 16", "batch: 8", {"train_rnn_control"}),
        (f"{INSTRUCTIONS}/rnn/architectures.py", "dropout=0.5", "dropout=0.4", RNNS),
        (f"{INSTRUCTIONS}/learners/induction.py", "FUNCTIONS = 4", "FUNCTIONS = 3", LEARNERS),
        ("src/fastmapping/report/instruction_claims.yaml", "paper: 2.5", "paper: 2.6", set()),
    ],
)
def test_a_change_retrains_just_what_it_touches(project, file, old, new, retrained):
    project.edit(file, old, new)
    rules = project.would_run()
    assert "write_report" in rules
    assert rules & (TRAINING | RNNS | LEARNERS) == retrained


def test_a_comment_reruns_nothing(project):
    project.edit(f"{ENCODERS}/networks.py", "import math\n", "import math  # for fan-in\n")
    assert project.would_run() == set()


@pytest.mark.parametrize("preset", ["laptop", "extended", "paper"])
def test_each_preset_dry_runs(built, preset):
    assert built.would_run("--config", f"preset={preset}") >= TRAINING | RNNS | {"write_report"}


def test_one_paper_runs_alone(built):
    for paper, rules in (("fcm", TRAINING), ("instructions", RNNS | LEARNERS)):
        planned = built.would_run("--config", f"papers=[{paper}]", "output=elsewhere")
        assert planned & (TRAINING | RNNS | LEARNERS) == rules


def test_a_users_learner_joins_the_report_and_reruns_when_edited(project):
    code = "class Mute:\n    def respond(self, *task):\n        return [[]] * len(task[1])\n"
    (project.folder / "mine.py").write_text(code)
    project.edit("config.yaml", "learners: []", "learners: [mine:Mute]")
    project.run("snakemake results/smoke/figures/items-instructions.png --cores all")
    measures = pd.read_csv(project.results / "tables/instructions/measures.csv")
    assert measures.set_index(["who", "measure"]).value["mine.Mute", "accuracy all"] == 0
    assert "run_learner" not in project.would_run()
    project.edit("mine.py", "[[]]", "[()]")
    assert "run_learner" in project.would_run()


def test_the_command_line_overrides_the_preset(built):
    output = built.run("snakemake models -n -p --config", "ppo={worlds: 8, patience: null}")
    assert '"worlds":8' in output
    assert '"patience":null' in output


def test_a_misspelt_key_is_named(tmp_path):
    project = Project.fresh(tmp_path / "project")
    project.edit("config.yaml", "gae_lambda", "gae_lamda")
    output = project.run("snakemake --dry-run", fails=True)
    assert "ppo.gae_lamda: unknown key; did you mean ppo.gae_lambda?" in output
    assert "Traceback" not in output


def test_without_the_data_the_run_says_so_and_picks_it_up_when_it_comes(built, project, tmp_path):
    for folder in ("published", "analysis/published", "tables/published"):
        shutil.rmtree(project.results / folder, ignore_errors=True)
    for file in ("claims.csv", "analysis/instructions/people.measures.csv"):
        (project.results / file).unlink(missing_ok=True)
    output = project.run("snakemake --cores all", FASTMAPPING_DATA=str(tmp_path / "empty"))
    assert output.index("data is not available") < output.index("Building DAG")
    claims = pd.read_csv(project.results / "claims.csv")
    assert set(claims.verdict[claims.source == "published"]) == {"not run"}
    verdicts = claims.set_index("id").verdict
    assert verdicts["instructions.models.biased-concatenation"] == "not run"
    assert verdicts["instructions.models.rules-solves-experiment-1"] == "holds"
    assert "quote the paper's values" in project.read("results/smoke/report.html")
    if (built.results / "published").exists():
        rules = project.would_run()
        assert rules >= {"unpack_published", "sweep_encoder", "unpack_people", "run_biased"}
        assert not rules & (TRAINING | {"train_narrow_rnn", "train_rnn_control"})


def test_going_offline_keeps_real_results(project, tmp_path, authors_data):
    shutil.rmtree(project.results / "published")
    before = project.read("results/smoke/claims.csv")
    for file in ("claims.csv", "tables/fcm_claims.csv", "tables/instructions/measures.csv"):
        (project.results / file).unlink()
    project.run("snakemake --cores all", FASTMAPPING_DATA=str(tmp_path / "empty"))
    assert project.read("results/smoke/claims.csv") == before


def test_a_wrong_hash_stops_the_run(built, tmp_path):
    (tmp_path / "FastConceptMapping/data").mkdir(parents=True)
    (tmp_path / "FastConceptMapping/data/EncInt.npy").write_bytes(b"not the authors'")
    output = built.run("snakemake --cores 1", fails=True, FASTMAPPING_DATA=str(tmp_path))
    assert "EncInt.npy has the wrong SHA-256" in output
    assert "Traceback" not in output


def test_snakemakes_own_report_holds_the_captioned_figures(project):
    project.run("snakemake --report workflow.html")
    page = project.read("workflow.html")
    assert "contact-sheet-tower.png" in page
    assert "Test frames of each concept" in page


def test_the_run_command_works_in_a_folder_of_its_own(built, tmp_path):
    assert "Nothing to be done" in built.run("fastmapping run -- --dry-run")
    (tmp_path / "mine.yaml").write_text("ppo: {gamma: 0.125}")
    line = f"fastmapping run --dir {tmp_path}/out --preset smoke --configfile {tmp_path}/mine.yaml"
    output = built.run(f"{line} --config seeds=[7] -- --dry-run -p")
    assert "results/smoke/models/explorer-7.safetensors" in output
    assert '"gamma":0.125' in output
    assert "preset must be one of" in built.run("fastmapping run --preset huge", fails=True)
