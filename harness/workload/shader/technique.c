#include "workload/shader/technique.h"

#include "base/text.h"
#include "workload/shader/scene.h"

static const GLenum pass_formats[] = {[PASS_FORMAT_UNSET] = GL_RGBA32F,
                                      [PASS_FORMAT_R8] = GL_R8,
                                      [PASS_FORMAT_RG8] = GL_RG8,
                                      [PASS_FORMAT_RGBA8] = GL_RGBA8,
                                      [PASS_FORMAT_RGBA16] = GL_RGBA16,
                                      [PASS_FORMAT_RGB10_A2] = GL_RGB10_A2,
                                      [PASS_FORMAT_R11F_G11F_B10F] = GL_R11F_G11F_B10F,
                                      [PASS_FORMAT_R16F] = GL_R16F,
                                      [PASS_FORMAT_RG16F] = GL_RG16F,
                                      [PASS_FORMAT_RGBA16F] = GL_RGBA16F,
                                      [PASS_FORMAT_R32F] = GL_R32F,
                                      [PASS_FORMAT_RG32F] = GL_RG32F,
                                      [PASS_FORMAT_RGBA32F] = GL_RGBA32F};

static void create_targets(Ga *ga, Pass *pass) {
    const PassSpec *spec = pass->spec;
    if (pass->is_output) {
        if (spec->format || spec->scale.is_set || spec->width || spec->height)
            session_raise_manifest_error(
                ga->session,
                "the pass '%s' draws the output image, so it has no format or size of its own; to "
                "draw it into a buffer, add \"show\": \"%s\"",
                pass->name, pass->name);
        pass->targets[0] = pass->targets[1] = ga_screen(ga);
        return;
    }
    double scale = unwrap_number(spec->scale, 1);
    GaTargetDesc desc = {
        .width = spec->width ? spec->width : MAX(1, (int)lround(ga->width * scale)),
        .height = spec->height ? spec->height : MAX(1, (int)lround(ga->height * scale)),
        .color = {pass_formats[spec->format]},
        .depth = spec->draw.mesh ? GL_DEPTH_COMPONENT24 : 0};
    pass->targets[0] = pass->targets[1] = ga_target(ga, desc);
    LIST_EACH (texture, &spec->draw.textures)
        if (g_strcmp0(texture->pass, pass->name) == 0 && pass->targets[0] == pass->targets[1])
            pass->targets[1] = ga_target(ga, desc);
}

// The triangle of glassay/fullscreen.vert, for a vertex shader that reads it from attributes.
static GaMesh *create_fullscreen_triangle(Ga *ga, Pass *pass) {
    static const char *const matrices[] = {"model", "view", "projection"};
    for (size_t i = 0; i < G_N_ELEMENTS(matrices); i++)
        uniforms_set_default_floats(pass, matrices[i], GLMS_MAT4_IDENTITY.raw[0], 16);
    GaMesh *mesh = ga_mesh(ga, 3, 3);
    for (uint32_t i = 0; i < 3; i++) {
        vec2s uv = ga_vec2(i == 1 ? 2 : 0, i == 2 ? 2 : 0);
        mesh->vertices[i] = (GaVertex){.position = ga_vec3(uv.x * 2 - 1, uv.y * 2 - 1, 0),
                                       .normal = GLMS_ZUP,
                                       .uv = uv,
                                       .tangent = {1, 0, 0, 1}};
        mesh->indices[i] = i;
    }
    ga_mesh_bind(ga, mesh);
    return mesh;
}

static void create_passes(Ga *ga, Scene *scene) {
    static const DrawSpec no_overrides;
    const SceneSpec *resolved = pass_specs_resolve(ga->session, ga->settings);
    const PassSpecList *declared = &ga->settings->scene.passes;
    scene->pass_count = (int)resolved->passes.count;
    scene->passes = ga_alloc(ga, resolved->passes.count, sizeof(Pass));
    for (guint i = 0; i < resolved->passes.count; i++) {
        const PassSpec *spec = &resolved->passes.items[i];
        Pass *pass = &scene->passes[i];
        *pass = (Pass){.name = spec->name,
                       .spec = spec,
                       .overrides = i < declared->count ? &declared->items[i].draw : &no_overrides,
                       .is_output = i + 1 == resolved->passes.count};
        if (!pass->is_output && MAP_FIND(&resolved->passes, spec->name) != spec)
            session_raise_manifest_error(ga->session, "two passes are named '%s'", pass->name);
        create_targets(ga, pass);
    }
    if (resolved->show)
        scene->shown_pass = scene_get_buffer_pass(ga, scene, resolved->show);
    const DrawSpec *output = &scene->passes[scene->pass_count - 1].spec->draw;
    scene->compiled_count =
        scene->pass_count - (scene->shown_pass && !output->fragment && !output->mesh);
}

