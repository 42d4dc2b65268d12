/* A coarse model of some bricks, for all that only splats can do: lamps' shadows, the grids that
 * hide the sky, brush strokes, and measuring the scene. */
#pragma once

#include "brick/bricks.h"
#include "splat/model.h"

/* The head of a bricks stream's proxies, whose voxel is one, two or four of its own. */
StreamHead proxy_head(const StreamHead *head);

/* Replaces what `model` holds. The reader is the bricks' own. */
bool proxy_build(Model *model, const Bricks *bricks, const StreamReader *reader, Error *err);
