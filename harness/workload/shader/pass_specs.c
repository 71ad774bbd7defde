// The settings that apply to each pass.
#include "workload/shader/scene.h"

// The keys beside "passes" describe a further output pass, or complete the last of "passes".
static void resolve_output_pass(SceneSpec *scene) {
    DrawSpec *defaults = &scene->draw;
    if (defaults->fragment || defaults->mesh || scene->show || scene->passes.count == 0)
        LIST_APPEND(&scene->passes)->name = g_strdup("image");
    DrawSpec *output = &scene->passes.items[scene->passes.count - 1].draw;
    const DrawSpec inherited = {.fragment = defaults->fragment,
                                .vertex = defaults->vertex,
                                .geometry = defaults->geometry,
                                .mesh = defaults->mesh,
                                .cull = defaults->cull,
                                .clear = defaults->clear};
    g_autoptr(DrawSpec) merged = draw_spec_copy(&inherited);
    record_overlay(&DrawSpec_type, merged, output);
    draw_spec_assign(output, merged);
}

static void inherit_values(ValueMap *values, const ValueMap *defaults) {
    LIST_ENSURE(values);
    LIST_EACH (value, defaults)
        if (!MAP_FIND(values, value->name))
            value_map_set(values, value->name, value);
}

// The pass's own entries stay first, as their order decides texture units and macro order.
static void inherit_defaults(DrawSpec *draw, const DrawSpec *defaults, bool is_output) {
    inherit_values(&draw->params, &defaults->params);
    inherit_values(&draw->defines, &defaults->defines);
    LIST_ENSURE(&draw->textures);
    // If every pass inherited a pass's output, each chain of passes would be a feedback loop.
    LIST_EACH (texture, &defaults->textures)
        if ((is_output || !texture->pass) && !MAP_FIND(&draw->textures, texture->sampler))
            texture_spec_assign(LIST_APPEND(&draw->textures), texture);
    g_autoptr(CameraSpec) camera = camera_spec_copy(&defaults->camera);
    record_overlay(&CameraSpec_type, camera, &draw->camera);
    camera_spec_assign(&draw->camera, camera);
}

// A parameter with the name of a define sets it, so that --set and sweep reach defines too.
static void move_params_to_defines(DrawSpec *draw) {
    g_auto(ValueMap) uniforms = {0};
    LIST_ENSURE(&uniforms);
    LIST_EACH (param, &draw->params)
        value_map_set(MAP_FIND(&draw->defines, param->name) ? &draw->defines : &uniforms,
                      param->name, param);
    value_map_assign(&draw->params, &uniforms);
}

const MutantSpec *pass_specs_find_mutant(const CaseSettings *settings) {
    return settings->mutant ? MAP_FIND(&settings->mutants, settings->mutant) : NULL;
}

const SceneSpec *pass_specs_resolve(Session *session, const CaseSettings *settings) {
    SceneSpec *scene = scene_spec_copy(&settings->scene);
    const MutantSpec *mutant = pass_specs_find_mutant(settings);
    if (mutant)
        record_overlay(&DrawSpec_type, &scene->draw, &mutant->draw);
    resolve_output_pass(scene);
    for (guint i = 0; i < scene->passes.count; i++) {
        inherit_defaults(&scene->passes.items[i].draw, &scene->draw, i + 1 == scene->passes.count);
        move_params_to_defines(&scene->passes.items[i].draw);
    }
    draw_spec_clear(&scene->draw);
    return session_register_cleanup(session, scene, (GDestroyNotify)scene_spec_free);
}

bool pass_specs_have_feedback(const SceneSpec *scene) {
    LIST_EACH (reader, &scene->passes)
        LIST_EACH (texture, &reader->draw.textures)
            LIST_EACH (source, &scene->passes)
                if (source >= reader && g_strcmp0(texture->pass, source->name) == 0)
                    return true;
    return false;
}
