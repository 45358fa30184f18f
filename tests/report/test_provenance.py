"""What a run cost, as its report counts it."""

from fastmapping._io.files import atomic, write_text
from fastmapping.report.provenance import run_times


def test_run_times_leave_out_a_job_that_is_writing_its_own(tmp_path):
    write_text(tmp_path / "draw/first.tsv", "s\tmax_rss\n60\t100\n")
    write_text(tmp_path / "draw/tower/second.tsv", "s\tmax_rss\n30\t250\n")
    with atomic(tmp_path / "draw/third.tsv"):
        assert run_times(tmp_path).to_numpy().tolist() == [["draw", 2, 1.5, 250]]
