// Map i holds the opacity of all the hair between the light and depth (i + 1) / 8. So a fragment
// adds to every map behind it, and in part to the first of those, which keeps the maps smooth.
in vec3 in_map;
in vec2 ribbon;

uniform float opacity;
uniform bool own_slice; // a mutant

layout(location = 0) out vec4 maps[2];

void main() {
    float here = opacity * max(1.0 - abs(ribbon.x), 0.0);
    for (int i = 0; i < 2; i++) {
        vec4 behind = vec4(1.0, 2.0, 3.0, 4.0) + 4.0 * float(i) - 8.0 * in_map.z;
        maps[i] = here * clamp(own_slice ? 1.0 - abs(behind - 1.0) : behind, 0.0, 1.0);
    }
}
