// A tile's texels, untouched. With DUAL, a second colour is given for the SRC1 factors.
uniform sampler2D source, second;

layout(location = 0, index = 0) out vec4 pixel;
#ifdef DUAL
layout(location = 0, index = 1) out vec4 weight;
#endif

void main() {
    vec2 uv = gl_FragCoord.xy / vec2(textureSize(source, 0));
    pixel = texture(source, uv);
#ifdef DUAL
    weight = texture(second, uv);
#endif
}
