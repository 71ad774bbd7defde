// From JSON to records. A value of the wrong type is an error, never a default.
#include <string.h>

#include "base/json.h"
#include "base/record_json.h"
#include "base/value.h"

typedef struct {
    UnknownKeys unknown_keys;
    GString *position; // of a failure, which is built as the recursion unwinds
    GError **error;
} Decoder;

static bool decode(Decoder *decoder, const Type *type, void *record, const cJSON *json);

static bool expect(Decoder *decoder, bool matches, const char *expected) {
    return matches || FAIL(decoder->error, "expected %s", expected);
}

static bool decode_child(Decoder *decoder, const Type *type, void *record, const cJSON *child,
                         guint index) {
    if (decode(decoder, type, record, child))
        return true;
    g_autofree char *step =
        child->string ? g_strconcat(".", child->string, NULL) : g_strdup_printf("[%u]", index);
    g_string_prepend(decoder->position, step);
    return false;
}

static bool append_item(Decoder *decoder, const Type *type, AnyList *list, const cJSON *child) {
    void *item = list_append_item(list, type->element->size);
    if (type->kind == TYPE_MAP)
        *(char **)item = g_strdup(child->string);
    return decode_child(decoder, type->element, item, child, list->count - 1);
}

static bool decode_items(Decoder *decoder, const Type *type, AnyList *list, const cJSON *json) {
    if (!(type->kind == TYPE_MAP ? expect(decoder, cJSON_IsObject(json), "an object")
                                 : expect(decoder, cJSON_IsArray(json), "an array")))
        return false;
    JSON_EACH (child, json)
        if (!append_item(decoder, type, list, child))
            return false;
    list_ensure_present(list);
    return true;
}

static bool decode_value(Decoder *decoder, Value *value, const cJSON *json) {
    value->kind = cJSON_IsBool(json)     ? VALUE_BOOL
                  : cJSON_IsNumber(json) ? VALUE_NUMBER
                  : cJSON_IsString(json) ? VALUE_STRING
                  : cJSON_IsArray(json)  ? VALUE_ARRAY
                  : cJSON_IsObject(json) ? VALUE_OBJECT
                                         : VALUE_NULL;
    value->number = cJSON_IsNumber(json) ? json->valuedouble : cJSON_IsTrue(json);
    value->text = g_strdup(cJSON_GetStringValue(json));
    if (value->kind == VALUE_ARRAY)
        return decode(decoder, LIST_TYPE(Value), &value->items, json);
    return value->kind != VALUE_OBJECT || decode(decoder, &ValueMap_type, &value->members, json);
}

// A field, and its address within a record.
typedef struct {
    const Field *field;
    void *address;
} Member;

// Finds the field with `key`, or with `key` NULL the first with `flag`. Inline records count too.
static Member find_member(const Type *type, void *record, const char *key, FieldFlag flag) {
    if (type->kind == TYPE_POINTER)
        return *(void **)record ? find_member(type->element, *(void **)record, key, flag)
                                : (Member){0};
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        Member member = {field, (char *)record + field->offset};
        if (field->flags & FIELD_INLINE)
            member = find_member(field->type, member.address, key, flag);
        else if (key ? !field->key || strcmp(field->key, key) != 0 : !(field->flags & flag))
            continue;
        if (member.field)
            return member;
    }
    return (Member){0};
}

// Allocates the inline records that `object` has, and checks for required keys.
static bool prepare_record(Decoder *decoder, const Type *type, void *record, const cJSON *object) {
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        void *member = (char *)record + field->offset;
        const Type *inner = field->type;
        if ((field->flags & FIELD_REQUIRED) &&
            (!json_get(object, field->key) || cJSON_IsNull(json_get(object, field->key))))
            return FAIL(decoder->error, "the key '%s' is missing", field->key);
        if (!(field->flags & FIELD_INLINE))
            continue;
        if (inner->kind == TYPE_POINTER) {
            inner = inner->element;
            if (!json_get(object, inner->fields[0].key))
                continue;
            member = *(void **)member = g_malloc0(inner->size);
        }
        if (!prepare_record(decoder, inner, member, object))
            return false;
    }
    return true;
}

static bool decode_member(Decoder *decoder, const Type *type, void *record, const cJSON *child) {
    Member member = find_member(type, record, child->string, 0);
    if (!member.field) {
        Member rest = find_member(type, record, NULL, FIELD_REST);
        return rest.field ? append_item(decoder, rest.field->type, rest.address, child)
                          : decoder->unknown_keys == UNKNOWN_KEYS_IGNORED ||
                                FAIL(decoder->error, "unknown key '%s'", child->string);
    }
    if ((member.field->flags & FIELD_FALSE_IF_EMPTY) && cJSON_IsFalse(child)) {
        string_assign(member.address, "");
        return true;
    }
    record_clear(member.field->type, member.address); // in case the key is repeated
    return decode_child(decoder, member.field->type, member.address, child, 0);
}

