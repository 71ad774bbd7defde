// The blended tiles in frames, with alpha as a grey strip under each. A float target is not
// clamped, so what went below zero is shown by its size.
uniform sampler2D blended;
uniform vec2 tile_size;

out vec4 pixel;

void main() {
    vec2 corner = floor(gl_FragCoord.xy / tile_size) * tile_size;
    vec2 within = gl_FragCoord.xy - corner;
    bool strip = within.y < 7.0;
    vec2 at = corner + vec2(within.x, strip ? 0.5 * tile_size.y : within.y);
    vec4 color = abs(texelFetch(blended, ivec2(at), 0));
    bool frame = any(lessThan(min(within, tile_size - within), vec2(1.0)));
    pixel = vec4(frame ? vec3(0.1) : strip ? color.aaa : color.rgb, 1.0);
}
