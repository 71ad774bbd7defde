// From records to JSON.
#include "base/json.h"
#include "base/record_json.h"
#include "base/value.h"

static cJSON *encode_value(const Value *value) {
    switch (value->kind) {
    case VALUE_BOOL:
        return cJSON_CreateBool(value->number != 0);
    case VALUE_NUMBER:
        return cJSON_CreateNumber(value->number);
    case VALUE_STRING:
        return cJSON_CreateString(value->text);
    case VALUE_ARRAY:
        return record_encode(LIST_TYPE(Value), &value->items);
    case VALUE_OBJECT:
        return record_encode(&ValueMap_type, &value->members);
    default:
        return cJSON_CreateNull();
    }
}

static cJSON *add_items(const Type *type, const AnyList *list, cJSON *container) {
    for (guint i = 0; i < list->count; i++) {
        const void *item = list->items + i * type->element->size;
        cJSON *json = record_encode(type->element, item);
        if (type->kind == TYPE_MAP)
            cJSON_AddItemToObject(container, *(char *const *)item, json);
        else
            cJSON_AddItemToArray(container, json);
    }
    return container;
}

static cJSON *add_fields(const Type *type, const void *record, cJSON *object) {
    if (type->kind == TYPE_POINTER)
        return add_fields(type->element, *(void *const *)record, object);
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        const void *member = (const char *)record + field->offset;
        if (!(field->flags & (FIELD_ALWAYS | FIELD_REQUIRED)) &&
            !((field->flags & FIELD_INLINE) && field->type->kind == TYPE_RECORD) &&
            record_is_unset(field->type, member))
            continue;
        if (field->flags & FIELD_INLINE)
            add_fields(field->type, member, object);
        else if (field->flags & FIELD_REST)
            add_items(field->type, member, object);
        else if ((field->flags & FIELD_FALSE_IF_EMPTY) && !**(char *const *)member)
            cJSON_AddItemToObjectCS(object, field->key, cJSON_CreateFalse());
        else if (field->key)
            cJSON_AddItemToObjectCS(object, field->key, record_encode(field->type, member));
    }
    return object;
}

static cJSON *encode_record(const Type *type, const void *record) {
    if (type == &Value_type)
        return encode_value(record);
    const Field *last = &type->fields[type->count - 1];
    return (last->flags & FIELD_SHORTHAND) && !last->key
               ? record_encode(last->type, (const char *)record + last->offset)
               : add_fields(type, record, cJSON_CreateObject());
}

static cJSON *encode_text(const char *text) {
    return text ? cJSON_CreateString(text) : cJSON_CreateNull();
}

static cJSON *encode_set(const Type *members, EnumSet set) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < members->count; i++)
        if (set & ENUM_BIT(i))
            cJSON_AddItemToArray(array, encode_text(members->names[i]));
    return array;
}

cJSON *record_encode(const Type *type, const void *record) {
    switch (type->kind) {
    case TYPE_BOOL:
        return cJSON_CreateBool(*(const bool *)record);
    case TYPE_INT:
        return cJSON_CreateNumber(*(const int *)record);
    case TYPE_NUMBER:
        return cJSON_CreateNumber(*(const double *)record);
    case TYPE_OPTIONAL_BOOL:
        return cJSON_CreateBool(((const OptionalBool *)record)->value);
    case TYPE_OPTIONAL_NUMBER:
        return cJSON_CreateNumber(((const OptionalNumber *)record)->value);
    case TYPE_STRING:
        return encode_text(*(char *const *)record);
    case TYPE_DIGEST:
        return encode_text(record);
    case TYPE_ENUM:
        return encode_text(type->names[*(const unsigned *)record]);
    case TYPE_ENUM_SET:
        return encode_set(type->element, *(const EnumSet *)record);
    case TYPE_RECORD:
        return encode_record(type, record);
    case TYPE_POINTER:
        return *(void *const *)record ? record_encode(type->element, *(void *const *)record)
                                      : cJSON_CreateNull();
    default:
        return add_items(type, record,
                         type->kind == TYPE_MAP ? cJSON_CreateObject() : cJSON_CreateArray());
    }
}

char *record_format_line(const Type *type, const void *record) {
    g_autoptr(cJSON) json = record_encode(type, record);
    return cJSON_PrintUnformatted(json);
}

char *record_format(const Type *type, const void *record) {
    g_autoptr(cJSON) json = record_encode(type, record);
    g_autofree char *text = json_format(json);
    return g_utf8_make_valid(text, -1);
}
