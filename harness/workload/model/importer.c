// File callbacks for assimp, which record each file, limit its size and normalize its text.
#include "workload/model/importer.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <string.h>

#include "base/file.h"

typedef struct {
    struct aiFileIO io;
    const Import *import;
    ModelFileCallback on_file;
    GHashTable *contents; // path -> bytes, as assimp opens a file several times
    GError *error;        // of the first file that exists and cannot be used
} FileSystem;

typedef struct {
    struct aiFile file;
    const char *data;
    size_t size, position;
} OpenFile;

static size_t read_file(struct aiFile *file, char *out, size_t size, size_t count) {
    OpenFile *open_file = (OpenFile *)file;
    count = size ? MIN(count, (open_file->size - open_file->position) / size) : 0;
    if (count)
        memcpy(out, open_file->data + open_file->position, size * count);
    open_file->position += size * count;
    return count;
}

static size_t get_file_position(struct aiFile *file) {
    return ((OpenFile *)file)->position;
}

static size_t get_file_size(struct aiFile *file) {
    return ((OpenFile *)file)->size;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    OpenFile *open_file = (OpenFile *)file;
    offset += origin == aiOrigin_CUR   ? open_file->position
              : origin == aiOrigin_END ? open_file->size
                                       : 0;
    if (offset > open_file->size)
        return aiReturn_FAILURE;
    open_file->position = offset;
    return aiReturn_SUCCESS;
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

// assimp includes trailing whitespace in a name, drops an unterminated last line, and rejects a
// file of a few bytes. Takes ownership of `text`.
static char *normalize_lines(char *text, size_t *size) {
    enum { PADDING = 16 };
    char *destination = text;
    for (const char *source = text;; *destination++ = *source++) {
        while ((*source == '\n' || !*source) && destination > text &&
               (destination[-1] == ' ' || destination[-1] == '\t'))
            destination--;
        if (!*source)
            break;
    }
    *size = (size_t)(destination - text) + PADDING;
    text = g_realloc(text, *size);
    memset(text + *size - PADDING, '\n', PADDING);
    return text;
}

static GBytes *read_bytes(const char *path, GError **error) {
    bool is_text =
        has_extension(path, ".obj") || has_extension(path, ".mtl") || has_extension(path, ".gltf");
    size_t size = 0;
    g_autofree char *data = is_text ? file_read_text(path, MODEL_MAX_FILE_SIZE, error)
                                    : file_read(path, MODEL_MAX_FILE_SIZE, &size, error);
    if (!data)
        return NULL;
    if (g_str_has_prefix(data, "version https://git-lfs")) {
        error_set(error, "%s: a Git LFS pointer, not the file; run 'git lfs pull'", path);
        return NULL;
    }
    if (is_text)
        data = normalize_lines(data, &size);
    return g_bytes_new_take(g_steal_pointer(&data), size);
}

char *import_resolve_path(const Import *import, const char *name) {
    // glTF has URIs, and OBJ files from Windows have backslashes.
    g_autofree char *unescaped = import->is_obj ? NULL : g_uri_unescape_string(name, NULL);
    g_autofree char *normalized = g_strdelimit(g_strdup(unescaped ? unescaped : name), "\\", '/');
    return g_canonicalize_filename(normalized, import->directory);
}

static GBytes *get_file_contents(FileSystem *file_system, const char *path, GError **error) {
    GBytes *bytes = g_hash_table_lookup(file_system->contents, path);
    if (bytes)
        return bytes;
    file_system->on_file.function(file_system->on_file.data, path);
    if ((bytes = read_bytes(path, error)))
        g_hash_table_insert(file_system->contents, g_strdup(path), bytes);
    return bytes;
}

// assimp interprets characters such as % in a file name, so it is given a placeholder.
static const char *get_placeholder_name(const char *path) {
    return has_extension(path, ".obj")    ? "<model>.obj"
           : has_extension(path, ".gltf") ? "<model>.gltf"
           : has_extension(path, ".glb")  ? "<model>.glb"
                                          : NULL;
}

static struct aiFile *open_model_file(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    FileSystem *file_system = (FileSystem *)io;
    const char *model = file_system->import->path;
    g_autofree char *path = g_str_has_suffix(name, get_placeholder_name(model))
                                ? g_strdup(model)
                                : import_resolve_path(file_system->import, name);
    // assimp tries several spellings of each name, and reports a missing required file itself.
    if (file_system->error || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    GBytes *bytes = get_file_contents(file_system, path, &file_system->error);
    if (!bytes)
        return NULL;
    OpenFile *open_file = g_new0(OpenFile, 1);
    open_file->file = (struct aiFile){.ReadProc = read_file,
                                      .TellProc = get_file_position,
                                      .FileSizeProc = get_file_size,
                                      .SeekProc = seek_file};
    open_file->data = g_bytes_get_data(bytes, &open_file->size);
    return &open_file->file;
}

static void close_model_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    g_free(file);
}

static bool run_assimp(Import *import, FileSystem *file_system, GError **error) {
    void *library = dlopen(ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return FAIL(error, "%s: models need the assimp library: %s", import->path, dlerror());
    __typeof__(aiImportFileEx) *import_file = NULL;
    __typeof__(aiGetErrorString) *get_last_error = NULL;
    *(void **)&import_file = dlsym(library, "aiImportFileEx");
    *(void **)&get_last_error = dlsym(library, "aiGetErrorString");
    *(void **)&import->release = dlsym(library, "aiReleaseImport");
    *(void **)&import->get_floats = dlsym(library, "aiGetMaterialFloatArray");
    *(void **)&import->get_integers = dlsym(library, "aiGetMaterialIntegerArray");
    *(void **)&import->get_string = dlsym(library, "aiGetMaterialString");
    import->scene = import_file(get_placeholder_name(import->path),
                                aiProcess_Triangulate | aiProcess_SortByPType, &file_system->io);
    if (file_system->error) {
        g_propagate_error(error, file_system->error);
        return false;
    }
    return import->scene ||
           FAIL(error, "%s: not a usable model: %s", import->path, get_last_error());
}

static gboolean has_base_name(void *path, void *bytes, void *name) {
    (void)bytes;
    return g_str_equal(strrchr(path, '/') + 1, name);
}

// assimp ignores a missing .mtl file. It may have found the file by its base name alone.
static char *find_missing_mtl_path(const FileSystem *file_system) {
    size_t size = 0;
    const char *text = g_bytes_get_data(
        g_hash_table_lookup(file_system->contents, file_system->import->path), &size);
    for (const char *line = text, *end; (end = memchr(line, '\n', size - (size_t)(line - text)));
         line = end + 1) {
        line += strspn(line, " \t");
        if (strncmp(line, "mtllib", 6) != 0 || !g_ascii_isspace(line[6]) || line + 6 == end)
            continue;
        g_autofree char *name = g_strstrip(g_strndup(line + 6, (size_t)(end - line - 6)));
        g_autofree char *path = import_resolve_path(file_system->import, name);
        if (!g_hash_table_find(file_system->contents, has_base_name, strrchr(path, '/') + 1))
            return g_steal_pointer(&path);
    }
    return NULL;
}

Import *import_read(const char *path, ModelFileCallback on_file, GError **error) {
    if (!get_placeholder_name(path)) {
        error_set(error, "%s: a mesh must be an .obj, .gltf or .glb file", path);
        return NULL;
    }
    g_autoptr(Import) import = g_new(Import, 1);
    *import = (Import){
        .path = path, .directory = g_path_get_dirname(path), .is_obj = has_extension(path, ".obj")};
    g_autoptr(GHashTable) contents =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    FileSystem file_system = {
        {open_model_file, close_model_file, NULL}, import, on_file, contents, NULL};
    GBytes *bytes = get_file_contents(&file_system, path, error);
    bool ok = bytes && (import->is_obj || gltf_check_required_extensions(path, bytes, error)) &&
              run_assimp(import, &file_system, error);
    if (ok && import->is_obj)
        import->missing_mtl_path = find_missing_mtl_path(&file_system);
    return ok ? g_steal_pointer(&import) : NULL;
}

void import_free(Import *import) {
    if (import->scene)
        import->release(import->scene);
    g_free(import->missing_mtl_path);
    g_free(import->directory);
    g_free(import);
}
