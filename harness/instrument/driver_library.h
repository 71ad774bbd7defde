// Finds the shared library of the GL driver among those that the process has loaded. No GL header.
#pragma once

// `vendor` is the context's GL_VENDOR. The path belongs to the dynamic linker; NULL if none
// matches.
const char *driver_library_find_path(const char *vendor);
