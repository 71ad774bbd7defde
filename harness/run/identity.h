// Digests that tell whether two shards, or a run and its resumption, are of the same work.
#pragma once

#include "records/requests.h"

// Of the directories and golden indexes of the techniques that these cases belong to. It does not
// depend on where the suite lies.
Digest identity_hash_suite(const char *root, const GPtrArray *names);

// Of a request, and the contents of every file that it names.
Digest identity_hash_request(const Type *type, JobRequest *request);
