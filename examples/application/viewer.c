// An ordinary GLFW program, which knows nothing of glassay: a cube that spins with time. The left
// and right arrow keys turn the camera, and the first argument is the spin in degrees per second.
//
//     cc viewer.c -o viewer -lglfw -lGL && glassay check
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>

static void draw_cube(void) {
    for (int face = 0; face < 6; face++) {
        int axis = face / 2;
        float side = face % 2 ? 1.0F : -1.0F, color[3] = {0.2F, 0.2F, 0.2F};
        color[axis] = 0.75F + 0.25F * side;
        glColor3fv(color);
        glBegin(GL_TRIANGLE_STRIP);
        for (int corner = 0; corner < 4; corner++) {
            float position[3];
            position[axis] = side;
            position[(axis + 1) % 3] = corner & 1 ? 1.0F : -1.0F;
            position[(axis + 2) % 3] = corner & 2 ? 1.0F : -1.0F;
            glVertex3fv(position);
        }
        glEnd();
    }
}

static void draw_scene(int width, int height, double yaw, double spin) {
    double aspect = (double)width / height;
    glViewport(0, 0, width, height);
    glClearColor(0.1F, 0.1F, 0.15F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-0.4 * aspect, 0.4 * aspect, -0.4, 0.4, 1, 10);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glTranslated(0, 0, -5);
    glRotated(25, 1, 0, 0);
    glRotated(yaw, 0, 1, 0);
    glRotated(spin, 0, 0, 1);
    draw_cube();
}

int main(int argc, char **argv) {
    double spin_speed = argc > 1 ? strtod(argv[1], NULL) : 45, yaw = 30;
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(640, 480, "viewer", NULL, NULL) : NULL;
    if (!window) {
        fputs("viewer: cannot create a window\n", stderr);
        return EXIT_FAILURE;
    }
    glfwMakeContextCurrent(window);
    while (!glfwWindowShouldClose(window)) {
        glfwPollEvents();
        yaw += 2 * (glfwGetKey(window, GLFW_KEY_RIGHT) - glfwGetKey(window, GLFW_KEY_LEFT));
        int width = 0, height = 0;
        glfwGetFramebufferSize(window, &width, &height);
        draw_scene(width, height, yaw, spin_speed * glfwGetTime());
        glfwSwapBuffers(window);
    }
    glfwTerminate();
    return EXIT_SUCCESS;
}
