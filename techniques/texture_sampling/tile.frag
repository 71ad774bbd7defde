// One tile of a chart, over black. LAYERED names the sampler type that takes a third coordinate.
in vec2 uv;

uniform mat3 transform;
uniform float layer, lod;
#ifdef LAYERED
uniform LAYERED picture;
#else
uniform sampler2D picture;
#endif

out vec4 pixel;

void main() {
    vec2 at = (transform * vec3(uv, 1.0)).xy;
#ifdef LAYERED
    vec4 texel = textureLod(picture, vec3(at, layer), lod);
#else
    vec4 texel = textureLod(picture, at, lod);
#endif
    pixel = vec4(texel.rgb * texel.a, 1.0);
}
