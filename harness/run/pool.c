#include "run/pool.h"

typedef struct {
    guint job;
    Retry retry;
} Attempt;

// A batch is a GArray of the attempts that one worker runs in turn: one attempt, or a launch
// group's.
static GArray *create_batch(void) {
    return g_array_new(false, false, sizeof(Attempt));
}

typedef struct {
    enum { SLOT_EMPTY, SLOT_STARTING, SLOT_WORKING } phase;
    GArray *batch;           // its remaining attempts, the current one first
    GArray *second_attempts; // those that the batch's replies have asked for
    bool ran_first_attempt;  // this process may not confirm an image
} Slot;

typedef struct {
    const Pool *pool;
    int worker_count;
    Worker **workers;
    Slot *slots;
    WorkerConfig config;
    GQueue batches; // first attempts, then those of RETRY_DIGEST: a worker is replaced once for all
} PoolState;

static void queue_batches(PoolState *state, const GArray *order, Retry retry) {
    const LaunchPosition *positions = state->pool->launch_positions;
    g_autoptr(GArray) jobs = g_array_copy((GArray *)order);
    if (positions)
        launch_groups_gather(jobs, positions);
    for (guint i = 0, previous_group = 0; i < jobs->len; i++) {
        Attempt attempt = {g_array_index(jobs, guint, i), retry};
        guint group = positions ? positions[attempt.job].group : 0;
        if (!group || group != previous_group)
            g_queue_push_tail(&state->batches, create_batch());
        g_array_append_val(g_queue_peek_tail(&state->batches), attempt);
        previous_group = group;
    }
}

static void send_job(PoolState *state, int i) {
    Slot *slot = &state->slots[i];
    const Pool *pool = state->pool;
    Attempt attempt = g_array_index(slot->batch, Attempt, 0);
    g_autofree void *request = g_malloc0(pool->job_type->request_type->size);
    pool->build_request(pool->data, attempt.job, attempt.retry, request);
    ((JobRequest *)request)->keep_launch = slot->batch->len > 1;
    slot->phase = SLOT_WORKING;
    slot->ran_first_attempt |= attempt.retry == RETRY_NONE;
    worker_send(state->workers[i], pool->job_type, request, pool->timeout_seconds);
    record_clear(pool->job_type->request_type, request);
}

static bool start_attempt(PoolState *state, int i, bool needs_new_process, GError **error) {
    if (state->workers[i] && worker_is_alive(state->workers[i]) && !needs_new_process) {
        send_job(state, i);
        return true;
    }
    g_clear_pointer(&state->workers[i], worker_free);
    state->slots[i].phase = SLOT_STARTING;
    state->slots[i].ran_first_attempt = false;
    state->workers[i] = worker_start(&state->config, error);
    return state->workers[i] != NULL;
}

static bool has_retry(const GArray *batch, Retry retry) {
    for (guint i = 0; i < batch->len; i++)
        if (g_array_index(batch, Attempt, i).retry == retry)
            return true;
    return false;
}

// Takes `batch` over.
static bool start_batch(PoolState *state, int i, GArray *batch, GError **error) {
    Slot *slot = &state->slots[i];
    slot->batch = batch;
    slot->second_attempts = create_batch();
    return start_attempt(state, i,
                         has_retry(batch, RETRY_WHOLE) ||
                             (has_retry(batch, RETRY_DIGEST) && slot->ran_first_attempt),
                         error);
}

// Starts the slot's next attempt, if it has one. RETRY_WHOLE does not wait, so that failures show
// early.
static bool advance_slot(PoolState *state, int i, GError **error) {
    Slot *slot = &state->slots[i];
    if (g_array_remove_index(slot->batch, 0)->len > 0)
        return start_attempt(state, i, false, error);
    g_clear_pointer(&slot->batch, g_array_unref);
    g_autoptr(GArray) second_attempts = g_steal_pointer(&slot->second_attempts);
    if (has_retry(second_attempts, RETRY_WHOLE))
        return start_batch(state, i, g_steal_pointer(&second_attempts), error);
    if (second_attempts->len > 0)
        g_queue_push_tail(&state->batches, g_steal_pointer(&second_attempts));
    return true;
}

static bool handle_reply(PoolState *state, int i, GError **error) {
    const Pool *pool = state->pool;
    Slot *slot = &state->slots[i];
    if (slot->phase == SLOT_STARTING) {
        if (!worker_take_handshake(state->workers[i], error) ||
            !pool->on_handshake(pool->data, worker_get_driver(state->workers[i]), error))
            return false;
        send_job(state, i);
        return true;
    }
    slot->phase = SLOT_EMPTY;
    g_autofree void *reply = g_malloc0(pool->job_type->reply_type->size);
    bool ok = worker_take_reply(state->workers[i], reply, error);
    Attempt attempt = g_array_index(slot->batch, Attempt, 0), second = {attempt.job, RETRY_NONE};
    if (ok && attempt.retry == RETRY_NONE)
        second.retry = pool->on_first_reply(pool->data, attempt.job, reply);
    else if (ok)
        pool->on_second_reply(pool->data, attempt.job, attempt.retry, reply);
    record_clear(pool->job_type->reply_type, reply);
    if (second.retry != RETRY_NONE)
        g_array_append_val(slot->second_attempts, second);
    return ok && advance_slot(state, i, error);
}

static PoolStatus run_jobs(PoolState *state, GError **error) {
    for (;;) {
        bool busy = false;
        for (int i = 0; i < state->worker_count; i++) {
            if (state->slots[i].phase == SLOT_EMPTY && state->batches.length > 0 &&
                !start_batch(state, i, g_queue_pop_head(&state->batches), error))
                return POOL_FAILED;
            busy |= state->slots[i].phase != SLOT_EMPTY;
        }
        if (!busy)
            return POOL_DONE;
        int ready = worker_wait(state->workers, state->worker_count, state->pool->interrupt_fd);
        if (ready < 0)
            return POOL_INTERRUPTED;
        if (!handle_reply(state, ready, error))
            return POOL_FAILED;
    }
}

PoolStatus pool_run(const Pool *pool, GError **error) {
    g_autofree Worker **workers = g_new0(Worker *, pool->max_worker_count);
    g_autofree Slot *slots = g_new0(Slot, pool->max_worker_count);
    PoolState state = {pool, 0, workers, slots, pool->worker, G_QUEUE_INIT};
    queue_batches(&state, pool->order, RETRY_NONE);
    if (pool->to_repeat)
        queue_batches(&state, pool->to_repeat, RETRY_DIGEST);
    state.worker_count = (int)CLAMP(state.batches.length, 1, (guint)pool->max_worker_count);
    // A worker with one core to itself does best to rasterise on its own thread.
    int cores_each = (int)g_get_num_processors() / state.worker_count;
    g_autofree char *threads = g_strdup_printf("%d", cores_each > 1 ? cores_each : 0);
    state.config.threads = threads;
    PoolStatus status = run_jobs(&state, error);
    for (int i = 0; i < state.worker_count; i++)
        if (workers[i])
            worker_request_shutdown(workers[i]);
    for (int i = 0; i < state.worker_count; i++) {
        g_clear_pointer(&workers[i], worker_free);
        g_clear_pointer(&slots[i].batch, g_array_unref);
        g_clear_pointer(&slots[i].second_attempts, g_array_unref);
    }
    g_queue_clear_full(&state.batches, (GDestroyNotify)g_array_unref);
    return status;
}
