// A minimal program that draws one fragment shader with OSMesa and reads it back: the lower bound
// for the time of checking one case.
//
//     bare SIDE FRAGMENT_SOURCE
#include <dlfcn.h>
#include <glad/gl.h>
#include <stdlib.h>

#define GL(TYPE, name) ((PFN##TYPE##PROC)find(#name))

static GLuint compile(GLADloadfunc find, GLenum type, const char *source) {
    GLuint shader = GL(GLCREATESHADER, glCreateShader)(type);
    GL(GLSHADERSOURCE, glShaderSource)(shader, 1, &source, NULL);
    GL(GLCOMPILESHADER, glCompileShader)(shader);
    return shader;
}

static void draw(GLADloadfunc find, const char *fragment) {
    const char *vertex = "#version 330 core\nvoid main() { gl_Position = "
                         "vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }";
    GLuint program = GL(GLCREATEPROGRAM, glCreateProgram)(), array = 0;
    GL(GLATTACHSHADER, glAttachShader)(program, compile(find, GL_VERTEX_SHADER, vertex));
    GL(GLATTACHSHADER, glAttachShader)(program, compile(find, GL_FRAGMENT_SHADER, fragment));
    GL(GLLINKPROGRAM, glLinkProgram)(program);
    GL(GLUSEPROGRAM, glUseProgram)(program);
    GL(GLGENVERTEXARRAYS, glGenVertexArrays)(1, &array);
    GL(GLBINDVERTEXARRAY, glBindVertexArray)(array);
    GL(GLDRAWARRAYS, glDrawArrays)(GL_TRIANGLES, 0, 3);
    GL(GLFINISH, glFinish)();
}

int main(int argc, char **argv) {
    void *library = dlopen("libOSMesa.so.8", RTLD_LAZY | RTLD_LOCAL);
    if (argc != 3 || !library)
        return 2;
    GLADloadfunc find = NULL;
    void *(*create)(const int *, void *) = NULL;
    GLboolean (*make_current)(void *, void *, GLenum, GLsizei, GLsizei) = NULL;
    void (*destroy)(void *) = NULL;
    *(void **)&find = dlsym(library, "OSMesaGetProcAddress");
    *(void **)&create = dlsym(library, "OSMesaCreateContextAttribs");
    *(void **)&make_current = dlsym(library, "OSMesaMakeCurrent");
    *(void **)&destroy = dlsym(library, "OSMesaDestroyContext");

    const int core_3_3[] = {0x33, 0x34, 0x36, 3, 0x37, 3, 0};
    int side = (int)strtol(argv[1], NULL, 10);
    unsigned char *pixels = calloc((size_t)side * (size_t)side, 4);
    void *context = create(core_3_3, NULL);
    make_current(context, pixels, GL_UNSIGNED_BYTE, side, side);
    draw(find, argv[2]);
    int drawn = pixels[3] == 255;
    destroy(context);
    free(pixels);
    return drawn ? 0 : 1;
}
