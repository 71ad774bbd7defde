"""The processes that a plugin starts neither hide its worker's exit nor outlive the run."""

import signal

import pytest

from support import FAILURE_FIXTURE
from test_runner import is_running, wait_until

# Each child inherits the worker's socket, and records its process ID before setup() continues.
SPAWN = r"""
static void spawn_child(bool new_session, bool orphan) {
    int ready[2];
    char byte;
    if (pipe(ready) != 0)
        abort();
    if (fork() == 0) {
        if (new_session)
            setsid();
        if (fork() > 0 && orphan)
            _exit(0);
        signal(SIGTERM, SIG_IGN);
        FILE *file = fopen("pids", "a");
        fprintf(file, "%d\n", getpid());
        fclose(file);
        close(ready[1]);
        sleep(90);
        _exit(0);
    }
    close(ready[1]);
    if (read(ready[0], &byte, 1) != 0)
        abort();
}

static void setup(Ga *ga) {
    spawn_child(false, false);
    spawn_child(true, false);
    spawn_child(true, true);
"""


def write_plugin(project, behavior):
    project.failure_fixture(behavior)
    project.write("techniques/t/technique.c", FAILURE_FIXTURE.replace("static void setup(Ga *ga) {",
                                                                      SPAWN))


def get_running_descendants(project):
    pids = (project.root / "pids").read_text().split()
    assert len(pids) >= 5
    return list(filter(is_running, pids))


@pytest.mark.parametrize("behavior, status, timeout", [
    ("none", "new", 20), ("crash", "crash", 20), ("exit", "crash", 20), ("hang", "timeout", 2)])
def test_no_descendant_outlives_its_worker(project, behavior, status, timeout):
    write_plugin(project, behavior)
    record, = project.check("--timeout", timeout, status=1).values()
    assert record["status"] == status
    assert record.get("signal") == ("SIGABRT" if behavior == "crash" else None)
    assert not get_running_descendants(project)


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT, signal.SIGHUP])
def test_no_descendant_outlives_a_killed_run(project, signal_number):
    write_plugin(project, "hang")
    process = project.start("check")
    wait_until((project.root / "hanging").exists)
    process.send_signal(signal_number)
    process.communicate()
    wait_until(lambda: not get_running_descendants(project))
