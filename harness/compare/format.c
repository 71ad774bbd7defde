#include "compare/format.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "golden/lfs.h"

enum { HEADER_SIZE = 1024 };

static const char *const undecoded_extensions[] = {
    "apng", "astc",   "avif", "basis", "blp",  "bmp",  "bpg", "cin",  "cur",  "dcx",  "dds",
    "dib",  "dng",    "dpx",  "emf",   "eps",  "exr",  "ff",  "fits", "flc",  "fli",  "fpx",
    "gif",  "hdr",    "heic", "heif",  "icns", "ico",  "im",  "im1",  "j2c",  "j2k",  "jfif",
    "jng",  "jp2",    "jpe",  "jpeg",  "jpg",  "jxl",  "jxr", "ktx",  "ktx2", "miff", "mng",
    "mpo",  "msp",    "nv12", "p7",    "pam",  "pbm",  "pcd", "pcx",  "pfm",  "pgm",  "pkm",
    "pnm",  "ppm",    "psd",  "pvr",   "pxr",  "qoi",  "ras", "raw",  "rgb",  "rgba", "rgbe",
    "sgi",  "spider", "svgz", "tga",   "tif",  "tiff", "vtf", "wbmp", "webp", "wmf",  "xbm",
    "xcf",  "xpm",    "xwd",  "y4m",   "yuv",  NULL};

// Short signatures include the following header fields, so that no log file matches them.
static const char undecoded_signatures[] =
    // JPEG, JPEG XL, JPEG 2000
    "\\xff\\xd8\\xff|\\xff\\x0a|\\x00{3}\\x0c(JXL |jP  )|\\xff\\x4f\\xff\\x51"
    "|GIF8[79]a|RIFF.{4}WEBP|.{4}ftyp(avi[fs]|hei[cx]|mif1|msf1)"
    // BMP, TIFF
    "|BM.{12}[\\x0c-\\x7c]\\x00{3}|II[*+]\\x00|MM\\x00[*+]"
    // Netpbm
    "|P[1-6Ff](\\s|#[^\\n]*\\n)++\\d+(\\s|#[^\\n]*\\n)++\\d+\\s|P7\\n[A-Z#]"
    // OpenEXR, Radiance
    "|v/1\\x01|#\\?(RADIANCE|RGBE)"
    // DDS, KTX, ASTC, PVR
    "|DDS \\x7c\\x00|\\xabKTX |\\x13\\xab\\xa1\\x5c|PVR\\x03"
    // TGA has no signature: the color map type, image type and pixel depth of its header
    "|.\\x00[\\x02\\x03\\x0a\\x0b]\\x00{4}.{9}[\\x01\\x08\\x0f\\x10\\x18\\x20]"
    "|.\\x01[\\x01\\x09].{13}\\x08"
    // SGI, ICO and CUR, PCX, Sun raster
    "|\\x01\\xda[\\x00\\x01][\\x01\\x02]|\\x00\\x00[\\x01\\x02]\\x00[\\x01-\\x20]\\x00"
    "|\\x0a[\\x00-\\x05]\\x01[\\x01\\x02\\x04\\x08]|\\x59\\xa6\\x6a\\x95"
    "|qoif\\x00|8BPS\\x00|icns\\x00|farbfeld\\x00|gimp xcf |YUV4MPEG2 |/\\* XPM \\*/|SDPX\\x00"
    "|SIMPLE  = |\\x8aMNG";

static const char svg_signature[] = "(\\xef\\xbb\\xbf)?(\\s|<[?!][^>]*>)*+<svg[\\s>]";

static bool matches_signature(const char *pattern, GRegex **cache, const char *header,
                              ssize_t size) {
    if (g_once_init_enter(cache))
        g_once_init_leave(
            cache, g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL));
    return g_regex_match_full(*cache, header, size, 0, 0, NULL, NULL);
}

static char *get_extension(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    const char *dot = strrchr(name, '.');
    // macOS stores the metadata of NAME in ._NAME.
    return g_ascii_strdown(dot && !g_str_has_prefix(name, "._") ? dot + 1 : "", -1);
}

// Returns -1 for a regular file that cannot be read. Other kinds of file are not opened.
static ssize_t read_header(const char *path, char header[HEADER_SIZE]) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return 0;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    ssize_t size = TEMP_FAILURE_RETRY(read(fd, header, HEADER_SIZE));
    close(fd);
    return size;
}

ImageFormat format_detect(const char *path, const char *name) {
    static GRegex *undecoded_regex, *svg_regex;
    g_autofree char *extension = get_extension(name);
    if (g_str_equal(extension, "png"))
        return FORMAT_PNG;
    char header[HEADER_SIZE + 1] = "";
    ssize_t size = read_header(path, header);
    if (size < 0)
        return FORMAT_UNDECODED;
    if (g_str_has_prefix(header, "\x89PNG"))
        return FORMAT_PNG;
    if (g_strv_contains(undecoded_extensions, extension) ||
        matches_signature(undecoded_signatures, &undecoded_regex, header, size))
        return FORMAT_UNDECODED;
    if (g_str_equal(extension, "svg") || matches_signature(svg_signature, &svg_regex, header, size))
        return FORMAT_SVG;
    return lfs_check_pulled(path, NULL) ? FORMAT_NONE : FORMAT_UNDECODED;
}
