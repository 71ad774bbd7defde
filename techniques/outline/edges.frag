// Ink where a pixel's neighbours are not on the same smooth surface.
uniform sampler2D colors, shapes;
uniform int width;
uniform bool creases, first_difference;

out vec4 pixel;

vec4 shape(ivec2 offset) {
    return texelFetch(shapes, clamp(ivec2(gl_FragCoord.xy) + offset, ivec2(0), textureSize(shapes, 0) - 1), 0);
}

float edge(vec4 here, ivec2 along) {
    vec4 a = shape(along), b = shape(-along);
    // 1 / depth is linear on the screen across any plane, however steep, so its second difference
    // is zero there. A first difference would take every slope for an edge.
    float jump = first_difference ? 8.0 * abs(a.w - b.w) : abs(a.w + b.w - 2.0 * here.w);
    float outline = smoothstep(0.012, 0.024, jump / (width * max(max(a.w, b.w), 1e-3)));
    float crease = smoothstep(0.7, 1.0, distance(here.xyz, a.xyz));
    return max(outline, creases ? crease : 0.0);
}

void main() {
    vec4 here = shape(ivec2(0));
    float ink = max(edge(here, ivec2(width, 0)), edge(here, ivec2(0, width)));
    pixel = vec4(texelFetch(colors, ivec2(gl_FragCoord.xy), 0).rgb * (1.0 - ink), 1.0);
}
