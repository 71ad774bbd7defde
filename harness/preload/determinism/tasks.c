#include "preload/determinism/tasks.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "preload/determinism/caller.h"
#include "preload/determinism/kernel.h"

// A task that is busy for this long is taken to spin until the clock advances. Main threads get
// longer, since they load scenes and compile shaders.
#define BUSY_TIMEOUT_NS (3 * NS_PER_SECOND)
#define MAIN_THREAD_BUSY_TIMEOUT_NS (15 * NS_PER_SECOND)

static THREAD_LOCAL Task *current_task;

typedef struct {
    bool has_exited, is_running;
    uint64_t switch_count; // unchanged between two readings only if the thread did not run
} ThreadStatus;

// Returns false if the thread does not exist.
static bool read_thread_file(int thread_id, const char *name, char *text, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", thread_id, thread_id, name);
    text[0] = '\0';
    int descriptor = KERNEL_CALL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno != ENOENT && errno != ESRCH;
    long length = KERNEL_CALL(read, descriptor, text, size - 1);
    KERNEL_CALL(close, descriptor);
    if (length >= 0)
        text[length] = '\0';
    return length >= 0;
}

static const char *find_field(const char *text, const char *label) {
    const char *field = strstr(text, label);
    return field ? field + strlen(label) : "";
}

static ThreadStatus read_status(int thread_id) {
    char text[4096];
    if (!read_thread_file(thread_id, "status", text, sizeof text))
        return (ThreadStatus){.has_exited = true};
    char state = *find_field(text, "\nState:\t");
    return (ThreadStatus){
        .has_exited = state == 'Z' || state == 'X',
        .is_running = state == 'R' || state == 'D',
        .switch_count = strtoull(find_field(text, "\nvoluntary_ctxt_switches:"), NULL, 10),
    };
}

bool tasks_is_running(int thread_id) {
    return read_status(thread_id).is_running;
}

static void reset_task(Task *task) {
    task->is_main_thread = task->is_ignored = false;
    task->driver_depth = 0;
    task->deadline = 0;
    task->condition = NULL;
}

// A free entry is in its initial state. One that is being reset has the thread id -1.
static void remove_task(Task *task, int thread_id) {
    if (!atomic_compare_exchange_strong(&task->thread_id, &thread_id, -1))
        return;
    reset_task(task);
    task->thread_id = 0;
}

void tasks_remove_if_exited(Task *task) {
    int thread_id = task->thread_id;
    if (thread_id > 0 && read_status(thread_id).has_exited)
        remove_task(task, thread_id);
}

static Task *find_task(int thread_id) {
    SharedState *state = shared_state_get();
    for (int i = 0; i < state->task_count; i++)
        if (state->tasks[i].thread_id == thread_id)
            return &state->tasks[i];
    return NULL;
}

static Task *add_task(int thread_id) {
    SharedState *state = shared_state_get();
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < MAX_TASKS; i++) {
            if (pass)
                tasks_remove_if_exited(&state->tasks[i]);
            if (!atomic_compare_exchange_strong(&state->tasks[i].thread_id, &(int){0}, thread_id))
                continue;
            int count = state->task_count;
            while (count <= i && !atomic_compare_exchange_weak(&state->task_count, &count, i + 1))
                continue;
            return &state->tasks[i];
        }
    fprintf(stderr, "glassay: the application has more than %d threads\n", MAX_TASKS);
    _exit(EXIT_FAILURE);
}

Task *tasks_register(int thread_id) {
    Task *task = find_task(thread_id); // after exec()
    if (!task)
        task = add_task(thread_id);
    reset_task(task);
    task->ordinal = ++shared_state_get()->registration_count;
    task->is_main_thread = thread_id == kernel_get_process_id();
    return task;
}

Task *tasks_find_current(void) {
    return current_task;
}

Task *tasks_get_current(void) {
    if (!current_task)
        current_task = tasks_register(kernel_get_thread_id());
    return current_task;
}

