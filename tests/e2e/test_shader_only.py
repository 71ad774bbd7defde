"""Scenes without C: uniforms, textures, passes, Shadertoy, mutants and references."""

import json

import jsonschema
import pytest

from scenes import MODELS, get_input_error, render_first_pixel, render_rows
from support import ROOT, write_png

GREEN = [0, 255, 0, 255]


def make_shader(declarations, color, version="330 core"):
    return (f"#version {version}\n{declarations}\nout vec4 pixel;\n"
            f"void main() {{ pixel = {color}; }}\n")


def make_assertion_shader(declarations, *conditions, version="330 core"):
    """Green if all conditions hold. It sums them, as a long chain of && compiles slowly."""
    test = " + ".join(f"int({each})" for each in conditions) + f" == {len(conditions)}"
    return make_shader(declarations, f"{test} ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1)", version)


def make_shadertoy(color):
    return f"void mainImage(out vec4 c, in vec2 p) {{ c = {color}; }}\n"


def test_uniforms_of_every_type(project):
    values = {"float": 1.5, "int": -3, "uint": 4000000000, "bool": True, "double": 0.25}
    for prefix, first in [("", 0.5), ("d", 0.5), ("i", -2), ("u", 1)]:
        values |= {f"{prefix}vec{n}": [first + i for i in range(n)] for n in (2, 3, 4)}
    values |= {f"bvec{n}": [i == 1 for i in range(n)] for n in (2, 3, 4)}
    values |= {f"{prefix}mat{c}x{r}": list(range(c * r))
               for prefix in ("", "d") for c in (2, 3, 4) for r in (2, 3, 4)}

    def format_literal(kind):
        return f"{kind}({json.dumps(values[kind]).strip('[]')}{'u' * (kind == 'uint')})"
    default_block = "".join(f"uniform {kind} u_{kind};" for kind in values)
    kinds = {"u": values, "b": ["bool", "vec3", "dvec2", "mat2x3"], "r": ["mat3x2"]}
    block, rows = ("".join(f"{kind} {p}_{kind};" for kind in kinds[p]) for p in "br")
    names = {f"{p}_{kind}": kind for p in kinds for kind in kinds[p]}
    source = make_assertion_shader(
        f"{default_block} uniform B {{ {block} }}; layout(row_major) uniform R {{{rows}}};",
        *(f"{name} == {format_literal(kind)}" for name, kind in names.items()), version="400")
    project.shader("t", source, params={name: values[kind] for name, kind in names.items()})
    assert render_first_pixel(project) == GREEN


def test_64_bit_integer_uniforms(project):
    source = make_assertion_shader(
        "#extension GL_ARB_gpu_shader_int64 : require\n"
        "uniform i64vec2 signed_pair; uniform B { uint64_t in_block[2]; };",
        "signed_pair == i64vec2(-5000000000L, 7L)", "in_block[1] == 6000000000UL", version="400")
    project.shader("t", source, params={"signed_pair": [-5000000000, 7],
                                        "in_block": [1, 6000000000]})
    assert render_first_pixel(project) == GREEN
    assert "cannot hold -1" in get_input_error(project, "--set", "in_block=[0,-1]")


def test_arrays_and_structs(project):
    source = make_assertion_shader(
        "struct Light { vec2 at; float power[2]; }; uniform Light sun, lamps[2];"
        "uniform float weights[4]; uniform vec2 points[3]; uniform int grid[2][2];",
        "sun.at == vec2(1, 2)", "lamps[1].power[1] == 6.0", "lamps[0].at.y == 9.0",
        "weights[1] == 2.0", "points[1] == vec2(3, 4)", "points[2] == vec2(5, 6)",
        "grid[1][0] == 7", version="430")
    project.shader("t", source, params={
        "sun": {"at": [1, 2]}, "lamps": [{}, {"power": [5, 6]}], "lamps[0].at": [8, 9],
        "weights": [1, 2, 3, 4], "points": [[1, 2], [3, 4]], "points[2]": [5, 6],
        "grid": [[0, 0], [7, 0]]})
    assert render_first_pixel(project) == GREEN


