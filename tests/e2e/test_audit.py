"""Injected faults, and the results of `audit`."""

import pytest

from support import ROOT, index_by_name

DISCS = """#version 330 core
out vec4 pixel;
void main() {
    if (length(mod(gl_FragCoord.xy, 16.0) - 8.0) > 5.0) discard;
    pixel = vec4(1.0, gl_FragCoord.x / 48.0, 0.0, 1.0);
}
"""

# Sets state, draws, and fails unless every query returns the value that was set.
STATE_QUERIES = """#include <string.h>
#include <glassay/glassay.h>
#define ORIGINAL_TEXT "void main() { pixel = texture(image, gl_FragCoord.xy) + vec4(pow("
static void expect_state(Ga *ga, GLenum name, GLint expected) {
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    if (values[0] != expected) ga_fail(ga, "query 0x%x returns 0x%x", name, values[0]);
}
static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    GaProgram *program = ga_program(ga, (GaProgramDesc){.fragment = "main.frag"});
    GaTexture *texture = ga_texture(ga, (GaTextureDesc){.width = 1, .pixels = "abcd",
                                                        .filter = GL_LINEAR_MIPMAP_LINEAR});
    ga_pass(ga, (GaPass){"all", .depth_test = true, .cull = true});
    const GLenum switches[] = {GL_BLEND, GL_STENCIL_TEST, GL_DEPTH_CLAMP, GL_SCISSOR_TEST};
    for (int i = 0; i < 4; i++) glEnable(switches[i]);
    glScissor(0, 0, 20, 20);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR_WRAP);
    glDepthFunc(GL_LEQUAL);
    ga_use(ga, program);
    ga_uniform_texture(ga, "image", texture);
    for (int i = 1; i < 3; i++) {
        ga_uniform_vec3(ga, "tint", ga_vec3(0.3f * i, 0, 0));
        ga_draw_fullscreen(ga);
    }
    for (int i = 0; i < 4; i++) expect_state(ga, switches[i], 1);
    expect_state(ga, GL_BLEND_DST_RGB, GL_ONE_MINUS_SRC_ALPHA);
    expect_state(ga, GL_STENCIL_PASS_DEPTH_PASS, GL_INCR_WRAP);
    expect_state(ga, GL_DEPTH_FUNC, GL_LEQUAL);
    expect_state(ga, GL_FRONT_FACE, GL_CCW);
    expect_state(ga, GL_VIEWPORT, 0);
    GLfloat tint[3], bias = 1;
    GLint filter = 0, count = 0;
    GLuint shaders[2];
    char source[2][4096];
    glGetUniformfv(ga_program_id(program), ga_uniform(ga, "tint"), tint);
    glGetTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, &bias);
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
    glGetAttachedShaders(ga_program_id(program), 2, &count, shaders);
    for (int i = 0; i < 2; i++) glGetShaderSource(shaders[i], 4096, NULL, source[i]);
    if (tint[0] != 0.3f * 2 || bias != 0 || filter != GL_LINEAR_MIPMAP_LINEAR ||
        !(strstr(source[0], ORIGINAL_TEXT) || strstr(source[1], ORIGINAL_TEXT)))
        ga_fail(ga, "a query shows the fault");
}
const GaTechnique glassay_technique = {GA_API_VERSION, .draw = draw};
"""
TINTED = """#version 330 core
uniform sampler2D image;
uniform vec3 tint;
out vec4 pixel;
void main() { pixel = texture(image, gl_FragCoord.xy) + vec4(pow(tint, vec3(0.5)), 0.0); }
"""

# Exits the process if a pixel has an unexpected value, as an engine's assertion would.
EXIT_ON_MISMATCH = """#include <stdlib.h>
#include <glassay/glassay.h>
static void draw(Ga *ga, const GaFrame *frame) {
    (void)frame;
    ga_use(ga, ga_program(ga, (GaProgramDesc){.fragment = "main.frag"}));
    ga_draw_fullscreen(ga);
    if (ga_pixel(ga_read(ga, ga_screen(ga), 0), 1, 1).x > 0) _Exit(9);
}
const GaTechnique glassay_technique = {GA_API_VERSION, .draw = draw};
"""
SMALL_MANIFEST = {"width": 48, "height": 32, "cases": [{"name": "a"}]}


def test_the_list_has_thirty_faults_for_every_stage(project):
    faults = project.json("audit", "--list")["faults"]
    assert len(index_by_name(faults)) == len(faults) >= 30 and all(each["doc"] for each in faults)
    assert {"geometry_shaders", "tessellation", "compute_shaders", "storage_buffers", "atomics",
            "instancing", "transform_feedback"} <= {each["feature"] for each in faults}
    assert not project.out.exists()


