"""`glassay shader-test`, on files of our own."""

import random
import re
import shutil

import pytest

from support import ROOT, get_statuses, read_png

SAMPLES = ROOT / "tests" / "shader_test"

FLAT = """[require]
GLSL >= 1.10
SIZE 8 8
{require}
[fragment shader]
uniform vec4 color;
void main() {{ gl_FragColor = color; }}
[test]
{test}
"""
FIRST_COMMAND = 9
GREEN = "uniform vec4 color 0 1 0 1\ndraw rect -1 -1 2 2\n"


def flat(test, require=""):
    return FLAT.format(test=test, require=require)


def run(project, texts, *options, status):
    """Runs a file for each entry of `texts`, and returns the records under the same keys."""
    for name, text in texts.items():
        project.write(f"files/{name}.shader_test", text)
    results = project.json("shader-test", "files", "--root", "files", *options, status=status)
    records = {case["name"].removesuffix(".shader_test"): case for case in results["cases"]}
    assert records.keys() == texts.keys()
    return records


def samples():
    return {path.stem: path.read_text() for path in SAMPLES.iterdir()}


@pytest.mark.parametrize("driver", ["osmesa", "llvmpipe"])
def test_the_samples_pass(project, driver):
    records = run(project, samples(), "--driver", driver, status=0)
    assert get_statuses(records) == dict.fromkeys(records, "pass") | (
        {"es": "skip"} if driver == "osmesa" else {})


def test_each_check_fails_at_its_line_when_its_last_value_is_altered(project):
    texts = {}
    for name in ["uniforms", "vertex_data", "compute", "compatibility", "tessellation"]:
        lines = samples()[name].split("\n")
        for i, line in enumerate(lines):
            if re.match("(relative )?probe|verify|active uniform", line):
                altered = re.sub(r"[-\d.]+(?=\)?$)", lambda m: f"{float(m[0]) + 1:g}", line)
                texts[f"{name}-{i + 1}"] = "\n".join(lines[:i] + [altered] + lines[i + 1:])
    assert len(texts) > 15
    for name, record in run(project, texts, status=1).items():
        assert (record["status"], record["line"]) == ("fail", int(name.split("-")[1]))
        assert record["expected"] != record["observed"]


def test_a_failed_probe_reports_its_position_values_and_image(project):
    project.write("one pixel.shader_test", flat(
        GREEN + "uniform vec4 color 1 0 0 1\ndraw rect ortho 7 6 1 1\nprobe all rgb 0 1 0"))
    printed = project.run("shader-test", "one pixel.shader_test", status=1).stdout
    assert f"one pixel.shader_test:{FIRST_COMMAND + 4}: probe all rgb 0 1 0" in printed
    assert "at (7, 6): expected 0 1 0, observed 1 0 0" in printed
    assert "shader-test 'one pixel.shader_test'" in printed
    record, = project.results()["cases"]
    rows, _ = read_png(project.out / record["images"]["actual"])
    assert rows[1][28:] == [255, 0, 0, 255] and rows[6][28:] == [0, 255, 0, 255]


def test_tolerances(project):
    level_103 = "clear color 0.40392 0 0 0\nclear\n"
    records = run(project, {name: flat(level_103 + test) for name, test in {
        "pass pixel": "probe rgb 0 0 0.413 0 0",
        "fail pixel": "probe rgb 0 0 0.415 0 0",
        "pass three levels": "probe all rgb 0.419 0 0",
        "fail four levels": "probe all rgb 0.420 0 0",
        "pass widened": "tolerance 0.1 0 0 0\nprobe all rgba 0.5 0 0 0",
        "fail narrowed": "tolerance 0.1 0 0 0\nprobe all rgba 0.5 0 0 0.005",
        "pass warning": "probe warn all rgba 1 1 1 1",
    }.items()}, status=1)
    assert get_statuses(records) == {name: name[:4] for name in records}
    assert "expected 1 1 1 1" in records["pass warning"]["message"]


def test_texture_patterns(project):
    shown = "draw rect tex -1 -1 2 2 0 0 1 1\n"
    colors = "(1, 0, 0, 1) (0, 1, 0, 1) (0, 0, 1, 1) (1, 1, 1, 1)"
    patterns = {f"quads 0 0 (8, 8) (1, 2) {colors}": {"2 1": "1 0 0", "3 6": "1 1 1"},
                f"checkerboard 0 0 (2, 2) {colors[:25]}": {"7 7": "1 0 0", "0 7": "0 1 0"},
                "miptree 0": {"0 0": "1 0 0"}, "rgbw 0 (8, 8)": {"4 3": "0 1 0", "3 4": "0 0 1"}}
    records = run(project, {
        pattern.split()[0]: f"[require]\nSIZE 8 8\n[test]\ntexture {pattern}\n{shown}"
        + "".join(f"probe rgb {at} {color}\n" for at, color in probes.items())
        for pattern, probes in patterns.items()}, status=0)
    assert set(get_statuses(records).values()) == {"pass"}


