#pragma once
uniform int steps;

// Arithmetic that no compiler can shorten, and that stays in range.
vec4 iterate_arithmetic(vec4 v) {
    for (int i = 0; i < steps; i++)
        v = abs(v.yzwx * 0.7 - v * v * 0.4 + 0.1) + 0.05;
    return v;
}
