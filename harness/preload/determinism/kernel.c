#include "preload/determinism/kernel.h"

__typeof__(syscall) *kernel_get_real_syscall(void) {
    return REAL(syscall);
}
