"""--shard and merge."""

import json
import shutil

import pytest

from mock_worker import consume_render_log, create_mock_suite, read_images, strip_durations
from support import get_statuses

BEHAVIORS = {f"c{i}": "pass" for i in range(7)} | {"wrong": "wrong", "crash": "crash"}


def run_shards(project, count, *more):
    return [project.json("check", "--shard", f"{i}/{count}", "--out", f"s{i}", "-j1", *more,
                         status=None) for i in range(1, count + 1)]


def test_four_merged_shards_equal_one_whole_run(project):
    create_mock_suite(project, BEHAVIORS)
    shutil.copy(project.root / "golden/t/c0.png", project.root / "golden/t/orphan.png")
    whole = project.json("check", status=1)
    shards = run_shards(project, 4)
    assert [len(shard["cases"]) for shard in shards] == [3 + 1, 2, 2, 2]  # the orphan only once
    merged = project.json("merge", "s3", "s1", "s4", "s2", "--out", "all", status=1)
    assert strip_durations(merged) == strip_durations(whole)
    for key in ["command", "complete", "summary", "options", "suite"]:
        assert merged[key] == whole[key]
    assert "shard" not in merged
    assert read_images(project.root / "all") == read_images(project.out)
    assert (project.root / "all/failures.csv").read_text() == (
        "t/crash,Crash\nt/orphan,Fail\nt/wrong,Fail\n")

    moved = shutil.move(project.root / "all", project.root.parent / "downloaded artifact")
    project.run("approve", "--from", moved, "t/wrong")
    assert get_statuses(project.check("t/wrong")) == {"t/wrong": "pass"}


def test_an_empty_shard_passes_and_merge_judges_the_whole(project):
    create_mock_suite(project, {"a": "pass", "b": "pass"})
    assert project.json("check", "--shard", "3/3")["cases"] == []
    project.write("skips.txt", ".\n")
    for shard in run_shards(project, 3, "--skips", "skips.txt"):
        assert shard["complete"]
    assert "nothing was tested" in project.run("merge", "s1", "s2", "s3", status=1).stdout


def test_durations_balance_the_shards(project):
    create_mock_suite(project, {name: "pass" for name in "abcde"})
    project.write("earlier.csv", "t/a,Pass,1\nt/b,Pass,1\nt/c,Pass,9\nt/d,Fail,2\nt/gone,Pass,50\n")
    shards = run_shards(project, 2, "--durations", "earlier.csv")
    assert [list(strip_durations(shard)) for shard in shards] == [["t/c"], ["t/a", "t/b", "t/d",
                                                                            "t/e"]]
    project.run("merge", "s1", "s2")
    project.run("check", "--shard", "1/2", "--out", "s1")
    assert "--durations" in project.run("merge", "s1", "s2", status=2).stderr


def test_long_cases_run_first_the_next_time(project):
    create_mock_suite(project, {name: "pass" for name in "abcdefgh"} | {"last": "slow"})
    project.run("check", "-j2")
    consume_render_log(project)
    project.run("check", "-j2")
    assert consume_render_log(project)[-1] != 8


def test_merge_refuses_what_is_not_one_whole_run(project):
    create_mock_suite(project, {"a": "pass", "b": "pass"})
    run_shards(project, 2)
    project.run("merge", "s1", "s2")

    def refusal(*folders):
        message = project.run("merge", *folders, status=2).stderr
        assert not project.results()["complete"]  # the green merge above is gone
        return message

    def other(*arguments):
        project.run("check", "--out", "x", *arguments, status=None)
        return refusal("s1", "x")

    assert "shard 2/2 is missing" in refusal("s1")
    assert "both shard 1/2" in refusal("s1", "s2", "s1")
    assert "No such file" in refusal("s1", "nowhere")
    assert "no --shard" in other()
    assert "number of shards" in other("--shard", "2/3")
    assert "options" in other("--shard", "2/2", "--exact")
    assert "list of cases" in other("--shard", "2/2", "t/b")
    assert "the driver" in other("--shard", "2/2", "--driver", "softpipe")
    project.write("techniques/t/notes.glsl", "// a later commit\n")
    assert "suite's files" in other("--shard", "2/2")
    assert "both a shard and the output" in project.run(
        "merge", "s1", "s2", "--out", "s2", status=2).stderr
    results = json.loads((project.root / "s2/results.json").read_text())
    project.write("s2/results.json", json.dumps(results | {"cases": []}))
    assert "are missing" in refusal("s1", "s2")
    project.write("s2/results.json", json.dumps(results | {"complete": False}))
    assert "did not finish" in refusal("s1", "s2")


def test_shards_from_mixed_cpus_keep_their_fingerprints(project):
    create_mock_suite(project, {"a": "pass", "b": "pass"}, approved=False)
    second = run_shards(project, 2)[1]
    second["driver"]["fingerprint"]["cpu"]["vendor"] = "Another"
    project.write("s2/results.json", json.dumps(second))
    project.run("merge", "s1", "s2", status=1)
    project.run("approve")
    assert [case["match"] for case in project.check().values()] == ["exact", "tolerant"]


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/0", "a/b", "1/2/3", "-1/2", "1/5000"])
def test_a_bad_shard_is_refused(project, shard):
    assert "I/N" in project.run("check", f"--shard={shard}", status=2).stderr
