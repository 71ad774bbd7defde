// The parent's handle on one worker process.
#pragma once

#include "records/requests.h"

typedef struct {
    const char *program;  // default: this glassay
    const char *driver;   // default: osmesa where it loads, else llvmpipe
    const StringMap *env; // from environment_parse(); relative paths are the caller's
    bool without_gl;
    const char *threads;   // LP_NUM_THREADS, unless the user has set it; default: llvmpipe's choice
    const char *directory; // the worker's working directory; NULL inherits the caller's
} WorkerConfig;

typedef struct Worker Worker;

// Starts the process. Its first reply is for worker_take_handshake().
Worker *worker_start(const WorkerConfig *config, GError **error);

// Lets an idle worker finish, and kills a busy one.
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

// Tells an idle worker to finish, so that several can do so at once before worker_free().
void worker_request_shutdown(Worker *worker);

// Skips the clean shutdown of a worker that has nothing to save. worker_free() still follows.
void worker_kill(Worker *worker);

// `request` is of type->request_type.
void worker_send(Worker *worker, const JobType *type, const void *request, double timeout_seconds);

// Waits until one of the busy workers has a reply, and returns its index; entries may be NULL.
// Returns -1 if `interrupt_fd` (-1 for none) becomes readable first.
int worker_wait(Worker *const *workers, int count, int interrupt_fd);

// Fills the empty `reply`, which is of the job's reply type, and adds the duration and the log to
// its result. A crash or a timeout is a result like any other; an error must end the run.
bool worker_take_reply(Worker *worker, void *reply, GError **error);

// Fails with the reason if the worker could not start.
bool worker_take_handshake(Worker *worker, GError **error);

// After the handshake. NULL without GL.
const DriverInfo *worker_get_driver(const Worker *worker);

bool worker_is_alive(const Worker *worker);

// For talking to one worker at a time. After interrupt_defer(), Ctrl-C makes these fail.

bool worker_await_handshake(Worker *worker, GError **error);

// Starts a worker, and waits until it is ready.
Worker *worker_open(const WorkerConfig *config, GError **error);

// Sends a request, and waits for the reply.
bool worker_call(Worker *worker, const JobType *type, const void *request, void *reply,
                 double timeout_seconds, GError **error);
