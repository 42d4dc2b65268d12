/* gl-points FRAMES <PLY: draws the points that `openvdb` wrote that many times with llvmpipe, at
 * 1920x1080, as unlit GL_POINTS of one pixel with a depth test. Writes the last frame as a PAM,
 * upside down. The camera is `at=0,0,2.45 look=0,0,0 fov=40`. */
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080 };

typedef struct Row {
    unsigned char position[12], normal[12], colour[3];
} Row;

typedef struct Vertex {
    unsigned char position[12], colour[4];
} Vertex;

static size_t read_header(void)
{
    size_t count = 0;
    for (char line[80]; fgets(line, sizeof line, stdin) && strcmp(line, "end_header\n") != 0;)
        sscanf(line, "element vertex %zu", &count);
    return count;
}

static bool load_points(size_t count)
{
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(Vertex)), NULL, GL_STATIC_DRAW);
    Vertex *vertices = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    size_t done = 0;
    for (Row row; vertices && done < count && fread(&row, sizeof row, 1, stdin); done++) {
        memcpy(vertices[done].position, row.position, sizeof row.position);
        memcpy(vertices[done].colour, row.colour, sizeof row.colour);
        vertices[done].colour[3] = 255;
    }
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glVertexPointer(3, GL_FLOAT, sizeof(Vertex), NULL);
    glColorPointer(4, GL_UNSIGNED_BYTE, sizeof(Vertex), (void *)offsetof(Vertex, colour));
    return count > 0 && done == count && glUnmapBuffer(GL_ARRAY_BUFFER);
}

static void draw(size_t count, long frames)
{
    const double top = 0.36397, right = top * WIDTH / HEIGHT; /* the tangent of 20 degrees */
    glMatrixMode(GL_PROJECTION);
    glFrustum(-right, right, -top, top, 1, 4);
    glMatrixMode(GL_MODELVIEW);
    glTranslatef(0, 0, -2.45f);
    glEnable(GL_DEPTH_TEST);
    glShadeModel(GL_FLAT);
    for (long frame = 0; frame < frames; frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glDrawArrays(GL_POINTS, 0, (GLsizei)count);
        glFinish();
    }
}

int main(int argc, char **argv)
{
    static unsigned char pixels[HEIGHT][WIDTH][4];
    if (argc != 2) {
        fprintf(stderr, "usage: gl-points FRAMES <PLY\n");
        return 2;
    }
    const size_t count = read_header();
    OSMesaContext context = OSMesaCreateContextExt(OSMESA_RGBA, 24, 0, 0, NULL);
    if (!OSMesaMakeCurrent(context, pixels, GL_UNSIGNED_BYTE, WIDTH, HEIGHT)
        || !load_points(count)) {
        fprintf(stderr, "gl-points: no OpenGL context, or no points\n");
        return 1;
    }
    draw(count, strtol(argv[1], NULL, 10));
    printf("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", WIDTH,
           HEIGHT);
    fwrite(pixels, sizeof pixels, 1, stdout);
    return glGetError() != GL_NO_ERROR || fclose(stdout) != 0;
}
