#include "driver/describe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/utsname.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "driver/drirc.h"
#include "driver/variables.h"
#include "gl/driver_queries.h"
#include "instrument/driver_library.h"

bool describe_is_software(const char *renderer) {
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe");
}

bool describe_is_renderer_named(const char *name, const char *renderer) {
    if (g_str_has_prefix(name, "gpu"))
        return !describe_is_software(renderer);
    return g_str_has_prefix(renderer, g_str_equal(name, "osmesa") ? "llvmpipe" : name);
}

static char *copy_as_utf8(const char *text) {
    return g_utf8_make_valid(text, -1);
}

static void describe_cpu(CpuInfo *cpu) {
    struct utsname system;
    cpu->arch = g_strdup(uname(&system) == 0 ? system.machine : "unknown");
#if defined(__x86_64__) || defined(__i386__)
    unsigned max_leaf = 0, vendor[4] = {0};
    __get_cpuid(0, &max_leaf, &vendor[0], &vendor[2], &vendor[1]);
    cpu->vendor = copy_as_utf8((const char *)vendor);
#define FEATURE(name) (__builtin_cpu_supports(name) ? " " name : "")
    cpu->features =
        g_strchug(g_strconcat(FEATURE("sse2"), FEATURE("ssse3"), FEATURE("sse4.1"), FEATURE("avx"),
                              FEATURE("fma"), FEATURE("avx2"), FEATURE("avx512f"), NULL));
#else
    cpu->features = g_strdup_printf("hwcap %lx %lx", getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
#endif
}

Digest describe_cache_key(const StringMap *env) {
    g_auto(CpuInfo) cpu = {0};
    describe_cpu(&cpu);
    g_autofree char *cpu_text = g_strjoin(" ", cpu.arch, cpu.features, cpu.vendor, NULL);
    Digest key = digest_text(cpu_text);
    LIST_EACH (variable, env)
        if (!variables_is_runtime_setting(variable->key)) {
            digest_add(&key, variable->key);
            digest_add(&key, variable->value);
        }
    return key;
}

// "llvmpipe (LLVM 15.0.6, 256 bits)" has three fields; the vector width depends on the CPU.
void describe_build_fingerprint(DriverInfo *info, const char *program_name) {
    Fingerprint *fingerprint = &info->fingerprint;
    g_auto(GStrv) parts =
        g_regex_split_simple(" \\(LLVM ([^,]+), \\d+ bits\\)", info->renderer, 0, 0);
    g_auto(GStrv) release = g_regex_split_simple("^(?:OpenGL ES\\S* )?[\\d.]+ (?:\\([\\w ]+\\) )?",
                                                 info->version, 0, 0);
    bool has_llvm = g_strv_length(parts) == 3, software = describe_is_software(info->renderer);
    fingerprint->renderer =
        has_llvm ? g_strconcat(parts[0], parts[2], NULL) : g_strdup(info->renderer);
    fingerprint->driver = g_strdup(g_strv_length(release) == 2 ? release[1] : info->version);
    fingerprint->llvm = has_llvm ? g_strdup(parts[1]) : NULL;
    if (software)
        describe_cpu(&fingerprint->cpu);
    LIST_EACH (variable, &info->env) {
        VariableKind kind = variables_classify(variable->key, variable->value, software);
        if (kind != VARIABLE_NEUTRAL)
            string_map_set(kind == VARIABLE_CPU ? &fingerprint->cpu.overrides : &fingerprint->env,
                           variable->key, variable->value);
    }
    if (!g_str_equal(info->backend, "osmesa") && strstr(info->version, "Mesa"))
        drirc_read_options(info->library ? info->library : "", program_name, software,
                           &fingerprint->drirc);
}

void describe_driver(const char *name, const char *backend, const StringMap *env,
                     DriverInfo *info) {
    *info = (DriverInfo){.name = g_strdup(name),
                         .backend = g_strdup(backend),
                         .renderer = copy_as_utf8((const char *)glGetString(GL_RENDERER)),
                         .vendor = copy_as_utf8((const char *)glGetString(GL_VENDOR)),
                         .version = copy_as_utf8((const char *)glGetString(GL_VERSION)),
                         .gl_version = gl_get_capabilities()->version,
                         .max_samples = gl_get_max_samples(),
                         .threads = g_strdup(g_getenv("LP_NUM_THREADS"))};
    string_map_assign(&info->env, env);
    const char *library = driver_library_find_path(info->vendor);
    info->library = library ? copy_as_utf8(library) : NULL;
    describe_build_fingerprint(info, program_invocation_short_name);
}
