// The descriptor that a plugin exports, and the case that it is asked to draw.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GA_API_VERSION 1
#define GA_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define GA_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))

// One technique, set up with one set of parameters.
typedef struct Ga Ga;

typedef enum { GA_FLOAT, GA_INT, GA_BOOL, GA_CHOICE } GaParamType;

typedef struct {
    const char *name;
    GaParamType type;
    const char *doc;
    double value;        // the default of a number or a bool
    double min, max;     // both 0: any value
    const char *choices; // for GA_CHOICE: words with a space between; the first is the default
} GaParam;

// A typical bug, enabled by `--set mutant=NAME`. It must break an invariant in some case.
typedef struct {
    const char *name;
    const char *doc;
} GaMutant;

// A check that needs no golden. It runs after the case is drawn, and reports through ga_expect().
// One that reports nothing does not apply to that case.
typedef struct {
    const char *name;
    void (*check)(Ga *ga);
    const char *doc;
} GaInvariant;

typedef struct {
    int gl;                 // 43 is OpenGL 4.3; default 33
    int samples;            // of a multisampled target
    const char *extensions; // names with a space between
} GaNeeds;

// All that may differ from frame to frame. A technique reads no clock and no environment.
typedef struct {
    int number;
    float time; // seconds: number / 60, unless the case sets "time"
    uint32_t seed;
    bool unseen; // it precedes a stateful case's frame, so its output image may be omitted
} GaFrame;

// Each list ends with an entry of zeros.
typedef struct {
    int api_version; // GA_API_VERSION
    const char *summary;
    GaNeeds needs;
    const GaParam *params;
    const GaMutant *mutants;
    const GaInvariant *invariants;
    size_t state_size; // of the zeroed block that ga_state() returns
    bool stateful;     // each frame builds on the last, so frame N is drawn after frames 0 to N - 1
    void (*setup)(Ga *ga);
    // Called many times when timed. Frame 0 of a stateful technique resets its state.
    void (*draw)(Ga *ga, const GaFrame *frame);
} GaTechnique;

// Every plugin defines this.
extern const GaTechnique glassay_technique;

void *ga_state(Ga *ga);
int ga_width(const Ga *ga);
int ga_height(const Ga *ga);

// The frame being drawn; in setup and in invariants, the frame that the case shows.
const GaFrame *ga_frame(const Ga *ga);

// Parameters, by name. A name, choice or mutant that the descriptor lacks ends the case.
float ga_param(Ga *ga, const char *name);
int ga_param_int(Ga *ga, const char *name); // of a choice, its index
bool ga_param_bool(Ga *ga, const char *name);
bool ga_param_is(Ga *ga, const char *name, const char *choice);
bool ga_mutant(Ga *ga, const char *name);

// Skips the case unless the driver has all this. For needs that only some cases have.
void ga_require(Ga *ga, GaNeeds needs);

// Zeroed memory and formatted text that last until the case ends.
void *ga_alloc(Ga *ga, size_t count, size_t size);
const char *ga_format(Ga *ga, const char *format, ...) GA_PRINTF(2);

// Ends the case as failed.
_Noreturn void ga_fail(Ga *ga, const char *format, ...) GA_PRINTF(2);
