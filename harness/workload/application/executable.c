#include "workload/application/executable.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

extern const ElfW(Ehdr) __ehdr_start; // NOLINT(*-reserved-identifier,cert-dcl*): the linker's name

static bool check_executable(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL_ERRNO(error, path);
    if (!S_ISREG(status.st_mode))
        return FAIL(error, "%s: not a regular file", path);
    return access(path, X_OK) == 0 || FAIL(error, "%s: no permission to execute it", path);
}

// ".." after a symbolic link is for the kernel to resolve, so the path is not normalised.
static char *join_path(const char *directory, const char *path) {
    while (g_str_has_prefix(path, "./"))
        path += 2;
    return g_build_filename(g_path_is_absolute(path) ? "/" : directory, path, NULL);
}

char *executable_find(const char *name, const char *directory, const char *search_path,
                      GError **error) {
    g_autofree char *local_path = join_path(directory, name);
    if (strchr(name, '/'))
        return check_executable(local_path, error) ? g_steal_pointer(&local_path) : NULL;
    g_auto(GStrv) entries = g_strsplit(search_path, ":", 0);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *entry_directory = join_path(directory, *entry);
        g_autofree char *path = g_build_filename(entry_directory, name, NULL);
        if (check_executable(path, NULL))
            return g_steal_pointer(&path);
    }
    bool is_local = check_executable(local_path, NULL);
    error_set(error, "%s: command not found in PATH%s%s", name, is_local ? "; write ./" : "",
              is_local ? name : "");
    return NULL;
}

static bool has_interpreter(int fd, const ElfW(Ehdr) * header) {
    for (size_t i = 0; i < header->e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t offset = (off_t)(header->e_phoff + i * header->e_phentsize);
        if (pread(fd, &segment, sizeof segment, offset) != sizeof segment ||
            segment.p_type == PT_INTERP)
            return true; // execve() reports a truncated file
    }
    return false;
}

// NULL for a script too, whose programs are unknown until it runs.
static const char *find_format_obstacle(int fd) {
    ElfW(Ehdr) header;
    if (pread(fd, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return NULL;
    if (header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
        return header.e_ident[EI_CLASS] == ELFCLASS32 ? "is a 32-bit program"
                                                      : "is a 64-bit program";
    if (header.e_machine != __ehdr_start.e_machine)
        return "is built for another CPU architecture";
    return has_interpreter(fd, &header) ? NULL : "is statically linked";
}

// Also where the owner runs it, so that the result does not depend on the user.
static const char *find_privilege_obstacle(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_mode & (S_ISUID | S_ISGID))
        return status.st_mode & S_ISUID ? "is setuid" : "is setgid";
    return getxattr(path, "security.capability", NULL, 0) > 0 ? "has file capabilities" : NULL;
}

bool executable_check_preloadable(const char *path, GError **error) {
    const char *obstacle = find_privilege_obstacle(path);
    int fd = obstacle ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        obstacle = find_format_obstacle(fd);
        close(fd);
    }
    return !obstacle ||
           FAIL(error, "%s %s, so glassay cannot preload its library into it", path, obstacle);
}