@pytest.mark.parametrize("command", ["check", "validate", "audit"])
def test_an_unknown_fault_is_a_usage_error(project, command):
    project.shader("plain")
    stderr = project.run(command, "--fault", "blend_ignored", status=2).stderr
    assert "did you mean 'blending_ignored'" in stderr
    assert not project.out.exists()


def test_a_fault_changes_one_run_and_leaves_the_shader_cache_clean(project):
    project.shader("discs", DISCS)
    project.approve_all()
    digests = set()
    for _ in range(2):
        record = project.check("--fault", "discard_ignored", status=1)["discs/a"]
        assert record["causes"] == ["picture"]
        digests.add(record["digest"])
        project.check()
    assert len(digests) == 1


def test_no_fault_shows_in_a_query_or_raises_an_error(project):
    project.technique("state", SMALL_MANIFEST, {"technique.c": STATE_QUERIES, "main.frag": TINTED})
    pairs = project.json("audit", status=None)["cases"][0]["faults"]
    assert len(pairs) >= 20
    assert [pair for pair in pairs if "error" in pair] == []


def test_audit_sorts_faults_into_caught_missed_and_unnoticed(project):
    project.shader("discs", DISCS)
    results = project.json("audit")
    pairs = index_by_name(results["cases"][0]["faults"])
    assert "blending_ignored" not in pairs, "the case never blends"
    assert pairs["discard_ignored"]["picture"]
    changed = [pair for pair in pairs.values() if pair.get("changed")]
    assert results["caught"] + results["missed"] == len(changed) and results["caught"] >= 3
    assert "blending_ignored" in results["unnoticed"]
    assert "discard_ignored" not in results["unnoticed"] and results["idle"] == []


def test_a_case_with_an_excessive_tolerance_is_reported(project):
    project.shader("lax", DISCS, tolerance={"reason": "none", "outliers": 100000})
    text = project.run("audit", "--fault", "discard_ignored", status=1).stdout
    results = project.results()
    assert (results["caught"], results["missed"], results["idle"]) == (0, 1, ["lax/a"])
    assert "passes in lax/a" in text and "no case detects: discard_ignored" in text
    assert (project.out / results["cases"][0]["faults"][0]["image"]).exists()
    project.shader("strict", DISCS)
    assert project.json("audit", "--fault", "discard_ignored")["caught"] == 1


def test_a_fault_that_kills_the_worker_fails_only_its_own_pair(project):
    project.technique("brittle", SMALL_MANIFEST,
                      {"technique.c": EXIT_ON_MISMATCH, "main.frag": DISCS})
    record = project.json("audit")["cases"][0]
    pairs = index_by_name(record["faults"])
    assert record["status"] == "pass"
    assert "status 9" in pairs["discard_ignored"]["error"]
    assert pairs["last_triangle_dropped"]["picture"]


def test_a_case_that_fails_without_a_fault_fails_the_audit(project):
    results = project.json("audit", "mirror/through", "--suite", ROOT, "--set", "mutant=wrong_sign",
                           status=1)
    assert results["cases"][0]["causes"] == ["invariant"] and results["caught"] == 0


def test_invariants_also_run_for_a_fault_that_the_image_comparison_caught(project):
    results = project.json("audit", "mirror/stencil", "--suite", ROOT, "--fault",
                           "stencil_test_ignored")
    pair = results["cases"][0]["faults"][0]
    assert pair["picture"] and pair["invariant"] and results["faults"][0]["by_invariant"]


def test_merged_shards_equal_an_unsharded_audit(project):
    project.shader("lax", DISCS, tolerance={"reason": "none", "outliers": 100000})
    project.shader("strict", DISCS)
    unsharded = project.json("audit")
    for index in (1, 2):
        project.run("audit", "--shard", f"{index}/2", "--out", f"shard-{index}")
    merged = project.json("merge", "shard-1", "shard-2")
    for key in ("caught", "missed", "visible", "faults", "unnoticed", "idle"):
        assert merged[key] == unsharded[key]


def test_a_fault_reaches_the_commands_that_keep_a_session(project):
    project.shader("discs", DISCS)

    def count_samples(*fault):
        return project.json("bench", *fault)["cases"][0]["counters"]["samples"]

    assert count_samples() < count_samples("--fault", "discard_ignored") == 48 * 32
    assert count_samples("--fault", "last_triangle_dropped") == 0
