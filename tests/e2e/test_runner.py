"""Workers: what a crash, a hang or a signal costs."""

import json
import os
import pty
import resource
import shlex
import signal
import time
from pathlib import Path

import pytest

from support import get_statuses, write_png


def children(process):
    text = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
    return [int(pid) for pid in text.split()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ")[1][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("jobs", [1, 3])
def test_each_misbehaviour_costs_its_own_case(project, jobs):
    for name in "a", "z":
        project.shader(name)
    project.failure_fixture("none")
    project.approve_all()
    project.failure_fixture("crash", "exit", "none", "gl_error")
    records = project.check("-j", jobs, status=1)
    assert get_statuses(records) == {"a/a": "pass", "t/crash": "crash", "t/exit": "crash",
                                     "t/none": "pass", "t/gl_error": "fail", "z/a": "pass"}
    assert records["t/crash"]["signal"] == "SIGABRT"
    assert "output before the crash" in records["t/crash"]["log"]


def test_a_hang_costs_its_own_case(project):
    project.failure_fixture("hang", "none")
    assert get_statuses(project.check("-j1", "--timeout", 2, status=1)) == {
        "t/hang": "timeout", "t/none": "new"}
    assert "--timeout 2 " in project.results()["cases"][0]["repeat"]


def test_a_failure_that_does_not_repeat_is_flaky(project):
    project.failure_fixture("crash_once")
    project.write("crashed", "")
    project.approve_all()
    (project.root / "crashed").unlink()
    assert get_statuses(project.check(status=1)) == {"t/crash_once": "flaky"}


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_no_worker_and_no_green_result(project, sent):
    project.failure_fixture("none")
    project.approve_all()
    project.check()
    project.failure_fixture("none", "hang")
    process = project.start("check", "-j1")
    wait_until((project.root / "hanging").exists)
    workers = children(process)
    project.run("check", status=2)  # the folder is locked
    process.send_signal(sent)
    process.communicate()
    assert process.returncode != 0 and workers
    wait_until(lambda: not any(map(is_running, workers)))
    assert project.results()["complete"] is False


def test_ctrl_c_keeps_the_results_so_far(project):
    project.failure_fixture("none")
    project.approve_all()
    project.failure_fixture("none", "hang")
    process = project.start("check", "-j2")
    assert any(line.startswith("pass") for line in process.stdout)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130
    assert [case["name"] for case in project.results()["cases"]] == ["t/none"]


def test_a_terminal_gets_progress_and_colour(project):
    project.shader("s")
    ours, theirs = pty.openpty()
    project.run("check", status=1, stdout=theirs, env={"TERM": "xterm", "NO_COLOR": ""})
    shown = os.read(ours, 65536).decode()
    assert "[1/1]" in shown and "\033[1;31m" in shown


def test_the_output_folder_loses_only_the_last_run(project):
    project.shader("s")
    project.write("mine/junit.xml", "precious")
    assert "junit.xml" in project.run("check", "--out", "mine", status=2).stderr
    assert (project.root / "mine/junit.xml").read_text() == "precious"
    project.check(status=1)
    note = project.write("glassay-out/images/s/notes.png", "precious")
    project.run("check", status=2)
    assert note.exists()


def test_ctrl_c_keeps_a_first_try_that_awaits_its_second(project):
    project.failure_fixture("none", "hang")
    process = project.start("check", "-j1")
    wait_until((project.root / "hanging").exists)
    process.send_signal(signal.SIGINT)
    process.communicate()
    record, = project.results()["cases"]
    assert (process.returncode, record["status"], record["unconfirmed"]) == (130, "new", True)
    project.run("approve", status=2)


@pytest.mark.parametrize("command", ["check", "bench"])
@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_just_after_compiling_still_leaves_a_report(project, command, interrupt):
    project.failure_fixture("hang")
    process = project.start(command, env={"GLASSAY_CACHE": str(project.root / "cold")})
    wait_until((project.root / "hanging").exists)
    process.send_signal(interrupt)
    process.communicate()
    assert process.returncode == 130 and (project.out / "report.html").exists()


def test_ctrl_c_keeps_the_timings_so_far(project):
    project.failure_fixture("none", "hang")
    process = project.start("bench", "--seconds", 0)
    wait_until((project.root / "hanging").exists)
    process.send_signal(signal.SIGINT)
    process.communicate()
    results = project.results()
    assert process.returncode == 130 and not results["complete"] and "error" not in results
    assert [case["name"] for case in results["cases"] if case["samples"]] == ["t/none"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def pass_into(project, *out):
    write_png(project.root / "a.png", [[1, 2, 3, 255]])
    project.run("compare", "a.png", "a.png", *out)


@pytest.mark.parametrize("words, env", [(["check"], {"GALLIUM_DRIVER": "softpipe"})] + [
    (shlex.split(line), {}) for line in [
        "check --against ''", "check --exactly", "check -j many", "check --timeout",
        "check --baseline nowhere", "check --resume --bogus", "validate --set", "audit --bogus",
        "bench --threshold 5", "bench --seconds -1", "sweep s/a --vary gain", "sweep",
        "diagnose s/a --seconds -1", "shader-test", "compare a.png", "merge", "merge a --bogus",
        "compare a.png a.png --levels 300", "compare a.png a.png --ignore 1,2",
        "compare a.png glassay-out/junit.xml", "report nowhere --out glassay-out"]])
def test_a_refused_run_leaves_no_old_green_result(project, words, env):
    project.shader("s")
    pass_into(project)
    refused = project.run(words[0], "--json", *words[1:], env=env, status=2)
    assert not project.results()["complete"] and project.results()["error"] in refused.stderr
    assert json.loads(refused.stdout) == project.results()
    assert not {"junit.xml", "report.html", "summary.md"} & set(os.listdir(project.out))


@pytest.mark.parametrize("line", [
    "--bogus --out other", "--out=other --bogus", "--out glassay-out -j x --out other"])
def test_a_refused_run_withdraws_only_the_folder_that_it_names(project, line):
    pass_into(project)
    pass_into(project, "--out", "other")
    before = contents(project.out)
    project.run("check", *line.split(), status=2)
    assert sorted(os.listdir(project.root / "other")) == ["images", "results.json"]
    assert not json.loads((project.root / "other/results.json").read_text())["complete"]
    assert contents(project.out) == before


@pytest.mark.parametrize("line, status", [
    ("check --help", 0), ("check --bogus --help", 2), ("check --out", 2), ("check --out=", 2),
    ("check --bogus --out absent", 2), ("check --bogus --out mine", 2), ("list --bogus", 2),
    ("approve --bogus", 2), ("audit --list --bogus", 2), ("merge glassay-out --bogus", 2),
    ("report --bogus", 2), ("report glassay-out nowhere --out glassay-out", 2)])
def test_a_call_that_would_replace_no_run_touches_nothing(project, line, status):
    pass_into(project)
    project.write("mine/results.json", '{"complete": true}')
    project.write("mine/junit.xml", "precious")
    before = contents(project.root)
    project.run(*line.split(), status=status)
    assert contents(project.root) == before and not (project.root / "absent").exists()


def test_a_refusal_keeps_what_the_corrected_call_needs(project):
    project.shader("s")
    project.check(status=1)
    before = contents(project.out)
    picture = "glassay-out/images/s/a.actual.png"
    project.run("compare", picture, picture, status=2)
    assert contents(project.out) == before
    project.run("approve")
    project.check()
    project.run("check", "--baseline=glassay-out/failures.csv", "--bogus", status=2)
    assert not project.results()["complete"]
    project.check("--baseline=glassay-out/failures.csv")


def test_junit_does_not_stay_green_when_a_later_output_cannot_be_written(project):
    project.shader("s")
    project.approve_all()
    stopped = project.run("check", status=2, preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_FSIZE, (8000, 8000)))
    assert "report.html" in stopped.stderr and not project.results()["complete"]
    assert not (project.out / "junit.xml").exists()
