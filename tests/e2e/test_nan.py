"""A NaN fails the case in any target, pass or frame, and nothing else is reported as one."""

import pytest

HEADER = "in vec2 uv; out vec4 pixel; uniform sampler2D source; uniform int iFrame;\n"
NAN = "sqrt(uv.x - 0.5)"
# The output has no zero byte, whatever `source` holds.
BRIGHTEN = "0.25 + 0.25 * (texture(source, uv) + uv.y)"

PLUGIN = """#include <glassay/glassay.h>
typedef struct { GaTarget *target; GaProgram *first, *second, *final; GLuint query; } State;
static void draw_with(Ga *ga, GaProgram *program) { ga_use(ga, program); ga_draw_fullscreen(ga); }
static void setup(Ga *ga) {
    State *state = ga_state(ga);
    state->target = ga_target(ga, (GaTargetDesc){%(target)s});
    state->first = ga_program(ga, (GaProgramDesc){.fragment = "first.frag"});
    state->second = ga_program(ga, (GaProgramDesc){.fragment = "second.frag"});
    state->final = ga_program(ga, (GaProgramDesc){.fragment = "final.frag"});
    glGenQueries(1, &state->query);
    %(setup)s
}
static void draw(Ga *ga, const GaFrame *frame) {
    State *state = ga_state(ga);
    ga_pass(ga, (GaPass){.name = "offscreen", .target = state->target});
    %(draw)s
    ga_pass(ga, (GaPass){.name = "final"});
    draw_with(ga, state->final);
}
const GaTechnique glassay_technique = {.api_version = GA_API_VERSION, .state_size = sizeof(State),
                                       .setup = setup, .draw = draw};
"""
DRAW_FIRST, DRAW_SECOND = "draw_with(ga, state->first);", "draw_with(ga, state->second);"


def make_shader(expression):
    return f"{HEADER}void main() {{ pixel = vec4({expression}); }}\n"


def add_passes(project, name, texture_format, first, final=BRIGHTEN, **keys):
    feedback = {"textures": {"source": {"pass": "first"}}}
    passes = [{"name": "first", "fragment": "first.frag", "format": texture_format}
              | (feedback if "source" in first else {})]
    manifest = {"width": 16, "height": 16, "passes": passes, "fragment": "final.frag",
                "cases": [{"name": "a"}]} | feedback | keys
    project.technique(name, manifest,
                      {"first.frag": make_shader(first), "final.frag": make_shader(final)})


def add_plugin(project, name, first, second=None, **code):
    code = {"target": ".color = {GL_RGBA8}", "setup": "", "draw": DRAW_FIRST} | code
    project.technique(name, {"width": 16, "height": 16, "cases": [{"name": "a"}]}, {
        "technique.c": PLUGIN % code, "first.frag": first,
        "second.frag": second or make_shader("uv, 0, 1"),
        "final.frag": make_shader("0.5 + 0.25 * uv.xyxy")})


def get_messages(project, *options):
    return {name.removesuffix("/a"): "new" if record["status"] == "new"
            else record["message"].splitlines()[-1]
            for name, record in project.check(*options, status=1).items()}


@pytest.mark.parametrize("driver", ["osmesa", "llvmpipe"])
def test_a_nan_in_a_normalised_pass_fails(project, driver):
    for texture_format in ["r8", "rg8", "rgba8", "rgba16", "rgb10_a2"]:
        add_passes(project, texture_format, texture_format, NAN)
    add_passes(project, "float_screen", "rgba8", NAN, range=[0, 2])
    messages = get_messages(project, "--driver", driver)
    assert len(messages) == 6
    assert set(messages.values()) == {"NaN at (0, 15) in attachment 0 of pass 'first', frame 0"}


@pytest.mark.parametrize("driver", ["osmesa", "softpipe", "zink"])
def test_a_nan_in_one_channel_of_a_single_pass_fails(project, driver):
    """No other sample is 0, so only the NaN's own value can start the search."""
    for channel in range(4):
        for name, sign in [("positive", "+"), ("negative", "-")]:
            samples = ["0.5 + 0.25 * uv.y"] * 4
            samples[channel] = f"0.9 {sign} {NAN}"
            project.technique(
                f"{name}{channel}",
                {"width": 16, "height": 16, "fragment": "a.frag", "cases": [{"name": "a"}]},
                {"a.frag": make_shader(", ".join(samples))})
    messages = get_messages(project, "--driver", driver)
    assert len(messages) == 8
    assert all(message.startswith("NaN at (0, 15)") for message in messages.values()), messages


