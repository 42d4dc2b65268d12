/* Random sculpts, and volumes from text, for the evaluator's tests. */
#pragma once

#include <stdio.h>

#include "eval/refine.h"
#include "files.h"

enum { SHAPE_COUNT = 12, SCULPT_TEXT = 8192 };

typedef struct Script {
    char text[SCULPT_TEXT];
    size_t size;
} Script;

#define WRITE(script, ...) \
    ((script)->size +=     \
     (size_t)snprintf((script)->text + (script)->size, SCULPT_TEXT - (script)->size, __VA_ARGS__))

/* " key=a,b,c", with each number from `low` to `high`. */
static inline void write_random(Script *s, Random *random, const char *key, int count, float low,
                                float high)
{
    WRITE(s, " %s=", key);
    for (int i = 0; i < count; i++)
        WRITE(s, i ? ",%.4f" : "%.4f", (double)random_between(random, low, high));
}

/* A star, so that it never crosses itself. */
static inline void write_outline(Script *s, Random *random)
{
    const int corners = 4 + (int)(random_next(random) % 16);
    for (int i = 0; i < corners; i++) {
        const double angle = 2 * M_PI * i / corners, radius = random_between(random, 2, 8);
        WRITE(s, i ? ",%.4f,%.4f" : " points=%.4f,%.4f", radius * cos(angle), radius * sin(angle));
    }
}

/* One of the language's shapes, some ten units wide. */
static inline void write_shape(Script *s, Random *random, uint32_t shape)
{
    static const struct {
        const char *words;
        struct {
            const char *name;
            int count;
            float low, high;
        } keys[3];
    } shapes[SHAPE_COUNT] = {
        {"sphere", {{"radius", 1, 2, 7}}},
        {"box", {{"size", 3, 3, 12}}},
        {"cylinder", {{"radius", 1, 2, 6}, {"height", 1, 3, 12}}},
        {"torus", {{"radius", 1, 3, 6}, {"tube", 1, 1, 3}}},
        {"capsule", {{"from", 3, -5, 5}, {"to", 3, -5, 5}, {"radius", 1, 1, 4}}},
        {"cone", {{"radius", 1, 2, 7}, {"top", 1, 0, 3}, {"height", 1, 4, 12}}},
        {"prism sides=7", {{"radius", 1, 3, 7}, {"height", 1, 3, 12}}},
        {"pyramid", {{"size", 3, 5, 14}}},
        {"ellipsoid", {{"size", 3, 3, 14}}},
        {"superellipsoid", {{"size", 3, 5, 12}, {"power", 1, 1, 6}}},
        {"extrude", {{"height", 1, 3, 10}}},
        {"stroke", {{"points", 12, -6, 6}, {"radius", 4, 0.5f, 3}}},
    };
    WRITE(s, " %s", shapes[shape].words);
    for (int i = 0; i < 3 && shapes[shape].keys[i].name; i++)
        write_random(s, random, shapes[shape].keys[i].name, shapes[shape].keys[i].count,
                     shapes[shape].keys[i].low, shapes[shape].keys[i].high);
    if (strcmp(shapes[shape].words, "extrude") == 0)
        write_outline(s, random);
}

static inline bool chance(Random *random, uint32_t one_in)
{
    return random_next(random) % one_in == 0;
}

/* The group `askew`, whose stretch shears what is turned inside it. */
static inline void write_group(Script *s, Random *random)
{
    WRITE(s, "group askew");
    write_random(s, random, "scale", 3, 0.6f, 1.5f);
    write_random(s, random, "rotate", 3, 0, 360);
    WRITE(s, "\n");
}

/* An edit that may be turned, stretched, sheared, rounded and hollow. Its line is not ended. */
static inline void write_edit(Script *s, Random *random, const char *operation, uint32_t shape)
{
    WRITE(s, "%s", operation);
    write_shape(s, random, shape);
    write_random(s, random, "at", 3, -5, 5);
    if (!chance(random, 4))
        write_random(s, random, "rotate", 3, 0, 360);
    if (chance(random, 2))
        write_random(s, random, "scale", 3, 0.2f, 2);
    if (chance(random, 3))
        write_random(s, random, "round", 1, 0, 2);
    if (chance(random, 5))
        write_random(s, random, "hollow", 1, 0.2f, 2);
    if (chance(random, 4))
        WRITE(s, " in=askew");
}

typedef struct Loaded {
    Sculpt sculpt;
    Pose pose;
    Volume volume;
} Loaded;

/* The text's first frame, on a grid that holds all of it. */
static inline void load(Loaded *l, const char *text, double voxel)
{
    Error err = {0};
    Input in = memory_input(text, strlen(text));
    *l = (Loaded){0};
    const bool ok = sculpt_read(&l->sculpt, &in, 0, &err) && pose_set(&l->pose, &l->sculpt, 1, &err)
                    && kernels_choose(&l->volume.kernels, &err);
    assert_that(ok, "%s, in\n%s", err.message, text);
    const Extent room = extent_is_empty(&l->pose.extent) ? (Extent){0} : l->pose.extent;
    const Extent grown = extent_grown(room, voxel);
    const Grid grid = grid_over(&grown, voxel);
    assert_ok(volume_set(&l->volume, &l->pose, &grid, &err));
    input_close(&in);
}

static inline void unload(Loaded *l)
{
    volume_free(&l->volume);
    pose_free(&l->pose);
    sculpt_free(&l->sculpt);
}
