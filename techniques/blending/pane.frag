// Glass, or with HOLES a sheet with that many round holes along each side.
in vec2 surface_uv;

uniform vec3 color;
uniform float opacity;

out vec4 pixel;

void main() {
    pixel = vec4(color, opacity);
#ifdef HOLES
    if (length(fract(surface_uv * float(HOLES)) - 0.5) < 0.38)
#ifdef CLEAR_HOLES
        pixel.a = 0.0;
#else
        discard;
#endif
#endif
}
