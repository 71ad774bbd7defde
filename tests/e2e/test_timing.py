"""`sweep` and `bench`. Loads differ so widely here that no result depends on noise."""

import csv
import json
import shutil
from xml.etree import ElementTree

import pytest
from cost_model import build_cost_model_clock

LOOP = """#version 330 core
uniform int steps = 1;
uniform float gain = 1.0;
out vec4 pixel;
void main() {
    float x = gl_FragCoord.x;
    for (int i = 0; i < steps; i++) x = sqrt(x + 3.0);
    pixel = vec4(gain * gl_FragCoord.xy / 64.0, x > 0.0 ? 0.5 : 0.0, 1.0);
}
"""


def test_a_sweep_covers_its_grid_in_every_format(project):
    project.shader("s", LOOP)
    results = project.json("sweep", "s/a", "--vary", "steps=1..2500*50", "--vary",
                           "width,height=32..48+16", "--seconds", 0, "--no-stages")
    points = results["points"]
    assert [point["params"] for point in points] == [
        {"steps": steps, "width": side, "height": side}
        for side in (32, 48) for steps in (1, 50, 2500)]
    assert all(p["low"] <= p["ms"] <= p["high"] and p["compile_ms"] > 0 for p in points)
    assert points[5]["ms"] > points[3]["ms"] and results["costs"][1]["ms_per_unit"] > 0
    rows = list(csv.DictReader((project.out / "sweep.csv").open()))
    assert [float(row["ms"]) for row in rows] == [point["ms"] for point in points]
    plot = ElementTree.parse(project.out / "sweep.svg")
    assert len(plot.findall(".//{*}circle")) == 6 and len(plot.findall(".//{*}polyline")) == 2


@pytest.mark.parametrize("vary, words", [
    ("side", "KEY=A,B,C"), ("side=", "empty"), ("side=9..1", "rising"), ("side=1..9*1", "rising"),
    ("side=1..1e9", "limit"), ("sied=1,2", "did you mean"), ("side=1,99", "at side=99")])
def test_a_wrong_sweep_is_exit_2(project, vary, words):
    project.failure_fixture("none")
    result = project.run("sweep", "t/none", "--vary", vary, status=2)
    assert words in result.stdout + result.stderr


def test_a_crash_ends_a_sweep_as_a_failure(project):
    project.failure_fixture("none")
    results = project.json("sweep", "t/none", "--vary", "failure=none,crash", status=1)
    assert results["cases"][0]["status"] == "crash" and results["points"] == []


def test_bench_counts_exactly_and_writes_other_tools_formats(project):
    project.copy_builtin("probe_submit", goldens=False)
    record, = project.json("bench", "probe_submit/batched", "--seconds", 0)["cases"]
    assert (record["counters"]["draws"], record["counters"]["primitives"]) == (8, 3200)
    google = json.loads((project.out / "google-benchmark.json").read_text())["benchmarks"]
    assert [entry["real_time"] for entry in google] == record["samples"]
    github, = json.loads((project.out / "github-action-benchmark.json").read_text())
    assert github["value"] == record["ms"] and isinstance(github["range"], str)


def test_counters_are_gated_against_their_fingerprint(project):
    gate = ["bench", "--seconds", 0, "--counters", "counters.json"]
    project.failure_fixture("none", clears=2)
    project.run(*gate, status=2)
    project.run("bench", "--seconds", 0, "--save-counters", "counters.json")
    project.run(*gate)
    assert "fell" in project.run(*gate, "--set", "clears=1").stdout
    assert "clears rose" in project.run(*gate, "--set", "clears=3", status=1).stdout
    assert "fingerprint" in project.run(*gate, "--driver", "softpipe", status=1).stdout