static void register_main_thread(void) {
    current_task = tasks_register(kernel_get_thread_id());
}

__attribute__((constructor)) static void register_process(void) {
    if (!shared_state_get())
        return;
    tasks_get_current();
    pthread_atfork(NULL, NULL, register_main_thread);
}

// One pass over the tasks.
typedef struct {
    int64_t stalled_ns;
    Activity activity;
    int thread_count;
    uint64_t digest; // equal in two passes only if no thread ran between them
} Scan;

static void add_thread(Scan *scan, int thread_id, uint64_t progress) {
    scan->thread_count++;
    scan->digest = (scan->digest * 1000003 + thread_id) * 1000003 + progress;
}

// A child registers itself only once the library's constructor runs in it, if that ever does.
static void scan_unregistered_children(Scan *scan, int parent_id) {
    char text[1024], *cursor = text;
    read_thread_file(parent_id, "children", text, sizeof text);
    for (int child_id; (child_id = strtol(cursor, &cursor, 10)) && *cursor == ' ';)
        if (!find_task(child_id) && scan->activity != ACTIVITY_BUSY) {
            ThreadStatus status = read_status(child_id);
            if (status.is_running) {
                scan->activity =
                    scan->stalled_ns > BUSY_TIMEOUT_NS ? ACTIVITY_IGNORED : ACTIVITY_BUSY;
            } else {
                add_thread(scan, child_id, status.switch_count);
                scan_unregistered_children(scan, child_id);
            }
        }
}

static bool has_timed_out(const Task *task, int64_t stalled_ns) {
    bool is_frame_thread = task->thread_id == shared_state_get()->frame_thread_id;
    if (is_frame_thread && task->driver_depth)
        return false; // it may be blocked on the worker's next request
    bool is_main = is_frame_thread || task->is_main_thread || task->driver_depth;
    return stalled_ns > (is_main ? MAIN_THREAD_BUSY_TIMEOUT_NS : BUSY_TIMEOUT_NS);
}

static void scan_task(Scan *scan, Task *task, int thread_id) {
    ThreadStatus status = read_status(thread_id);
    // A timed wait wakes up regularly to read the clock, which is no progress.
    bool is_waiting = task->deadline != 0;
    bool is_busy = status.is_running || (!is_waiting && task->driver_depth);
    if (status.has_exited) {
        remove_task(task, thread_id);
        add_thread(scan, thread_id, 0);
    } else if (is_busy) {
        if (!is_waiting && has_timed_out(task, scan->stalled_ns))
            task->is_ignored = true;
        scan->activity = task->is_ignored ? ACTIVITY_IGNORED : ACTIVITY_BUSY;
    } else if (!task->is_ignored) {
        add_thread(scan, thread_id, is_waiting ? ~(uint64_t)task->wait_count : status.switch_count);
    }
}

static Scan scan_tasks(int64_t stalled_ns) {
    SharedState *state = shared_state_get();
    Scan scan = {.stalled_ns = stalled_ns};
    for (int i = 0; i < state->task_count && scan.activity != ACTIVITY_BUSY; i++) {
        Task *task = &state->tasks[i];
        int thread_id = task->thread_id;
        if (thread_id <= 0)
            continue;
        if (task != current_task)
            scan_task(&scan, task, thread_id);
        if (thread_id != state->server_thread_id && scan.activity != ACTIVITY_BUSY)
            scan_unregistered_children(&scan, thread_id);
    }
    return scan;
}

// A thread that one pass has found blocked may be woken by another that then blocks before the pass
// reaches it. Two equal passes rule that out.
Activity tasks_get_activity(int64_t stalled_ns) {
    Scan first = scan_tasks(stalled_ns);
    if (first.activity == ACTIVITY_BUSY || first.thread_count < 2)
        return first.activity;
    Scan second = scan_tasks(stalled_ns);
    return first.digest == second.digest ? second.activity : ACTIVITY_BUSY;
}
