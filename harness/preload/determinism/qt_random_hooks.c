// Qt seeds its generators with RDRAND, and Qt 6.4 ignores QT_NO_CPU_FEATURE. These symbols are the
// same in Qt 5 and Qt 6.
#include <pthread.h>

#include "preload/determinism/entropy.h"
#include "preload/determinism/shared_state.h"
#include "preload/symbols.h"

#define GLOBAL_SYMBOL "_ZN18QRandomGenerator646globalEv"
#define SYSTEM_SYMBOL "_ZN18QRandomGenerator646systemEv"
#define CONSTRUCTOR_SYMBOL "_ZN16QRandomGeneratorC1EPKjS1_"

typedef void *Getter(void);
typedef void Constructor(void *generator, const uint32_t *seeds, const uint32_t *seeds_end);

static void *global_generator;

static void *get_real_generator(const char *symbol) {
    return (__extension__(Getter *) symbols_find_real(symbol))();
}

static void seed_global_generator(void) {
    enum { SEED_COUNT = 4 };
    uint32_t seeds[SEED_COUNT];
    entropy_fill(seeds, sizeof seeds);
    global_generator = get_real_generator(GLOBAL_SYMBOL);
    Constructor *construct = __extension__(Constructor *) symbols_find_real(CONSTRUCTOR_SYMBOL);
    construct(global_generator, seeds, seeds + SEED_COUNT);
}

static void *get_generator(const char *symbol) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!shared_state_get())
        return get_real_generator(symbol);
    pthread_once(&once, seed_global_generator);
    return global_generator;
}

void *get_global_generator(void) __asm__(GLOBAL_SYMBOL);
void *get_system_generator(void) __asm__(SYSTEM_SYMBOL);

PRELOAD_EXPORT void *get_global_generator(void) {
    return get_generator(GLOBAL_SYMBOL);
}

PRELOAD_EXPORT void *get_system_generator(void) {
    return get_generator(SYSTEM_SYMBOL);
}
