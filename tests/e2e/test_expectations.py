"""--baseline, --skips and --flakes, and the CSV files that go with them."""

import csv

import pytest

from mock_worker import consume_render_log, create_mock_suite
from support import get_statuses


def rows(project, name):
    with open(project.out / name, newline="") as file:
        return list(csv.reader(file))


def test_failures_csv_is_the_next_baseline(project):
    odd = '=1+1, "b" #c'
    create_mock_suite(project, {"ok": "pass", odd: "wrong", "crash": "crash", "hang": "wait"})
    project.run("check", "t/hang", "--timeout", "0.2", status=1)
    assert rows(project, "failures.csv") == [["t/hang", "Timeout"]]
    project.run("check", "--baseline", "glassay-out/failures.csv", "t/hang", "--timeout", "0.2")

    project.run("check", "t/[!h]*", status=1)
    assert rows(project, "failures.csv") == [
        [r"t/=1+1\x2c \x22b\x22 #c", "Fail"], ["t/crash", "Crash"]]
    consume_render_log(project)
    records = project.check("t/[!h]*", "--baseline", "glassay-out/failures.csv")
    assert get_statuses(records) == {"t/ok": "pass", f"t/{odd}": "xfail", "t/crash": "xfail"}
    assert sorted(consume_render_log(project)) == [0, 1,
                                                   2]  # an expected failure gets no second try
    assert [row[1] for row in rows(project, "results.csv")] == ["ExpectedFail"] * 2 + ["Pass"]
    assert all(float(row[2]) > 0 for row in rows(project, "results.csv"))
    assert rows(project, "failures.csv") == []


def test_a_baseline_excuses_only_what_it_says(project):
    create_mock_suite(project, {"fixed": "pass", "crash": "crash", "wrong": "wrong", "new": "pass",
                                "damaged": "pass"})
    (project.root / "golden/t/new.png").unlink()
    project.write("golden/t/damaged.png", "not a PNG")
    project.write("base.csv", "\ufeff# known\r\n\r\nt/fixed,Fail\r\n t/crash , Fail \r\n"
                  '"t/wrong","Crash",,\r\nt/new,Fail\r\nt/damaged,Fail,0.5\r\nt/gone,Fail')
    assert get_statuses(project.check("--baseline", "base.csv", status=1)) == {
        "t/fixed": "xpass", "t/crash": "crash", "t/wrong": "fail", "t/new": "new",
        "t/damaged": "fail"}
    assert dict(rows(project, "failures.csv")) == {
        "t/fixed": "UnexpectedImprovement(Pass)", "t/crash": "Crash", "t/new": "Missing",
        "t/wrong": "UnexpectedImprovement(Fail)", "t/damaged": "Fail"}
    project.run("check", "t/fixed", "--baseline", "base.csv", status=1)


def test_skips_are_not_drawn(project):
    create_mock_suite(project, {"ok": "pass", "crash_1": "crash", "wrong": "wrong"})
    project.write("one.txt", "# comment\ncrash_\\d\n")
    project.write("two.txt", "^t/wrong$\r\n")
    records = project.check("--skips", "one.txt", "--skips", "two.txt")
    assert get_statuses(records) == {"t/ok": "pass", "t/crash_1": "skip", "t/wrong": "skip"}
    assert consume_render_log(project) == [0]
    project.run("check", "t/wrong", "--skips", "two.txt", status=1)


def test_a_listed_flake_must_have_passed_once(project):
    create_mock_suite(project, {"flake": "flake", "wrong": "wrong"})
    project.write("flakes.txt", ".*\n")
    assert project.check("t/flake", status=1)["t/flake"]["status"] == "flaky"
    assert rows(project, "failures.csv") == [["t/flake", "Flake"]]
    (project.root / "flaked").unlink()
    assert project.check("t/flake", "--flakes", "flakes.txt")["t/flake"]["known_flake"]
    assert rows(project, "results.csv")[0][1] == "KnownFlake"
    project.run("check", "t/wrong", "--flakes", "flakes.txt", status=1)
    create_mock_suite(project, {"no_golden": "nondeterministic"}, approved=False)
    record = project.check("t", "--flakes", "flakes.txt", status=1)["t/no_golden"]
    assert record["status"] == "flaky" and "known_flake" not in record


@pytest.mark.parametrize("option, text, message", [
    ("--baseline", "t/a,Fail\nt/b,Broken\n", "list.txt:2: not NAME,STATUS"),
    ("--baseline", "t/a,Fail\nt/a,Crash\n", "list.txt:2: 't/a' is listed twice"),
    ("--baseline", b"t/\xff,Fail\n", "list.txt:1: not UTF-8"),
    ("--skips", "\n(unclosed\n", "list.txt:2: "),
    ("--flakes", None, "list.txt: No such file"),
    ("--durations", "nonsense\n", "list.txt:1: ")])
def test_a_bad_list_is_refused(project, option, text, message):
    project.write("glassay-out/results.json", '{"tool": "glassay", "complete": true}')
    if text:
        project.write("list.txt", text)
    assert message in project.run("check", option, "list.txt", status=2).stderr
    assert not project.results()["complete"]
