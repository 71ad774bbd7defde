"""What `approve` takes, what it refuses, and that it never tears a golden."""

import resource
import shutil

import pytest

from support import GRADIENT, get_statuses

SSE2 = ["--env", "GALLIUM_OVERRIDE_CPU_CAPS=sse2"]
SOFTPIPE = ["--driver", "softpipe"]


def actions(project, *arguments, **keywords):
    return {each["name"]: each["action"]
            for each in project.json("approve", *arguments, **keywords)["goldens"]}


def test_it_refuses_broken_and_unrepeatable_pictures(project):
    project.failure_fixture("none", "invariant", "random", "blank", "crash")
    project.check(status=1)
    assert actions(project, status=1) == {"t/none": "added"} | {
        f"t/{kind}": "refused" for kind in ["invariant", "random", "blank", "crash"]}
    assert sorted(map(str, project.read_goldens())) == ["t/index.json", "t/none.png"]


def test_it_takes_only_what_the_patterns_name(project):
    project.shader("s", cases=[{"name": "a"}, {"name": "b"}])
    project.approve_all()
    project.shader("s", cases=[{"name": "a"}, {"name": "b"}], params={"gain": 2})
    project.check(status=1)
    project.run("approve", "s/c", status=2)
    assert actions(project, "s/b") == {"s/b": "replaced"}
    assert get_statuses(project.check(status=1)) == {"s/a": "fail", "s/b": "pass"}


@pytest.mark.parametrize("file", ["s/cases.json", "s/main.frag", "shared.glsl", "t/technique.c"])
def test_it_refuses_a_run_whose_inputs_have_changed(project, file):
    project.write("techniques/shared.glsl", "")
    project.shader("s", GRADIENT + '#include "../shared.glsl"\n')
    project.failure_fixture("none")
    project.check(status=1)
    with open(project.root / "techniques" / file, "a") as text:
        text.write("\n")
    assert file in project.run("approve", status=2).stderr
    assert not project.read_goldens()


def test_it_refuses_a_run_with_set_or_a_tampered_picture(project):
    project.shader("s", cases=[{"name": "a"}, {"name": "b", "params": {"gain": 2}}])
    project.check("--set", "gain=3", status=1)
    project.run("approve", status=2)
    project.check(status=1)
    shutil.copy(project.out / "images/s/a.actual.png", project.out / "images/s/b.actual.png")
    project.run("approve", status=2)
    assert not project.read_goldens()


def test_rebase_moves_passing_goldens_and_no_failing_one(project):
    project.shader("s", cases=[{"name": "a"}, {"name": "b"}])
    project.approve_all()
    project.shader("s", cases=[{"name": "a"}, {"name": "b", "params": {"gain": 2}}])
    project.check(*SSE2, status=1)
    assert actions(project, "--rebase", status=1) == {"s/a": "rebased", "s/b": "refused"}
    assert project.check("s/a", *SSE2)["s/a"]["match"] == "exact"
    assert project.check("s/a")["s/a"]["match"] == "tolerant"


def test_a_variant_is_exact_and_lapses_with_its_reference(project):
    project.shader("s")
    project.approve_all()
    project.check(*SOFTPIPE)
    assert actions(project, "--variant") == {"s/a": "variant"}
    assert project.check(*SOFTPIPE)["s/a"]["match"] == project.check()["s/a"]["match"] == "exact"
    project.shader("s", params={"gain": 1.005})
    project.check(*SOFTPIPE, status=1)
    project.approve_all()
    assert project.check(*SOFTPIPE)["s/a"]["match"] == "tolerant"
    assert len(project.read_goldens()) == 2


def test_a_full_disk_harms_no_golden_and_leaves_no_green_result(project):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))
    cases = [{"name": name} for name in "abc"]
    project.shader("s", cases=cases)
    project.approve_all()
    before = project.read_goldens()
    project.check()
    assert "too large" in project.run("check", status=2, preexec_fn=limit).stderr
    assert project.results()["complete"] is False
    project.shader("s", cases=cases, params={"gain": 2})
    project.check(status=1)
    assert "too large" in project.run("approve", status=2, preexec_fn=limit).stderr
    assert project.read_goldens() == before


def test_an_approval_cut_short_after_its_commit_is_read_whole(project):
    project.shader("s")
    project.approve_all()
    old = project.read_goldens()
    project.shader("s", params={"gain": 2})
    project.approve_all()
    new = project.read_goldens()
    index = next(path for path in old if path.suffix == ".json")
    project.write(f"golden/{index}", old[index])
    project.write(f"golden/.glassay-committed/{index}", new[index])
    project.check()
    project.run("approve")
    assert project.read_goldens() == new


def test_the_builtin_suite_is_never_written(project):
    project.check("mirror/stencil", "--suite", "builtin")
    assert "never written" in project.run("approve", "--suite", "builtin", status=2).stderr
