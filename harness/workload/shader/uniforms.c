// Converts parameter values to uniforms, according to the types that the linked program reports.
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "workload/shader/scene.h"

void uniforms_reflect(Ga *ga, Pass *pass) {
    const ResourceList *uniforms = program_list_resources(ga, pass->program, RESOURCE_UNIFORM);
    pass->active_uniforms = session_create_string_table(ga->session);
    for (Resource *uniform = uniforms->items;
         uniform && uniform < uniforms->items + uniforms->count; uniform++)
        g_hash_table_insert(pass->active_uniforms, g_strdup(uniform->name), uniform);

    const ResourceList *blocks = program_list_resources(ga, pass->program, RESOURCE_UNIFORM_BLOCK);
    pass->block_count = blocks->count;
    pass->blocks = ga_alloc(ga, (size_t)blocks->count, sizeof(UniformBlock));
    for (GLuint i = 0; i < (GLuint)blocks->count; i++) {
        GLint size = blocks->items[i].data_size;
        pass->blocks[i] = (UniformBlock){.size = size, .bytes = ga_alloc(ga, (size_t)size, 1)};
        glUniformBlockBinding(ga_program_id(pass->program), i, i);
    }
}

void uniforms_upload_blocks(Ga *ga, Pass *pass) {
    for (UniformBlock *block = pass->blocks; block < pass->blocks + pass->block_count; block++)
        block->buffer =
            ga_buffer(ga, GL_UNIFORM_BUFFER, (size_t)block->size, block->bytes, GL_STATIC_DRAW);
}

static int count_components(const ValueType *type) {
    return type->column_count * type->row_count;
}

static bool is_int64(const ValueType *type) {
    return type->scalar_type == GL_INT64_ARB || type->scalar_type == GL_UNSIGNED_INT64_ARB;
}

static void write_block_member(Pass *pass, const Resource *uniform, int element,
                               const UniformValue *value) {
    const ValueType *type = &uniform->type;
    ptrdiff_t size = type->scalar_type == GL_DOUBLE || is_int64(type) ? 8 : 4;
    uint8_t *start = pass->blocks[uniform->block_index].bytes + uniform->offset +
                     (ptrdiff_t)element * uniform->array_stride;
    for (int i = 0; i < count_components(type); i++) {
        ptrdiff_t column = i / type->row_count, row = i % type->row_count;
        memcpy(start + (uniform->is_row_major ? row * uniform->matrix_stride + column * size
                                              : column * uniform->matrix_stride + row * size),
               (const uint8_t *)value + i * size, (size_t)size);
    }
}

void uniforms_set_element(Pass *pass, const Resource *uniform, int element, const double *numbers,
                          int count) {
    const ValueType *type = &uniform->type;
    UniformValue value = {0};
    for (int i = 0; i < MIN(count, count_components(type)); i++)
        if (type->scalar_type == GL_FLOAT)
            value.floats[i] = (float)numbers[i];
        else if (type->scalar_type == GL_DOUBLE)
            value.doubles[i] = numbers[i];
        else if (is_int64(type))
            value.int64s[i] = (GLint64)CLAMP(numbers[i], -0x1p53, 0x1p53);
        else
            value.uints[i] = (GLuint)(int64_t)CLAMP(numbers[i], G_MININT32, G_MAXUINT32);
    if (uniform->block_index >= 0)
        write_block_member(pass, uniform, element, &value);
    else
        uniform_submit_value(
            reflection_get_element_location(ga_program_id(pass->program), uniform, element), type,
            &value);
}

// Accepts "weights" or "weights[2]". Returns NULL unless the uniform is active.
static const Resource *find_uniform(const Pass *pass, const char *name, int *first_element) {
    const Resource *uniform = g_hash_table_lookup(pass->active_uniforms, name);
    const char *bracket = strrchr(name, '[');
    *first_element = 0;
    if (uniform || !bracket || !g_ascii_isdigit(bracket[1]))
        return uniform;
    char *end = NULL;
    long index = strtol(bracket + 1, &end, 10);
    *first_element = (int)MIN(index, G_MAXINT / 2);
    g_autofree char *array_name = g_strndup(name, (size_t)(bracket - name));
    uniform = g_hash_table_lookup(pass->active_uniforms, array_name);
    return uniform && uniform->is_array && g_str_equal(end, "]") ? uniform : NULL;
}

static void set_elements(Pass *pass, const Resource *uniform, int first_element,
                         const double *numbers, int count) {
    for (int i = first_element, offset = 0; offset < count && i < uniform->element_count;
         i++, offset += count_components(&uniform->type))
        uniforms_set_element(pass, uniform, i, numbers + offset, count - offset);
}

static bool is_integer_in_range(double number, double min, double max) {
    return number == floor(number) && number >= min && number <= max;
}

static bool is_representable(GLenum scalar_type, const Value *value) {
    double number = value->number;
    if (value->kind != VALUE_NUMBER)
        return value->kind == VALUE_BOOL && scalar_type == GL_BOOL;
    switch (scalar_type) {
    case GL_FLOAT:
        return fabs(number) <= FLT_MAX;
    case GL_DOUBLE:
        return isfinite(number);
    case GL_INT:
        return is_integer_in_range(number, G_MININT32, G_MAXINT32);
    case GL_UNSIGNED_INT:
        return is_integer_in_range(number, 0, G_MAXUINT32);
    case GL_BOOL:
        return is_integer_in_range(number, 0, 1);
    default: // a 64-bit integer; from 2^53 on, parsing may have rounded it
        return is_integer_in_range(number, scalar_type == GL_INT64_ARB ? 1 - 0x1p53 : 0,
                                   0x1p53 - 1);
    }
}

