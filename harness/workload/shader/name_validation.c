// Detects misspelled parameters, textures and defines. Names are checked against the shader
// sources, so that the result does not depend on the driver's optimiser.
#include <string.h>

#include "base/text.h"
#include "workload/shader/scene.h"

// The passes to which one object of cases.json applies.
typedef struct {
    Ga *ga;
    const Pass *first, *end;
    bool is_inherited; // a pass may override its values
    // Of the reference's shaders, to which the case's names apply too.
    GHashTable *reference_uniforms, *reference_identifiers;
} Scope;

static void collect_reference_names(const Scope *scope, const DrawSpec *draw) {
    const char *const files[] = {draw->fragment, draw->vertex, draw->geometry};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (files[i]) {
            const ShaderFile *source = program_load_source(scope->ga, files[i], NULL, NULL);
            pass_program_collect_uniforms(source, scope->reference_uniforms);
            pass_program_collect_identifiers(source, scope->reference_identifiers);
        }
    // A Shadertoy shader declares none of its channels.
    for (int i = 0; i < 4; i++) {
        const char *channel = ga_format(scope->ga, "iChannel%d", i);
        if (g_hash_table_contains(scope->reference_identifiers, channel))
            g_hash_table_insert(scope->reference_uniforms, g_strdup(channel), NULL);
    }
}

static void append_keys(GPtrArray *names, GHashTable *table) {
    GHashTableIter iterator;
    void *key = NULL;
    for (g_hash_table_iter_init(&iterator, table); g_hash_table_iter_next(&iterator, &key, NULL);)
        g_ptr_array_add(names, key);
}

// Takes ownership of `valid_names`.
static _Noreturn void raise_unknown_name(const Scope *scope, const char *key, const char *kind,
                                         const char *name, GPtrArray *valid_names) {
    Session *session = scope->ga->session;
    g_ptr_array_sort(valid_names, text_compare);
    const char *suggestion = session_suggest_name(session, name, valid_names);
    bool is_single_pass = scope->end - scope->first == 1;
    session_raise_manifest_error(session, "%s: %s%s %s '%s'%s", key,
                                 is_single_pass ? scope->first->fragment_path : "no pass has a",
                                 is_single_pass ? " has no" : "", kind, name, suggestion);
}

static void validate_uniform_name(const Scope *scope, const char *name, bool is_param) {
    Ga *ga = scope->ga;
    if (g_hash_table_contains(scope->reference_uniforms,
                              ga_format(ga, "%.*s", (int)strcspn(name, ".["), name)))
        return;
    bool is_overridden = false;
    for (const Pass *pass = scope->first; pass < scope->end; pass++)
        if (uniforms_is_declared(pass, name) ||
            (is_param && MAP_FIND(&pass->spec->draw.defines, name))) {
            is_overridden =
                is_param && scope->is_inherited && MAP_FIND(&pass->overrides->params, name);
            if (!is_overridden)
                return;
        }
    if (is_overridden)
        session_raise_manifest_error(
            ga->session, "params: '%s' has no effect, as each pass that uses it overrides it",
            name);
    GPtrArray *valid_names = g_ptr_array_new();
    for (const Pass *pass = scope->first; pass < scope->end; pass++) {
        append_keys(valid_names, pass->declared_uniforms);
        append_keys(valid_names, pass->active_uniforms);
        LIST_EACH (define, &pass->spec->draw.defines)
            g_ptr_array_add(valid_names, define->name);
    }
    raise_unknown_name(scope, is_param ? "params" : "textures", "uniform", name, valid_names);
}

static void validate_param(const Scope *scope, const char *name, const Value *value) {
    validate_uniform_name(scope, name, true);
    LIST_EACH (member, &value->members)
        validate_param(scope, ga_format(scope->ga, "%s.%s", name, member->name), member);
    int index = 0;
    LIST_EACH (item, &value->items)
        if (item->kind == VALUE_OBJECT)
            validate_param(scope, ga_format(scope->ga, "%s[%d]", name, index++), item);
}

static void validate_defines(const Scope *scope, const ValueMap *defines) {
    GHashTable *identifiers = session_create_string_table(scope->ga->session);
    for (const Pass *pass = scope->first; pass < scope->end; pass++)
        for (int i = 0; i < pass->source_count; i++)
            pass_program_collect_identifiers(pass->sources[i], identifiers);
    LIST_EACH (define, defines) {
        // A function-like macro, such as "SQUARE(x)", has its parameters in its key.
        const char *name =
            ga_format(scope->ga, "%.*s", (int)strcspn(define->name, "("), define->name);
        if (g_hash_table_contains(identifiers, name) ||
            g_hash_table_contains(scope->reference_identifiers, name))
            continue;
        GPtrArray *valid_names = g_ptr_array_new();
        append_keys(valid_names, identifiers);
        raise_unknown_name(scope, "defines", "use of", name, valid_names);
    }
}

static void validate_draw_spec(const Scope *scope, const DrawSpec *draw) {
    LIST_EACH (param, &draw->params)
        validate_param(scope, param->name, param);
    LIST_EACH (texture, &draw->textures)
        validate_uniform_name(scope, texture->sampler, false);
    if (draw->defines.count > 0)
        validate_defines(scope, &draw->defines);
}

void scene_validate_names(Ga *ga, const Scene *scene) {
    const Scope case_scope = {ga,
                              scene->passes,
                              scene->passes + scene->compiled_count,
                              true,
                              session_create_string_table(ga->session),
                              session_create_string_table(ga->session)};
    const ReferenceSpec *reference = reference_get_spec(ga->settings);
    if (reference) {
        collect_reference_names(&case_scope, &reference->scene.draw);
        LIST_EACH (pass, &reference->scene.passes)
            collect_reference_names(&case_scope, &pass->draw);
    }
    // A reference inherits names that are meant for the case's shaders, so only its own count.
    const SceneSpec *spec =
        ga->applied_reference ? &ga->applied_reference->scene : &ga->settings->scene;
    validate_draw_spec(&case_scope, &spec->draw);
    const MutantSpec *mutant = pass_specs_find_mutant(ga->settings);
    if (mutant && !ga->applied_reference)
        validate_draw_spec(&case_scope, &mutant->draw);
    for (const Pass *pass = case_scope.first; spec->passes.items && pass < case_scope.end; pass++) {
        Scope pass_scope = case_scope;
        pass_scope.first = pass;
        pass_scope.end = pass + 1;
        pass_scope.is_inherited = false;
        validate_draw_spec(&pass_scope, pass->overrides);
    }
}
