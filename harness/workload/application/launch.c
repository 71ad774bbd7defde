#include "workload/application/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/file.h"
#include "base/paths.h"
#include "base/temporary.h"
#include "workload/application/display.h"
#include "workload/application/environment.h"
#include "workload/application/process.h"

// A process that has made a context current. A wrapper may run several, in turn or at once.
typedef struct {
    int fd;
    int requested_frame;
} Connection;

struct Launch {
    char *directory;
    // The directory's other path, through a descriptor. It suits LD_PRELOAD and a socket's address
    // whatever TMPDIR is.
    int directory_fd;
    char *short_directory;
    PrivateDisplay display;
    Process *process;
    int listener_fd;
    GArray *connections;
    Connection blocked; // at the end of `frame`; its fd is -1 if there is none
    PreloadFrame frame;
    double deadline_ms;
    LaunchStatus status;
};

static bool create_directory(Launch *launch, GError **error) {
    const char *parent = temporary_get_directory(error);
    if (!parent)
        return false;
    launch->directory = g_build_filename(parent, "launch-XXXXXX", NULL);
    if (!g_mkdtemp(launch->directory) ||
        (launch->directory_fd = open(launch->directory, O_PATH | O_CLOEXEC)) < 0)
        return FAIL_ERRNO(error, launch->directory);
    launch->short_directory = g_strdup_printf("/proc/%d/fd/%d", getpid(), launch->directory_fd);
    g_autofree char *library = paths_installed(PRELOAD_LIBRARY_PATH);
    if (access(library, R_OK) != 0 ||
        symlinkat(library, launch->directory_fd, LAUNCH_LIBRARY_LINK) != 0)
        return FAIL_ERRNO(error, library);
    return application_environment_create_directories(launch->directory, error);
}

static bool listen_on_socket(Launch *launch, char *path, GError **error) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(path, PRELOAD_SOCKET_PATH_SIZE, "%s/socket", launch->short_directory);
    g_strlcpy(address.sun_path, path, sizeof address.sun_path);
    launch->listener_fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return (launch->listener_fd >= 0 &&
            bind(launch->listener_fd, (struct sockaddr *)&address, sizeof address) == 0 &&
            listen(launch->listener_fd, SOMAXCONN) == 0) ||
           FAIL(error, "%s/socket: %s", launch->directory, g_strerror(errno));
}

static bool write_settings(Launch *launch, const PreloadLaunch *settings, const GArray *events,
                           GError **error) {
    size_t events_size = events->len * sizeof(PreloadInputEvent);
    g_autofree PreloadLaunch *contents = g_malloc(sizeof *contents + events_size);
    *contents = *settings;
    contents->input_event_count = (int)events->len;
    for (guint i = 0; i < events->len; i++)
        contents->input_events[i] = g_array_index(events, PreloadInputEvent, i);
    g_autofree char *path = g_build_filename(launch->directory, LAUNCH_SETTINGS_FILE, NULL);
    return listen_on_socket(launch, contents->socket_path, error) &&
           file_write(path, contents, sizeof *contents + events_size, error);
}

static bool start_program(Launch *launch, const Invocation *invocation, const DriverInfo *driver,
                          GError **error) {
    g_auto(GStrv) environment = application_environment_build(
        &(EnvironmentSources){invocation, driver, launch->display.name, launch->short_directory});
    g_autofree char *user_directory =
        g_build_filename(launch->directory, LAUNCH_USER_DIRECTORY, NULL);
    launch->process = process_start(invocation, environment, user_directory, error);
    return launch->process != NULL;
}

static void close_connection(void *connection) {
    close(((Connection *)connection)->fd);
}

Launch *launch_start(const Invocation *invocation, const PreloadLaunch *settings,
                     const GArray *input_events, const DriverInfo *driver, GError **error) {
    Launch *launch = g_new(Launch, 1);
    *launch = (Launch){.directory_fd = -1,
                       .listener_fd = -1,
                       .connections = g_array_new(false, false, sizeof(Connection)),
                       .blocked.fd = -1};
    g_array_set_clear_func(launch->connections, close_connection);
    if (!create_directory(launch, error) ||
        !write_settings(launch, settings, input_events, error) ||
        !display_start(&launch->display, launch->directory, error) ||
        !start_program(launch, invocation, driver, error))
        g_clear_pointer(&launch, launch_free);
    return launch;
}

void launch_free(Launch *launch) {
    g_clear_pointer(&launch->process, process_free);
    display_stop(&launch->display);
    g_array_unref(launch->connections);
    if (launch->listener_fd >= 0)
        close(launch->listener_fd);
    if (launch->directory_fd >= 0) {
        close(launch->directory_fd);
        temporary_remove_tree(launch->directory);
    }
    g_free(launch->directory);
    g_free(launch->short_directory);
    g_free(launch);
}

LaunchStatus launch_get_status(const Launch *launch) {
    LaunchStatus status = launch->status;
    status.wait_status = process_get_status(launch->process);
    int fd = openat(launch->directory_fd, LAUNCH_SETTINGS_FILE, O_RDONLY | O_CLOEXEC);
    PreloadLaunch settings;
    if (fd >= 0 && read(fd, &settings, sizeof settings) == sizeof settings)
        status.frame_count = settings.ended_frame_count;
    if (fd >= 0)
        close(fd);
    return status;
}

const char *launch_read_output(Launch *launch) {
    return process_read_output(launch->process);
}

