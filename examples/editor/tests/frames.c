// Preloaded into a GLFW program, it adds a byte to the file in FRAMES_FILE for each frame. So a test can wait until its
// input has been seen, however slow the machine is.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void glfwSwapBuffers(void *window) {
    void (*swap)(void *);
    *(void **)&swap = dlsym(RTLD_NEXT, "glfwSwapBuffers");
    swap(window);
    FILE *frames = fopen(getenv("FRAMES_FILE"), "a");
    if (!frames || fputc('.', frames) == EOF || fclose(frames) != 0) abort();
}
