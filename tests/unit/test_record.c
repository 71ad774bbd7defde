// Records and their JSON form, through the project's own record types.

#include "base/record_json.h"
#include "records/case_spec.h"
#include "records/golden_entry.h"
#include "records/run_results.h"
#include "unit.h"

enum { MAX_DEPTH = 5 };

static void fill_randomly(GRand *random, const Type *type, void *record, int depth);

static void fill_value(GRand *random, Value *value, int depth) {
    value->kind = (ValueKind)g_rand_int_range(random, VALUE_NULL, VALUE_OBJECT + 1);
    if (value->kind == VALUE_BOOL || value->kind == VALUE_NUMBER)
        value->number = g_rand_boolean(random);
    else if (value->kind == VALUE_STRING)
        value->text = g_strdup("a \"quoted\"\nline");
    else if (value->kind == VALUE_ARRAY)
        fill_randomly(random, LIST_TYPE(Value), &value->items, depth + 1);
    else if (value->kind == VALUE_OBJECT)
        fill_randomly(random, &ValueMap_type, &value->members, depth + 1);
}

static void fill_list(GRand *random, const Type *type, void *list, int depth) {
    list_ensure_present(list);
    for (int i = depth < MAX_DEPTH ? g_rand_int_range(random, 0, 4) : 0; i > 0; i--) {
        void *item = list_append_item(list, type->element->size);
        fill_randomly(random, type->element, item, depth + 1);
        if (type->kind == TYPE_MAP)
            string_format(item, "key %d", i);
    }
}

static void fill_fields(GRand *random, const Type *type, void *record, int depth) {
    for (const Field *field = type->fields; field < type->fields + type->count; field++) {
        bool is_mandatory = field->flags & (FIELD_REQUIRED | FIELD_SHORTHAND | FIELD_INLINE);
        bool is_stored = field->key || field->flags;
        if (is_stored && (is_mandatory || g_rand_boolean(random)))
            fill_randomly(random, field->type, (char *)record + field->offset, depth);
    }
}

static void fill_randomly(GRand *random, const Type *type, void *record, int depth) {
    switch (type->kind) {
    case TYPE_BOOL:
        *(bool *)record = g_rand_boolean(random);
        break;
    case TYPE_INT:
        *(int *)record = g_rand_int_range(random, -2, 3);
        break;
    case TYPE_NUMBER:
        *(double *)record = g_rand_int_range(random, -2, 3) / 4.0;
        break;
    case TYPE_OPTIONAL_BOOL:
        *(OptionalBool *)record = wrap_bool(g_rand_boolean(random));
        break;
    case TYPE_OPTIONAL_NUMBER:
        *(OptionalNumber *)record = wrap_number(g_rand_int_range(random, -2, 3) / 4.0);
        break;
    case TYPE_STRING:
        string_assign(record, g_rand_boolean(random) ? "" : "caf\xc3\xa9 \\ \xff");
        break;
    case TYPE_DIGEST:
        *(Digest *)record = digest_text(g_rand_boolean(random) ? "a" : "b");
        break;
    case TYPE_ENUM:
        *(unsigned *)record = (unsigned)g_rand_int_range(random, 1, (gint32)type->count);
        break;
    case TYPE_ENUM_SET:
        *(EnumSet *)record = g_rand_int(random) % ENUM_BIT(type->element->count);
        break;
    case TYPE_RECORD:
        if (type == &Value_type)
            fill_value(random, record, depth);
        else
            fill_fields(random, type, record, depth);
        break;
    case TYPE_POINTER:
        *(void **)record = g_malloc0(type->element->size);
        fill_randomly(random, type->element, *(void **)record, depth + 1);
        break;
    default:
        fill_list(random, type, record, depth);
    }
}

static void check_round_trip(const Type *type, const void *record) {
    g_autofree char *text = record_format_line(type, record);
    g_autofree void *parsed = g_malloc0(type->size);
    g_autofree void *copy = g_malloc0(type->size);
    g_autoptr(GError) error = NULL;
    if (!record_parse(type, parsed, text, "record", UNKNOWN_KEYS_REJECTED, &error))
        fail_msg("%s", error->message);
    record_assign(type, copy, parsed);
    record_clear(type, parsed);
    assert_true(record_equals(type, record, copy));
    record_clear(type, copy);
}