// Returns the first item that `scalar_type` cannot represent, or NULL.
static const Value *flatten_value(const Value *value, GLenum scalar_type, GArray *numbers) {
    if (value->kind != VALUE_ARRAY) {
        g_array_append_vals(numbers, &value->number, 1);
        return is_representable(scalar_type, value) ? NULL : value;
    }
    LIST_EACH (item, &value->items) {
        const Value *invalid = flatten_value(item, scalar_type, numbers);
        if (invalid)
            return invalid;
    }
    return NULL;
}

static void set_numeric_param(Ga *ga, Pass *pass, const char *name, const Resource *uniform,
                              int first_element, const Value *value) {
    Session *session = ga->session;
    const ValueType *type = &uniform->type;
    if (!type->name)
        session_raise_manifest_error(
            session, "params: '%s' is a sampler in %s, so it belongs in \"textures\"", name,
            pass->fragment_path);
    GArray *numbers = session_create_array(session, sizeof(double));
    const Value *invalid = flatten_value(value, type->scalar_type, numbers);
    if (invalid)
        session_raise_manifest_error(
            session, "params: '%s' is of type %s in %s, which cannot hold %s", name, type->name,
            pass->fragment_path,
            (char *)session_register_cleanup(session, value_format(invalid), g_free));
    int component_count = count_components(type), count = (int)numbers->len;
    if (count == 0 || (uniform->is_array ? count % component_count != 0 : count != component_count))
        session_raise_manifest_error(
            session, "params: '%s' is of type %s%s in %s, so it takes %s%d number%s, not %d", name,
            type->name, uniform->is_array ? "[]" : "", pass->fragment_path,
            uniform->is_array ? "a multiple of " : "", component_count,
            component_count > 1 ? "s" : "", count);
    // The driver may drop an array's unused trailing elements, so only the source has its length.
    const char *variable = ga_format(ga, "%.*s", (int)strcspn(name, "["), name);
    int declared_length = GPOINTER_TO_INT(g_hash_table_lookup(pass->declared_uniforms, variable));
    if (g_str_equal(uniform->name, variable) && declared_length >= uniform->element_count &&
        first_element + count / component_count > declared_length)
        session_raise_manifest_error(session,
                                     "params: '%s' exceeds the %d elements that it has in %s", name,
                                     declared_length, pass->fragment_path);
    set_elements(pass, uniform, first_element, &g_array_index(numbers, double, 0), count);
}

void uniforms_set_param(Ga *ga, Pass *pass, const char *name, const Value *value) {
    int first_element = 0, index = 0;
    const Resource *uniform = find_uniform(pass, name, &first_element);
    if (uniform) {
        set_numeric_param(ga, pass, name, uniform, first_element, value);
        return;
    }
    // A struct, an array of structs, an array of arrays, or an inactive uniform.
    LIST_EACH (member, &value->members)
        uniforms_set_param(ga, pass, ga_format(ga, "%s.%s", name, member->name), member);
    LIST_EACH (item, &value->items)
        if (item->kind == VALUE_ARRAY || item->kind == VALUE_OBJECT)
            uniforms_set_param(ga, pass, ga_format(ga, "%s[%d]", name, index++), item);
}

void uniforms_set_default(Pass *pass, const char *name, const double *numbers, int count) {
    int first_element = 0;
    const Resource *uniform = find_uniform(pass, name, &first_element);
    if (uniform && uniform->type.name && !pass_has_param(pass, name))
        set_elements(pass, uniform, first_element, numbers, count);
}

void uniforms_set_default_floats(Pass *pass, const char *name, const float *numbers, int count) {
    double doubles[16] = {0};
    for (int i = 0; i < count; i++)
        doubles[i] = numbers[i];
    uniforms_set_default(pass, name, doubles, count);
}

bool uniforms_is_declared(const Pass *pass, const char *name) {
    if (uniforms_get_type(pass, name))
        return true;
    g_autofree char *variable = g_strndup(name, strcspn(name, ".["));
    if (!g_hash_table_contains(pass->declared_uniforms, variable))
        return false;
    int declared_length = GPOINTER_TO_INT(g_hash_table_lookup(pass->declared_uniforms, variable));
    const char *suffix = name + strlen(variable);
    if (*suffix && g_hash_table_contains(pass->active_uniforms, variable))
        return false; // it is not a struct, and find_uniform() accepts all of its elements
    if (*suffix == '[' && declared_length > 0 && strtol(suffix + 1, NULL, 10) >= declared_length)
        return false;
    for (const char *dot = name; (dot = strchr(dot, '.'));)
        if (!program_has_identifier(pass->program, ++dot))
            return false;
    return true;
}

GLenum uniforms_get_type(const Pass *pass, const char *name) {
    const Resource *uniform = find_uniform(pass, name, &(int){0});
    return uniform ? uniform->type.id : 0;
}

GPtrArray *uniforms_list_samplers(const Pass *pass) {
    GPtrArray *names = g_ptr_array_new_with_free_func(free);
    GHashTableIter iterator;
    void *value = NULL;
    for (g_hash_table_iter_init(&iterator, pass->active_uniforms);
         g_hash_table_iter_next(&iterator, NULL, &value);) {
        const Resource *uniform = value;
        for (int i = 0; !uniform->type.name && i < uniform->element_count; i++)
            g_ptr_array_add(names, reflection_format_element_name(uniform, i));
    }
    g_ptr_array_sort(names, text_compare);
    return names;
}
