"""Verdicts of `diagnose` on a cost model's clock, and the transparency of its experiments."""

import pytest
from cost_model import build_cost_model_clock
from support import ROOT, index_by_name

# The share that data/cost_model_clock.c gives to each load of data/stage_loads. The first
# primitive of each draw counts as `cpu`, since every experiment on the calls keeps it.
EXPECTED_SHARES = {"cpu": 1, "transfer": 1, "vertex": 0.91, "setup": 0.99, "fragment": 0.9,
                   "texture": 0.9, "framebuffer": 0.97, "compute": 1}


@pytest.fixture(scope="module")
def clock(tmp_path_factory):
    return build_cost_model_clock(tmp_path_factory.mktemp("clock"))


def add_technique(project, name, **params):
    files = {path.name: path.read_text() for path in (ROOT / "tests/e2e/data" / name).iterdir()}
    case = {"name": "a", "width": 32, "height": 32, "params": params}
    project.technique(name, {"cases": [case]}, files)
    return f"{name}/a"


def get_experiments(scope):
    return index_by_name(each for stage in scope["stages"] for each in stage["experiments"])


def assert_bottleneck(scope, stage, share):
    assert scope["bottleneck"] == scope["stages"][0]["stage"] == stage
    assert scope["stages"][0]["share"] == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("stage", EXPECTED_SHARES)
def test_the_loaded_stage_is_the_bottleneck(project, clock, stage):
    case = add_technique(project, "stage_loads", stage=stage)
    assert_bottleneck(project.json("diagnose", case, env=clock), stage, EXPECTED_SHARES[stage])


def test_each_pass_has_its_own_bottleneck(project, clock):
    result = project.json("diagnose", add_technique(project, "stage_loads"), env=clock)
    assert result["bottleneck"] == "mixed"
    assert [each["name"] for each in result["passes"]] == list(EXPECTED_SHARES)
    for each in result["passes"]:
        assert_bottleneck(each, each["name"], EXPECTED_SHARES[each["name"]])


@pytest.mark.parametrize("sampler, fetch", [("sampler2D", "texture2D(image, vec2(i))"),
                                            ("samplerCube", "textureCube(image, vec3(i))")])
def test_legacy_fetches_are_charged_to_texture(project, clock, sampler, fetch):
    case = add_technique(project, "stage_loads", stage="texture")
    project.write("techniques/stage_loads/load.frag", f"""#version 130
        uniform {sampler} image;
        uniform int taps;
        out vec4 pixel;
        void main() {{
            pixel = vec4(0.5);
            for (int i = 0; i < taps; i++) pixel += {fetch};
        }}""")
    assert_bottleneck(project.json("diagnose", case, env=clock), "texture",
                      EXPECTED_SHARES["texture"])


@pytest.mark.parametrize("output", ["gl_FragColor", "gl_FragData[0]"])
@pytest.mark.parametrize("stage", ["fragment", "framebuffer"])
def test_the_trivial_shader_writes_a_legacy_output(project, clock, stage, output):
    case = add_technique(project, "stage_loads", stage=stage)
    project.write("techniques/stage_loads/load.frag", f"""#version 130
        uniform int steps;
        void main() {{
            vec4 color = vec4(0.5);
            for (int i = 0; i < steps; i++) color = sqrt(color);
            {output} = color;
        }}""")
    assert_bottleneck(project.json("diagnose", case, env=clock), stage, EXPECTED_SHARES[stage])


@pytest.mark.parametrize("check", ["program", "framebuffer", "fixed_function", "query", "errors",
                                   "setup_state", "texture_unit", "uniform"])
def test_a_technique_cannot_detect_an_experiment(project, clock, check):
    case = add_technique(project, "state_checks", check=check)
    result = project.json("diagnose", case, env=clock)
    experiments = get_experiments(result)
    assert {name: each["note"] for name, each in experiments.items() if "note" in each} == {}
    sample_count = result["counters"]["samples"]
    assert sample_count in (32 * 32, 2 * 32 * 32)
    for name in ["tiny textures", "no fetches", "trivial shader", "cheap target"]:
        assert experiments[name]["counters"]["samples"] == sample_count
    assert experiments["quarter pixels"]["counters"]["samples"] == sample_count / 4
    for name in ["all culled", "rasteriser discard"]:
        assert experiments[name]["counters"]["samples"] == 0
