"""Preprocessing and rewriting of shaders, through the real driver."""

import pytest
from support import GRADIENT

VERSIONS = ["110", "120", "130", "140", "150", "330 core", "400", "420", "450", "100", "300 es",
            "310 es", "320 es"]


def run_experiments(project):
    result = project.json("diagnose", "t/a", "--seconds", 0)
    return result, {experiment["name"]: experiment for stage in result["stages"]
                    for experiment in stage["experiments"]}


def create_pass(project, name, version, body, declarations=""):
    """Writes the shaders of a pass that reads its previous frame as `image`."""
    is_legacy = version in ("100", "110", "120")
    attribute, output, varying = ("attribute", "varying", "varying") if is_legacy else \
        ("in", "out", "in")
    header = f"#version {version}\n#ifdef GL_ES\nprecision mediump float;\n#endif\n"
    project.write(f"techniques/t/{name}.vert", f"""{header}{attribute} vec2 position;
        {output} vec2 uv;
        void main() {{ uv = position * 0.5 + 0.5; gl_Position = vec4(position, 0.0, 1.0); }}""")
    project.write(f"techniques/t/{name}.frag", f"""{header}{declarations}
        {varying} vec2 uv;
        uniform sampler2D image;
        void main() {{ {body} }}""")
    return {"name": name, "vertex": f"{name}.vert", "fragment": f"{name}.frag",
            "textures": {"image": {"pass": name}}}


@pytest.mark.parametrize("declarations, body", [
    ("", "gl_FragColor = texture2D(image, uv);"),
    ("#define FETCH texture2DProj", "gl_FragData[0] = FETCH(image, vec3(uv, 1.0));"),
    ("", "for (int i = 0; i < 1; i++) gl_FragData[i] = texture2D(image, uv, 0.0);")])
def test_experiments_rewrite_legacy_fetches_and_outputs(project, declarations, body):
    first_pass = create_pass(project, "first", "120", body, declarations)
    # Under the trivial shader, the final pass discards wherever the first wrote no colour.
    project.shader("t", """#version 330 core
        uniform sampler2D first;
        out vec4 pixel;
        void main() {
            pixel = texture2D(first, gl_FragCoord.xy);
            if (pixel.g < 0.19 || pixel.g > 0.61) discard;
        }""", passes=[first_pass], textures={"first": {"pass": "first"}})
    result, experiments = run_experiments(project)
    pixel_count = result["counters"]["samples"]
    assert experiments["trivial shader"]["counters"]["samples"] == 2 * pixel_count
    assert experiments["no fetches"]["counters"]["samples"] == 2 * pixel_count


def test_rewritten_shaders_compile_in_every_version(project):
    passes = []
    for index, version in enumerate(VERSIONS):
        if version in ("100", "110", "120"):
            shader = ["gl_FragColor = texture2D(image, uv);"]
        else:
            shader = ["pixel = texture(image, uv) + texelFetch(image, ivec2(uv), 0);",
                      "out vec4 pixel;"]
        passes.append(create_pass(project, f"pass{index}", version, *shader))
    project.shader("t", passes=passes)
    result, experiments = run_experiments(project)
    for name in "no fetches", "trivial shader":
        assert experiments[name].get("note") is None
        assert experiments[name]["counters"] == result["counters"]


MAIN_IMAGE = "void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, 0.5, 1); }\n"
WRAPPER = "uniform vec3 iResolution;\nout vec4 o;\nvoid main() { mainImage(o, vec2(0)); }\n"


def assert_same_images(project, sources):
    """Each of `sources` renders what MAIN_IMAGE renders."""
    for index, source in enumerate([MAIN_IMAGE, *sources]):
        project.shader(f"t{index}", source)
    records = project.check(status=1)
    assert {name: record["status"] for name, record in records.items()} == \
        dict.fromkeys(records, "new")
    assert len({record["digest"] for record in records.values()}) == 1


def test_the_entry_point_follows_conditionals_and_macros(project):
    assert_same_images(project, [
        f"{MAIN_IMAGE}#ifdef STANDALONE\n{WRAPPER}#endif\n",
        f"{MAIN_IMAGE}#if __VERSION__ < 330 || defined GL_ES || GL_NO_SUCH\n{WRAPPER}#endif\n",
        f"{MAIN_IMAGE}#ifndef GL_ARB_explicit_attrib_location\n{WRAPPER}#endif\n",
        f"{MAIN_IMAGE}#define UNUSED void main() {{}}\nstruct S {{ float main; }};\n",
        "#define main() mainImage(out vec4 c, vec2 p)\n"
        "void main() { c = vec4(p / iResolution.xy, 0.5, 1); }\n",
        "#define mainImage(c, p) c = vec4(p / iResolution.xy, 0.5, 1)\n",
        "#define JOIN(a, b) a##b\nuniform vec3 JOIN(i, Resolution);\n" + MAIN_IMAGE])


def test_includes_follow_conditionals(project):
    project.write("techniques/once.glsl", "#pragma once\n" + MAIN_IMAGE)
    project.write("techniques/twice.glsl", "#if 0\n#pragma once\n#endif\n+ 0.25\n")
    project.write("techniques/guarded.glsl",
                  f'#ifndef GUARD\n#define GUARD\n#include "guarded.glsl"\n{MAIN_IMAGE}#endif\n')
    assert_same_images(project, [
        '#if 0\n#include "../once.glsl"\n#endif\n' + 2 * '#include "../once.glsl"\n',
        '#if 0\n#include "missing.glsl"\n#include <other>\n#include "main.frag"\n#endif\n'
        + MAIN_IMAGE,
        '#include "../guarded.glsl"\n',
        MAIN_IMAGE.replace("0.5", "\n" + 2 * '#include "../twice.glsl"\n')])
    project.run("approve")
    project.check()


def test_variables_that_macros_declare_start_at_zero(project):
    assert_same_images(project, ["""#define V vec2
        #define REPEAT(n) for (float i; i++ < n;)
        void mainImage(out vec4 c, vec2 p) {
            V sum;
            REPEAT(2.) sum += 0.25;
            c += vec4(p / iResolution.xy, sum.x, 1);
        }"""])


def test_names_in_inactive_branches_stay_valid(project):
    project.write("techniques/t/fog.glsl", "uniform float density;\nfloat fog = FOG_STEPS;\n")
    source = GRADIENT + '#ifdef FOG\nuniform float height;\n#include "fog.glsl"\n#endif\n'
    project.shader("t", source, params={"height": 1, "density": 2}, defines={"FOG_STEPS": 3})
    assert project.check(status=1)["t/a"]["status"] == "new"
    assert "no uniform 'densty'" in project.run("check", "--set", "densty=1", status=2).stdout


@pytest.mark.parametrize("entry_point", [MAIN_IMAGE, "void main() {}\n"])
@pytest.mark.parametrize("error, cause", [
    ("float f = SCALE(nonsense);", "nonsense"), ("#error too few lights", "too few lights"),
    ("float f = SCALE(1, 2);", "SCALE")])
def test_errors_keep_their_file_and_line(project, entry_point, error, cause):
    project.write("techniques/t/library.glsl",
                  f"#define SCALE(x) \\\n  (2.0 * x)\n/*\n*/\n#if 0\n\n#endif\n{error}\n")
    project.shader("t", '// comment\n\n#include "library.glsl"\n' + entry_point)
    message = project.check(status=1)["t/a"]["message"]
    assert "library.glsl:8: " in message and cause in message
