// A driver's description, and its fingerprint: the part of it that decides the pixels.
#pragma once

#include "base/record.h"

typedef struct {
    char *arch, *vendor, *features;
    StringMap overrides; // variables that make the driver act as on another CPU
} CpuInfo;

typedef struct {
    char *renderer, *driver, *llvm;
    CpuInfo cpu; // unset for a GPU
    StringMap env;
    StringMap drirc; // the options that configuration files give a Mesa driver, by file
} Fingerprint;

typedef struct {
    char *name, *backend, *renderer, *vendor, *version;
    int gl_version; // 45 for OpenGL 4.5
    int max_samples;
    char *library;
    char *threads; // LP_NUM_THREADS
    StringMap env; // from --env
    Fingerprint fingerprint;
} DriverInfo;

DECLARE_RECORD(CpuInfo, cpu_info)
DECLARE_RECORD(Fingerprint, fingerprint)
DECLARE_RECORD(DriverInfo, driver_info)

typedef enum {
    FINGERPRINT_SAME,
    FINGERPRINT_OTHER_CPU, // and all else is the same
    FINGERPRINT_OTHER_DRIVER,
} FingerprintRelation;

FingerprintRelation fingerprint_compare(const Fingerprint *a, const Fingerprint *b);

// Appends a line for each part that differs, such as "llvm: 15.0.6 -> 19.1.7".
void fingerprint_list_changes(const Fingerprint *approved, const Fingerprint *current,
                              StringList *lines);

// Eight hexadecimal digits that name a fingerprint in stored paths and keys. The caller frees them.
char *fingerprint_format_id(const Fingerprint *fingerprint);