static void setup_scene(Ga *ga) {
    Scene *scene = ga_state(ga);
    scene->textures = session_create_string_table(ga->session);
    scene->models = session_create_string_table(ga->session);
    create_passes(ga, scene);
    for (Pass *pass = scene->passes; pass < scene->passes + scene->compiled_count; pass++) {
        pass_program_build(ga, pass);
        uniforms_reflect(ga, pass);
    }
    scene_validate_names(ga, scene);
    ga->is_one_unblended_draw = scene->pass_count == 1 && !scene->passes[0].spec->draw.mesh;
    for (Pass *pass = scene->passes; pass < scene->passes + scene->compiled_count; pass++) {
        const DrawSpec *draw = &pass->spec->draw;
        ga_use(ga, pass->program);
        builtin_uniforms_init(ga, pass);
        LIST_EACH (param, &draw->params)
            uniforms_set_param(ga, pass, param->name, param);
        texture_bindings_resolve(ga, scene, pass);
        if (draw->mesh)
            pass->model_draws = model_draws_create(ga, scene, pass);
        else if (draw->vertex)
            pass->fullscreen_triangle = create_fullscreen_triangle(ga, pass);
        uniforms_upload_blocks(ga, pass);
    }
}

// Frame 0 reads zeros, whatever has been drawn before.
static void clear_feedback_targets(const Scene *scene) {
    for (const Pass *pass = scene->passes; pass < scene->passes + scene->pass_count; pass++)
        if (pass->is_read_next_frame) {
            glBindFramebuffer(GL_FRAMEBUFFER, pass->targets[1]->framebuffer);
            glClearBufferfv(GL_COLOR, 0, GLMS_VEC4_ZERO.raw);
            glClearBufferfv(GL_DEPTH, 0, (float[]){1});
        }
}

static vec4s get_clear_color(const Pass *pass) {
    const double *rgba = pass->spec->draw.clear.items;
    return rgba ? ga_vec4((float)rgba[0], (float)rgba[1], (float)rgba[2], (float)rgba[3])
                : ga_vec4(0, 0, 0, pass->is_output);
}

static void draw_pass(Ga *ga, Pass *pass, const GaFrame *frame) {
    int frame_parity = frame->number % 2;
    ga_pass(ga, (GaPass){.name = pass->name,
                         .target = pass->targets[frame_parity],
                         .clear = get_clear_color(pass),
                         .depth_test = pass->model_draws != NULL,
                         .cull = pass->spec->draw.cull.value});
    ga_use(ga, pass->program);
    builtin_uniforms_update(pass, frame);
    texture_bindings_apply(pass, frame_parity);
    for (int i = 0; i < pass->block_count; i++)
        glBindBufferBase(GL_UNIFORM_BUFFER, (GLuint)i, pass->blocks[i].buffer);
    if (pass->model_draws)
        model_draws_submit(ga, pass->model_draws);
    else if (pass->fullscreen_triangle)
        ga_mesh_draw(ga, pass->fullscreen_triangle);
    else
        ga_draw_fullscreen(ga);
}

static void draw_scene(Ga *ga, const GaFrame *frame) {
    Scene *scene = ga_state(ga);
    if (frame->number == 0)
        clear_feedback_targets(scene);
    for (int i = 0; i < scene->pass_count - 1; i++)
        draw_pass(ga, &scene->passes[i], frame);
    if (frame->number != ga->case_frame.number)
        return; // no pass reads the output image, so earlier frames need none
    if (scene->shown_pass) {
        ga_pass(ga, (GaPass){.name = "show"});
        ga_blit(ga, scene->shown_pass->targets[frame->number % 2], NULL);
    } else {
        draw_pass(ga, &scene->passes[scene->pass_count - 1], frame);
    }
}

const GaTechnique *shader_technique_create(Session *session) {
    const CaseSettings *settings = &session->spec->settings;
    GaMutant *mutants =
        session_register_cleanup(session, g_new0(GaMutant, settings->mutants.count + 1), g_free);
    for (guint i = 0; i < settings->mutants.count; i++) {
        const MutantSpec *mutant = &settings->mutants.items[i];
        mutants[i] = (GaMutant){mutant->name, text_or_empty(mutant->doc)};
    }

    bool stateful = pass_specs_have_feedback(pass_specs_resolve(session, settings));
    GaInvariant *invariants = session_register_cleanup(session, g_new0(GaInvariant, 2), g_free);
    const ReferenceSpec *reference = reference_get_spec(settings);
    if (reference) {
        invariants[0] = (GaInvariant){reference->name ? reference->name : "reference",
                                      reference_check_invariant,
                                      reference->doc ? reference->doc : "Matches its reference."};
        g_autoptr(CaseSettings) reference_settings = reference_create_settings(settings);
        stateful |= pass_specs_have_feedback(pass_specs_resolve(session, reference_settings));
    }
    GaTechnique *technique = session_register_cleanup(session, g_new(GaTechnique, 1), g_free);
    *technique = (GaTechnique){.api_version = GA_API_VERSION,
                               .mutants = mutants,
                               .invariants = invariants,
                               .state_size = sizeof(Scene),
                               .stateful = stateful,
                               .setup = setup_scene,
                               .draw = draw_scene};
    return technique;
}