TYPED_SHADER = make_shader(
    "struct S { float size; }; uniform S s; uniform float gain, unused, w[2];"
    "uniform vec3 tint; uniform int steps; const float local = 1.0;",
    "vec4(tint * gain * w[0] * s.size * local, steps)")


@pytest.mark.parametrize("assignment, expected_text", [
    ("gian=1", "main.frag has no uniform 'gian'; did you mean 'gain'?"),
    ("unusd=1", "did you mean 'unused'?"),
    ("local=1", "has no uniform 'local'"),
    ('s={"sise":1}', "did you mean 's.size'?"),
    ("tint=[1,2]", "takes 3 numbers, not 2"),
    ("steps=1.5", "cannot hold 1.5"),
    ("gain=high", 'cannot hold "high"'),
    ("w=[1,2,3]", "exceeds the 2 elements"),
])
def test_an_invalid_parameter_is_rejected(project, assignment, expected_text):
    project.shader("t", TYPED_SHADER, params={"unused": 1})
    message = get_input_error(project, "--set", assignment)
    assert "cases.json" in message and expected_text in message


def test_shadertoy_inputs_and_opaque_output(project):
    write_png(project.root / "techniques/t/i.png", [[0, 0, 0, 0] * 3] * 2)
    conditions = ("iResolution == vec3(48, 32, 1) && iTime == 2.5 && iFrame == 7 && "
                  "iMouse == vec4(1, 2, 3, 4) && abs(iTimeDelta * iFrameRate - 1.) < 1e-5 && "
                  "iChannelResolution[1] == vec3(3, 2, 1) && iDate.w == 2.5 && noise2(p) == 1.")
    source = ("float noise2(vec2 p) { return 1.; }\n"
              + make_shadertoy(f"vec4(0, {conditions}, 0, 0)"))
    project.shader("t", source, frame=7, time=2.5, params={"iMouse": [1, 2, 3, 4]},
                   textures={"iChannel1": "i.png"})
    assert render_first_pixel(project) == GREEN


def test_shadertoy_variables_start_at_zero(project):
    project.shader("t", """
        #define NOTHING float unused; \\
            float also;
        struct Ray { vec3 from, to; };
        float total, table[2];
        float twice(float x, out float y);
        float twice(float x, out float y) { y = x; return 2. * x; }
        float half_of(float x) { mat2x3 m; ivec2 n; return x / 2. + m[1].z + float(n.y); }
        void mainImage(out vec4 O, vec2 u) {
            highp float z, y, d = twice(max(1., 2.), y), e;
            if (u.x < 0.) { } else { vec3 p; z += p.x; }
            for (float i; i++ < 10.; O.r += 1.) z += 2.;
            O = vec4(O.r, z + e + total, unpackHalf2x16(packHalf2x16(vec2(half_of(d))))) / 255.;
        }""")
    assert render_first_pixel(project) == [10, 20, 2, 255]


def test_a_compile_error_names_the_line_of_the_include(project):
    project.shader("t", '#include "lib.glsl"\n' + make_shadertoy("vec4(1)"))
    project.write("techniques/t/lib.glsl", "\n\nfloat f() { return missing; }\n")
    assert "lib.glsl:3" in project.check(status=1)["t/a"]["message"]


@pytest.mark.parametrize("bits", [8, 16])
def test_a_texture_round_trips_unchanged(project, bits):
    maximum = 2 ** bits - 1
    rows = [[(x * 7919 + y * 104729) % maximum if x % 4 < 3 else maximum for x in range(16)]
            for y in range(3)]
    write_png(project.root / "techniques/t/é i.png", rows, bits)
    image = {"file": "é i.png", "filter": "nearest"}
    cases = [{"name": "a"}, {"name": "b", "textures": {"iChannel0": image | {"flip": False}}}]
    project.shader("t", make_shadertoy("texture(iChannel0, p / iResolution.xy)"), cases,
                   width=4, height=3,
                   textures={"iChannel0": image}, **({"range": [0, 1]} if bits == 16 else {}))
    assert render_rows(project) == rows
    assert render_rows(project, case="t/b") == rows[::-1]


@pytest.mark.parametrize("settings, u, expected", [
    ({}, 1.25, 0), ({}, 0.5, 100), ({"filter": "nearest"}, 0.49, 0), ({"wrap": "clamp"}, 1.25, 200),
    ({"wrap": "mirror"}, 1.75, 0), ({"mipmaps": True}, 0.25, 100), ({"srgb": True}, 0.75, 147)])
