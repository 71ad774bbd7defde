// The names are those of Mesa 22.3 to 26.1: docs/envvars.rst, the option lookups in src/, and the
// driconf options (in lower case), which Mesa also reads from the environment.
#include "driver/variables.h"

#include <fnmatch.h>
#include <glib.h>

// clang-format off
static const char *const common_patterns[] = {
    "MESA_*", "GALLIUM_*", "DRAW_*", "ST_DEBUG", "ZINK_*", "NIR_*", "TGSI_*", "LIBGL_*", "DRI_NO_MSAA",
    "alias_shader_extension", "allow_compressed_fallback", "allow_draw_*", "allow_extra_pp_*",
    "allow_glsl_*", "allow_higher_compat_*", "allow_multisampled_*", "allow_rgb*_configs",
    "allow_vertex_texture_bias", "always_have_depth_buffer", "disable_arb_*",
    "disable_blend_func_*", "disable_glsl_*", "disable_uniform_array_resize", "do_dce_before_*",
    "dual_color_blend_by_location", "force_compat_*", "force_explicit_uniform_*", "force_gl_*",
    "force_glsl_*", "force_integer_tex_*", "glsl_*", "ignore_discard_framebuffer",
    "ignore_map_unsynchronized", "mesa_*", "pp_*", "radeonsi_inline_uniforms", "reuse_gl_names",
    "transcode_astc", "transcode_etc", "vertex_program_default_out", "vk_dont_care_as_load",
    "vk_lower_terminate_*", "vk_zero_vram", "vs_position_always_*", "zero_invalidated_buffers",
    "zink_*", NULL};

static const char *const software_patterns[] = {
    "LP_*", "GALLIVM_*", "LVP_*", "SOFTPIPE_*", "SP_NO_RAST", "OSMESA_*", NULL};

// INTEL_* and AMD_* as a whole would include the settings of those vendors' compilers.
static const char *const hardware_patterns[] = {
    "__GL_*",
    // AMD
    "ACO_DEBUG", "AMD_CU_MASK", "AMD_DEBUG*", "AMD_FAST_HS_MSG", "AMD_FORCE_*", "AMD_IMAGE_OPCODES",
    "AMD_TEST", "AMD_TEX_ANISO", "EQAA", "R600_*", "RADEON_*", "RADV_*", "SI_FORCE_FAMILY",
    "SI_PASS_BAD_SHADERS", "radeonsi_*", "radv_*",
    // Intel
    "ANV_*", "CROCUS_*", "HASVK_*", "I915_*", "INTEL_BLACKHOLE_DEFAULT", "INTEL_COMPUTE_CLASS",
    "INTEL_DEBUG", "INTEL_DISABLE_COMPACT_*", "INTEL_JAY", "INTEL_LOWER_DPAS", "INTEL_MESH_*",
    "INTEL_MODIFIER_OVERRIDE", "INTEL_NO_HW", "INTEL_PRECISE_TRIG", "INTEL_SHADER_ASM_READ_PATH",
    "INTEL_SIMD_*", "INTEL_STUB_GPU_JSON", "anv_*", "intel_enable_wa_*", "intel_force_*",
    "intel_sampler_*", "intel_tbimr", "limit_trig_input_range", "lower_depth_range_rate",
    "no_16bit", "no_fp16", "precise_trig",
    // Nouveau, embedded GPUs and virtual GPUs
    "*_MESA_DEBUG", "FD_DEV_FEATURES", "IR3_SHADER_*", "LIMA_DEBUG", "NOUVEAU_*", "NV30_*",
    "NV50_PROG_*", "NVK_*", "PAN_AFRC_RATE", "PANVK_*", "SVGA_*", "TU_DEBUG", "V3D_DEBUG",
    "VC4_DEBUG", "VIRGL_DEBUG", "format_l8_srgb_*", "gles_apply_bgra_*", "gles_emulate_bgra",
    "gles_samples_passed_value", "pan_force_*", "v3d_*", "FD_MESA_GMEM", "LIMA_PPIR_*",
    "PCO_DEBUG", "PCO_SKIP_PASSES", "PVR_DEBUG", "tu_emulate_*", "tu_use_tex_coord_*", NULL};

// The fingerprint describes the library that was loaded, so the loaders' variables are among these.
static const char *const runtime_patterns[] = {
    "LP_NUM_THREADS", "MESA_SHADER_CACHE_*", "MESA_GLSL_CACHE_*", "MESA_DISK_CACHE_*", "MESA_LOG*",
    "MESA_DEBUG", "EGL_LOG_LEVEL", "LIBGL_DEBUG", "LIBGL_DRIVERS_PATH", "LD_LIBRARY_PATH",
    "__EGL_VENDOR_LIBRARY_*", "__GL_SHADER_DISK_CACHE*", "VK_ICD_FILENAMES", "VK_DRIVER_FILES",
    NULL};

