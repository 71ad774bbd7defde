#if defined(STYLE_volume)
uniform sampler3D image;
#define TAP(at) texture(image, vec3(at, (at).x))
#elif defined(STYLE_shadow)
uniform sampler2DShadow image;
#define TAP(at) vec4(texture(image, vec3((at) * 0.5, 0.5)))
#elif defined(STYLE_scattered)
uniform sampler2D image;
#define TAP(at) texture(image, (at) * 23.7)
#else
uniform sampler2D image;
#define TAP(at) texture(image, (at) * 2.3)
#endif
in vec2 uv;
out vec4 pixel;

void main() {
    vec4 sum = vec4(0.0);
    vec2 at = uv;
    for (int i = 0; i < TAPS; i++, at += 0.0013)
        sum += TAP(at);
    pixel = sum / float(TAPS);
}
