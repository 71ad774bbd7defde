"""check --against: two checkouts, drawn here and compared exactly."""

import shutil

import pytest

from support import GRADIENT, get_statuses

# One level in one pixel, which any tolerance would let through.
NUDGED = GRADIENT.replace("0.5, 1.0", "gl_FragCoord.xy == vec2(5.5) ? 0.506 : 0.5, 1.0")
ANOTHER_CPU = ["--env", "GALLIUM_OVERRIDE_CPU_CAPS=sse2"]


@pytest.fixture
def base(project):
    project.shader("one")
    project.shader("two")
    project.approve_all()
    return shutil.copytree(project.root, project.root.parent / "base branch")


def test_it_stays_exact_on_another_cpu(project, base):
    project.run("check", "--against", base, *ANOTHER_CPU)
    assert not list(project.out.rglob("*.expected.png"))
    project.shader("one", NUDGED)
    assert project.check(*ANOTHER_CPU)["one/a"]["match"] == "tolerant"
    records = project.check("--against", base, *ANOTHER_CPU, status=1)
    assert get_statuses(records) == {"one/a": "fail", "two/a": "pass"}
    assert records["one/a"]["difference"]["pixels"] == 1
    assert "--against" in records["one/a"]["repeat"]
    project.run("approve", status=2)


def test_a_reapproved_picture_may_differ_but_only_as_approved(project, base):
    project.shader("one", NUDGED)
    project.approve_all()
    assert project.check("--against", base)["one/a"]["reapproved"]
    assert "re-approved" in (project.out / "summary.md").read_text()
    project.shader("one", GRADIENT.replace("0.5", "0.9"))
    assert project.check("--against", base, status=1)["one/a"]["status"] == "fail"


def test_added_and_removed_cases_need_their_goldens_to_follow(project, base):
    (project.root / "techniques/two").rename(project.root / "techniques/three")
    for shard in ["1", "2"]:
        project.run("check", "--against", base, "--shard", f"{shard}/2", "--out", shard, status=1)
    merged = project.json("merge", "1", "2", status=1)["cases"]
    assert [(case["name"], case["status"]) for case in merged] == [
        ("one/a", "pass"), ("three/a", "new"), ("two/a", "fail")]
    project.approve_all()
    project.run("approve", "--prune")
    assert get_statuses(project.check("--against", base)) == {
        "one/a": "pass", "three/a": "pass", "two/a": "skip"}


def test_an_orphan_golden_fails_once_whether_or_not_the_base_has_its_case(project, base):
    for root in project.root, base:
        shutil.rmtree(root / "techniques/two")
        records = project.json("check", "--against", base, status=1)["cases"]
        assert [(case["name"], case["status"]) for case in records] == [
            ("one/a", "pass"), ("two/a", "fail")]


def test_a_repaired_case_is_held_to_its_golden(project, base):
    (base / "techniques/one/main.frag").write_text("#version 330 core\nbroken")
    repair = ["--against", base, "--allow-broken-baseline", "one/a"]
    assert "gave no image" in project.check(*repair)["one/a"]["message"]
    project.shader("one", NUDGED)
    assert project.check(*repair, status=1)["one/a"]["causes"] == ["picture"]
    assert "not a suite" in project.run("check", "--against", "nowhere", status=2).stderr


def test_a_misnamed_manifest_is_an_error_on_this_side_only(project, base):
    (base / "techniques/two/cases.json").rename(base / "techniques/two/case.json")
    records = project.check("--against", base, "--allow-broken-baseline", "two")
    assert get_statuses(records) == {"one/a": "pass", "two/a": "pass"}
    swapped = project.run("check", "--suite", base, "--against", project.root, status=2)
    assert "case.json" in swapped.stderr


def test_another_driver_stands_in_for_the_goldens(project):
    project.shader("one")
    assert project.check("--against-driver", "softpipe")["one/a"]["match"] == "tolerant"
    project.run("approve", "--rebase", status=2)
    project.shader("one", GRADIENT.replace("0.5", "SHADE").replace(
        "uniform", "#ifdef GL_ARB_texture_gather\n#define SHADE 0.5\n#else\n"
                   "#define SHADE 0.9\n#endif\nuniform"))
    other = ["--against-env", "MESA_EXTENSION_OVERRIDE=-GL_ARB_texture_gather"]
    record = project.check(*other, status=1)["one/a"]
    assert record["causes"] == ["picture"] and " ".join(other) in record["repeat"]
