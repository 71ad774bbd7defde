"""The rules by which `check` passes and fails a case."""

import json
import random
import shlex
import subprocess

import pytest
from junitparser import JUnitXml

from support import GRADIENT, ROOT, get_statuses, make_environment, read_png, write_png

SSE2 = ["--env", "GALLIUM_OVERRIDE_CPU_CAPS=sse2"]
EDGE = GRADIENT.replace("0.5, 1.0", "gl_FragCoord.x < 20.0 ? 0.2 : 0.9, 1.0")


def test_a_new_case_fails_and_check_writes_no_golden(project):
    project.shader("s")
    assert get_statuses(project.check(status=1)) == {"s/a": "new"}
    assert not (project.root / "golden").exists()
    project.run("approve")
    assert project.check()["s/a"]["match"] == "exact"


@pytest.mark.parametrize("channel", range(4))
def test_one_level_in_one_golden_pixel_fails_that_case_alone(project, channel):
    project.shader("s", cases=[{"name": "a"}, {"name": "b"}])
    project.approve_all()
    golden = project.root / "golden/s/a.png"
    rows, _ = read_png(golden)
    generator = random.Random(channel)
    x, y = generator.randrange(48), generator.randrange(32)
    rows[y][4 * x + channel] ^= 1
    write_png(golden, rows)
    for options in [], ["--driver", "softpipe"]:
        records = project.check(*options, status=1)
        assert get_statuses(records) == {"s/a": "fail", "s/b": "pass"}
    box = {"x": x, "y": y, "width": 1, "height": 1}
    difference = project.check(status=1)["s/a"]["difference"]
    assert difference == {"pixels": 1, "largest": 1, "box": box}


def test_a_golden_in_another_encoding_passes(project):
    project.shader("s")
    project.approve_all()
    golden = project.root / "golden/s/a.png"
    original = golden.read_bytes()
    write_png(golden, read_png(golden)[0])
    assert golden.read_bytes() != original
    project.check()


def test_a_failure_reports_its_difference_and_a_command_that_reproduces_it(project):
    project.failure_fixture("none")
    project.approve_all()
    output = project.run("check", "--set", "side=10", status=1).stdout
    assert "16 pixels differ" in output and "within 2x8 at (12, 20)" in output
    assert "first pass that changed: square" in output
    assert "\033" not in output
    record = project.results()["cases"][0]
    assert set(record["images"]) == {"expected", "actual", "diff"}
    assert all(read_png(project.out / path) for path in record["images"].values())
    suite, = JUnitXml.fromfile(str(project.out / "junit.xml"))
    assert (suite.tests, suite.failures) == (1, 1)
    repeated = subprocess.run(shlex.split(record["repeat"]), cwd=project.root,
                              env=make_environment(),
                              capture_output=True, text=True)
    assert repeated.returncode == 1 and "16 pixels differ" in repeated.stdout


def test_another_cpu_allows_noise_and_no_displaced_edge(project):
    project.shader("s", EDGE)
    project.approve_all()
    noisy = ["--set", "gain=1.01"]
    project.check(*noisy, status=1)
    record = project.check(*noisy, *SSE2)["s/a"]
    assert record["match"] == "tolerant" and "sse2" in record["fingerprint_changes"][0]
    project.check(*noisy, *SSE2, "--exact", status=1)
    project.shader("s", EDGE.replace("20.0", "21.0"))
    project.check(*SSE2, status=1)


@pytest.mark.parametrize("kind, expected_text", [
    ("gl_error", "GL_INVALID_ENUM"), ("incomplete", "incomplete framebuffer"),
    ("blank", "blank"), ("invariant", "the metric is 7")])
def test_render_errors_fail_regardless_of_the_golden(project, kind, expected_text):
    project.failure_fixture("none")
    project.approve_all()
    record = project.check("--set", f"failure={kind}", status=1)["t/none"]
    assert record["status"] == "fail" and expected_text in record["message"]


@pytest.mark.parametrize("settings", [{}, {"range": [0, 2]}])
def test_a_nan_fails_even_where_the_image_is_unchanged(project, settings):
    source = GRADIENT.replace("0.5,", "sqrt(gain - 1.0),").replace("gain * ", "")
    project.shader("s", source, **settings)
    project.approve_all()
    assert "NaN at (" in project.check("--set", "gain=0", status=1)["s/a"]["message"]