def test_sampler_settings(project, settings, u, expected):
    write_png(project.root / "techniques/t/i.png", [[0, 0, 0, 255, 200, 0, 0, 255]])
    project.shader("t", make_shadertoy(f"textureLod(iChannel0, vec2({u}, .5), 1.)"),
                   textures={"iChannel0": {"file": "i.png"} | settings})
    assert render_first_pixel(project)[0] == pytest.approx(expected, abs=1)


def test_cube_faces(project):
    for face in range(6):
        write_png(project.root / f"techniques/t/{face}.png", [[face, 0, 0, 255]])
    project.shader("t", make_shadertoy("texture(iChannel0, vec3(0, -1, 0))"),
                   textures={"iChannel0": {"faces": [f"{face}.png" for face in range(6)]}})
    assert render_first_pixel(project)[0] == 3


def add_feedback_scene(project, **keys):
    """`count` adds 1 a frame, `early` sees the last frame's count and `late` this frame's."""
    count = {"iChannel0": {"pass": "count"}}
    manifest = {
        "width": 8, "height": 8, "frame": 9, "fragment": "image.frag", "allow_blank": True,
        "passes": [{"name": "early", "fragment": "add.frag", "textures": count, "scale": 0.5},
                   {"name": "count", "fragment": "add.frag", "textures": count,
                    "params": {"step_by": 1}},
                   {"name": "late", "fragment": "add.frag", "textures": count}],
        "textures": {"iChannel0": {"pass": "early"}, "iChannel1": {"pass": "late"}},
        "cases": [{"name": "a"}]}
    project.technique("t", manifest | keys, {
        "add.frag": "uniform float step_by;\n"
                    + make_shadertoy("texture(iChannel0, vec2(.5)) + step_by"),
        "image.frag": make_shadertoy(
            "vec4(texture(iChannel0, vec2(.5)).a, texture(iChannel1, vec2(.5)).r,"
            "iChannelResolution[0].x, 0) / 255.")})


def test_passes_read_the_current_or_the_previous_frame(project):
    add_feedback_scene(project)
    assert render_first_pixel(project) == [9, 10, 4, 255]
    assert render_first_pixel(project, "--set", "frame=0") == [0, 1, 4, 255]
    assert render_first_pixel(project, "--set", "step_by=2") == [11, 12, 4, 255]
    assert "no pass has a uniform 'stepby'" in get_input_error(project, "--set", "stepby=2")


def test_redrawing_resets_feedback_buffers(project):
    add_feedback_scene(project, reference={"params": {"step_by": 0}, "levels": 0})
    record = project.check(status=1)["t/a"]
    assert record["status"] == "new" and record["invariants"][0]["ok"]


@pytest.mark.parametrize("keys, expected_text", [
    ({"textures": {"iChannel0": {"pass": "erly"}}}, "unknown pass 'erly'; did you mean 'early'?"),
    ({"textures": {"iChannel0": {"pass": "early"}}}, "samples 'iChannel1'"),
    ({"textures": {"iChanel0": "x.png"}}, "did you mean 'iChannel0'?"),
    ({"textures": {"iChannel0": "x.png"}}, "x.png: No such file"),
    ({"textures": {"iChannel0": {"filtre": "linear"}}}, "did you mean 'filter'?"),
    ({"textures": {"iChannel0": {}}}, "exactly one of"),
    ({"passes": [{"name": "p"}] * 2}, "two passes are named 'p'"),
    ({"passes": [{"name": "p"}] * 65}, "past the limit of 64"),
])
def test_invalid_passes_and_textures_are_rejected(project, keys, expected_text):
    add_feedback_scene(project, **keys)
    assert expected_text in get_input_error(project)


def test_a_parameter_overrides_a_define(project):
    project.shader("t", make_shadertoy("vec4(STEPS) / 255."), defines={"STEPS": 3})
    assert render_first_pixel(project)[0] == 3
    assert render_first_pixel(project, "--set", "STEPS=5")[0] == 5


