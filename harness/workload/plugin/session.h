// One case's technique, loaded in the current GL context.
//
// The technique API reports errors by longjmp(). Only these functions may be called from outside
// it: each catches the jump, and returns false or NULL with session_get_error() set.
#pragma once

#include <glassay/glassay.h>

#include "image/image.h"
#include "records/case_result.h"
#include "records/case_spec.h"

typedef struct Session Session;

typedef enum {
    SESSION_ERROR_NONE,
    SESSION_ERROR_INPUT,       // a file or a parameter is invalid
    SESSION_ERROR_UNSUPPORTED, // the driver lacks `missing_feature`
    SESSION_ERROR_FAILED,      // a shader, a framebuffer, a GL error, a NaN or ga_fail()
} SessionErrorKind;

typedef struct {
    SessionErrorKind kind;
    char *message;
    char *missing_feature; // NULL unless `kind` is SESSION_ERROR_UNSUPPORTED
} SessionError;

// Creates the technique of a case that has no plugin. The session owns the result.
typedef const GaTechnique *TechniqueFactory(Session *session);

// Copies `spec`. Makes no GL call.
Session *session_new(const CaseSpec *spec, TechniqueFactory *create_technique);

// GL objects are released with the context, not with the session.
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

// The most recent error.
const SessionError *session_get_error(const Session *session);

// Loads the plugin, or calls the factory if there is none. Later calls return the same technique.
// Makes no GL call.
const GaTechnique *session_load_technique(Session *session);

// Checks the parameters and the driver's features, then runs the technique's setup.
Ga *session_setup(Session *session);

// Draws the case's frame; for a stateful technique, every frame from 0 up to it.
bool session_draw_case(Ga *ga);

// Draws only the case's frame, and does not wait for the driver to finish it.
bool session_draw_frame(Ga *ga);

// The screen, as a golden stores it. Fails on a NaN in any float target, or a colour out of range.
Image *session_read_image(Ga *ga);

// Runs every invariant, and returns an entry for each metric and for each invariant that raised an
// error, which does not stop the others. The session owns the list, which is absent if empty.
const InvariantResultList *session_check_invariants(Ga *ga);

// Fails if the shaders wrote a NaN to any target, in any pass or frame. It draws the case again,
// and leaves the targets' contents undefined.
bool session_check_intermediate_nans(Ga *ga);

// Called as each pass begins, before its target is bound, and as it ends. Drawing that precedes
// any ga_pass() is a pass named "main"; that pass is reported even if it stays empty.
typedef struct {
    void (*begin)(void *data, Ga *ga, const GaPass *pass);
    void (*end)(void *data, Ga *ga, const GaPass *pass);
    void *data;
} PassObserver;

// Applies to the case's frame, not to the frames that precede it. {0} removes the observer.
void session_set_pass_observer(Ga *ga, PassObserver observer);

// The shader, texture and model files read so far, as base/inputs.h describes.
const StringMap *session_get_inputs(const Session *session);