def test_what_cannot_be_checked_fails(project):
    broken, unlinked = flat("link error").replace("= color", "= nothing"), samples()["link_error"]
    cases = {
        "outside": (flat("probe rgba 8 0 0 0 0 0"), "leaves the 8x8"),
        "empty": (flat("probe rect rgba (0, 0, 0, 1) (1, 1, 1, 1)"), "empty"),
        "no depth": (flat("probe depth 0 0 0"), "GL_INVALID_OPERATION"),
        "no counter": (flat("probe atomic counter 0 == 0"), "holds 0 bytes"),
        "no uniform": (flat("uniform float other 1"), "no active uniform 'other'"),
        "nan": (flat("texture rgbw 0 (8, 8) GL_RGBA32F\nfb tex 2d 0\nuniform vec4 color nan 0 0 0\n"
                     "draw rect -1 -1 2 2\nprobe all rgba 0 0 0 0"), "nan"),
        "links": (flat("link error"), "expected a link error"),
        "compile error": (broken, "nothing"),
        "link error": (unlinked.replace("link error", "link success"), "do not link"),
        "no commands": (unlinked.replace("link error", ""), "do not link"),
        "rows": (samples()["vertex_data"].replace("GL_TRIANGLES 0", "GL_TRIANGLES 1"), "3 rows"),
    }
    records = run(project, {name: text for name, (text, _) in cases.items()}, status=1)
    for name, (_, reason) in cases.items():
        assert records[name]["status"] == "fail" and reason in records[name]["message"], name


def test_unsupported_features_are_counted_separately_from_missing_ones(project):
    unsupported = {"command": (flat("blend barrier"), "'blend barrier' on line 9"),
                   "variant": (flat("blit stencil nearest"), "blit stencil"),
                   "name": (flat("enable GL_PATH_FOG_GEN_MODE_NV"), "GL_PATH_FOG_GEN_MODE_NV"),
                   "section": (flat("") + "[geometry layout]\n", "[geometry layout]"),
                   "requirement": (flat("", "rlimit 1000"), "rlimit")}
    missing_features = {line: (flat("link error", line), line) for line in [
        "GL_XYZ_none", "GL >= 9.0", "GLSL < 1.20", "!GL_ARB_multitexture",
        "GL_MAX_VERTEX_ATTRIBS >= 9999", "INT GL_MAX_SAMPLES < 0"]}
    cases = unsupported | missing_features
    records = run(project, {name: text for name, (text, _) in cases.items()}, status=1)
    for name, (_, reason) in cases.items():
        assert records[name]["status"] == "skip" and reason in records[name]["message"]
        assert records[name]["skipped_for"] == ("driver" if name in missing_features
                                                else "unsupported")
    assert project.results()["skipped_for"] == {"driver": 6, "unsupported": 5}


def test_a_malformed_file_is_an_error_at_its_line_and_the_others_still_run(project):
    vertices = "[require]\nGLSL >= 1.10\n[vertex data]\n"
    cases = {f"command {i}": (flat(line), FIRST_COMMAND) for i, line in enumerate([
        "probe all rgba 0 1", "probe all rgba 0 1 0 1 0", "probe all rgba green", "draw rect 0 0",
        "draw rect 0 O 1 1", "uniform vec4 color", "uniform vec4 color 1 x 0 0",
        "relative probe rgb (0, 0 (0, 0, 0)", "texture rgbw 0 (0, 4)", "probe atomic counter 0 = 1",
        "draw arrays GL_POINTS -1 1", "[test"])}
    cases |= {"version": (flat("", "GLSL >= new"), 4), "size": (flat("", "SIZE 99999 1"), 4),
              "heading": (vertices + "a/float\n", 4), "short row": (vertices + "a/float/2\n1\n", 5),
              "long row": (vertices + "a/float/1\n1 2\n", 5),
              "range": (vertices + "a/ubyte/uint\n256\n", 5), "empty": ("", 1)}
    texts = {name: text for name, (text, _) in cases.items()}
    records = run(project, texts | {"good": flat(GREEN)}, status=2)
    assert records["good"]["status"] == "pass"
    for name, (_, line) in cases.items():
        assert records[name]["message"].startswith(f"files/{name}.shader_test:{line}: "), name


