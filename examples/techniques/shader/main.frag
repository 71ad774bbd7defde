// Replace this with your own shader: whole GLSL as here, or Shadertoy's mainImage as it is.
#version 330 core

uniform vec3 iResolution;
uniform float iTime;
uniform float gain; // from "params" in cases.json

out vec4 pixel;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - iResolution.xy) / iResolution.y;
    float wave = gain * (3.0 * length(p) + sin(2.0 * p.x + iTime) * cos(3.0 * p.y));
    pixel = vec4(0.5 + 0.5 * cos(wave + vec3(0.0, 2.1, 4.2)), 1.0);
}
