// Libraries with wide vectors leave the CPU as they found it.
#include "image/png_file.h"
#include "tests/unit/unit.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

// The CPU's own word on the upper halves of its first sixteen vector registers.
static unsigned upper_halves_in_use(void) {
#ifdef __x86_64__
    enum { CAN_TELL = 1 << 2, UPPER_HALVES = 0x44 };
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (__get_cpuid_count(0xd, 1, &a, &b, &c, &d) && (a & CAN_TELL)) {
        __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(1));
        return a & UPPER_HALVES;
    }
#endif
    skip();
    return 0;
}

static void digests_and_png_files_release_them(void **state) {
    (void)state;
    Image image = {64, 64, 8, (uint8_t[64 * 64 * 4]){1}};
    image_digest(&image);
    assert_int_equal(upper_halves_in_use(), 0);
    g_autoptr(GBytes) png = png_encode(&image, PNG_FAST);
    assert_int_equal(upper_halves_in_use(), 0);
    g_autoptr(Image) back =
        png_decode(g_bytes_get_data(png, NULL), g_bytes_get_size(png), "image", NULL);
    assert_int_equal(upper_halves_in_use(), 0);
    assert_non_null(back);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(digests_and_png_files_release_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
