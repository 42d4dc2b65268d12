/* The pictures that a frame is resolved from, kept on the device. */
#pragma once

#include "post/canvas.h"

/* What is kept of each picture. Its buffers serve later pictures once it has left the window. */
typedef struct Layer {
    GpuBuffer planes; /* colour, then alpha */
    GpuBuffer links;  /* to the picture before; made only once something in the window moves */
    bool is_still, is_linked;
} Layer;

/* Starts zeroed; gpu_close() frees it. */
typedef struct Window {
    Picture picture;                         /* the newest */
    Layer layers[PICTURE_HISTORY_LIMIT + 1]; /* by age; its history says how many are in use */
    GpuBuffer planes[PLANE_COUNT];           /* the newest picture's others */
} Window;

/* Copies a picture in, and drops those that are not in its history. */
bool window_add(Window *window, const Picture *picture, const uint8_t *bytes, Gpu *gpu, Error *err);

/* Whether nothing changed in the whole window. */
bool window_is_still(const Window *window);

/* Gives links to every picture that has none yet. */
bool window_link(Window *window, Gpu *gpu, Error *err);

/* Where shaders find the picture of this age. */
Past window_past(const Window *window, uint32_t age);
