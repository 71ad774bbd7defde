// The whole technique API. docs/techniques.md is the guide, and each header is its own reference.
//
// Three rules hold throughout:
// - glassay owns whatever a ga_ function returns, and every GL object, until the case ends.
//   A technique has no teardown.
// - No function returns an error. One that fails ends the case with a message.
// - In a descriptor struct, zero means the default.
#pragma once

#include <glassay/buffer.h>
#include <glassay/camera.h>
#include <glassay/invariant.h>
#include <glassay/maths.h>
#include <glassay/mesh.h>
#include <glassay/object.h>
#include <glassay/program.h>
#include <glassay/reference.h>
#include <glassay/stage.h>
#include <glassay/target.h>
#include <glassay/technique.h>
#include <glassay/texture.h>
