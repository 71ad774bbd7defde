// Keeps the workload's occlusion queries from restarting. They hold the results of the last
// unchanged frame, so the workload makes the same decisions while its pixels are removed.
#pragma once

typedef struct HeldQueries HeldQueries;

HeldQueries *held_queries_attach(void);
void held_queries_detach(HeldQueries *queries);
