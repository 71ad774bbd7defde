"""A full disk, a read-only suite, and commands that run at once."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from mounts import fill_disk, mounted_project
from support import get_statuses

pytestmark = pytest.mark.unsanitized  # these test the file system and locks

CASES = [{"name": "x"}, {"name": "y"}]
FULL = "No space left on device"
ROOMS = [0, 1, 2, 3, 4, 5, 6, 7, 9, 16, 64]  # of pages or inodes; the last is enough
UNITS = pytest.mark.parametrize("unit", ["pages", "inodes"])


@pytest.fixture
def mounted(tmp_path):
    with mounted_project(Path(os.path.realpath(tmp_path)) / "my projét") as project:
        yield project
        assert not project.list_pids()


def write_shaders(project, gain):
    for name in "a", "b":
        project.shader(name, cases=CASES, params={"gain": gain})


def says_full(run, folder):
    return any(str(folder) in line and FULL in line for line in run.stderr.splitlines())


def assert_not_green(out):
    results, junit = out / "results.json", out / "junit.xml"
    if results.exists() and results.stat().st_size:
        assert json.loads(results.read_text())["complete"] is False
    assert not junit.exists() or "<error" in junit.read_text()
    assert not (out / "summary.md").exists() or FULL in (out / "summary.md").read_text()


@pytest.mark.parametrize("unit, gain, rooms", [
    ("pages", 1, ROOMS), ("inodes", 1, ROOMS[::2]), ("pages", 2, [2, 5, 16, 64])])
def test_a_disk_that_fills_under_the_output_stops_the_run(mounted, unit, gain, rooms):
    disk = mounted.mount_small_disk("disk")
    mounted.shader("s", cases=CASES)
    mounted.approve_all()
    mounted.shader("s", cases=CASES, params={"gain": gain})
    for room in rooms:
        shutil.rmtree(disk / "out", ignore_errors=True)
        with fill_disk(disk, unit, room):
            run = mounted.run("check", "-j1", "--out", "disk/out", status=None)
        assert not mounted.list_pids()
        if run.returncode != 2:
            break
        assert says_full(run, mounted.namespace_root / "disk/out"), run.stderr
        assert_not_green(disk / "out")
    assert room > 4 and run.returncode == (gain != 1)
    results = json.loads((disk / "out/results.json").read_text())
    assert results["complete"] and results["summary"] == {"pass" if gain == 1 else "fail": 2}


@UNITS
def test_a_full_disk_does_not_leave_the_last_run_green(mounted, unit):
    disk = mounted.mount_small_disk("disk")
    mounted.shader("s")
    mounted.approve_all()
    mounted.check("--out", "disk/out")
    for path in (disk / "out").rglob("*.*"):
        os.link(path, disk / path.name)  # so that removing the last run's files frees no page
    mounted.shader("s", params={"gain": 2})
    with fill_disk(disk, unit, 0):
        run = mounted.run("check", "--out", "disk/out", status=2)
    assert says_full(run, mounted.namespace_root / "disk/out"), run.stderr
    assert_not_green(disk / "out")
    assert get_statuses(mounted.check("--out", "disk/out", status=1)) == {"s/a": "fail"}


@UNITS
def test_a_disk_that_fills_under_the_goldens_leaves_them_all_old(mounted, unit):
    disk = mounted.mount_small_disk("golden")
    write_shaders(mounted, gain=1)
    mounted.approve_all()
    before = mounted.read_goldens()
    write_shaders(mounted, gain=2)
    mounted.shader("c")
    mounted.check(status=1)
    for room in ROOMS:
        with fill_disk(disk, unit, room):
            run = mounted.run("approve", status=None)
        if run.returncode != 2:
            break
        assert says_full(run, mounted.namespace_root / "golden"), run.stderr
        assert mounted.read_goldens() == before
    assert room > 4 and run.returncode == 0
    assert list(get_statuses(mounted.check()).values()) == ["pass"] * 5


@UNITS
def test_a_disk_that_fills_under_the_shader_cache_changes_no_verdict(mounted, unit):
    disk, env = mounted.mount_small_disk("disk"), {"GLASSAY_CACHE": "disk/cache"}
    mounted.shader("s")
    mounted.approve_all()
    for room in (0, 1, 322) if unit == "pages" else (0, 5):  # the index has 321 pages
        shutil.rmtree(disk / "cache", ignore_errors=True)
        with fill_disk(disk, unit, room):
            assert get_statuses(mounted.check(env=env)) == {"s/a": "pass"}
    mounted.check(env=env)
    with fill_disk(disk, unit, 0):  # a cache that was made while there was room
        mounted.shader("s", source="void mainImage(out vec4 c, vec2 p) { c = p.xyxy / 64.; }")
        assert get_statuses(mounted.check(env=env, status=1)) == {"s/a": "fail"}


def test_a_plugin_that_does_not_fit_in_the_cache_is_an_error_and_is_not_kept(mounted):
    disk, env = mounted.mount_small_disk("disk"), {"GLASSAY_CACHE": "disk/cache"}
    mounted.failure_fixture("none")
    mounted.approve_all()
    for unit, room in ("inodes", 0), ("pages", 2):
        with fill_disk(disk, unit, room):
            run = mounted.run("check", env=env, status=2)
        assert says_full(run, mounted.namespace_root / "disk/cache"), run.stderr
        assert_not_green(mounted.out)
        assert not list(disk.glob("cache/plugins/*"))
    assert get_statuses(mounted.check(env=env)) == {"t/none": "pass"}


def test_a_read_only_suite_can_be_checked_and_not_approved(mounted, tmp_path):
    out = tmp_path / "out"
    mounted.failure_fixture("none")
    mounted.shader("s")
    mounted.approve_all()
    mounted.shader("added")
    before = mounted.read_goldens()
    mounted.make_read_only()
    cold = {"GLASSAY_CACHE": str(tmp_path / "cache")}
    assert get_statuses(mounted.check("s", "t", "--out", out, env=cold)) == {"s/a": "pass",
                                                                             "t/none": "pass"}
    refusal = mounted.run("check", status=2).stderr
    assert "glassay-out" in refusal and "Read-only file system" in refusal
    mounted.check("added", "--out", out, status=1)
    refusal = mounted.run("approve", "--from", out, status=2).stderr
    assert str(mounted.namespace_root / "golden") in refusal and "Read-only file system" in refusal
    assert mounted.read_goldens() == before


def test_an_approval_that_could_not_move_its_files_changes_none(mounted):
    write_shaders(mounted, gain=1)
    (mounted.root / "golden").mkdir()
    mounted.mount_small_disk("golden/b")
    mounted.check(status=1)
    assert "golden/b" in mounted.run("approve", status=2).stderr
    assert not mounted.read_goldens()


def test_a_second_run_into_one_folder_is_refused_and_disturbs_nothing(project):
    project.failure_fixture("none")
    project.approve_all()
    project.failure_fixture("none", "hang")
    first = project.start("check", "-j1", "--timeout", 600)
    try:
        while not (project.root / "hanging").exists():
            assert first.poll() is None
            time.sleep(0.01)
        assert "another glassay" in project.run("check", "t/none", status=2).stderr
        assert "still running" in project.run("approve", status=2).stderr
        assert project.results()["complete"] is False
        assert not (project.out / "junit.xml").exists()
    finally:
        first.kill()
        first.communicate()


def test_of_two_approvals_of_different_pictures_one_lands_whole(project):
    source = """void mainImage(out vec4 color, vec2 at) {
        color = at.xyxy / 64.0;
    #ifdef GL_ARB_gpu_shader5
        color = 1.0 - color;
    #endif
    }"""
    project.shader("s", source, cases=CASES)
    settings = {"with": [], "without": ["--env", "MESA_EXTENSION_OVERRIDE=-GL_ARB_gpu_shader5"]}
    for out, setting in settings.items():
        project.check("--out", out, *setting, status=1)
    approvals = {out: project.start("approve", "--from", out) for out in settings}
    said = {out: process.communicate()[0] for out, process in approvals.items()}
    first, second = sorted(settings, key=lambda out: approvals[out].returncode)
    assert (approvals[first].returncode, approvals[second].returncode) == (0, 1)
    assert said[second].count("its golden has changed since the run") == 2
    project.check("--exact", *settings[first])


def test_a_check_beside_an_approval_sees_all_old_goldens_or_all_new(project):
    write_shaders(project, gain=1)
    project.approve_all()
    shutil.copytree(project.root / "golden", project.root / "old")
    write_shaders(project, gain=2)
    project.check(status=1)
    for delay in 0, 0.02:
        shutil.rmtree(project.root / "golden")
        shutil.copytree(project.root / "old", project.root / "golden")
        check = project.start("check", "--out", "beside", "--json")
        time.sleep(delay)
        project.run("approve")
        records = json.loads(check.communicate()[0])["cases"]
        causes = {tuple(each.get("causes", [])) for each in records}
        assert (check.returncode, causes) in [(0, {()}), (1, {("picture",)})]
    project.check()
