in vec2 uv;
#ifdef STYLE_attachments
out vec4 pixels[4];
#else
out vec4 pixels[1];
#endif

void main() {
    for (int i = 0; i < pixels.length(); i++)
        pixels[i] = vec4(uv, 0.7, 0.3);
}
