// Mesa's driconf files. Mesa reads DATADIR/drirc.d/*.conf, SYSCONFDIR/drirc and $HOME/.drirc when a
// display is initialised. Newer versions read $DRIRC_CONFIGDIR/*.conf in place of the first two;
// Mesa 22 has no way to skip them. OSMesa reads none.
#pragma once

#include <stdbool.h>

#include "base/list.h"

// Adds the rendering options that the files other than ~/.drirc set for a program to `files`, as
// PATH -> "OPTION=VALUE ...". `library` is the path of the loaded driver.
void drirc_read_options(const char *library, const char *program_name, bool software,
                        StringMap *files);
