// A value whose type its user chooses, such as a parameter in cases.json or on the command line.
#pragma once

#include "base/record.h"

typedef enum {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_NUMBER,
    VALUE_STRING,
    VALUE_ARRAY,
    VALUE_OBJECT,
} ValueKind;

typedef struct Value Value;
typedef LIST(Value) ValueList;
typedef LIST(Value) ValueMap;

struct Value {
    char *name; // its key in a ValueMap
    ValueKind kind;
    double number; // of a bool, 0 or 1
    char *text;
    ValueList items;  // of an array
    ValueMap members; // of an object
};

DECLARE_RECORD(Value, value)
DECLARE_RECORD(ValueMap, value_map)

// Stores a copy of `value` under `name`, whatever name it had.
void value_map_set(ValueMap *map, const char *name, const Value *value);

// A value from the command line: JSON where it parses, and else a string. The caller frees it.
Value *value_parse(const char *text);

// As compact JSON, so a string has its quotes. The caller frees the text.
char *value_format(const Value *value);
