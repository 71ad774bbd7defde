"""The built-in techniques: they pass, and their invariants can fail."""

import pytest

from support import ROOT, get_statuses

TECHNIQUES = sorted(path.parent.name for path in ROOT.glob("techniques/*/cases.json"))


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_passes_and_each_mutant_breaks_an_invariant(project, technique):
    records = project.check(technique, "--suite", ROOT)
    assert set(get_statuses(records).values()) == {"pass"}
    assert all(record["invariants"] for record in records.values())

    project.copy_builtin(technique, goldens=False)
    mutants = project.json("list", "--details")["techniques"][0]["mutants"]
    assert mutants
    cheapest_first = sorted(records, key=lambda name: records[name]["ms"])
    for mutant in mutants:
        def breaks(name):
            record = project.check(name, "--set", f"mutant={mutant['name']}", status=1)[name]
            return any(not each["ok"] and "what" in each for each in record.get("invariants", []))
        assert any(map(breaks, cheapest_first)), mutant
