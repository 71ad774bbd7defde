"""The built-in suite raises no false alarm on the drivers that Debian ships.

Each takes every Nth case, from another start, to fit the time that CI has.
`make benchmark-drivers` runs them all.
"""

import pytest

from support import ROOT

DRIVERS = {
    "llvmpipe": (["--driver", "llvmpipe"], slice(0, None, 5)),
    "sse2": (["--driver", "llvmpipe", "--env", "GALLIUM_OVERRIDE_CPU_CAPS=sse2"],
             slice(1, None, 10)),
    "zink": (["--driver", "zink"], slice(2, None, 10)),
    "softpipe": (["--driver", "softpipe"], slice(3, None, 15)),
}


@pytest.mark.unsanitized  # it tests the drivers and the suite, and not the harness
@pytest.mark.parametrize("name", DRIVERS)
def test_validates(project, name):
    options, share = DRIVERS[name]
    cases = project.run("list", "--suite", ROOT).stdout.split()[share]
    baseline = ROOT / "ci/baselines" / f"{name}.csv"
    known = ["--baseline", baseline] if baseline.exists() else []
    results = project.json("validate", *cases, "--suite", ROOT, *options, *known)
    assert results["summary"]["pass"] >= len(cases) / 2
    assert all(case["match"] for case in results["cases"] if case["status"] == "pass")


def test_the_proof_of_softpipes_bug_fails_there_alone(project):
    proofs = ["validate", "--suite", ROOT / "ci/baselines/proofs"]
    project.run(*proofs, "--driver", "llvmpipe")
    text = project.run(*proofs, "--driver", "softpipe", status=1).stdout
    assert "primitives generated is 0" in text and "samples passed" not in text


def test_zinks_logic_operations_fail_only_together_with_their_proof(project):
    """The bug depends on the Mesa version: zink 22.3 resends all blend state, which hides it."""
    def get_statuses(suite, pattern, driver):
        results = project.json("validate", pattern, "--suite", suite, "--driver", driver,
                               status=None)
        return [case["status"] for case in results["cases"]]
    proofs = ROOT / "ci/baselines/proofs"
    assert get_statuses(proofs, "logic_op_change", "llvmpipe") == ["pass", "pass"]
    assert get_statuses(proofs, "logic_op_change", "zink") == [
        *get_statuses(ROOT, "blending/logic", "zink"), "pass"]