static bool decode_record(Decoder *decoder, const Type *type, void *record, const cJSON *json) {
    if (type == &Value_type)
        return decode_value(decoder, record, json);
    const Field *last = &type->fields[type->count - 1];
    if (!cJSON_IsObject(json) || ((last->flags & FIELD_SHORTHAND) && !last->key)) {
        Member shorthand = find_member(type, record, NULL, FIELD_SHORTHAND);
        return shorthand.field ? decode(decoder, shorthand.field->type, shorthand.address, json)
                               : expect(decoder, false, "an object");
    }
    if (!prepare_record(decoder, type, record, json))
        return false;
    JSON_EACH (child, json)
        if (!decode_member(decoder, type, record, child))
            return false;
    return true;
}

static bool decode_enum(Decoder *decoder, const Type *type, unsigned *value, const cJSON *json) {
    if (!expect(decoder, cJSON_IsString(json), "a string"))
        return false;
    for (unsigned i = 0; i < type->count; i++)
        if (g_strcmp0(type->names[i], json->valuestring) == 0) {
            *value = i;
            return true;
        }
    return FAIL(decoder->error, "unknown value '%s'", json->valuestring);
}

static bool decode_set(Decoder *decoder, const Type *members, EnumSet *set, const cJSON *json) {
    JSON_EACH (child, json) {
        unsigned value = 0;
        if (!decode_enum(decoder, members, &value, child))
            return false;
        *set |= ENUM_BIT(value);
    }
    return expect(decoder, cJSON_IsArray(json), "an array");
}

// JSON has no NaN or infinity, and both are written as null.
static bool decode_number(Decoder *decoder, double *number, const cJSON *json) {
    *number = cJSON_GetNumberValue(json);
    return expect(decoder, cJSON_IsNumber(json) || cJSON_IsNull(json), "a number");
}

static bool decode(Decoder *decoder, const Type *type, void *record, const cJSON *json) {
    switch (type->kind) {
    case TYPE_BOOL:
        *(bool *)record = cJSON_IsTrue(json);
        return expect(decoder, cJSON_IsBool(json), "true or false");
    case TYPE_INT:
        *(int *)record = json->valueint;
        return expect(decoder, cJSON_IsNumber(json) && json->valuedouble == json->valueint,
                      "a 32-bit integer");
    case TYPE_NUMBER:
        return decode_number(decoder, record, json);
    case TYPE_OPTIONAL_BOOL:
        ((OptionalBool *)record)->is_set = true;
        return decode(decoder, &Bool_type, &((OptionalBool *)record)->value, json);
    case TYPE_OPTIONAL_NUMBER:
        ((OptionalNumber *)record)->is_set = true;
        return decode_number(decoder, &((OptionalNumber *)record)->value, json);
    case TYPE_STRING:
        *(char **)record = g_strdup(cJSON_GetStringValue(json));
        return expect(decoder, cJSON_IsString(json), "a string");
    case TYPE_DIGEST:
        return expect(decoder,
                      cJSON_IsString(json) &&
                          g_strlcpy(record, json->valuestring, type->size) < type->size,
                      "a digest of at most 32 characters");
    case TYPE_ENUM:
        return decode_enum(decoder, type, record, json);
    case TYPE_ENUM_SET:
        return decode_set(decoder, type->element, record, json);
    case TYPE_RECORD:
        return decode_record(decoder, type, record, json);
    case TYPE_POINTER:
        *(void **)record = g_malloc0(type->element->size);
        return decode(decoder, type->element, *(void **)record, json);
    default:
        return decode_items(decoder, type, record, json);
    }
}

bool record_decode(const Type *type, void *record, const cJSON *json, const char *name,
                   UnknownKeys unknown_keys, GError **error) {
    g_autoptr(GString) position = g_string_new(NULL);
    if (decode(&(Decoder){unknown_keys, position, error}, type, record, json))
        return true;
    g_prefix_error(error, "%s: %s%s", name, position->str + (*position->str == '.'),
                   position->len ? ": " : "");
    record_clear(type, record);
    return false;
}

bool record_parse(const Type *type, void *record, const char *text, const char *name,
                  UnknownKeys unknown_keys, GError **error) {
    g_autoptr(cJSON) json = json_parse(text, name, error);
    return json && record_decode(type, record, json, name, unknown_keys, error);
}

bool record_read(const Type *type, void *record, const char *path, GError **error) {
    g_autoptr(cJSON) json = json_read(path, error);
    return json && record_decode(type, record, json, path, UNKNOWN_KEYS_IGNORED, error);
}