// These must render the same image. They are not inherited, as they change the driver or its speed.
static const char *const non_rendering_patterns[] = {
    // Driver selection: the renderer in the fingerprint shows the result.
    "GALLIUM_DRIVER", "GALLIUM_PIPE_SEARCH_DIR", "MESA_LOADER_DRIVER_OVERRIDE", "DRI_PRIME*",
    "LIBGL_ALWAYS_*", "MESA_VK_DEVICE_SELECT*", "NOUVEAU_USE_ZINK", "ZINK_USE_LAVAPIPE",
    // The fingerprint holds the options that the directory's files set.
    "DRIRC_CONFIGDIR",
    // Threading and presentation
    "GALLIUM_THREAD", "RADEON_THREAD", "MESA_VK_ENABLE_SUBMIT_THREAD", "mesa_glthread*",
    "mesa_pin_threads", "intel_disable_threaded_context", "radeonsi_sync_compile",
    "__GL_THREADED_OPTIMIZATIONS", "__GL_YIELD", "__GL_SYNC_*", "__GL_MaxFramesAllowed",
    "__GL_*SYNC_ALLOWED", "__GL_VRR_ALLOWED", "MESA_VK_WSI_*", "LIBGL_DRI?_DISABLE",
    // Logging, tracing and validation
    "GALLIUM_DDEBUG*", "GALLIUM_DUMP_*", "GALLIUM_HUD*", "GALLIUM_LOG_FILE", "GALLIUM_REFCNT_LOG",
    "GALLIUM_PRINT_OPTIONS", "GALLIUM_TRACE*", "GALLIVM_DEBUG", "LIBGL_DUMP_*", "LIBGL_SHOW_FPS",
    "LVP_CMD_DEBUG", "MESA_GPU_TRACE*", "MESA_INFO", "MESA_PROFILE", "MESA_SHADER_CAPTURE_PATH",
    "MESA_*_DUMP_PATH", "MESA_SPIRV_DEBUG", "MESA_SPIRV_LOG_LEVEL", "MESA_VERBOSE",
    "MESA_VK_TRACE*", "NIR_DEBUG", "NIR_PRINT", "NIR_VALIDATE", "TGSI_PRINT_SANITY", "I915_DUMP_*",
    "R600_DUMP_*", "R600_TRACE", "RADEON_DUMP_*", "RADV_*_TRACE*", "ZINK_RENDERDOC",
    "ZINK_TRACE_*", "__GL_SHOW_GRAPHICS_OSD", "VK_INSTANCE_LAYERS", "VK_LOADER_LAYERS_ENABLE",
    "AMD_THREAD_TRACE_*", "INTEL_MEASURE", NULL};
// clang-format on

// Variables that hold a list of flags, most of which only log. The first matching row applies.
static const struct {
    const char *pattern, *rendering_flags;
} flag_variables[] = {
    {"LP_DEBUG", "all|no_fastpath|accurate_a0|tgsi_ir"},
    {"ST_DEBUG", "all|wf"},
    {"SOFTPIPE_DEBUG", "all|no_rast|use_\\w+"},
    {"MESA_GLSL", "nopvert|nopfrag"},
    {"ZINK_DEBUG", "all|noopt|msaaopt"},
    {"*_DEBUG", "all|(?!noasm|noir|nonir|notgsi|nocache)no\\w+|(force|use|spill_|w32|w64)\\w+|"
                "do32|soft64|llvm|mono|zerovram"},
};

static bool matches_any(const char *name, const char *const *patterns) {
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

static bool is_rendering_value(const char *name, const char *value) {
    for (size_t i = 0; i < G_N_ELEMENTS(flag_variables); i++)
        if (fnmatch(flag_variables[i].pattern, name, 0) == 0) {
            g_autofree char *regex =
                g_strdup_printf("\\b(%s)\\b", flag_variables[i].rendering_flags);
            return g_regex_match_simple(regex, value, G_REGEX_CASELESS, 0);
        }
    return *value != '\0';
}

bool variables_is_runtime_setting(const char *name) {
    return matches_any(name, runtime_patterns);
}

VariableKind variables_classify(const char *name, const char *value, bool software) {
    bool is_read = matches_any(name, common_patterns) ||
                   matches_any(name, software ? software_patterns : hardware_patterns);
    if (!is_read || variables_is_runtime_setting(name) ||
        matches_any(name, non_rendering_patterns) || !is_rendering_value(name, value))
        return VARIABLE_NEUTRAL;
    if (g_str_equal(name, "GALLIUM_OVERRIDE_CPU_CAPS") ||
        g_str_equal(name, "LP_NATIVE_VECTOR_WIDTH"))
        return software ? VARIABLE_CPU : VARIABLE_NEUTRAL;
    return VARIABLE_PIXELS;
}

bool variables_is_inheritable(const char *name) {
    // A shader cache shared between fingerprints can hide a fault, or spread one.
    if (variables_is_runtime_setting(name))
        return fnmatch("MESA_*_CACHE_DIR", name, 0) != 0;
    return !matches_any(name, common_patterns) && !matches_any(name, software_patterns) &&
           !matches_any(name, hardware_patterns) && !matches_any(name, non_rendering_patterns);
}

void variables_remove_neutral(Fingerprint *fingerprint) {
    bool software = fingerprint->cpu.arch != NULL;
    g_auto(StringMap) stored = fingerprint->env;
    fingerprint->env = (StringMap){0};
    LIST_EACH (variable, &stored)
        if (variables_classify(variable->key, variable->value, software) != VARIABLE_NEUTRAL)
            string_map_set(&fingerprint->env, variable->key, variable->value);
}
