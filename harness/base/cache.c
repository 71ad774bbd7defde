#include "base/cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

typedef struct {
    const char *name;
    // $GLASSAY_CACHE may hold the user's own files too: only names that match are evicted.
    const char *entry_pattern;
    const char *child_pattern; // for the contents of an entry that is a directory
    guint max_entries;
    gint64 max_bytes;
} Section;

static const Section sections[] = {
    {"plugins", "^[0-9a-f]{32}\\.(so|list|build|list\\.[0-9a-f]{8})$", ".", 4096, 256 << 20},
    {"shaders", "^[\\w:]+-[0-9a-f]{16}$", "^(mesa_shader_cache|radv_builtin_shaders|GLCache)", 64,
     1 << 30},
    {"durations", "^[0-9a-f]{32}\\.json$", NULL, 256, 64 << 20},
};

typedef struct {
    const char *name;
    struct stat info;
} Entry;

char *cache_get_root(void) {
    const char *configured = g_getenv("GLASSAY_CACHE");
    g_autofree char *path = configured && *configured
                                ? g_strdup(configured)
                                : g_build_filename(g_get_user_cache_dir(), "glassay", NULL);
    return g_canonicalize_filename(path, NULL);
}

// Each entry is locked through one byte of this file, so any number of locks needs one descriptor.
static int open_lock_file(const char *root) {
    g_autofree char *path = g_build_filename(root, "glassay-cache.lock", NULL);
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

static bool lock_entry(int lock_fd, const char *name, int command, short type) {
    struct flock range = {.l_type = type, .l_start = g_str_hash(name) >> 1, .l_len = 1};
    return TEMP_FAILURE_RETRY(fcntl(lock_fd, command, &range)) == 0;
}

char *cache_acquire(const char *section, const char *name) {
    static char *root;
    static int lock_fd = -1;
    if (g_once_init_enter(&root)) {
        char *path = cache_get_root();
        if (file_make_directory(path, NULL))
            lock_fd = open_lock_file(path);
        g_once_init_leave(&root, path);
    }
    char *path = g_build_filename(root, section, name, NULL);
    // Both calls fail in a read-only cache, whose entries remain usable.
    lock_entry(lock_fd, name, F_OFD_SETLKW, F_RDLCK);
    utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
    return path;
}

static gint64 get_entry_size(const char *path, const struct stat *info) {
    g_autoptr(GPtrArray) files = S_ISDIR(info->st_mode) ? file_list_tree(path, NULL) : NULL;
    gint64 size = info->st_size;
    for (guint i = 0; files && i < files->len; i++) {
        g_autofree char *file = g_build_filename(path, files->pdata[i], NULL);
        struct stat file_info;
        if (lstat(file, &file_info) == 0)
            size += MAX(file_info.st_size, file_info.st_blocks * 512);
    }
    return size;
}

static void remove_entry(const Section *section, const char *path, const struct stat *info) {
    g_autoptr(GPtrArray) children = S_ISDIR(info->st_mode) ? file_list(path, NULL) : NULL;
    for (guint i = 0; section->child_pattern && children && i < children->len; i++) {
        g_autofree char *child = g_build_filename(path, children->pdata[i], NULL);
        if (g_regex_match_simple(section->child_pattern, children->pdata[i], G_REGEX_RAW, 0))
            file_remove_tree(child, NULL);
    }
    remove(path);
}

static int compare_newest_first(const void *left, const void *right) {
    struct timespec a = ((const Entry *)left)->info.st_mtim;
    struct timespec b = ((const Entry *)right)->info.st_mtim;
    return a.tv_sec != b.tv_sec ? (a.tv_sec < b.tv_sec ? 1 : -1) : (int)(b.tv_nsec - a.tv_nsec);
}

static void trim_section(const Section *section, const char *root, int lock_fd) {
    g_autofree char *directory = g_build_filename(root, section->name, NULL);
    g_autoptr(GPtrArray) names = file_list(directory, NULL);
    g_autoptr(GRegex) pattern = g_regex_new(section->entry_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
    for (guint i = 0; names && i < names->len; i++) {
        Entry entry = {.name = names->pdata[i]};
        g_autofree char *path = g_build_filename(directory, entry.name, NULL);
        if (g_regex_match(pattern, entry.name, 0, NULL) && lstat(path, &entry.info) == 0 &&
            !S_ISLNK(entry.info.st_mode))
            g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_newest_first);
    gint64 total_bytes = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *path = g_build_filename(directory, entry->name, NULL);
        total_bytes += get_entry_size(path, &entry->info);
        if ((i >= section->max_entries || total_bytes > section->max_bytes) &&
            lock_entry(lock_fd, entry->name, F_OFD_SETLK, F_WRLCK)) {
            remove_entry(section, path, &entry->info);
            lock_entry(lock_fd, entry->name, F_OFD_SETLK, F_UNLCK);
        }
    }
}

void cache_trim(const char *section) {
    g_autofree char *root = cache_get_root();
    // Through a second descriptor, the locks of this process conflict like those of any other.
    int lock_fd = open_lock_file(root);
    if (lock_fd < 0)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (g_str_equal(sections[i].name, section))
            trim_section(&sections[i], root, lock_fd);
    close(lock_fd);
}
