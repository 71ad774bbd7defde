// The driver's own counts of vertices, primitives, samples and shader invocations. Internal.
//
// GL allows one active query for each target, so the library's query ends whenever the workload
// begins its own, whose result is then added. Samples drawn during a boolean occlusion query are
// not counted.
#pragma once

#include "instrument/counters.h"

typedef struct PipelineQueries PipelineQueries;

PipelineQueries *pipeline_queries_attach(void);

// Both wait for the driver. The second frees `queries`.
PipelineCounts pipeline_queries_read(PipelineQueries *queries);
PipelineCounts pipeline_queries_detach(PipelineQueries *queries);
