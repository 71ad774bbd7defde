#include "base/value.h"

#include "base/record_json.h"

static DEFINE_ENUM(ValueKind, "null", "bool", "number", "string", "array", "object");

// record_json.c stores a Value as the JSON value that it stands for, so these have no keys.
DEFINE_RECORD(Value, FIELD(Value, name, NULL), FIELD_OF(Value, kind, ValueKind, NULL),
              FIELD(Value, number, NULL), FIELD(Value, text, NULL),
              FIELD_LIST(Value, items, Value, NULL), FIELD_MAP(Value, members, Value, NULL));

const Type ValueMap_type = {TYPE_MAP, sizeof(AnyList), .element = &Value_type};

void value_map_set(ValueMap *map, const char *name, const Value *value) {
    g_autoptr(Value) named = value_copy(value); // `value` may lie in `map`, which can move
    string_assign(&named->name, name);
    value_assign(MAP_ENSURE(map, named->name), named);
}

Value *value_parse(const char *text) {
    Value *value = g_new0(Value, 1);
    if (!record_parse(&Value_type, value, text, "", UNKNOWN_KEYS_REJECTED, NULL))
        *value = (Value){.kind = VALUE_STRING, .text = g_strdup(text)};
    return value;
}

char *value_format(const Value *value) {
    return record_format_line(&Value_type, value);
}
