"""Files that release 0.2.0 wrote, used unchanged by the current binary."""

import json
import re
import shutil
import subprocess

import pytest

from conftest import Project
from support import ROOT, get_statuses, make_environment

RELEASE_COMMIT = re.search(r"RELEASE_COMMIT := (\w+)", (ROOT / "mk/release.mk").read_text())[1]
RELEASE_ROOT = ROOT / "build" / f"release-{RELEASE_COMMIT}"
SOFTPIPE = ["--driver", "softpipe"]
SSE2 = ["--env", "GALLIUM_OVERRIDE_CPU_CAPS=sse2"]
QUICK_BENCH = ["bench", "--seconds", 0]


class ReleaseProject(Project):
    """Runs the release, which has no sanitizer, on the suite of another Project."""

    binary = RELEASE_ROOT / "build/glassay"
    default_env = {"GLASSAY_CFLAGS": "", "GLASSAY_CACHE": str(RELEASE_ROOT / "cache")}

    def copy_release_technique(self, name):
        shutil.copytree(RELEASE_ROOT / "techniques" / name, self.root / "techniques" / name)


@pytest.fixture
def release(project):
    if subprocess.run(["git", "-C", ROOT, "cat-file", "-e", f"{RELEASE_COMMIT}^{{commit}}"],
                      capture_output=True).returncode != 0:
        pytest.skip(f"the repository's history lacks commit {RELEASE_COMMIT}")
    # The lock keeps parallel pytest workers from building it at once.
    subprocess.run(["flock", ROOT / "mk/release.mk", "make", "-s", "-C", ROOT, "previous-release"],
                   env=make_environment({"MAKEFLAGS": "", "MAKELEVEL": "0"}), check=True)
    return ReleaseProject(project.root)


def assert_exact_pass(records):
    assert records
    for name, record in records.items():
        assert (record["status"], record["match"]) == ("pass", "exact"), name
        assert record["digest"] == record["golden"], name


def assert_report_preserves_results(project):
    project.run("report", project.out, "--out", "copy")
    assert json.loads((project.root / "copy/results.json").read_text()) == project.results()


def list_invariant_metrics(record):
    """Omits "what", the display text, whose wording may change between versions."""
    return [invariant | {"what": None} for invariant in record.get("invariants", [])]


def create_failing_suite(release):
    """Approves a suite, and then gives it a case of each status and cause."""
    failures = ["crash", "crash_once", "gl_error", "invariant", "random", "needs_feature"]
    release.failure_fixture("none")
    release.shader("s", cases=[{"name": name} for name in ["same", "changed", "orphan", "known"]])
    release.approve_all()
    release.failure_fixture("none", *failures, side=9)
    release.shader("s", cases=[
        {"name": "same"}, {"name": "new", "range": [0, 2]},
        *({"name": name, "params": {"gain": 2}} for name in ["changed", "known"])])
    release.write("baseline.csv", "s/known,Fail\ns/same,Fail\n")
    release.write("flakes.txt", "t/crash_once\n")


def test_goldens_and_variants_match_exactly(project, release):
    release.copy_release_technique("mirror")
    release.shader("s", cases=[{"name": "a"}, {"name": "range", "range": [0, 2]}])
    release.approve_all()
    for options in SOFTPIPE, SSE2:
        release.check("s", *options)
        release.run("approve", "--variant")
    goldens = release.read_goldens()
    assert len({path.parent for path in goldens if "variants" in path.parts}) == 2
    for options in ["s", *SOFTPIPE], ["s", *SSE2], []:
        assert_exact_pass(project.check(*options))
    project.run("approve", "--rebase")
    assert project.read_goldens() == goldens


def test_approving_the_results_of_the_release_writes_the_same_goldens(project, release):
    release.failure_fixture("none")
    release.shader("s", cases=[{"name": "a"}, {"name": "range", "range": [0, 2]}])
    release.run("check", "--out", "downloaded", status=1)
    release.run("approve", "--from", "downloaded")
    expected = release.read_goldens()
    shutil.rmtree(project.root / "golden")
    project.run("approve", "--from", "downloaded")
    actual = project.read_goldens()
    assert actual.keys() == expected.keys()
    for path in expected:
        parse = json.loads if path.suffix == ".json" else bytes
        assert parse(actual[path]) == parse(expected[path]), path
    assert_exact_pass(project.check())


