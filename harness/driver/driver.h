// A loaded GL driver and its contexts. Only workers use this.
#pragma once

#include "driver/profile.h"
#include "records/fingerprint.h"

typedef struct Driver Driver;

// `name` is NULL for the default. `env` holds the `--env` variables, which are already set.
// Fails if the renderer is not the one named. Fills in the GL dispatch table.
Driver *driver_open(const char *name, const StringMap *env, GError **error);
void driver_close(Driver *driver);

// Valid until driver_close().
const DriverInfo *driver_get_info(const Driver *driver);

bool driver_is_hardware(const Driver *driver);

// Makes a context that nothing has used current, of the highest version in that profile, and
// destroys the one that the previous call created. False if the driver lacks the profile.
bool driver_fresh_context(Driver *driver, Profile profile);

// Fills in the dispatch table again, for the current context. That adds the functions of
// extensions that only the compatibility profile has, and removes any hooks.
bool driver_load_functions(Driver *driver);

// Contexts that exist concurrently. A new one is current; NULL if the driver lacks the profile.
void *driver_context_new(Driver *driver, Profile profile);
void driver_context_use(Driver *driver, void *context);
void driver_context_free(Driver *driver, void *context);
