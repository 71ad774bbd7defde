// The reflection was drawn with the same x and y projection, so it lines up pixel for pixel.
uniform sampler2D reflection;

out vec4 pixel;

void main() {
    pixel = texelFetch(reflection, ivec2(gl_FragCoord.xy), 0);
}
