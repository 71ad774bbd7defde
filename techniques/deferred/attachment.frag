// One attachment of the G-buffer, as a picture.
uniform sampler2D attachment;
uniform float scale, offset;
uniform bool grey;

out vec4 pixel;

void main() {
    vec3 value = texelFetch(attachment, ivec2(gl_FragCoord.xy), 0).rgb;
    pixel = vec4((grey ? value.rrr : value) * scale + offset, 1.0);
}
