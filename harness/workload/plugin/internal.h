// Declarations shared by the implementation of the technique API.
#pragma once

#include <setjmp.h>

#include "workload/plugin/session.h"

enum { FRAMES_PER_SECOND = 60 };

struct Session {
    CaseSpec *spec;
    StringMap inputs;
    InvariantResultList invariant_results;
    void *library; // NULL for a technique without C
    TechniqueFactory *create_technique;
    const GaTechnique *technique;
    SessionError error;
    jmp_buf *error_handler;
    GArray *cleanups;              // run in reverse order when the session is freed
    GPtrArray *instances;          // the case and its variants, once their setup is complete
    const char *running_invariant; // its name, or NULL
    GLuint empty_vertex_array;
};

struct Ga {
    Session *session;
    const CaseSettings *settings;
    const ReferenceSpec *applied_reference; // set in the instance that draws a case's "reference"
    int width, height;
    GaFrame case_frame, current_frame;
    double *params; // in the descriptor's order
    void *state;
    GaTarget *screen;
    GPtrArray *targets;
    GaProgram *program; // of the last ga_use()
    GaPass pass;        // its name is NULL between frames
    PassObserver observer;
    GaImage *screen_image; // cached by ga_picture()
    bool is_drawn;
    bool setup_has_passes;
    bool is_one_unblended_draw; // the case's only draw call writes the screen without blending
    bool is_free_of_nans;       // proven by the image, so that no search is needed
};

// Calls `function`, and returns false if it raised an error.
bool session_try_call(Session *session, void (*function)(void *data), void *data);

// These jump to the innermost session_try_call(). Cleanup attributes do not run on a jump, so each
// allocation that is live at that moment must have been passed to session_register_cleanup().
_Noreturn void session_raise_error(Session *session, SessionErrorKind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
_Noreturn void session_raise_unsupported(Session *session, const char *missing_feature);

// Raises SESSION_ERROR_INPUT with the message of `error`, which it frees.
_Noreturn void session_raise_input_error(Session *session, GError *error);

// Raises SESSION_ERROR_INPUT, with the path of cases.json before the message.
_Noreturn void session_raise_manifest_error(Session *session, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

// The same, with "unknown KIND 'NAME'; did you mean ...". Takes ownership of `valid_names`.
_Noreturn void session_raise_unknown_name(Session *session, const char *kind, const char *name,
                                          GPtrArray *valid_names);

// Raises the pending GL error, if there is one. `phase` completes "GL error during ...".
void session_check_gl_error(Session *session, const char *phase);

// Calls `destroy` on `pointer` when the session is freed. Returns `pointer`.
void *session_register_cleanup(Session *session, void *pointer, GDestroyNotify destroy);

// The session owns the result of each of these.
GArray *session_create_array(Session *session, size_t element_size);
GHashTable *session_create_string_table(Session *session);      // it frees its keys
char **session_split_words(Session *session, const char *text); // at spaces; NULL has no words
const char *session_resolve_path(Session *session, const char *name); // from the technique
// As text_suggestion(). Takes ownership of `valid_names`.
const char *session_suggest_name(Session *session, const char *name, GPtrArray *valid_names);

// Records that the image depends on this file. Call it before reading the file. `data` is the
// Session, untyped so that this can be a callback.
void session_record_input(void *data, const char *path);

// Validates `settings`, and takes ownership of them. Their width and height must be set.
Ga *instance_new(Session *session, CaseSettings *settings);
void instance_run_setup(Ga *ga);
void instance_draw_case(Ga *ga);

// Fills `ga->params` from the settings, and rejects values that the descriptor does not allow.
void params_resolve(Ga *ga);

void pass_begin_frame(Ga *ga);
void pass_end(Ga *ga);

// As ga_uniform(), but returns -1 for a name that the current program's source lacks.
GLint program_find_optional_uniform(Ga *ga, const char *name);

// Loads a plugin into `session->library`. Rejects one that would bypass the selected driver.
const GaTechnique *loader_open_plugin(Session *session, const char *path);