// It also finds two fields of one record that share a key.
static void random_records_survive_json_and_copying(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Type *types[] = {&CaseSpec_type, &GoldenEntry_type, &CaseResult_type, &RunResults_type};
    for (int trial = 0; trial < 400; trial++) {
        const Type *type = types[trial % G_N_ELEMENTS(types)];
        g_autofree void *record = g_malloc0(type->size);
        fill_randomly(random, type, record, 0);
        if (type == &RunResults_type) { // no run has both, and they share "rounds"
            RunResults *results = record;
            if (g_rand_boolean(random))
                g_clear_pointer(&results->sweep, sweep_result_free);
            else
                g_clear_pointer(&results->diagnosis, diagnosis_result_free);
        }
        check_round_trip(type, record);
        record_clear(type, record);
    }
}

static void expect_error(const char *text, UnknownKeys unknown_keys, const char *expected) {
    g_auto(RunResults) results = {0};
    g_autoptr(GError) error = NULL;
    assert_false(record_parse(&RunResults_type, &results, text, "r.json", unknown_keys, &error));
    assert_string_equal(error->message, expected);
    assert_true(record_is_unset(&RunResults_type, &results));
}

static void errors_name_their_position(void **state) {
    (void)state;
    expect_error("{\"format\":1,\"cases\":[{},{\"status\":\"passed\"}]}", UNKNOWN_KEYS_IGNORED,
                 "r.json: cases[1].status: unknown value 'passed'");
    expect_error("{\"format\":1,\"cases\":[],\"complete\":\"true\"}", UNKNOWN_KEYS_IGNORED,
                 "r.json: complete: expected true or false");
    expect_error("{\"format\":1.5,\"cases\":[]}", UNKNOWN_KEYS_IGNORED,
                 "r.json: format: expected a 32-bit integer");
    expect_error("{\"format\":1}", UNKNOWN_KEYS_IGNORED, "r.json: the key 'cases' is missing");
    expect_error("{\"format\":1,\"cases\":[{\"mesage\":\"\"}]}", UNKNOWN_KEYS_REJECTED,
                 "r.json: cases[0]: unknown key 'mesage'");
}

static void parse_settings(CaseSettings *settings, const char *text) {
    assert_true(record_parse(&CaseSettings_type, settings, text, "", UNKNOWN_KEYS_REJECTED, NULL));
}

static void an_overlay_merges_maps_and_replaces_the_rest(void **state) {
    (void)state;
    g_auto(CaseSettings) base = {0};
    g_auto(CaseSettings) changes = {0};
    g_auto(CaseSettings) expected = {0};
    parse_settings(&base, "{\"frame\":3,\"cull\":true,\"params\":{\"a\":1,\"b\":[2]},\"width\":8,"
                          "\"camera\":{\"yaw\":1},\"passes\":[{\"name\":\"p\"}],\"reference\":{}}");
    parse_settings(&changes, "{\"frame\":0,\"cull\":false,\"params\":{\"b\":null,\"c\":\"x\"},"
                             "\"camera\":{\"fov\":2},\"passes\":[],\"reference\":false}");
    parse_settings(&expected, "{\"frame\":0,\"cull\":false,\"width\":8,\"passes\":[],"
                              "\"params\":{\"c\":\"x\",\"a\":1,\"b\":null},"
                              "\"camera\":{\"yaw\":1,\"fov\":2},\"reference\":false}");
    assert_false(case_settings_equals(&base, &expected));
    record_overlay(&CaseSettings_type, &base, &changes);
    assert_true(case_settings_equals(&base, &expected));
}

static void fingerprints_are_compared_by_their_fields(void **state) {
    (void)state;
    g_auto(Fingerprint) approved = {.renderer = g_strdup("llvmpipe"), .cpu.arch = g_strdup("x")};
    g_autoptr(Fingerprint) current = fingerprint_copy(&approved);
    assert_int_equal(fingerprint_compare(&approved, current), FINGERPRINT_SAME);
    string_map_set(&current->cpu.overrides, "WIDTH", "128");
    assert_int_equal(fingerprint_compare(&approved, current), FINGERPRINT_OTHER_CPU);
    string_assign(&current->renderer, "softpipe");
    assert_int_equal(fingerprint_compare(&approved, current), FINGERPRINT_OTHER_DRIVER);
    g_auto(StringList) lines = {0};
    fingerprint_list_changes(&approved, current, &lines);
    assert_int_equal(lines.count, 2);
    assert_string_equal(lines.items[0], "renderer: llvmpipe -> softpipe");
    assert_string_equal(lines.items[1], "cpu.WIDTH: (none) -> 128");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_records_survive_json_and_copying),
        cmocka_unit_test(errors_name_their_position),
        cmocka_unit_test(an_overlay_merges_maps_and_replaces_the_rest),
        cmocka_unit_test(fingerprints_are_compared_by_their_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
