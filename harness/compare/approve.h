// Approving a `compare` run: its actual files replace the expected ones, byte for byte.
#pragma once

#include "golden/approve.h"

// `may_have_moved`: the run may come from another machine, so its paths are tried from the current
// directory first. `prune` removes the expected files that have no actual one, and does nothing
// else.
bool approve_comparison(const Approval *approval, bool may_have_moved, bool prune, ApprovalLog *log,
                        GError **error);
