"""SIGKILL at random moments, and approvals that race. KILLS in the environment sets how many."""

import fcntl
import json
import os
import random
import shutil
import time

import pytest

from support import get_statuses, index_by_name, write_png

pytestmark = pytest.mark.unsanitized  # a killed process runs no leak check

KILLS = int(os.environ.get("KILLS", 10))
CASES = [{"name": f"c{i}"} for i in range(4)]


def prepare_change(project):
    """Leaves old goldens, a copy of them, and a run that would replace them all."""
    for name in "a", "b":
        project.shader(name, cases=CASES)
    project.approve_all()
    shutil.copytree(project.root / "golden", project.root / "old")
    for name in "a", "b":
        project.shader(name, cases=CASES, params={"gain": 2})
    project.check(status=1)


def restore(project):
    shutil.rmtree(project.root / "golden")
    shutil.copytree(project.root / "old", project.root / "golden")


def kill_within(process, chance, seconds):
    time.sleep(chance.uniform(0, seconds))
    process.kill()
    process.communicate()


def duration(project, *arguments, **keywords):
    start = time.monotonic()
    project.run(*arguments, **keywords)
    return time.monotonic() - start


def test_a_killed_approval_leaves_all_old_goldens_or_all_new(project):
    prepare_change(project)
    chance, seconds = random.Random(1), duration(project, "approve")
    for _ in range(KILLS // 2):
        restore(project)
        kill_within(project.start("approve"), chance, seconds * 1.2)
        records = project.check("--out", "after", status=None).values()
        assert {tuple(each.get("causes", [])) for each in records} in ({()}, {("picture",)})
    project.run("approve")
    assert set(get_statuses(project.check("--out", "after")).values()) == {"pass"}


def test_a_killed_check_never_reads_as_green_nor_blocks_the_next(project):
    prepare_change(project)
    before = project.read_goldens()
    chance, seconds = random.Random(2), duration(project, "check", status=1)
    for _ in range(KILLS // 2):
        kill_within(project.start("check"), chance, seconds * 1.1)
        results = json.loads((project.out / "results.json").read_text())
        assert not results["complete"] or results["summary"] == {"fail": 8}
    project.check(status=1)
    assert project.read_goldens() == before


def test_two_approvals_at_once_both_land(project):
    prepare_change(project)
    for process in [project.start("approve", name) for name in ("a/c0", "a/c[1-3]", "b")]:
        process.communicate()
        assert process.returncode == 0
    project.check()


def paint(folder, level, names=("a.png", "sub/b.png", "sub/c.png")):
    for name in names:
        write_png(folder / name, [[level, 0, 0, 255]])


def compared(project, *arguments, **keywords):
    return get_statuses(index_by_name(project.json("compare", *arguments, **keywords)["cases"]))


def test_a_killed_approval_of_files_leaves_them_all_old_or_all_new(project):
    names = [f"{i}.png" for i in range(40)]
    paint(project.root / "expected", 1, names)
    paint(project.root / "actual", 2, names)
    project.run("compare", "expected", "actual", status=1)
    chance, seconds = random.Random(3), duration(project, "approve")
    for _ in range(KILLS // 2):
        paint(project.root / "expected", 1, names)
        kill_within(project.start("approve"), chance, seconds * 1.2)
        after = compared(project, "expected", "actual", "--out", "after", status=None)
        assert list(after.values()) in (["pass"] * 40, ["fail"] * 40)


def test_compare_never_reads_the_old_files_of_an_approval_that_was_cut_short(project):
    paint(project.root / "expected/shots", 1)
    paint(project.root / "old/shots", 1)
    paint(project.root / "new", 2, ["a.png", "sub/b.png", "sub/c.png", "added/d.png"])
    shutil.copytree(project.root / "new", project.root / "expected/shots/.glassay-committed")
    for part in "", "/shots/sub", "/shots/sub/b.png":
        refusal = project.run("compare", f"expected{part}", f"old{part}", status=2).stderr
        assert "expected/shots: an approval there" in refusal
    project.run("compare", "old/shots", "expected/shots", status=2)
    assert set(compared(project, "expected/shots", "old/shots", status=1).values()) == {"fail"}
    assert list(compared(project, "expected/shots", "new").values()) == ["pass"] * 4


def test_compare_waits_for_an_approval(project):
    paint(project.root / "expected", 1)
    paint(project.root / "actual", 1)
    lock = os.open(project.root / "expected", os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    process = project.start("compare", "expected", "actual")
    said = process.stderr.readline()
    paint(project.root / "expected", 2)
    os.close(lock)
    process.communicate()
    assert "waiting" in said and project.results()["summary"] == {"fail": 3}
    project.run("compare", "glassay-out/absent.png", "actual/a.png", status=2)  # its own lock
