// The bolt over clouds and a ridge, which its flash lights.
in vec2 uv;

uniform sampler2D bolt, clouds;
uniform float flash;
uniform vec2 size;

out vec4 pixel;

void main() {
    vec2 light = texelFetch(bolt, ivec2(gl_FragCoord.xy), 0).rg;
    float cloud = texture(clouds, uv).r * smoothstep(0.3, 1.0, uv.y);
    float lit = 0.35 + flash * (1.0 - abs(uv.x - 0.5) * 1.6);
    vec3 sky = vec3(0.05, 0.06, 0.13) + vec3(0.3, 0.3, 0.45) * lit * (cloud + 0.35 * (1.0 - uv.y));
    float x = 2.0 * uv.x - 1.0, ridge = GROUND + x * (0.03 + x * (0.22 - 0.2 * x * x));
    float land = clamp(0.5 + 0.5 * (ridge - uv.y) * size.y, 0.0, 1.0);
    vec3 color = mix(sky, vec3(0.03, 0.05, 0.06) * (1.0 + lit * uv.y / GROUND), land);
    pixel = vec4(color + 1.1 * light.r + vec3(0.4, 0.4, 0.8) * light.g, 1.0);
}
