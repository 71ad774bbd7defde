// Records: plain structs with a table of their fields. The table gives each record its clear, copy,
// comparison and overlay, and record_json.h its stored form, so a JSON key is spelled once.
//
// A record owns all that it points to, and a record of zeros is empty. A field that is zero, NULL
// or an absent list is unset.
//
//     typedef struct { char *name; OptionalNumber ms; } Sample;
//     DECLARE_RECORD(Sample, sample)
//
//     DEFINE_RECORD(Sample, FIELD(Sample, name, "name", FIELD_REQUIRED), FIELD(Sample, ms, "ms"));
#pragma once

#include <stddef.h>

#include "base/digest.h"
#include "base/list.h"

// For fields whose absence differs from false or 0.
typedef struct {
    bool is_set, value;
} OptionalBool;

typedef struct {
    bool is_set;
    double value;
} OptionalNumber;

static inline OptionalBool wrap_bool(bool value) {
    return (OptionalBool){true, value};
}

static inline OptionalNumber wrap_number(double value) {
    return (OptionalNumber){true, value};
}

static inline double unwrap_number(OptionalNumber number, double fallback) {
    return number.is_set ? number.value : fallback;
}

// A set of enum values, of which value N is bit N.
typedef guint64 EnumSet;
#define ENUM_BIT(value) ((EnumSet)1 << (value))

typedef enum {
    TYPE_BOOL,
    TYPE_INT,
    TYPE_NUMBER,
    TYPE_OPTIONAL_BOOL,
    TYPE_OPTIONAL_NUMBER,
    TYPE_STRING,
    TYPE_DIGEST,
    TYPE_ENUM,
    TYPE_ENUM_SET,
    TYPE_RECORD,
    TYPE_POINTER,
    TYPE_LIST,
    TYPE_MAP,
} TypeKind;

typedef enum {
    FIELD_ALWAYS = 1 << 0,   // written even when it is unset
    FIELD_REQUIRED = 1 << 1, // the same, and its absence is an error
    // The keys of this record stand in its parent's object. Behind a pointer, the record is present
    // if the key of its first field is, so that field needs FIELD_ALWAYS.
    FIELD_INLINE = 1 << 2,
    FIELD_REST = 1 << 3, // a map that takes the keys which no other field has
    // A value that is no object is read as this field. If the field has no key, the record is
    // written as that value too.
    FIELD_SHORTHAND = 1 << 4,
    FIELD_MERGE = 1 << 5,          // record_overlay() merges this map or record key by key
    FIELD_FALSE_IF_EMPTY = 1 << 6, // the string "" is stored as false
} FieldFlag;

typedef struct Type Type;

typedef struct {
    size_t offset;
    const Type *type;
    const char *key; // NULL: not stored under a key of its own
    unsigned flags;  // FieldFlag
} Field;

struct Type {
    TypeKind kind;
    size_t size;
    const Type *element;      // of a pointer, a list, a map or a set
    const Field *fields;      // of a record; the first field of a map's item is its key
    const char *const *names; // of an enum, by value; NULL for an unset value 0
    size_t count;             // of fields or names
};

// Frees what `record` owns, and zeroes it.
void record_clear(const Type *type, void *record);

// Replaces `destination`, which must be valid, with a deep copy of `source`.
void record_assign(const Type *type, void *destination, const void *source);

// The order of a map's keys does not count.
bool record_equals(const Type *type, const void *a, const void *b);

bool record_is_unset(const Type *type, const void *record);

// Copies each field that is set in `changes` over that of `base`.
void record_overlay(const Type *type, void *base, const void *changes);