def test_a_typo_is_malformed_and_gets_the_nearest_valid_form(project):
    commands = {
        "probe all rbga 0 1 0 1": "probe all rgba FLOAT FLOAT FLOAT FLOAT",
        "prob all rgb 0 1 0": "probe all rgb FLOAT FLOAT FLOAT",
        "Draw rect -1 -1 2 2": "draw rect FLOAT FLOAT FLOAT FLOAT",
        "relative prope rgb (0, 0) (0, 1, 0)":
            "relative probe rgb (FLOAT, FLOAT) (FLOAT, FLOAT, FLOAT)",
        "unifrom vec4 color 0 1 0 1": "uniform TYPE NAME VALUE...",
        "uniform vce4 color 0 1 0 1": "vec4", "probe ssbo flaot 0 0 == 1": "float",
        "enable GL_DEPTH_TSET": "GL_DEPTH_TEST", "draw arrays GL_TRIANGELS 0 3": "GL_TRIANGLES",
        "texparameter 2D min nearset": "nearest", "texparameter Cueb min nearest": "Cube",
        "link error please": "link error", "clear all": "clear",
        "blend barier": "blend barrier", "blend barrier now": "blend barrier",
        "depthfunc GL_LEQAUL": "GL_LEQUAL"}
    requirements = {
        "GLLS >= 1.50": "GLSL >= 1.50", "depthbufer": "depthbuffer", "SSO ENABELD": "SSO ENABLED",
        "SPIRV YSE": "SPIRV YES", "GL_ARB_gpu_shader_5": "GL_ARB_gpu_shader5",
        "!GL_ABR_multitexture": "GL_ARB_multitexture", "LG_ARB_multitexture": "GL_ARB_multitexture",
        "GL_MAX_VERTEX_ATRIBS >= 8": "GL_MAX_VERTEX_ATTRIBS", "depthbuffer yes": "depthbuffer yes"}
    sections = {"[tset]": (0, "[test]"), "[fragment shadr]": (0, "[fragment shader]"),
                "[test] clear": (0, "[test] clear"),
                "[vertex shader passthrough]\n [test]": (1, "[test]"),
                "[geometry layout]\nvertices otu 3": (1, "vertices out"),
                "[vertex data]\na/flaot/vec2": (1, "float"),
                "[vertex data]\na/half/vec2 b/float/vce2": (1, "vec2")}
    cases = {}
    # The typo is reported also where the file would be skipped, for glassay or for the driver.
    for require in ["", "rlimit 1000", "GL >= 9.0"]:
        cases |= {flat(line, require): (FIRST_COMMAND, form) for line, form in commands.items()}
        cases |= {flat("clear", f"{require}\n{line}"): (5, form)
                  for line, form in requirements.items()}
        cases |= {flat(text, require): (FIRST_COMMAND + offset, form)
                  for text, (offset, form) in sections.items()}
    records = run(project, {str(i): text for i, text in enumerate(cases)}, status=2)
    for i, (line, form) in enumerate(cases.values()):
        message = records[str(i)]["message"]
        assert message.startswith(f"files/{i}.shader_test:{line}: "), message
        assert message.removesuffix("?").endswith(f"'{form}'"), message


def test_an_extension_outside_the_registry_is_not_a_typo(project):
    names = ["GL_ARB_gpu_shader6", "GL_ARM_multitexture", "GL_ARB_MULTITEXTURE"]
    records = run(project, {name: flat(GREEN, name) for name in names}, status=0)
    assert [records[name]["status"] for name in names] == ["skip", "skip", "pass"]


def test_a_misspelt_vertex_data_column_fails(project):
    text = re.sub(r"(\[vertex data\]\n(?:#.*\n)*)", r"\1x", samples()["vertex_data"])
    assert get_statuses(run(project, {"column": text}, status=1)) == {"column": "fail"}


def test_no_state_leaks_between_files(project):
    state_changes = ["clear color 1 1 1 1\nclear", "ortho 5 6 5 6", "texture rgbw 0 (2, 2)",
                     "texture rgbw 3 (2, 2)\nfb tex 2d 3", "color 1 0 0 1",
                     "enable GL_SCISSOR_TEST", "polygon mode GL_FRONT_AND_BACK GL_POINT",
                     "tolerance 0 0 0 0", GREEN]
    fresh = ("[require]\nSIZE 8 8\n[test]\nprobe all rgba 0 0 0 0\n"
             "draw rect -1 -1 2 2\nprobe all rgba 1 1 1 0.995\n")
    texts = {f"{i} leaves": flat(test) for i, test in enumerate(state_changes)}
    texts |= {f"{i} next": fresh for i in range(len(state_changes))}
    for order in [[], ["--shuffle", 1], ["--shuffle", 2]]:
        records = run(project, texts, "-j1", *order, status=0)
        assert set(get_statuses(records).values()) == {"pass"}


def test_line_endings_bom_and_whitespace_change_nothing(project):
    text, rng = samples()["vertex_data"], random.Random(1)
    head, commands = text.split("[test]")
    spaced = re.sub(" ", lambda _: rng.choice([" ", "\t", "   "]), commands)
    records = run(project, {"windows é": "\ufeff" + text.replace("\n", "\r\n"),
                            "spaced": head + "[test]" + spaced.replace("\n", " # note\n\n  "),
                            "unended": text.rstrip()}, status=0)
    assert set(get_statuses(records).values()) == {"pass"}


def test_paths(project):
    shutil.copytree(SAMPLES, project.root / "a" / "b")
    one = "a/b/link_error.shader_test"
    assert [case["name"] for case in project.json("shader-test", one, one)["cases"]] == [one]
    rooted = project.json("shader-test", project.root / one, "--root", "a/")
    assert rooted["cases"][0]["name"] == "b/link_error.shader_test"
    for arguments, reason in [(["missing"], "missing: No such file"),
                              (["techniques"], "holds no .shader_test"),
                              ([one, "--root", "techniques"], "not inside --root")]:
        assert reason in project.run("shader-test", *arguments, status=2).stderr
        assert not project.results()["complete"]
