#undef _FORTIFY_SOURCE
#include "preload/determinism/entropy.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <unistd.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/shared_state.h"
#include "preload/launch.h"
#include "preload/symbols.h"

static THREAD_LOCAL uint64_t thread_state;
static THREAD_LOCAL bool is_seeded;
static THREAD_LOCAL uint64_t child_state; // of the process that fork() is creating

// The finalizer of SplitMix64 (Steele, Lea and Flood, 2014).
static uint64_t mix_bits(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

void entropy_set_state(uint64_t state) {
    thread_state = state;
    is_seeded = true;
}

// A program that a script runs twice gets two sequences, whatever else the script runs. Its name
// only selects the counter, so that renaming it changes nothing.
static void seed_thread(void) {
    uint64_t hash = 0;
    for (const char *character = program_invocation_short_name; *character; character++)
        hash = mix_bits(hash + *character);
    unsigned start_index = shared_state_get()->start_counts[hash % PROGRAM_BUCKET_COUNT]++;
    entropy_set_state(mix_bits(mix_bits(launch_get_config()->seed) + start_index));
}

uint64_t entropy_generate(void) {
    if (!is_seeded)
        seed_thread();
    return mix_bits(thread_state += 0x9e3779b97f4a7c15);
}

ssize_t entropy_fill(void *buffer, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        uint64_t value = entropy_generate();
        memcpy((char *)buffer + offset, &value,
               size - offset < sizeof value ? size - offset : sizeof value);
    }
    return size;
}

static void prepare_fork(void) {
    child_state = shared_state_get() ? entropy_generate() : 0;
}

static void seed_child(void) {
    entropy_set_state(child_state);
}

__attribute__((constructor)) static void register_fork_handlers(void) {
    pthread_atfork(prepare_fork, NULL, seed_child);
}

PRELOAD_EXPORT ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
    return IS_APPLICATION_CALL() ? entropy_fill(buffer, size)
                                 : REAL(getrandom)(buffer, size, flags);
}

PRELOAD_EXPORT int getentropy(void *buffer, size_t size) {
    int status = REAL(getentropy)(buffer, size);
    if (status == 0 && IS_APPLICATION_CALL())
        entropy_fill(buffer, size);
    return status;
}

PRELOAD_EXPORT uint32_t arc4random(void) {
    return IS_APPLICATION_CALL() ? entropy_generate() : REAL(arc4random)();
}

PRELOAD_EXPORT uint32_t arc4random_uniform(uint32_t limit) {
    if (!IS_APPLICATION_CALL())
        return REAL(arc4random_uniform)(limit);
    return limit ? entropy_generate() % limit : 0;
}

PRELOAD_EXPORT void arc4random_buf(void *buffer, size_t size) {
    if (IS_APPLICATION_CALL())
        entropy_fill(buffer, size);
    else
        REAL(arc4random_buf)(buffer, size);
}

PRELOAD_EXPORT unsigned long getauxval(unsigned long type) {
    static uint64_t random_bytes[2];
    if (type != AT_RANDOM || !IS_APPLICATION_CALL())
        return REAL(getauxval)(type);
    random_bytes[0] = mix_bits(~launch_get_config()->seed);
    random_bytes[1] = mix_bits(random_bytes[0]);
    return (unsigned long)random_bytes;
}

// libstdc++'s std::random_device, which would execute RDSEED or RDRAND.
unsigned read_random_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");

PRELOAD_EXPORT unsigned read_random_device(void *device) {
    (void)device;
    unsigned value;
    if (IS_APPLICATION_CALL())
        return entropy_generate();
    return REAL(getentropy)(&value, sizeof value) == 0 ? value : 0;
}

// Mesa calls rand() and srand(), whose one sequence belongs to the application.
static THREAD_LOCAL unsigned driver_seed = 1;

static bool is_driver_call(void *return_address) {
    return shared_state_get() && caller_classify(return_address) != CALLER_APPLICATION;
}

#define DEFINE_GENERATOR_HOOKS(Value, generate, set_seed)                                          \
    PRELOAD_EXPORT Value generate(void) {                                                          \
        return is_driver_call(__builtin_return_address(0)) ? rand_r(&driver_seed)                  \
                                                           : REAL(generate)();                     \
    }                                                                                              \
    PRELOAD_EXPORT void set_seed(unsigned seed) {                                                  \
        if (is_driver_call(__builtin_return_address(0)))                                           \
            driver_seed = seed;                                                                    \
        else                                                                                       \
            REAL(set_seed)(seed);                                                                  \
    }

DEFINE_GENERATOR_HOOKS(int, rand, srand)
DEFINE_GENERATOR_HOOKS(long, random, srandom)