// Declares Name_type, the cleanups for g_auto() and g_autoptr(), and prefix_clear(), prefix_free(),
// prefix_assign(), prefix_copy() and prefix_equals(). The last four accept NULL.
#define DECLARE_RECORD(Name, prefix)                                                               \
    extern const Type Name##_type;                                                                 \
    G_GNUC_UNUSED static inline void prefix##_clear(Name *record) {                                \
        record_clear(&Name##_type, record);                                                        \
    }                                                                                              \
    G_GNUC_UNUSED static inline void prefix##_free(Name *record) {                                 \
        record_clear(POINTER_TYPE(Name), &record);                                                 \
    }                                                                                              \
    G_GNUC_UNUSED static inline void prefix##_assign(Name *destination, const Name *source) {      \
        record_assign(&Name##_type, destination, source);                                          \
    }                                                                                              \
    G_GNUC_UNUSED static inline Name *prefix##_copy(const Name *source) {                          \
        Name *copy = NULL;                                                                         \
        record_assign(POINTER_TYPE(Name), &copy, &source);                                         \
        return copy;                                                                               \
    }                                                                                              \
    G_GNUC_UNUSED static inline bool prefix##_equals(const Name *a, const Name *b) {               \
        return record_equals(POINTER_TYPE(Name), &a, &b);                                          \
    }                                                                                              \
    G_DEFINE_AUTOPTR_CLEANUP_FUNC(Name, prefix##_free)                                             \
    G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Name, prefix##_clear)

#define DEFINE_RECORD(Name, ...) const Type Name##_type = RECORD_TYPE(Name, __VA_ARGS__)

// By itself, this describes a view of some fields, for output.
#define RECORD_TYPE(Name, ...)                                                                     \
    {                                                                                              \
        TYPE_RECORD, sizeof(Name), .fields = (const Field[]){__VA_ARGS__},                         \
                                   .count = sizeof((const Field[]){__VA_ARGS__}) / sizeof(Field)   \
    }

// Declares Name_type and prefix_get_name(), which gives NULL for an unset value.
#define DECLARE_ENUM(Name, prefix)                                                                 \
    extern const Type Name##_type;                                                                 \
    static inline const char *prefix##_get_name(Name value) {                                      \
        return Name##_type.names[value];                                                           \
    }

#define DEFINE_ENUM(Name, ...)                                                                     \
    const Type Name##_type = {TYPE_ENUM, sizeof(Name),                                             \
                              .names = (const char *const[]){__VA_ARGS__},                         \
                              .count = sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)}

#define POINTER_TYPE(Name) (&(const Type){TYPE_POINTER, sizeof(void *), .element = &Name##_type})
#define LIST_TYPE(Name) (&(const Type){TYPE_LIST, sizeof(AnyList), .element = &Name##_type})
#define MAP_TYPE(Name) (&(const Type){TYPE_MAP, sizeof(AnyList), .element = &Name##_type})
#define SET_TYPE(Name) (&(const Type){TYPE_ENUM_SET, sizeof(EnumSet), .element = &Name##_type})

extern const Type Bool_type, Int_type, Number_type, OptionalBool_type, OptionalNumber_type,
    String_type, Digest_type;
DECLARE_RECORD(StringList, string_list)
DECLARE_RECORD(NumberList, number_list)
DECLARE_RECORD(StringMap, string_map)
DECLARE_RECORD(NumberMap, number_map)

// Entries of a table. The arguments after the member and its type are the key, then any flags.
// A member of another type than the one named does not compile.
// clang-format off
#define FIELD_ENTRY(Record, member, selector, types, ...) \
    {.offset = offsetof(Record, member), \
     .type = _Generic(((Record *)NULL)->selector, FIELD_UNWRAP types), .key = __VA_ARGS__}
#define FIELD_UNWRAP(...) __VA_ARGS__

#define FIELD(Record, member, ...) \
    FIELD_ENTRY(Record, member, member, \
                (bool: &Bool_type, int: &Int_type, double: &Number_type, char *: &String_type, \
                 OptionalBool: &OptionalBool_type, OptionalNumber: &OptionalNumber_type, \
                 Digest: &Digest_type, StringList: &StringList_type, StringMap: &StringMap_type, \
                 NumberList: &NumberList_type, NumberMap: &NumberMap_type), __VA_ARGS__)

// An enum, a record, or a pointer to a record.
#define FIELD_OF(Record, member, Name, ...) \
    FIELD_ENTRY(Record, member, member, (Name: &Name##_type, Name *: POINTER_TYPE(Name)), \
                __VA_ARGS__)
#define FIELD_LIST(Record, member, Name, ...) \
    FIELD_ENTRY(Record, member, member.items, (Name *: LIST_TYPE(Name)), __VA_ARGS__)
#define FIELD_MAP(Record, member, Name, ...) \
    FIELD_ENTRY(Record, member, member.items, (Name *: MAP_TYPE(Name)), __VA_ARGS__)
#define FIELD_SET(Record, member, Name, ...) \
    FIELD_ENTRY(Record, member, member, (EnumSet: SET_TYPE(Name)), __VA_ARGS__)
// clang-format on

// Frees the text in `*field`, and stores a copy of `text` (which may be NULL) or the formatted
// text. The arguments may refer to the old text.
void string_assign(char **field, const char *text);
void string_format(char **field, const char *format, ...) G_GNUC_PRINTF(2, 3);