def test_a_nan_in_an_earlier_frame_fails(project):
    for texture_format in ["rgba8", "rgba32f"]:
        add_passes(project, texture_format, texture_format,
                   f"iFrame == 1 ? {NAN} : texture(source, uv).r > 0.5 ? 0.25 : 0.75", frame=5)
    assert set(get_messages(project).values()) == {
        "NaN at (0, 15) in attachment 0 of pass 'first', frame 1"}


def test_later_passes_read_clamped_and_quantised_values(project):
    texel = "texture(source, uv).r"
    add_passes(project, "negative", "rgba8", "uv.x - 0.5", f"sqrt({texel})")
    add_passes(project, "infinite", "rgba8", "1.0 / floor(uv.x)", f"uv, sin({texel}), 1")
    add_passes(project, "absent_channel", "r8", f"uv.x, vec3({NAN})")
    add_passes(project, "rounded", "rgba8", "0.001 * uv.x", f"uv, sqrt({texel} - 1e-6), 1")
    messages = get_messages(project)
    assert "of pass" in messages.pop("rounded")
    assert set(messages.values()) == {"new"}


def test_a_nan_in_a_plugin_target_fails(project):
    nan = make_shader(NAN)
    add_plugin(project, "srgb", nan, target=".color = {GL_SRGB8_ALPHA8}",
               draw="glEnable(GL_FRAMEBUFFER_SRGB);" + DRAW_FIRST)
    add_plugin(project, "multisampled", nan,
               target=".color = {GL_RGBA8}, .samples = 4, .depth = GL_DEPTH24_STENCIL8")
    add_plugin(project, "attachments",
               "in vec2 uv; layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;\n"
               f"void main() {{ a = uv.xyxy; b = vec4({NAN}); }}",
               target=".color = {GL_RGBA16F, GL_RG8}")
    add_plugin(project, "blended", nan, draw="glEnable(GL_BLEND); glBlendEquation(GL_MAX);"
               + DRAW_FIRST + DRAW_SECOND)
    add_plugin(project, "setup", nan, draw=DRAW_SECOND,
               setup="ga_pass(ga, (GaPass){.target = state->target});" + DRAW_FIRST)
    messages = get_messages(project)
    assert all(message.startswith("NaN at (") for message in messages.values()), messages
    assert "attachment 1 of pass 'offscreen'" in messages["attachments"]
    assert "during setup" in messages["setup"]


def test_the_search_creates_no_nan_in_a_plugin_target(project):
    add_plugin(project, "blended_infinity", make_shader("vec3(1.0 / floor(uv.x)), 0"),
               draw="glEnable(GL_BLEND); glBlendFunc(GL_SRC_ALPHA, GL_ZERO);" + DRAW_FIRST * 2)
    add_plugin(project, "occluded", make_shader(NAN),
               target=".color = {GL_RGBA8}, .depth = GL_DEPTH_COMPONENT24",
               draw="glEnable(GL_DEPTH_TEST);" + DRAW_SECOND
               + "glBindFramebuffer(GL_FRAMEBUFFER, state->target->framebuffer);" + DRAW_FIRST)
    add_plugin(project, "query", "uniform float count;\n" + make_shader("sqrt(256.0 - count)"),
               draw="glBeginQuery(GL_SAMPLES_PASSED, state->query);" + DRAW_SECOND + """
        glEndQuery(GL_SAMPLES_PASSED);
        GLint count, program;
        glGetQueryObjectiv(state->query, GL_QUERY_RESULT, &count);
        ga_pass(ga, (GaPass){.target = state->target});
        ga_use(ga, state->first);
        glGetIntegerv(GL_CURRENT_PROGRAM, &program);
        glUniform1f(glGetUniformLocation(program, "count"), count);
        ga_draw_fullscreen(ga);""")
    assert get_messages(project) == dict.fromkeys(["blended_infinity", "occluded", "query"], "new")
