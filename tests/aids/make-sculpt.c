/* make-sculpt KIND EDITS [SEED]: a sculpt for benchmarks and tests, on standard output. Every kind
 * fits the cube from -1 to 1, so a voxel of 0.002 makes a grid of 1000 a side. */
#include <stdio.h>

#include "base/memory.h"
#include "base/random.h"

enum { FRAMES = 48 };

static const float BALL_RADIUS = 0.75f;

typedef enum Shape { SPHERE, CAPSULE, BOX, CYLINDER, TORUS } Shape;

typedef struct Edit {
    const char *operation;
    Shape shape;
    vec3 at;
    float size, blend;
} Edit;

static void print_vector(const char *key, vec3 v)
{
    printf(" %s=%.5f,%.5f,%.5f", key, v.x, v.y, v.z);
}

static vec3 random_vector(Random *random, float low, float high)
{
    const float x = random_between(random, low, high), y = random_between(random, low, high);
    return vec3(x, y, random_between(random, low, high));
}

/* Earth colours that drift across the sculpt, and differ a little from edit to edit. */
static void print_colour(Random *random, vec3 at)
{
    const vec3 drift = {200 + 35 * sinf(5 * at.x), 135 + 45 * sinf(4 * at.y),
                        105 + 45 * sinf(6 * at.z)};
    const vec3 colour = add3(drift, random_vector(random, -14, 14));
    printf(" color=#%02x%02x%02x", (int)colour.x, (int)colour.y, (int)colour.z);
}

static void print_shape(Random *random, Shape shape, float size)
{
    if (shape == SPHERE) {
        printf(" sphere radius=%.5f", size);
    } else if (shape == CAPSULE) {
        printf(" capsule radius=%.5f from=0,0,0", size / 2);
        print_vector("to", scale3(random_direction(random), 2 * size));
    } else if (shape == BOX) {
        printf(" box");
        print_vector("size", random_vector(random, 0.8f * size, 2 * size));
    } else if (shape == CYLINDER) {
        printf(" cylinder radius=%.5f height=%.5f", 0.7f * size, 2 * size);
    } else {
        printf(" torus radius=%.5f tube=%.5f", size, size / 3);
    }
    if (shape > CAPSULE)
        print_vector("rotate", random_vector(random, 0, 360));
}

/* A moving edit goes out and back, so that the frames loop. */
static void print_edit(Random *random, Edit edit, bool moves)
{
    printf("%s", edit.operation);
    print_shape(random, edit.shape, edit.size);
    print_vector(moves ? "at@1" : "at", edit.at);
    if (moves) {
        const vec3 away =
            add3(edit.at, scale3(cross(random_direction(random), edit.at), 2 * edit.size));
        printf(" at@%d=%.5f,%.5f,%.5f", FRAMES / 2 + 1, away.x, away.y, away.z);
        printf(" at@%d=%.5f,%.5f,%.5f", FRAMES + 1, edit.at.x, edit.at.y, edit.at.z);
    }
    if (edit.blend > 0)
        printf(" blend=%.5f", edit.blend);
    if (strcmp(edit.operation, "subtract") != 0)
        print_colour(random, edit.at);
    printf("\n");
}

/* The first edit is a ball; the others lie on it, and shrink as the work goes on. */
static void work_ball(Random *random, int number, bool is_soft, bool moves)
{
    static const Shape shapes[] = {SPHERE, CAPSULE, SPHERE, BOX, CYLINDER, TORUS};
    if (number == 0) {
        printf("add sphere radius=%g color=#c8876a\n", BALL_RADIUS);
        return;
    }
    Edit edit = {.size = clampf(random_between(random, 0.1f, 0.3f) * powf((float)number, -0.3f),
                                0.006f, 0.08f)};
    const float height = BALL_RADIUS + random_between(random, -0.5f, 0.5f) * edit.size;
    const float pick = random_between(random, 0, is_soft ? 10 : 9);
    edit.operation = pick < 6 ? "add" : pick < 9 ? "subtract" : "paint";
    edit.at = scale3(random_direction(random), height);
    edit.shape = shapes[random_next(random) % (is_soft ? COUNT_OF(shapes) : 2)];
    edit.blend = is_soft ? random_between(random, 0.2f, 1) * edit.size : 0;
    print_edit(random, edit, moves);
}

static void clay(Random *random, int number)
{
    work_ball(random, number, true, false);
}

static void hard(Random *random, int number)
{
    work_ball(random, number, false, false);
}

static void moving(Random *random, int number)
{
    if (number == 0)
        printf("frames 1-%d fps=24\n", FRAMES);
    work_ball(random, number, true, true);
}

static void lattice(Random *random, int number)
{
    (void)number;
    const vec3 from = random_vector(random, -0.8f, 0.8f);
    printf("add capsule radius=0.005");
    print_vector("from", from);
    print_vector("to", add3(from, scale3(random_direction(random), 0.18f)));
    print_colour(random, from);
    printf("\n");
}

static void pile(Random *random, int number)
{
    const float distance = random_between(random, 0, 0.5f),
                size = random_between(random, 0.1f, 0.25f);
    const vec3 at = scale3(random_direction(random), distance);
    print_edit(random, (Edit){number % 3 == 2 ? "subtract" : "add", SPHERE, at, size, 0.1f}, false);
}

static const struct {
    const char *name, *summary;
    void (*print)(Random *random, int number);
} kinds[] = {
    {"clay", "a ball worked over with small soft edits, as real sculpts are", clay},
    {"hard", "spheres and capsules with no blends, which other tools can evaluate too", hard},
    {"lattice", "thin struts all through the cube: the most surface", lattice},
    {"pile", "wide soft edits on top of each other: the least pruning", pile},
    {"moving", "clay in which every edit moves, for 48 frames", moving},
};

int main(int argc, char **argv)
{
    const long edits = argc == 3 || argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    for (size_t kind = 0; edits > 0 && kind < COUNT_OF(kinds); kind++) {
        if (strcmp(argv[1], kinds[kind].name) == 0) {
            Random random = {random_hash(argc == 4 ? (uint32_t)strtoul(argv[3], NULL, 10) : 1)};
            for (int number = 0; number < edits; number++)
                kinds[kind].print(&random, number);
            return fclose(stdout) != 0;
        }
    }
    fprintf(stderr, "usage: make-sculpt KIND EDITS [SEED]\n");
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        fprintf(stderr, "  %-8s %s\n", kinds[kind].name, kinds[kind].summary);
    return 2;
}
