"""`validate`: verdicts without goldens for the driver, and what it says of a broken one."""

import shlex
import shutil
from pathlib import Path

import pytest

from support import ROOT, get_statuses, index_by_name

# A variable that no driver reads still makes a fingerprint that has no goldens.
OTHER_FINGERPRINT = ["--env", "MESA_NO_MINMAX_CACHE=1"]
COMPUTE = """#include <glassay/glassay.h>
static void draw(Ga *ga, const GaFrame *frame) { (void)ga, (void)frame; }
const GaTechnique glassay_technique = {GA_API_VERSION, .needs = {.gl = 43}, .draw = draw};
"""


def validate(project, *arguments, **keywords):
    results = project.json("validate", *arguments, **keywords)
    return results, index_by_name(results["cases"])


def get_feature_rows(results):
    return index_by_name(results["features"])


def find_first_changed_pass(record):
    return next(each["name"] for each in record["passes"] if each["changed"])


def test_outside_a_suite_it_uses_the_built_in_one(project):
    shutil.rmtree(project.root / "techniques")
    results, records = validate(project, "mirror/stencil", "--driver", "llvmpipe")
    assert get_statuses(records) == {"mirror/stencil": "pass"}
    assert records["mirror/stencil"]["repeatable"]
    assert {"stencil_test", "clip_distances", "blending"} <= set(get_feature_rows(results))
    assert "tessellation" not in get_feature_rows(results)
    assert {row["status"] for row in results["features"]} == {"passed"}
    assert results["suspects"] == results["shared"] == []


def test_a_failure_names_invariant_pass_and_features_and_repeats(project):
    project.copy_builtin("mirror")
    project.shader("plain")
    arguments = ["mirror/stencil", "plain", "--fault", "blending_ignored", *OTHER_FINGERPRINT]
    text = project.run("validate", *arguments, status=1).stdout
    record = project.results()["cases"][0]
    assert record["match"] == "tolerant" and {"invariant", "picture"} == set(record["causes"])
    assert find_first_changed_pass(record) == "glass"
    assert "invariant rays_agree" in text and "first pass that changed: glass" in text
    assert "blending" in project.results()["shared"] and "Every failing case uses" in text
    project.run(*shlex.split(record["repeat"])[1:], status=1)


def test_without_a_golden_invariants_decide_and_an_unverified_run_fails(project):
    project.copy_builtin("mirror", goldens=False)
    project.shader("plain")
    _, records = validate(project, "mirror/stencil", "plain")
    assert get_statuses(records) == {"mirror/stencil": "pass", "plain/a": "skip"}
    assert "invariants only" in records["mirror/stencil"]["message"]
    validate(project, "plain", status=1)
    _, records = validate(project, "mirror/stencil", "--fault", "depth_test_ignored", status=1)
    assert records["mirror/stencil"]["causes"] == ["invariant"]


def test_a_missing_golden_file_fails(project):
    project.copy_builtin("mirror")
    (project.root / "golden/mirror/stencil.png").unlink()
    validate(project, "mirror/stencil", status=1)


def test_a_feature_that_the_driver_lacks_is_unsupported(project):
    project.shader("plain")
    project.technique("modern", {"allow_blank": True, "cases": [{"name": "a"}]},
                      {"technique.c": COMPUTE})
    project.approve_all()
    results, records = validate(project, "--driver", "softpipe")
    assert get_statuses(records) == {"modern/a": "skip", "plain/a": "pass"}
    assert get_feature_rows(results)["OpenGL 4.3"]["unsupported"] == 1
    assert get_feature_rows(results)["compute_shaders"]["status"] == "unsupported"
    assert get_feature_rows(results)["shaders"]["status"] == "passed"


def test_against_another_driver_needs_no_goldens(project):
    project.shader("plain")
    results, records = validate(project, "--driver", "softpipe", "--against-driver", "llvmpipe")
    assert get_statuses(records) == {"plain/a": "pass"}
    assert records["plain/a"]["match"] == "tolerant"
    assert results["against_driver"]["name"] == "llvmpipe"
    _, records = validate(project, "--against-driver", "softpipe", "--fault", "viewport_shifted",
                          status=1)
    assert "--against-driver softpipe" in records["plain/a"]["repeat"]
    assert (project.out / records["plain/a"]["images"]["expected"]).exists()


def test_against_a_broken_build_names_the_pass(project):
    project.copy_builtin("mirror", goldens=False)
    _, records = validate(project, "mirror/stencil", "--against-env", "LP_PERF=no_blend", status=1)
    assert records["mirror/stencil"]["causes"] == ["picture"]
    assert find_first_changed_pass(records["mirror/stencil"]) in ("mask", "glass")


def test_a_baseline_driver_that_cannot_start_is_a_usage_error(project):
    project.shader("plain")
    stderr = project.run("validate", "--against-driver", "gpu:99", status=2).stderr
    assert "the baseline" in stderr


def test_a_build_that_is_not_loaded_is_not_compared(project):
    project.shader("s")
    used = Path(project.json("validate", "--against-driver", "llvmpipe")["driver"]["library"])
    project.write("egl only/libEGL_mesa.so.0", "never opened")
    (project.root / "built").mkdir()
    shutil.copy(used, project.root / "built/libOSMesa.so.8")
    for command in ["validate", "bench"]:
        for directory, expected_message in [("typo", "contains no library"),
                                            ("egl only", "does not load it")]:
            result = project.run(command, "--against-env", f"LD_LIBRARY_PATH={directory}", status=2)
            assert expected_message in result.stderr and directory in result.stderr
    results = project.json("validate", "--against-env", "LD_LIBRARY_PATH=typo:built")
    assert "built" in results["against_driver"]["library"]


@pytest.mark.parametrize("switch, feature", [
    ("no_tex", "textures"), ("no_blend", "blending"), ("no_depth", "depth_test")])
def test_a_really_broken_llvmpipe_fails_at_the_right_feature(project, switch, feature):
    cases = ["blending/equations", "blending/sorted", "blending/discard", "lighting/point",
             "texture_sampling/address_modes"]
    results, _ = validate(project, *cases, "--suite", ROOT, "--env", f"LP_PERF={switch}",
                          status=None)
    if switch == "no_tex" and "Mesa 22" not in results["driver"]["version"]:
        pytest.skip("later versions of Mesa ignore LP_PERF=no_tex")
    assert results["summary"]["fail"]
    assert results["suspects"][0]["name"] == feature
