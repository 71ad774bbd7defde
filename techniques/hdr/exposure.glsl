#pragma once

uniform sampler2D radiance, meter;
uniform float stops;
uniform bool automatic; // bring the geometric mean to middle grey first

float exposure() {
    return exp2(stops + (automatic ? log2(0.18) - textureLod(meter, vec2(0.5), 16.0).r : 0.0));
}