def test_counters_without_a_case_fail_the_whole_suite_until_saved_again(project):
    gate, save = (["bench", "--seconds", 0, option, "counters.json"]
                  for option in ["--counters", "--save-counters"])
    for name in "a", "b", "gone":
        project.shader(name)
    project.run(*save)
    shutil.rmtree(project.root / "techniques/gone")
    project.run(*gate, "a")
    project.run(*save, "a")
    for more in [], ["*"], ["--shard", "1/3"]:
        last = project.json(*gate, *more, status=1)["cases"][-1]
        assert (last["name"], last["status"], last["causes"]) == ("gone/a", "fail", ["counters"])
    project.run(*save)
    project.run(*gate)


def test_a_comparison_gives_each_verdict(project):
    def cases(**params):
        return [{"name": name, "params": each} for name, each in params.items()]
    light, heavy = {"steps": 1}, {"steps": 3000}
    project.shader("s", LOOP, cases(slower=light, faster=heavy, changed=heavy, missing=light))
    shutil.copytree(project.root / "techniques", project.root / "base/techniques")
    project.shader("s", LOOP, cases(slower=heavy, faster=light, changed={"gain": 2}, new=light))
    records = project.json("bench", "--against", "base", "--seconds", 60, status=1)["cases"]
    assert len(records) == 5 and all(each["name"] == "s/" + each["verdict"] for each in records)
    assert {each["name"] for each in records if each["status"] == "fail"} == {
        "s/slower", "s/missing"}
    assert records[0]["ratio"] > 2 and records[2]["ratio"] < 0.5
    nothing = project.run("bench", "s/new", "--against", "base", status=1)
    assert "no case was decided" in nothing.stdout


def test_a_case_that_only_the_other_side_can_draw_is_missing(project):
    project.failure_fixture("none", "needs_gl4")
    project.approve_all()
    shutil.copytree(project.root / "techniques", project.root / "base/techniques")
    manifest = project.root / "techniques/t/cases.json"
    manifest.write_text(manifest.read_text().replace(
        '"failure": "none"', '"failure": "needs_feature"'))
    records = project.json("bench", "--against", "base", "--driver", "softpipe", status=1)["cases"]
    assert [(each["status"], each["verdict"]) for each in records] == [
        ("fail", "missing"), ("skip", "inconclusive")]


def test_shards_of_a_comparison_are_decided_by_merge(project):
    project.shader("s")
    shutil.copytree(project.root / "techniques", project.root / "base/techniques")
    project.shader("s", cases=[{"name": name} for name in "abc"])
    for shard, names in (1, ["s/b"]), (2, ["s/c"]), (3, []):
        part = ["s/[bc]", "--shard", f"{shard}/3", "-j1"]
        records = project.json("bench", "--against", "base", *part, "--out", shard)["cases"]
        assert [each["name"] for each in records] == names
        assert project.run("list", *part).stdout.split() == names
    merged = project.json("merge", 1, 2, 3, status=1)
    assert len(merged["cases"]) == 2 and "no case was decided" in merged["problem"]


def test_a_fault_is_injected_on_this_side_only(project):
    project.shader("s", LOOP)
    record, = project.json("bench", "--against", ".", "--fault", "pixel_centre_integer",
                           "--seconds", 0, status=None)["cases"]
    assert record["verdict"] == "changed"


def test_a_sweep_finds_where_the_bottleneck_moves(project, tmp_path):
    # On this clock, writing a pixel costs as much as 10 steps. The clock charges for steps while
    # the uniform is active, and Mesa keeps a uniform with an initializer active.
    project.shader("s", LOOP.replace("steps = 1", "steps"), params={"steps": 1})
    results = project.json("sweep", "s/a", "--vary", "steps=1,2,4,40,500", "--seconds", 0,
                           env=build_cost_model_clock(tmp_path))
    assert [point.get("bottleneck") for point in results["points"]] == [
        "framebuffer", None, "framebuffer", "fragment", "fragment"]
    assert results["crossovers"] == [
        {"param": "steps", "between": [4, 40], "from": "framebuffer", "to": "fragment", "at": {}}]
