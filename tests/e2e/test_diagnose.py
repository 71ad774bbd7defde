"""The counters of experiments. test_experiments.py tests the verdicts."""

import pytest
from support import ROOT, write_png

STAGES = {"cpu", "transfer", "vertex", "setup", "fragment", "texture", "framebuffer", "compute"}
RAW_GL = (ROOT / "tests/e2e/data/raw_gl/technique.c").read_text()
PIXEL_COUNT = 32 * 32


def add_raw_gl(project, scenario):
    source = ("#define STATEFUL true\n" if scenario == "feedback" else "") + RAW_GL
    case = {"name": "a", "width": 32, "height": 32, "frame": 2, "params": {"scenario": scenario}}
    project.technique("raw", {"cases": [case]}, {"technique.c": source})
    return "raw/a"


def get_experiments(scope):
    return {each["name"]: each for stage in scope["stages"] for each in stage["experiments"]}


def run_diagnose(project, case, *options, seconds=0):
    result = project.json("diagnose", case, "--seconds", seconds, *options)
    return result, get_experiments(result)


def get_notes(experiments):
    return {name: each["note"] for name, each in experiments.items() if "note" in each}


def test_the_result_has_every_stage_for_the_frame_and_each_pass(project):
    result, experiments = run_diagnose(project, "mirror/texture", "--suite", "builtin",
                                       "--set", "width=64", "--set", "height=48")
    assert result == project.results()
    assert (result["case"], result["cases"][0]["status"]) == ("mirror/texture", "pass")
    assert {"reflection", "scene"} <= {each["name"] for each in result["passes"]}
    assert sum(each["counters"]["draws"] for each in result["passes"]) == \
        result["counters"]["draws"]
    for scope in [result, *result["passes"]]:
        assert {stage["stage"] for stage in scope["stages"]} == STAGES
        for stage in scope["stages"]:
            assert 0 <= stage["low"] <= stage["share"] <= stage["high"] <= 1
            # A budget of 0 excludes the follow-ups that make a gain differ from its share.
            assert stage["gain_ms"] == pytest.approx(stage["share"] * scope["ms"], abs=0.02)
            assert stage["remedies"]
    assert get_notes(experiments) == {}
    assert "no transfers" not in experiments and "no dispatches" not in experiments
    assert experiments["rasteriser discard"]["counters"]["samples"] == 0


def test_the_table_names_stages_and_experiments(project):
    project.shader("plain")
    output = project.run("diagnose", "plain/a", "--seconds", 0, "--driver", "softpipe").stdout
    for text in ["plain/a: ", "bottleneck: ", "gain at most", "\n  cpu ", "\n  trivial shader "]:
        assert text in output


def test_a_rewritten_shader_gets_every_kind_of_input(project):
    result, experiments = run_diagnose(project, add_raw_gl(project, "uniforms"), seconds=1)
    assert result["counters"]["samples"] == 8 * 32
    for name in ["no fetches", "trivial shader", "tiny textures", "cheap target"]:
        assert experiments[name]["counters"] == result["counters"]
    assert experiments["quarter pixels"]["counters"]["samples"] == 8 * 16
    assert get_notes(experiments) == {"bare shader": "it changed the samples by +697%"}


def test_every_kind_of_draw_is_kept_and_shortened_to_one_primitive(project):
    result, experiments = run_diagnose(project, add_raw_gl(project, "draws"))
    assert (result["counters"]["draws"], result["counters"]["primitives"]) == (7, 21)
    shortened = experiments["one primitive"]["counters"]
    assert (shortened["draws"], shortened["primitives"]) == (7, 9)
    assert get_notes(experiments) == {}


def test_a_technique_keeps_its_own_queries(project):
    result, experiments = run_diagnose(project, add_raw_gl(project, "queries"))
    assert (result["counters"]["samples"], result["counters"]["primitives"]) == (3 * PIXEL_COUNT, 3)
    assert get_notes(experiments) == {}


def test_transfers_are_dropped_except_for_mappings_and_small_readbacks(project):
    result, experiments = run_diagnose(project, add_raw_gl(project, "transfers"))
    assert result["counters"]["transfers"] == 5
    assert experiments["no transfers"]["counters"] == result["counters"] | {"transfers": 2}


def test_a_dispatch_that_decides_the_draws_is_measured_without_them(project):
    _, experiments = run_diagnose(project, add_raw_gl(project, "culling"))
    assert list(get_notes(experiments)) == ["no dispatches"]
    assert experiments["one primitive, no dispatches"]["counters"] == \
        experiments["one primitive"]["counters"] | {"dispatches": 0}


