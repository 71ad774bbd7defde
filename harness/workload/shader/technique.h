// The technique of a directory that has shaders and no C.
#pragma once

#include "workload/plugin/session.h"

// A TechniqueFactory.
const GaTechnique *shader_technique_create(Session *session);
