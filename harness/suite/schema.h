// Checks JSON against the part of JSON Schema that cases.schema.json uses, so that editors and
// glassay work from one description.
#pragma once

#include "base/error.h"

typedef struct Schema Schema;
struct cJSON;

// The keywords are: $ref (into $defs), type, enum, minimum, maximum, minItems, maxItems, items,
// properties, required, additionalProperties and unevaluatedProperties.
Schema *schema_read(const char *path, GError **error);
void schema_free(Schema *schema);

// `definition` names an entry of $defs, or is NULL for the whole schema. Errors start with `name`,
// then the position in the JSON.
bool schema_check(const Schema *schema, const char *definition, const struct cJSON *value,
                  const char *name, GError **error);
