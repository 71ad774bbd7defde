"""Approvals on two branches merge in git, and a remaining conflict has a remedy that works."""

import itertools
import json
import re
import subprocess

import pytest

from support import make_environment

pytestmark = pytest.mark.unsanitized  # these test git merges

INDEX = "golden/s/index.json"


def write_cases(project, gains):
    project.shader("s", cases=[{"name": name, "params": {"gain": gain}}
                               for name, gain in gains.items()])


def run_git(project, *arguments, check=True):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.run(
        ["git", *identity, *arguments], cwd=project.root, check=check, capture_output=True,
        env=make_environment({"GIT_CONFIG_GLOBAL": "/dev/null"}))


def commit_goldens(project, branch):
    run_git(project, "checkout", "-b", branch)
    run_git(project, "add", "--all", "golden")
    run_git(project, "commit", "-m", branch)


def create_base(project, gains, *approved_names):
    write_cases(project, gains)
    project.check(status=1)
    project.run("approve", *approved_names)
    run_git(project, "init")
    commit_goldens(project, "base")


def create_branch(project, branch, gains, *approve_arguments):
    run_git(project, "checkout", "base")
    write_cases(project, gains)
    project.check(status=1)
    project.run("approve", *approve_arguments)
    commit_goldens(project, branch)


def read_entries(project, revision):
    return json.loads(run_git(project, "show", f"{revision}:{INDEX}").stdout)["cases"]


def test_approvals_of_different_cases_merge(project):
    base = dict.fromkeys(["a", "b", "c", "pending1", "pending2"], 1)
    create_base(project, base, "s/a", "s/b", "s/c")
    branches = {name: base | {name: 2} for name in base}
    for index in 0, 1, 2, 3, 5:
        items = list(base.items())
        branches[f"new{index}"] = dict([*items[:index], (f"new{index}", 1), *items[index:]])
    for name, gains in branches.items():
        create_branch(project, name, gains, f"s/{name}")
    entries = {name: read_entries(project, name) for name in branches}
    for ours, theirs in itertools.combinations(branches, 2):
        if (ours, theirs) == ("pending1", "new3"):
            continue  # both insert directly after "c"
        run_git(project, "checkout", "--detach", ours)
        assert run_git(project, "merge", "--no-edit", theirs, check=False).returncode == 0, (
            ours, theirs)
        assert read_entries(project, "HEAD") == entries[ours] | {theirs: entries[theirs][theirs]}


@pytest.mark.parametrize("removed", "abc")
def test_a_prune_merges_with_the_approval_of_another_case(project, removed):
    base = dict.fromkeys("abc", 1)
    remaining = {name: 1 for name in base if name != removed}
    create_base(project, base)
    create_branch(project, "changed", base | dict.fromkeys(remaining, 2))
    create_branch(project, "pruned", remaining, "--prune")
    run_git(project, "merge", "--no-edit", "changed")
    write_cases(project, dict.fromkeys(remaining, 2))
    assert len(project.check()) == 2


def test_the_remedy_for_a_conflict_works(project):
    create_base(project, {"a": 1, "b": 1})
    create_branch(project, "theirs", {"a": 2, "b": 2, "c": 2})
    create_branch(project, "ours", {"a": 3, "b": 1, "d": 3})
    assert run_git(project, "merge", "theirs", check=False).returncode == 1
    write_cases(project, {"a": 3, "b": 2, "c": 2, "d": 3})
    message = project.run("check", status=2).stderr
    assert "merge conflict" in message
    git_command, *glassay_commands = re.findall("`(.*?)`", message)
    assert glassay_commands == ["glassay check", "glassay approve"]
    subprocess.run(["sh", "-c", git_command], cwd=project.root, check=True)
    project.approve_all()
    assert len(project.check()) == 4