def test_a_define_that_no_shader_uses_is_rejected(project):
    project.shader("t", "#ifndef STEPS\n#define STEPS 1\n#endif\n" + make_shadertoy("vec4(STEPS)"),
                   defines={"STPES": 3})
    assert "has no use of 'STPES'; did you mean 'STEPS'?" in get_input_error(project)


def test_a_parameter_that_every_pass_overrides_is_rejected(project):
    add_feedback_scene(project,
                       passes=[{"name": "p", "fragment": "add.frag", "params": {"step_by": 1}}])
    assert "has no effect" in get_input_error(project, "--set", "step_by=2")


def test_a_shader_from_webgl_2(project):
    project.shader("t", make_assertion_shader("precision highp float; in vec2 uv;", "uv.y > 0.9",
                                              version="300 es"))
    assert render_first_pixel(project) == GREEN


def test_a_version_that_the_driver_lacks_skips(project):
    project.shader("t", make_shader("", "gl_FragCoord / 64.0", "430"))
    project.approve_all()
    record = project.check("--driver", "softpipe", status=1)["t/a"]
    assert (record["status"], record["message"]) == ("skip", "needs OpenGL 4.3")


def test_a_vertex_shader_gets_the_screen_as_attributes(project):
    project.shader("t", make_assertion_shader("in vec2 at;", "at.x < -0.9", "at.y > 0.9"),
                   vertex="main.vert")
    source = "in vec2 {0}; out vec2 at; void main() {{ at = {0}; gl_Position = vec4(at, 0, 1); }}"
    project.write("techniques/t/main.vert", source.format("position"))
    assert render_first_pixel(project) == GREEN
    project.write("techniques/t/main.vert", "layout(location = 0) " + source.format("aPos"))
    assert render_first_pixel(project) == GREEN
    project.write("techniques/t/main.vert", source.format("aPos"))
    assert "the attribute 'aPos' has no vertex data" in get_input_error(project)


def test_invalid_files_are_rejected(project):
    project.shader("t", '#include "main.frag"\n')
    assert "include cycle" in get_input_error(project)
    project.shader("t", make_shadertoy("texture(iChannel0, p)"), textures={"iChannel0": "i.png"})
    image = project.root / "techniques/t/i.png"
    write_png(image, [[1, 2, 3, 4] * 16385])
    assert "16384" in get_input_error(project)
    write_png(image, [[1, 2, 3, 4] * 9] * 9)
    jpeg = (MODELS / "OBJ/SpiderTex.jpg").read_bytes()
    for content, expected_text in [
            (image.read_bytes()[:-30], "PNG"), (jpeg[:-2000], "invalid JPEG"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull")]:
        image.write_bytes(content)
        message = get_input_error(project)
        assert "i.png" in message and expected_text in message


def test_the_reference_catches_mutants(project):
    source = ("uniform float bias;\n#ifdef MUTANT_swapped\n#define FIX(p) p.yx\n"
              "#else\n#define FIX(p) p\n#endif\n"
              + make_shadertoy("vec4(FIX(p) / iResolution.xy, bias, 1)"))
    project.shader("t", source, params={"only_there": 1},
                   mutants=[{"name": "swapped"}, {"name": "biased", "params": {"bias": 0.1}}],
                   reference={"fragment": "slow.frag", "supersample": 2})
    project.write("techniques/t/slow.frag",
                  make_shader("in vec2 uv; uniform float only_there;", "vec4(uv, 0, only_there)"))
    project.approve_all()
    assert project.check()["t/a"]["invariants"][0]["ok"]
    for mutant in ["swapped", "biased"]:
        record = project.check("--set", f"mutant={mutant}", status=1)["t/a"]
        assert record["invariants"][0]["value"] > 0


def test_every_manifest_passes_an_independent_validator():
    schema = json.loads((ROOT / "harness/suite/cases.schema.json").read_text())
    jsonschema.Draft201909Validator.check_schema(schema)
    validator = jsonschema.Draft201909Validator(schema)
    manifests = [*ROOT.glob("techniques/*/cases.json"), *ROOT.glob("examples/*/*/cases.json")]
    assert manifests
    for path in manifests:
        validator.validate(json.loads(path.read_text()))
    assert not validator.is_valid({"cases": [{"name": "a", "widht": 1}]})
