/* What the passes that paint a sample are given. Shared by C and GLSL. */
#ifndef IMPASTO_PAINTING_H
#define IMPASTO_PAINTING_H

#include "paint/look.h"
#include "render/passes.h"

/* A piece of work on one instance. */
STRUCT(Task)
{
    uint instance;
    uint number; /* of a bunch or a stroke */
    uint part;   /* of a stroke; see tasks.glsl */
};

/* Culling goes from runs of bunches, to bunches, to parts of strokes. */
#define LIST_RUNS 0u
#define LIST_BUNCHES 1u
#define LIST_PARTS 2u
#define LISTS 3u
#define PARTS_SHARE 4u /* the last list is this many times as long as each other */
#define RUN_BUNCHES PASS_GROUP

/* After drawing, two of them list claimed places instead: words, with y above 16 bits of x. */
#define LIST_QUADS LIST_BUNCHES
#define LIST_PIXELS LIST_PARTS
#define RUN_QUADS 8u /* that one invocation lists */

/* Along a side of the picture; see quads.glsl. */
SHARED uint quads_along(uint pixels)
{
    return pixels / 2u + 1u;
}

#ifdef VULKAN
BUFFER(Tasks, Task);
#endif

/* Features of the passes: the lens is open, some splats are not opaque, there is an underlay to
 * show under the highlights of suns, and the view is a sun's shadow map. */
#define PAINT_BLURRED 1u
#define PAINT_SHEER 2u
#define PAINT_GLARE 4u
#define PAINT_CAST 8u
#define PAINT_SPRIGS 16u /* some brushes are models */
#define PAINT_QUADS 32u  /* the list is LIST_QUADS */
#define PAINT_CLIPPED 64u

STRUCT(PaintArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Instances) instances;
    ADDRESS(Entries) visible;
    ADDRESS(Looks) looks;
    ADDRESS(Tallies) tally;
    ADDRESS(Works) work;    /* for each list */
    ADDRESS(Tasks) tasks;   /* the lists, one after another */
    ADDRESS(Words) horizon; /* the high word of each tile's deepest mark */
    ADDRESS(Longs)
    canvas;              /* for each pixel and then each quad, the stroke on top; see canvas.glsl */
    ADDRESS(Words) hull; /* and what lies beneath it */
    ADDRESS(Texels) texels;
    ADDRESS(Lightings) lighting;
    uint instance_count;
    uint list_capacity;
    uint omitted; /* as a World has it */
    uint spare;
};

#endif
