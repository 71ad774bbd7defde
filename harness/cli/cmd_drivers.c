#include "base/text.h"
#include "cli/command.h"
#include "report/console.h"

typedef struct {
    DriverInfo info; // only the name, if it does not start
    bool available;
    char *reason;
} DriverProbe;

typedef struct {
    LIST(DriverProbe) drivers;
} DriverListing;

DECLARE_RECORD(DriverListing, driver_listing)
static DEFINE_RECORD(DriverProbe, FIELD_OF(DriverProbe, info, DriverInfo, NULL, FIELD_INLINE),
                     FIELD(DriverProbe, available, "available", FIELD_ALWAYS),
                     FIELD(DriverProbe, reason, "reason"));
DEFINE_RECORD(DriverListing, FIELD_LIST(DriverListing, drivers, DriverProbe, "drivers"));

// Adds the driver's description, or if `list_failure` the reason why it does not start.
static bool probe_driver(DriverListing *listing, const Options *options, const char *name,
                         bool list_failure) {
    WorkerConfig config = run_get_worker_config(options);
    config.driver = name;
    g_autoptr(GError) error = NULL;
    g_autoptr(Worker) worker = worker_open(&config, &error);
    if (worker) {
        DriverProbe *probe = LIST_APPEND(&listing->drivers);
        probe->available = true;
        driver_info_assign(&probe->info, worker_get_driver(worker));
    } else if (list_failure) {
        *LIST_APPEND(&listing->drivers) =
            (DriverProbe){.info.name = g_strdup(name), .reason = g_strdup(error->message)};
    }
    return worker != NULL;
}

static bool probe_all_drivers(DriverListing *listing, const Options *options) {
    static const char *const software[] = {"osmesa", "llvmpipe", "softpipe", "zink"};
    bool any_available = false;
    for (size_t i = 0; i < G_N_ELEMENTS(software); i++)
        any_available |= probe_driver(listing, options, software[i], true);
    for (int i = 0;; i++) {
        g_autofree char *name = g_strdup_printf("gpu:%d", i);
        if (!probe_driver(listing, options, name, i == 0))
            return any_available || i > 0;
    }
}

static void print_driver(const DriverProbe *probe) {
    const DriverInfo *info = &probe->info;
    if (!probe->available) {
        console_print_line(stdout, "%-9s not available: %s", info->name, probe->reason);
        return;
    }
    console_print_line(stdout, "%-9s OpenGL %d.%d, samples up to %d: %s, %s", info->name,
                       info->gl_version / 10, info->gl_version % 10, info->max_samples,
                       info->renderer, info->fingerprint.driver);
    console_print_line(stdout, "%-9s %s", "", text_or_empty(info->library));
}

static int run_drivers(Call *call, GError **error) {
    if (!command_parse(call, NULL, error))
        return EXIT_BAD_INPUT;
    const Options *options = &call->options;
    g_auto(DriverListing) listing = {0};
    bool any_available = options->driver ? probe_driver(&listing, options, options->driver, true)
                                         : probe_all_drivers(&listing, options);
    if (options->json)
        console_print_json(&DriverListing_type, &listing);
    else
        LIST_EACH (probe, &listing.drivers)
            print_driver(probe);
    return any_available ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_drivers = {
    .name = "drivers",
    .arguments = "",
    .summary = "List the drivers, and what each can do",
    .help = "The default driver is osmesa where it loads, and otherwise llvmpipe.\n\n"
            "Examples:\n"
            "  glassay drivers\n"
            "  glassay drivers --driver zink --json\n",
    .options = OPTION_DRIVER | OPTION_JSON,
    .run = run_drivers,
};
