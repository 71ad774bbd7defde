"""The cache directory: its size limits, and runs that cannot write to it."""

import os
import signal

import pytest

from support import get_statuses
from test_runner import wait_until

# For each section: the name of an entry, the file in it, and a size of which only two fit.
SECTIONS = {"plugins": ("{:032x}.so", "", 100 << 20),
            "shaders": ("osmesa-{:016x}", "mesa_shader_cache/00/data", 400 << 20),
            "durations": ("{:032x}.json", "", 25 << 20)}


def write_sparse_file(path, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.truncate(size)
    os.utime(path, (0, 0))
    return path


def add_entries(cache, section):
    """Returns four entries, from the least to the most recently used."""
    name, child, size = SECTIONS[section]
    entries = [cache / section / name.format(index) for index in (2, 0, 3, 1)]
    for index, entry in enumerate(entries):
        write_sparse_file(entry / child, size)
        os.utime(entry, (1000 + index,) * 2)
    return entries


def test_only_the_least_recently_used_entries_are_evicted(project):
    cache = project.root / "cache"
    project.failure_fixture("none", "blank", "hang")
    entries = {section: add_entries(cache, section) for section in SECTIONS}
    user_files = [write_sparse_file(cache / section / "mine.so", 2 << 30) for section in SECTIONS]
    project.check("-j2", "--timeout", 0.3, env={"GLASSAY_CACHE": "cache"}, status=1)
    for section, paths in entries.items():
        assert [path.exists() for path in paths] == [False, False, True, True], section
    assert all(path.exists() for path in user_files)


def test_an_entry_in_use_is_not_evicted_and_a_warm_run_evicts_nothing(project):
    cache, env = project.root / "cache", {"GLASSAY_CACHE": "cache"}
    project.failure_fixture("none", "hang")
    process = project.start("check", "t/hang", env=env)
    try:
        wait_until((project.root / "hanging").exists)
        in_use = [*cache.glob("plugins/*.so"), *cache.glob("shaders/*")]
        unused = [add_entries(cache, section)[0] for section in ("plugins", "shaders")]
        project.check("t/none", "--out", "other", env=env, status=1)
        assert all(path.exists() for path in unused)
        for path in in_use:
            os.utime(path, (0, 0))
        project.copy_builtin("blending", goldens=False)
        project.check("blending", "--env", "LP_PERF=no_tex", "--out", "other", env=env, status=None)
        assert not any(path.exists() for path in unused)
        assert len(in_use) == 2 and all(path.exists() for path in in_use)
    finally:
        process.kill()
        process.communicate()


@pytest.fixture
def unwritable_env(project):
    """No user, not even root, can create a directory below a regular file."""
    (project.root / "tmp").mkdir()
    return {"GLASSAY_CACHE": "", "XDG_CACHE_HOME": "", "HOME": str(project.write("file", "")),
            "TMPDIR": str(project.root / "tmp")}


def test_a_plugin_runs_without_a_writable_cache(project, unwritable_env):
    project.failure_fixture("none")
    project.check(env=unwritable_env, status=1)
    project.run("approve", env=unwritable_env)
    assert get_statuses(project.check(env=unwritable_env)) == {"t/none": "pass"}
    assert not list((project.root / "tmp").iterdir())


def test_a_killed_run_without_a_cache_cleans_up_and_resumes(project, unwritable_env):
    project.failure_fixture("none", "hang")
    arguments = "-j1", "--timeout", 2
    process = project.start("check", *arguments, env=unwritable_env)
    wait_until(lambda: (project.root / "hanging").exists() or process.poll() is not None)
    directory, = (project.root / "tmp").iterdir()
    assert directory.stat().st_mode & 0o077 == 0
    process.send_signal(signal.SIGKILL)
    process.communicate()
    wait_until(lambda: not directory.exists())
    records = project.check(*arguments, "--resume", env=unwritable_env, status=1)
    assert get_statuses(records) == {"t/none": "new", "t/hang": "timeout"}
