// many_draws STYLE FRAME_COUNT OUTPUT: times frames of 10,000 small draws into a pbuffer, and
// writes each frame's milliseconds to OUTPUT. STYLE is "arrays", "uniforms" or "immediate".
#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { GRID_SIDE = 100, DRAW_COUNT = GRID_SIDE * GRID_SIDE, IMAGE_SIDE = 256 };

static GLfloat vertices[DRAW_COUNT][3][2];

// glassay replaces clock_gettime(), but not its lookup by version.
static double read_real_clock_ms(void) {
    struct timespec now;
    void *address = dlvsym(dlopen("libc.so.6", RTLD_NOW), "clock_gettime", "GLIBC_2.17");
    (__extension__(__typeof__(&clock_gettime)) address)(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void create_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 8, EGL_NONE},
                    &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, IMAGE_SIDE, EGL_HEIGHT, IMAGE_SIDE, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL))) {
        fputs("cannot create an EGL context\n", stderr);
        exit(1);
    }
}

static void upload_vertices(void) {
    for (int i = 0; i < DRAW_COUNT; i++)
        for (int corner = 0; corner < 3; corner++) {
            int column = i % GRID_SIDE + (corner == 1), row = i / GRID_SIDE + (corner == 2);
            vertices[i][corner][0] = 2.0f * (float)column / GRID_SIDE - 1;
            vertices[i][corner][1] = 2.0f * (float)row / GRID_SIDE - 1;
        }
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
}

static void use_color_program(void) {
    const char *source = "uniform vec4 color; void main() { gl_FragColor = color; }";
    glUseProgram(glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &source));
}

static void draw_frame(char style) {
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < DRAW_COUNT; i++) {
        if (style == 'u')
            glUniform4f(0, (float)i / DRAW_COUNT, 1, 0, 1);
        if (style != 'i') {
            glDrawArrays(GL_TRIANGLES, 3 * i, 3);
            continue;
        }
        glBegin(GL_TRIANGLES);
        for (int corner = 0; corner < 3; corner++)
            glVertex2fv(vertices[i][corner]);
        glEnd();
    }
    // This waits for the driver.
    GLubyte pixel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
}

int main(int argc, char **argv) {
    FILE *output = argc == 4 ? fopen(argv[3], "w") : NULL;
    if (!output)
        return 2;
    create_context();
    upload_vertices();
    if (strcmp(argv[1], "uniforms") == 0)
        use_color_program();
    for (int frame = atoi(argv[2]); frame > 0; frame--) {
        double start_ms = read_real_clock_ms();
        draw_frame(argv[1][0]);
        eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
        fprintf(output, "%f\n", read_real_clock_ms() - start_ms);
        fflush(output);
    }
    return fclose(output) != 0;
}
