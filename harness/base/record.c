#include "base/record.h"

#include <string.h>

const Type Bool_type = {TYPE_BOOL, .size = sizeof(bool)};
const Type Int_type = {TYPE_INT, .size = sizeof(int)};
const Type Number_type = {TYPE_NUMBER, .size = sizeof(double)};
const Type OptionalBool_type = {TYPE_OPTIONAL_BOOL, .size = sizeof(OptionalBool)};
const Type OptionalNumber_type = {TYPE_OPTIONAL_NUMBER, .size = sizeof(OptionalNumber)};
const Type String_type = {TYPE_STRING, .size = sizeof(char *)};
const Type Digest_type = {TYPE_DIGEST, .size = sizeof(Digest)};

static DEFINE_RECORD(StringEntry, FIELD(StringEntry, key, NULL),
                     FIELD(StringEntry, value, NULL, FIELD_SHORTHAND));
static DEFINE_RECORD(NumberEntry, FIELD(NumberEntry, key, NULL),
                     FIELD(NumberEntry, value, NULL, FIELD_SHORTHAND));

const Type StringList_type = {TYPE_LIST, sizeof(AnyList), .element = &String_type};
const Type NumberList_type = {TYPE_LIST, sizeof(AnyList), .element = &Number_type};
const Type StringMap_type = {TYPE_MAP, sizeof(AnyList), .element = &StringEntry_type};
const Type NumberMap_type = {TYPE_MAP, sizeof(AnyList), .element = &NumberEntry_type};

static bool is_list(const Type *type) {
    return type->kind == TYPE_LIST || type->kind == TYPE_MAP;
}

static void *get_item(const Type *type, const AnyList *list, guint index) {
    return list->items + index * type->element->size;
}

static void *get_member(const void *record, const Field *field) {
    return (char *)record + field->offset;
}

// Lists and pointers are read through these, as their static types vary.
typedef void *__attribute__((may_alias)) AnyPointer;

static void *get_pointer(const void *member) {
    return *(const AnyPointer *)member;
}

void record_clear(const Type *type, void *record) {
    if (type->kind == TYPE_RECORD) {
        for (size_t i = 0; i < type->count; i++)
            record_clear(type->fields[i].type, get_member(record, &type->fields[i]));
    } else if (is_list(type)) {
        AnyList *list = record;
        for (guint i = 0; i < list->count; i++)
            record_clear(type->element, get_item(type, list, i));
        g_free(list->items);
    } else if (type->kind == TYPE_POINTER || type->kind == TYPE_STRING) {
        if (type->element && get_pointer(record))
            record_clear(type->element, get_pointer(record));
        g_free(get_pointer(record));
    }
    memset(record, 0, type->size);
}

// `destination` is zeroed.
static void copy_into(const Type *type, void *destination, const void *source) {
    if (type->kind == TYPE_RECORD) {
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            copy_into(field->type, get_member(destination, field), get_member(source, field));
    } else if (is_list(type)) {
        const AnyList *list = source;
        for (guint i = 0; i < list->count; i++)
            copy_into(type->element, list_append_item(destination, type->element->size),
                      get_item(type, list, i));
        if (list->items)
            list_ensure_present(destination);
    } else if (type->kind == TYPE_STRING) {
        *(AnyPointer *)destination = g_strdup(get_pointer(source));
    } else if (type->kind != TYPE_POINTER) {
        memcpy(destination, source, type->size);
    } else if (get_pointer(source)) {
        *(AnyPointer *)destination = g_malloc0(type->element->size);
        copy_into(type->element, get_pointer(destination), get_pointer(source));
    }
}

// The copy is made first, as `source` may lie within `destination`.
void record_assign(const Type *type, void *destination, const void *source) {
    g_autofree void *copy = g_malloc0(type->size);
    if (source)
        copy_into(type, copy, source);
    record_clear(type, destination);
    memcpy(destination, copy, type->size);
}

static bool lists_equal(const Type *type, const AnyList *a, const AnyList *b) {
    for (guint i = 0; a->count == b->count && i < a->count; i++) {
        const void *item = get_item(type, a, i), *other = get_item(type, b, i);
        if (type->kind == TYPE_MAP && g_strcmp0(get_pointer(item), get_pointer(other)) != 0)
            other = map_find_item(b, type->element->size, get_pointer(item));
        if (!other || !record_equals(type->element, item, other))
            return false;
    }
    return a->count == b->count;
}

bool record_equals(const Type *type, const void *a, const void *b) {
    switch (type->kind) {
    case TYPE_RECORD:
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            if (!record_equals(field->type, get_member(a, field), get_member(b, field)))
                return false;
        return true;
    case TYPE_LIST:
    case TYPE_MAP:
        return lists_equal(type, a, b);
    case TYPE_POINTER:
        return get_pointer(a) && get_pointer(b)
                   ? record_equals(type->element, get_pointer(a), get_pointer(b))
                   : get_pointer(a) == get_pointer(b);
    case TYPE_STRING:
        return g_strcmp0(get_pointer(a), get_pointer(b)) == 0;
    case TYPE_DIGEST:
        return strcmp(a, b) == 0;
    case TYPE_NUMBER:
        return *(const double *)a == *(const double *)b;
    case TYPE_OPTIONAL_NUMBER: {
        const OptionalNumber *first = a, *second = b;
        return first->is_set == second->is_set && first->value == second->value;
    }
    default:
        return memcmp(a, b, type->size) == 0;
    }
}

bool record_is_unset(const Type *type, const void *record) {
    static const Digest zeros; // the largest scalar
    switch (type->kind) {
    case TYPE_RECORD:
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            if (!record_is_unset(field->type, get_member(record, field)))
                return false;
        return true;
    case TYPE_LIST:
    case TYPE_MAP:
        return !((const AnyList *)record)->items;
    case TYPE_OPTIONAL_BOOL:
    case TYPE_OPTIONAL_NUMBER:
        return !*(const bool *)record;
    case TYPE_DIGEST:
        return !*(const char *)record;
    default:
        return memcmp(record, &zeros, type->size) == 0;
    }
}

static void merge_map(const Type *type, void *base, const AnyList *changes) {
    list_ensure_present(base);
    for (guint i = 0; i < changes->count; i++) {
        const void *item = get_item(type, changes, i);
        record_assign(type->element, map_ensure_item(base, type->element->size, get_pointer(item)),
                      item);
    }
}

void record_overlay(const Type *type, void *base, const void *changes) {
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        void *member = get_member(base, field);
        const void *change = get_member(changes, field);
        bool merges = field->flags & (FIELD_MERGE | FIELD_INLINE);
        if (record_is_unset(field->type, change))
            continue;
        if (merges && field->type->kind == TYPE_RECORD)
            record_overlay(field->type, member, change);
        else if (merges && field->type->kind == TYPE_MAP)
            merge_map(field->type, member, change);
        else
            record_assign(field->type, member, change);
    }
}

void string_assign(char **field, const char *text) {
    char *copy = g_strdup(text);
    g_free(*field);
    *field = copy;
}

void string_format(char **field, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_free(*field);
    *field = text;
}
