"""`new`, and the examples that it copies."""

import json

import pytest

from support import ROOT, get_statuses

EDITS = {"shader": ("main.frag", "3.0 *", "3.1 *"), "model": ("house.obj", "v 0 2.04", "v 0 2.2"),
         "c": ("technique.c", ".roll = 15", ".roll = 16")}


@pytest.mark.parametrize("kind", EDITS)
def test_from_an_empty_folder_to_a_caught_change(project, kind):
    (project.root / "techniques").rmdir()
    project.run("new", "my é", "--kind", kind)
    folder = project.root / "techniques/my é"
    schema = folder / json.loads((folder / "cases.json").read_text())["$schema"]
    assert "$defs" in json.loads(schema.read_text()) and not schema.is_symlink()
    assert set(get_statuses(project.check(status=1)).values()) == {"new"}
    project.run("approve")
    project.check()
    file, before, after = EDITS[kind]
    (folder / file).write_text((folder / file).read_text().replace(before, after))
    assert set(get_statuses(project.check(status=1)).values()) == {"fail"}


def test_the_examples_pass(project):
    records = project.check("--suite", ROOT / "examples")
    assert {name.split("/")[0] for name in records} == set(EDITS)
    assert set(get_statuses(records).values()) == {"pass"}


def test_nothing_is_overwritten(project):
    kept = [project.write(f"techniques/{name}", "mine")
            for name in ["a/main.frag", "cases.schema.json"]]
    assert "already exists" in project.run("new", "a", status=2).stderr
    project.run("new", "b")
    assert [path.read_text() for path in kept] == ["mine", "mine"]


def test_a_named_suite_is_made(project):
    project.run("new", "a", "--suite", "tests/render")
    assert "a/calm" in project.run("list", "--suite", "tests/render").stdout


@pytest.mark.parametrize("arguments", [["../a"], [".a"], [""], ["a", "--kind", "../c"],
                                       ["a", "--suite", "builtin"]])
def test_a_bad_call_writes_nothing(project, arguments):
    project.run("new", *arguments, status=2)
    assert list(project.root.rglob("*")) == [project.root / "techniques"]


def test_new_and_report_print_json(project):
    files = project.json("new", "s")["files"]
    assert "techniques/s/cases.json" in files
    assert all((project.root / file).is_file() for file in files)
    project.shader("s")
    project.check(status=1)
    assert project.json("report", "glassay-out") == {"report": "glassay-out/report.html"}
