"""The files that are made from results.json, each read by a parser that is not glassay's."""

import csv
import json
import os
import re

from junitparser import Error, Failure, JUnitXml, Skipped
from markdown_it import MarkdownIt

from mock_worker import create_mock_suite
from support import write_png

NAMES = ["<b>&amp;]]>", "a|b`c``\\|[x](y)", '=cmd,"x"', "esc\x1b[2J\nline", "<!--<script>"]


def test_junit_agrees_with_the_results(project):
    create_mock_suite(project, {"ok": "pass", "wrong": "wrong", "known": "wrong", "boom": "crash"})
    project.write("base.csv", "t/known,Fail\n")
    project.run("check", "--baseline", "base.csv", status=1)
    [suite] = JUnitXml.fromfile(str(project.out / "junit.xml"))
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (4, 1, 1, 1)
    cases = {case.name: case for case in suite}
    assert {name: [type(result) for result in case.result] for name, case in cases.items()} == {
        "t/ok": [], "t/wrong": [Failure], "t/known": [Skipped], "t/boom": [Error]}
    assert '<script>alert(1)</script> ]]> "quoted" \\x1b[31m \ufffd' in cases["t/boom"].system_err


def test_hostile_names_stay_text(project):
    files = [f"{name}.png" for name in NAMES + [os.fsdecode(b"bad\xff")]]
    for file in files:
        write_png(project.root / "old" / file, [[1, 2, 3, 255]])
        write_png(project.root / "new" / file, [[1, 2, 4, 255]])
    assert "\x1b" not in project.run("compare", "old", "new", status=1).stdout
    names = sorted(case["name"] for case in project.results()["cases"])
    assert len(names) == len(files)

    [suite] = JUnitXml.fromfile(str(project.out / "junit.xml"))
    assert sorted(case.name for case in suite) == [
        name.replace("\x1b", "\\x1b").replace("\n", " ") for name in names]

    with open(project.out / "results.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))
    assert all(len(row) == 3 and row[0][0] != "=" for row in rows)
    assert [re.sub(r"\\x(..)", lambda m: chr(int(m[1], 16)), row[0]) for row in rows] == names

    html = MarkdownIt().enable("table").render((project.out / "summary.md").read_text())
    assert set(re.findall(r"<(\w+)", html)) == {
        "h3", "p", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert html.count("<td><code>") == 3 * len(names) and "\x1b" not in html

    page = (project.out / "report.html").read_text()
    data = re.search(r'type="application/json">(.*?)</script>', page, re.S)[1]
    assert "<" not in data
    assert sorted(case["name"] for case in json.loads(data)[0]["results"]["cases"]) == names

    project.run("compare", "old", "new", "--baseline", "glassay-out/failures.csv")


def test_report_keeps_the_runs_and_follows_no_path_out_of_them(project):
    create_mock_suite(project, {"wrong": "wrong"})
    project.run("check", "--out", "other", status=1)
    results = project.json("check", status=1)
    project.run("report", "glassay-out", "other")
    assert project.results() == results
    assert (project.out / "runs/2/images/t/wrong.actual.png.js").exists()

    results["cases"][0]["images"]["actual"] = "images/../../golden/t/wrong.png"
    project.write("other/results.json", json.dumps(results))
    project.run("report", "other")
    assert not list((project.root / "golden").rglob("*.js"))
    assert "results.json" in project.run("report", "golden", status=2).stderr
    project.run("check", status=1)
    assert not (project.out / "runs").exists()