void launch_set_deadline(Launch *launch, double deadline_ms) {
    launch->deadline_ms = deadline_ms;
}

// Returns the index of a readable descriptor, or -1 after it has stored the reason.
static int wait_for_data(Launch *launch, const int *fds, guint fd_count) {
    int index = process_wait(launch->process, fds, fd_count, launch->deadline_ms);
    if (index < 0)
        launch->status.state = index == PROCESS_EXITED ? LAUNCH_EXITED : LAUNCH_TIMED_OUT;
    return MAX(index, -1);
}

static bool receive_bytes(Launch *launch, int fd, void *buffer, size_t size) {
    for (size_t received = 0; received < size;) {
        ssize_t count =
            wait_for_data(launch, &fd, 1) == 0
                ? TEMP_FAILURE_RETRY(read(fd, (char *)buffer + received, size - received))
                : 0;
        if (count <= 0)
            return false;
        received += (size_t)count;
    }
    return true;
}

static bool receive_reply(Launch *launch, int fd, PreloadReply *reply) {
    if (!receive_bytes(launch, fd, reply, sizeof *reply))
        return false;
    if (!*reply->error)
        return true;
    launch->status.state = LAUNCH_REFUSED;
    g_snprintf(launch->status.refusal, sizeof launch->status.refusal, "%.*s",
               (int)sizeof reply->error, reply->error);
    return false;
}

// A process that has exited shows when its reply is awaited.
static void send_request(int fd, PreloadRequest request) {
    send(fd, &request, sizeof request, MSG_NOSIGNAL);
}

static void request_frame(Connection *connection, int frame) {
    connection->requested_frame = frame;
    send_request(connection->fd, (PreloadRequest){PRELOAD_REQUEST_RUN, .frame = frame});
}

static void accept_connection(Launch *launch, int frame) {
    Connection connection = {.fd = accept4(launch->listener_fd, NULL, NULL, SOCK_CLOEXEC)};
    PreloadHandshake handshake;
    if (connection.fd < 0)
        return;
    launch->status.has_context = true;
    if (receive_bytes(launch, connection.fd, &handshake, sizeof handshake))
        request_frame(&connection, frame);
    g_array_append_val(launch->connections, connection);
}

static void handle_reply(Launch *launch, guint index, int frame) {
    Connection *connection = &g_array_index(launch->connections, Connection, index);
    PreloadReply reply;
    if (!receive_reply(launch, connection->fd, &reply)) {
        g_array_remove_index(launch->connections, index);
    } else if (connection->requested_frame < frame) { // another process ended that frame first
        request_frame(connection, frame);
    } else {
        launch->blocked = *connection;
        launch->frame = reply.frame;
    }
}

static void handle_next_event(Launch *launch, int frame) {
    guint count = launch->connections->len;
    g_autofree int *fds = g_new(int, count + 1);
    for (guint i = 0; i < count; i++)
        fds[i] = g_array_index(launch->connections, Connection, i).fd;
    fds[count] = launch->listener_fd;
    int index = wait_for_data(launch, fds, count + 1);
    if (index == (int)count)
        accept_connection(launch, frame);
    else if (index >= 0)
        handle_reply(launch, (guint)index, frame);
}

const PreloadFrame *launch_run_to_frame(Launch *launch, int frame) {
    for (guint i = 0; i < launch->connections->len; i++) {
        Connection *connection = &g_array_index(launch->connections, Connection, i);
        if (connection->fd == launch->blocked.fd && connection->requested_frame < frame) {
            request_frame(connection, frame);
            launch->blocked.fd = -1;
        }
    }
    while (launch->blocked.fd < 0 && launch->status.state == LAUNCH_BLOCKED)
        handle_next_event(launch, frame);
    return launch->status.state == LAUNCH_BLOCKED ? &launch->frame : NULL;
}

// If the process has closed its socket, its exit status is the reason for the failure.
static void wait_for_exit(Launch *launch) {
    if (launch->status.state == LAUNCH_BLOCKED)
        wait_for_data(launch, NULL, 0);
}

static bool call_blocked_process(Launch *launch, PreloadRequestType type, PreloadReply *reply) {
    if (launch->status.state != LAUNCH_BLOCKED || launch->blocked.fd < 0)
        return false;
    send_request(launch->blocked.fd, (PreloadRequest){.type = type});
    if (receive_reply(launch, launch->blocked.fd, reply))
        return true;
    wait_for_exit(launch);
    return false;
}

Image *launch_read_image(Launch *launch) {
    PreloadReply reply;
    if (!call_blocked_process(launch, PRELOAD_REQUEST_READ_IMAGE, &reply))
        return NULL;
    int width = reply.image.width, height = reply.image.height;
    if (MIN(width, height) < 1 || MAX(width, height) > IMAGE_MAX_SIDE) {
        launch->status.state = LAUNCH_REFUSED;
        g_snprintf(launch->status.refusal, sizeof launch->status.refusal,
                   "the image is %dx%d, and each side must be from 1 to %d", width, height,
                   IMAGE_MAX_SIDE);
        return NULL;
    }
    g_autoptr(Image) image = image_new(width, height, 8);
    if (receive_bytes(launch, launch->blocked.fd, image->data,
                      image_row_size(image) * (size_t)height))
        return g_steal_pointer(&image);
    wait_for_exit(launch);
    return NULL;
}

bool launch_read_survey(Launch *launch, PreloadReply *reply) {
    return call_blocked_process(launch, PRELOAD_REQUEST_END_SURVEY, reply);
}
