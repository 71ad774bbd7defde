#pragma once

uniform sampler2D lights; // a row for each

// The columns are (position, range), (colour, -) and (direction, cone), as in deferred.h.
mat3x4 fetch_light(int i) {
    return mat3x4(texelFetch(lights, ivec2(0, i), 0), texelFetch(lights, ivec2(1, i), 0),
                  texelFetch(lights, ivec2(2, i), 0));
}