def test_a_float_case_is_stored_at_16_bits_within_its_range(project):
    project.shader("s", range=[0, 4], params={"gain": 4})
    project.approve_all()
    rows, bits = read_png(project.root / "golden/s/a.png")
    assert bits == 16 and rows[-1][4 * 47] == round(47.5 / 64 * 65535)
    project.check("--set", "gain=4.001", status=1)
    assert "outside" in project.check("--set", "gain=9", status=1)["s/a"]["message"]


def test_a_missing_feature_skips_except_on_the_renderer_of_the_golden(project):
    project.failure_fixture("none", "needs_gl4")
    project.approve_all()
    record = project.check("--driver", "softpipe")["t/needs_gl4"]
    assert record["status"] == "skip" and "OpenGL 4.3" in record["message"]
    records = project.check("--env", "MESA_GL_VERSION_OVERRIDE=3.3", status=1)
    assert get_statuses(records) == {"t/none": "pass", "t/needs_gl4": "fail"}


def test_a_run_that_skips_every_case_fails(project):
    project.failure_fixture("needs_gl4")
    project.approve_all()
    assert get_statuses(project.check("--driver", "softpipe", status=1)) == {"t/needs_gl4": "skip"}
    suite, = JUnitXml.fromfile(str(project.out / "junit.xml"))
    assert suite.errors == 1


def test_a_golden_without_a_case_fails_the_whole_suite_until_pruned(project):
    project.shader("s", cases=[{"name": "a"}, {"name": "b"}])
    project.shader("removed")
    project.approve_all()
    project.shader("s")
    (project.root / "techniques/removed/cases.json").write_text("{")
    project.run("approve", "--prune", status=2)
    (project.root / "techniques/removed/cases.json").unlink()
    project.check("s")
    assert get_statuses(project.check(status=1)) == {"s/a": "pass", "s/b": "fail",
                                                     "removed/a": "fail"}
    project.run("approve", "--prune")
    project.check()
    assert sorted(map(str, project.read_goldens())) == ["s/a.png", "s/index.json"]


def test_inherited_mesa_variables_do_not_reach_the_driver(project):
    project.copy_builtin("probe_resolution")
    case = "probe_resolution/blended"
    assert "ignoring LP_PERF" in project.run("check", case, env={"LP_PERF": "no_blend"}).stderr
    project.check(case, "--env", "LP_PERF=no_blend", status=1)
    project.check(case)
    assert "GALLIUM_DRIVER" in project.run("check", env={"GALLIUM_DRIVER": "softpipe"},
                                           status=2).stderr
    conflicting = ["--driver", "llvmpipe", "--env", "GALLIUM_DRIVER=softpipe"]
    assert "another renderer" in project.run("check", case, *conflicting, status=2).stderr


def test_digests_do_not_depend_on_workers_order_threads_or_backend(project):
    def collect_digests(*options):
        records = project.check("mirror/*t*l*", "probe_submit", "--suite", ROOT, *options)
        return json.dumps({name: record["digest"] for name, record in records.items()})
    expected = collect_digests("-j1")
    assert collect_digests("-j", 8, "--shuffle", 1) == expected
    assert collect_digests("--driver", "llvmpipe") == expected
    assert collect_digests("--env", "LP_NUM_THREADS=8", "--shuffle", 2) == expected


def test_a_missing_index_is_named_in_the_message(project):
    project.shader("s")
    project.approve_all()
    (project.root / "golden/s/index.json").unlink()
    assert "index.json" in project.check(status=1)["s/a"]["message"]


def test_an_invariant_may_not_be_skipped_on_the_renderer_of_the_golden(project):
    project.copy_builtin("compute_blur")
    case = "compute_blur/fragment"
    arguments = [case, "--env", "MESA_GL_VERSION_OVERRIDE=3.3"]
    assert "needs OpenGL 4.3" in project.check(*arguments, status=1)[case]["message"]
    project.run("approve")
    project.check(*arguments)


def test_wildcards_that_select_every_case_find_an_orphan(project):
    project.shader("one", cases=[{"name": "a"}, {"name": "b"}])
    project.shader("two")
    project.shader("removed")
    project.approve_all()
    (project.root / "techniques/removed/cases.json").unlink()
    for patterns in ["*"], ["*/*"], ["o*", "t*"]:
        assert project.check(*patterns, status=1)["removed/a"]["orphan"]
    for patterns in ["o*"], ["*/a"], ["one", "two"]:
        assert "removed/a" not in project.check(*patterns)
