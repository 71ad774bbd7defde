#include "records/fingerprint.h"

#include "base/record_json.h"

DEFINE_RECORD(CpuInfo, FIELD(CpuInfo, arch, "arch"), FIELD(CpuInfo, vendor, "vendor"),
              FIELD(CpuInfo, features, "features"), FIELD(CpuInfo, overrides, NULL, FIELD_REST));

// The order of these fields is part of the stored identifiers.
DEFINE_RECORD(Fingerprint, FIELD(Fingerprint, renderer, "renderer"),
              FIELD(Fingerprint, driver, "driver"), FIELD(Fingerprint, llvm, "llvm"),
              FIELD_OF(Fingerprint, cpu, CpuInfo, "cpu"), FIELD(Fingerprint, env, "env"),
              FIELD(Fingerprint, drirc, "drirc"));

DEFINE_RECORD(DriverInfo, FIELD(DriverInfo, name, "name"), FIELD(DriverInfo, backend, "backend"),
              FIELD(DriverInfo, renderer, "renderer"), FIELD(DriverInfo, vendor, "vendor"),
              FIELD(DriverInfo, version, "version"), FIELD(DriverInfo, gl_version, "gl"),
              FIELD(DriverInfo, max_samples, "samples", FIELD_ALWAYS),
              FIELD(DriverInfo, library, "library"), FIELD(DriverInfo, threads, "threads"),
              FIELD(DriverInfo, env, "env", FIELD_ALWAYS),
              FIELD_OF(DriverInfo, fingerprint, Fingerprint, "fingerprint"));

FingerprintRelation fingerprint_compare(const Fingerprint *a, const Fingerprint *b) {
    Fingerprint on_same_cpu = *b;
    on_same_cpu.cpu = a->cpu;
    if (!fingerprint_equals(a, &on_same_cpu))
        return FINGERPRINT_OTHER_DRIVER;
    return cpu_info_equals(&a->cpu, &b->cpu) ? FINGERPRINT_SAME : FINGERPRINT_OTHER_CPU;
}

// Maps "cpu.vendor" and the like to their values.
static void flatten(const Type *type, const void *record, const char *prefix, StringMap *parts) {
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        const void *member = (const char *)record + field->offset;
        g_autofree char *path = g_strconcat(prefix, field->key, NULL);
        g_autofree char *inner = g_strconcat(path, field->key ? "." : "", NULL);
        if (field->type->kind == TYPE_RECORD) {
            flatten(field->type, member, inner, parts);
        } else if (field->type == &StringMap_type) {
            LIST_EACH (entry, (const StringMap *)member) {
                g_autofree char *name = g_strconcat(inner, entry->key, NULL);
                string_map_set(parts, name, entry->value);
            }
        } else if (*(char *const *)member) {
            string_map_set(parts, path, *(char *const *)member);
        }
    }
}

static void append_change(StringList *lines, const char *name, const char *from, const char *to) {
    if (g_strcmp0(from, to) != 0)
        *LIST_APPEND(lines) =
            g_strdup_printf("%s: %s -> %s", name, from ? from : "(none)", to ? to : "(none)");
}

void fingerprint_list_changes(const Fingerprint *approved, const Fingerprint *current,
                              StringList *lines) {
    g_auto(StringMap) before = {0};
    g_auto(StringMap) after = {0};
    flatten(&Fingerprint_type, approved, "", &before);
    flatten(&Fingerprint_type, current, "", &after);
    LIST_EACH (part, &before)
        append_change(lines, part->key, part->value, string_map_get(&after, part->key));
    LIST_EACH (part, &after)
        if (!string_map_get(&before, part->key))
            append_change(lines, part->key, NULL, part->value);
}

char *fingerprint_format_id(const Fingerprint *fingerprint) {
    g_autofree char *text = record_format_line(&Fingerprint_type, fingerprint);
    return g_strndup(digest_text(text).hex, 8);
}
