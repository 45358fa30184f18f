"""What Snakemake and DVC rerun, and what they do without the authors' data."""

import re
import shutil

import pandas as pd
import pytest
from project import Project

from fastmapping._runtime.settings import read_yaml

TRAINING = {"train_agent", "collect_frames", "train_autoencoder", "train_classifier"}
RNNS = {"train_narrow_rnn", "run_full_size_rnn", "train_rnn_control"}
LEARNERS = {"run_learner", "solve_episodes", "run_biased"}


def test_snakemake_after_dvc_runs_nothing(built):
    assert built.would_run() == set()


def test_dvc_after_snakemake_runs_nothing(project):
    (project.folder / "dvc.lock").unlink()
    shutil.rmtree(project.folder / ".dvc/cache")
    (project.results / "models/classifier-0.curve.csv").unlink()
    assert "reuse_classifier" in project.ran("snakemake --cores all")
    assert project.run("dvc repro").count("Nothing to be done") == 3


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
    assert clone.ran("dvc repro") == set()
    assert not clone.would_run("--config", "output=elsewhere") & (TRAINING | RNNS)
    clone.edit("config.yaml", "gamma: 0.99", "gamma: 0.9")
    assert "train_agent" in clone.would_run()


def test_a_figure_setting_only_redraws(project):
    project.edit("config.yaml", "font_size: 9", "font_size: 10")
    assert project.would_run() == {
        "draw_figure",
        "save_config",
        "write_part",
        "write_report",
        "write_manifest",
    }


@pytest.mark.parametrize("preset", ["laptop", "extended", "paper"])
def test_each_preset_dry_runs(built, preset):
    assert built.would_run("--config", f"preset={preset}") >= TRAINING | RNNS | {"write_report"}


def test_one_paper_runs_alone(built):
    for paper, rules in (("fcm", TRAINING), ("instructions", RNNS | LEARNERS)):
        planned = built.would_run(
            "--config", f"papers=[{paper}]", "output=elsewhere", "store=empty"
        )
        assert planned & (TRAINING | RNNS | LEARNERS) == rules


def test_a_users_learner_joins_the_report_and_reruns_when_its_helper_is_edited(project):
    code = "class Mute:\n    def respond(self, *task):\n        return [NOTHING] * len(task[1])\n"
    (project.folder / "mine.py").write_text(f"from helper import NOTHING\n{code}")
    (project.folder / "helper.py").write_text("NOTHING = []\n")
    project.edit("config.yaml", "learners: []", "learners: [mine:Mute]")
    project.run("snakemake results/smoke/figures/items-instructions.png --cores all")
    measures = pd.read_csv(project.results / "tables/instructions/measures.csv")
    assert measures.set_index(["who", "measure"]).value["mine.Mute", "accuracy all"] == 0
    assert "run_learner" not in project.would_run()
    project.edit("helper.py", "[]", "()")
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


def test_without_the_data_the_run_says_so_and_picks_it_up_when_it_comes(
    built, project, recorded, command, tmp_path
):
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
    assert claims.set_index("id").ours["instructions.models.rules-solves-experiment-1"] == 100
    assert "quote the paper's values" in project.read("results/smoke/report.html")
    verified = command(f"verify {project.results} --expected {recorded}/results/expected/extended")
    assert verified.code == 3, verified.out
    assert "fcm.published.mean-agent" in verified.out.partition("Not run:")[2]
    assert verified.out.endswith("The run is incomplete, since it lacks the authors' data.\n")
    if (built.results / "published").exists():
        rules = project.would_run()
        assert rules >= {"unpack_published", "sweep_encoder", "unpack_people", "run_biased"}
        assert not rules & (TRAINING | {"train_narrow_rnn", "train_rnn_control"})


def test_going_offline_keeps_real_results(project, tmp_path, authors_data):
    shutil.rmtree(project.results / "published")
    before = project.read("results/smoke/claims.csv")
    for file in ("claims.csv", "tables/fcm/claims.csv", "tables/instructions/measures.csv"):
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
    (tmp_path / "out").mkdir()
    (tmp_path / "out/config.yaml").write_text("ppo: {worlds: 3, gamma: 0.5}")
    line = f"fastmapping run --dir {tmp_path}/out --preset smoke --configfile {tmp_path}/mine.yaml"
    output = built.run(f"{line} --config seeds=[7] output=o -- --dry-run -p")
    assert "o/smoke/models/explorer-7.safetensors" in output
    assert '"gamma":0.125' in output
    assert '"worlds":3' in output
    assert "preset must be one of" in built.run("fastmapping run --preset huge", fails=True)


def test_snakemakes_options_join_those_of_the_run_command(built, tmp_path):
    line = f"fastmapping run --dir {tmp_path} --preset smoke -- --config seeds=[8] --cores 1"
    built.run(f"{line} --until save_config")
    assert read_yaml(tmp_path / "results/smoke/config.yaml")["seeds"] == [8]
    (log,) = tmp_path.glob(".snakemake/log/*")
    assert "Provided cores: 1 " in log.read_text()


def test_a_tilde_and_an_exponent_are_read_as_meant(built, tmp_path):
    settings = "output=~/runs", "agent_steps={curious: 1e6}"
    output = built.run("snakemake models -n -p --config", *settings, HOME=str(tmp_path))
    assert f"{tmp_path}/runs/smoke/models/curious-0.safetensors" in output
    assert '"steps":1000000' in output


def test_a_run_prints_a_few_lines(built):
    printed = (built.folder.parent / "printed.txt").read_text()
    assert re.search(r"\d+% +\d+ of \d+ jobs +about [\d:]+ left", printed)
    assert "results/smoke/report.html" in printed
    assert len(printed.splitlines()) < 100


def test_a_failure_shows_its_cause_and_its_log(tmp_path):
    project = Project.fresh(tmp_path / "project")
    project.edit("src/fastmapping/report/provenance.py", "yaml.safe_dump", "yaml.safe_dumb")
    output = project.run("snakemake --cores 1 save_config", fails=True)
    assert "error: save_config failed: AttributeError" in output
    assert "safe_dumb" in project.read(re.search("Its log is (.*)", output)[1])
    assert "Traceback" not in output
    assert len(output.splitlines()) < 20