def test_a_stateful_technique_recovers_from_each_experiment(project):
    result, experiments = run_diagnose(project, add_raw_gl(project, "feedback"))
    assert result["counters"]["primitives"] == 50
    assert experiments["one primitive"]["counters"]["primitives"] == 1
    assert get_notes(experiments) == {}


def test_an_experiment_that_changes_a_discard_has_a_note(project):
    result, experiments = run_diagnose(project, add_raw_gl(project, "cutout"))
    assert experiments["trivial shader"]["counters"] == result["counters"]
    assert experiments["no fetches"]["note"] == "it changed the samples by +100%"


def test_a_loop_that_depends_on_texels_has_a_note(project):
    project.shader("march", """#version 330 core
        uniform sampler2D heights;
        out vec4 pixel;
        void main() {
            for (pixel = vec4(0.1); pixel.x < 1.0; pixel += 0.1)
                if (texture(heights, pixel.xy).r < pixel.x) break;
        }""", textures={"heights": "heights.png"})
    write_png(project.root / "techniques/march/heights.png", [[200] * 4])
    _, experiments = run_diagnose(project, "march/a")
    assert "loop" in experiments["no fetches"]["note"]
    assert "note" not in experiments["trivial shader"]


@pytest.mark.parametrize("load, follow_up", [
    ({"texture": 100}, "no coordinates"),
    ({"setup": 30}, "assembly only"),
    ({"cpu": 1500, "cpu_style": "logic"}, "large calls alone")])
def test_the_follow_up_of_the_top_stage_preserves_the_geometry(project, load, follow_up):
    settings = {"width": 64, "height": 64, **load}
    result, experiments = run_diagnose(
        project, "synthetic/load", "--suite", ROOT / "tests/benchmarks/synthetic", "--out", "out",
        *(f"--set={key}={value}" for key, value in settings.items()), seconds=30)
    assert "ratio" in experiments[follow_up] and "note" not in experiments[follow_up]
    assert experiments[follow_up]["counters"]["draws"] == result["counters"]["draws"] > 0
    samples = 0 if "setup" in load else result["counters"]["samples"]
    assert experiments[follow_up]["counters"]["samples"] == samples


def test_counters_and_faults_reach_the_rare_draw_calls(project):
    for flags, samples in ([], 0), (["--fault", "culling_ignored"], 5 * PIXEL_COUNT):
        result = project.json("bench", add_raw_gl(project, "rare"), "--seconds", 0, *flags)
        counters = result["cases"][0]["counters"]
        assert (counters["draws"], counters["samples"]) == (6, samples)  # one draw is empty


def test_a_program_that_cannot_be_rewritten_is_reported(project):
    _, experiments = run_diagnose(project, add_raw_gl(project, "pipeline"))
    assert experiments["trivial shader"]["note"] == "1 of the programs could not be changed"


def test_a_failure_under_an_experiment_is_only_a_note(project):
    result, experiments = run_diagnose(project, add_raw_gl(project, "pixel_check"))
    assert experiments["trivial shader"] == {"name": "trivial shader",
                                             "note": "the technique fails under it"}
    assert result["bottleneck"] not in {"fragment", "framebuffer"}


@pytest.mark.parametrize("scenario, expected", [
    ("transfers", {"bytes_uploaded": 1264, "bytes_read": 4104, "draws": 1}),
    ("uniforms", {"uniform_updates": 2, "state_changes": 4, "vertices": 6}),
    ("culling", {"dispatches": 1, "compute_invocations": 1, "primitives": 9}),
    ("queries", {"samples": 3 * PIXEL_COUNT, "primitives": 3}),
])
def test_bench_counts_exactly(project, scenario, expected):
    result = project.json("bench", add_raw_gl(project, scenario), "--seconds", 0)
    counters = result["cases"][0]["counters"]
    assert {name: counters[name] for name in expected} == expected


def test_usage_errors_and_failing_cases_give_no_verdict(project):
    project.shader("broken", "#version 330 core\nvoid main() { nonsense }\n")
    result = project.json("diagnose", "broken/a", status=1)
    assert "bottleneck" not in result and "main.frag" in result["cases"][0]["message"]
    assert "--seconds" in project.run("diagnose", "broken/a", "--seconds", -1, status=2).stderr
    assert "broken/a" in project.run("diagnose", "broken/b", status=2).stderr
