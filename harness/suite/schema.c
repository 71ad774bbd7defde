#include "suite/schema.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"

struct Schema {
    cJSON *json;
};

typedef struct {
    const cJSON *definitions;
    GString *position; // "cases[2].width"; after a failure, the position that failed
    GError **error;
} Validator;

static bool check_value(Validator *validator, const cJSON *rule, const cJSON *value);

static const cJSON *resolve_reference(const Validator *validator, const cJSON *rule) {
    const char *reference = json_text(rule, "$ref", NULL);
    return reference ? json_get(validator->definitions, strrchr(reference, '/') + 1) : NULL;
}

static bool has_type(const cJSON *value, const char *type) {
    if (cJSON_IsNumber(value) && isfinite(value->valuedouble))
        return g_str_equal(type, "number") ||
               (g_str_equal(type, "integer") && value->valuedouble == floor(value->valuedouble));
    return (cJSON_IsString(value) && g_str_equal(type, "string")) ||
           (cJSON_IsBool(value) && g_str_equal(type, "boolean")) ||
           (cJSON_IsArray(value) && g_str_equal(type, "array")) ||
           (cJSON_IsObject(value) && g_str_equal(type, "object"));
}

static bool fail_among(Validator *validator, const char *relation, const cJSON *allowed) {
    g_autofree char *text = cJSON_PrintUnformatted(allowed);
    return FAIL(validator->error, "must be %s %s", relation, text);
}

static bool check_type(Validator *validator, const cJSON *types, const cJSON *value) {
    bool ok = !types || (cJSON_IsString(types) && has_type(value, types->valuestring));
    JSON_EACH (type, types)
        ok = ok || has_type(value, type->valuestring);
    return ok || fail_among(validator, "of type", types);
}

static bool check_choice(Validator *validator, const cJSON *choices, const cJSON *value) {
    bool ok = !choices;
    JSON_EACH (choice, choices)
        ok = ok || cJSON_Compare(choice, value, true);
    return ok || fail_among(validator, "one of", choices);
}

static bool check_bounds(Validator *validator, const cJSON *rule, const char *low_key,
                         const char *high_key, double value, const char *unit) {
    double low = json_number(rule, low_key, -INFINITY),
           high = json_number(rule, high_key, INFINITY);
    if (value < low)
        return FAIL(validator->error, "%.10g%s is below the minimum of %.10g", value, unit, low);
    return value <= high ||
           FAIL(validator->error, "%.10g%s is past the limit of %.10g", value, unit, high);
}

static bool check_array(Validator *validator, const cJSON *rule, const cJSON *array) {
    if (!check_bounds(validator, rule, "minItems", "maxItems", cJSON_GetArraySize(array), " items"))
        return false;
    size_t length = validator->position->len;
    int index = 0;
    JSON_EACH (item, json_get(rule, "items") ? array : NULL) {
        g_string_append_printf(validator->position, "[%d]", index++);
        if (!check_value(validator, json_get(rule, "items"), item))
            return false;
        g_string_truncate(validator->position, length);
    }
    return true;
}

static bool fail_unknown(Validator *validator, const cJSON *properties, const cJSON *inherited,
                         const char *key) {
    g_autoptr(GPtrArray) valid = json_keys(properties);
    g_ptr_array_extend_and_steal(valid, json_keys(inherited));
    g_autofree char *suggestion = text_suggestion(key, valid);
    return FAIL(validator->error, "unknown key '%s'%s", key, suggestion);
}

static bool check_object(Validator *validator, const cJSON *rule, const cJSON *object) {
    const cJSON *properties = json_get(rule, "properties");
    const cJSON *inherited = json_get(resolve_reference(validator, rule), "properties");
    const cJSON *others = json_get(rule, "additionalProperties");
    bool closed = cJSON_IsFalse(others) || cJSON_IsFalse(json_get(rule, "unevaluatedProperties"));
    size_t length = validator->position->len;
    JSON_EACH (item, object) {
        const cJSON *item_rule = json_get(properties, item->string);
        if (!item_rule && closed && !json_get(inherited, item->string))
            return fail_unknown(validator, properties, inherited, item->string);
        g_string_append_printf(validator->position, "%s%s", length ? "." : "", item->string);
        if (!check_value(validator, item_rule ? item_rule : others, item))
            return false;
        g_string_truncate(validator->position, length);
    }
    JSON_EACH (key, json_get(rule, "required"))
        if (!json_get(object, key->valuestring))
            return FAIL(validator->error, "the key '%s' is missing", key->valuestring);
    return true;
}

static bool check_value(Validator *validator, const cJSON *rule, const cJSON *value) {
    if (!cJSON_IsObject(rule))
        return true;
    return check_type(validator, json_get(rule, "type"), value) &&
           check_choice(validator, json_get(rule, "enum"), value) &&
           (!cJSON_IsNumber(value) ||
            check_bounds(validator, rule, "minimum", "maximum", value->valuedouble, "")) &&
           (!cJSON_IsArray(value) || check_array(validator, rule, value)) &&
           (!cJSON_IsObject(value) || check_object(validator, rule, value)) &&
           check_value(validator, resolve_reference(validator, rule), value);
}

Schema *schema_read(const char *path, GError **error) {
    Schema schema = {json_read(path, error)};
    return schema.json ? g_memdup2(&schema, sizeof schema) : NULL;
}

void schema_free(Schema *schema) {
    cJSON_Delete(schema->json);
    g_free(schema);
}

bool schema_check(const Schema *schema, const char *definition, const cJSON *value,
                  const char *name, GError **error) {
    g_autoptr(GString) position = g_string_new(NULL);
    Validator validator = {json_get(schema->json, "$defs"), position, error};
    if (check_value(&validator,
                    definition ? json_get(validator.definitions, definition) : schema->json, value))
        return true;
    g_prefix_error(error, "%s: %s%s", name, position->str, position->len ? ": " : "");
    return false;
}