def test_check_and_validate_results_are_preserved(project, release):
    create_failing_suite(release)
    records = release.check("--baseline", "baseline.csv", "--flakes", "flakes.txt", status=1)
    assert set(get_statuses(records).values()) == {"fail", "new", "crash", "flaky", "skip", "xfail",
                                                   "xpass"}
    assert_report_preserves_results(project)
    for arguments, status in [
            (["check", "s", *SSE2, "--set", "frame=1", "--shard", "1/2", "--timeout", 60], 1),
            (["check", "s/same", "--against-driver", "softpipe"], 0),
            (["validate", *SOFTPIPE], 1),
            (["validate", "s/same", "--against-env", SSE2[1]], 0)]:
        release.run(*arguments, status=status)
        assert_report_preserves_results(project)


def test_audit_and_shader_test_results_are_preserved(project, release):
    release.copy_release_technique("planar_shadow")
    case_name = release.run("list").stdout.split()[0]
    release.run("audit", case_name, "--set", "width=64", "--set", "height=48", "--thorough",
                "--keep-images", status=None)
    assert project.results()["caught"] > 0
    assert_report_preserves_results(project)
    for name, (requirement, command) in {
            "pass": ("", "probe all rgba 0 0 0 0"), "fail": ("", "probe all rgba 0 1 0 1"),
            "driver": ("GL >= 9.0", "clear"), "unsupported": ("", "blend barrier")}.items():
        release.write(f"files/{name}.shader_test", f"[require]\n{requirement}\n[test]\n{command}\n")
    assert release.json("shader-test", "files", status=1)["summary"] == {
        "pass": 1, "fail": 1, "skip": 2}
    assert_report_preserves_results(project)


def test_compare_results_are_preserved_and_can_be_approved(project, release):
    release.shader("s")
    for path, gain in {"expected/same": 1, "actual/same": 1, "expected/changed": 1,
                       "actual/changed": 2, "expected/removed": 1, "actual/added": 1}.items():
        release.run("render", "s/a", "--set", f"gain={gain}", "-o", f"{path}.png")
    release.run("compare", "expected", "actual", "--levels", 1.5, "--ignore", "0,0,2,2", status=1)
    assert_report_preserves_results(project)
    project.run("approve", "--prune")
    project.run("approve")
    assert project.json("compare", "expected", "actual")["summary"] == {"pass": 3}


def test_timing_results_are_preserved(project, release):
    release.failure_fixture("none")
    shutil.copytree(project.root / "techniques", project.root / "base/techniques")
    release.shader("s")
    for arguments in [
            [*QUICK_BENCH, "--save-counters", "counters.json"],
            [*QUICK_BENCH, "--counters", "counters.json", "t", "--set", "clears=0"],
            ["bench", "--seconds", 0.1, "--against", "base"],
            ["sweep", "t/none", "--vary", "clears=1,200", "--vary", "side=4,8", "--seconds", 0.1],
            ["diagnose", "t/none", "--seconds", 0.1], ["diagnose", "s/a", "--seconds", 0.1]]:
        release.run(*arguments, status=None)  # the exit status depends on the measured times
        assert project.results()["complete"] and project.results()["command"] == arguments[0]
        assert_report_preserves_results(project)


def test_shards_merge_as_in_the_release(project, release):
    create_failing_suite(release)
    for index in 1, 2:
        release.run("check", "--shard", f"{index}/2", "--out", f"shard-{index}", status=1)
    expected = release.json("merge", "shard-1", "shard-2", status=1)
    assert_report_preserves_results(project)
    actual = project.json("merge", "shard-1", "shard-2", status=1)
    assert actual | {"version": None} == expected | {"version": None}


def test_a_counter_baseline_passes_and_detects_more_work(project, release):
    release.copy_release_technique("mirror")
    release.failure_fixture("none", clears=2)
    release.run(*QUICK_BENCH, "--save-counters", "counters.json")
    gate = [*QUICK_BENCH, "--counters", "counters.json"]
    assert not any("fallen_from" in record for record in project.json(*gate)["cases"])
    assert "clears rose" in project.run(*gate, "t", "--set", "clears=3", status=1).stdout


def test_a_compiled_plugin_loads_without_a_compiler(project, release):
    release.copy_release_technique("mirror")
    release.run("compile", "--to", "plugins")
    directory = project.root / "techniques/mirror"
    for source in directory.glob("*.[ch]"):
        source.unlink()
    manifest = json.loads((directory / "cases.json").read_text())
    release.technique("mirror", manifest | {"plugin": "../../plugins/mirror.so"}, {})
    release.approve_all()
    expected = release.check()
    actual = project.check(env={"CC": "false"})
    assert_exact_pass(actual)
    assert any(record.get("invariants") for record in expected.values())
    for name, record in expected.items():
        assert list_invariant_metrics(actual[name]) == list_invariant_metrics(record), name
