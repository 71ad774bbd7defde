// A soft dot, rounded to whole levels. Whole numbers add up to the same in any order, and floats
// do not: this is what keeps the picture exact while the order of the list is left to chance.
flat in vec2 centre;
flat in vec3 color;

out vec4 pixel;

void main() {
    vec2 offset = (gl_FragCoord.xy - centre) / SPARK_RADIUS;
    float falloff = max(1.0 - dot(offset, offset), 0.0);
    pixel = vec4(floor(color * falloff * falloff * 255.0 + 0.5) / 255.0, 0.0);
}
