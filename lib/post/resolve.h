/* Blends a window of noisy pictures into one. */
#pragma once

#include "post/window.h"

/* Starts zeroed; gpu_close() frees it. */
typedef struct Resolver {
    GpuBuffer pasts, pixels;
    GpuBuffer gleanings, evidence, verdicts; /* as shaders/post/history.glsl describes */
} Resolver;

/* Compiles what a still of the beauty pass needs. */
void resolve_prepare(Gpu *gpu);

/* Records the work. The result depends on nothing but the pictures in the window, and points into
 * both the window and the resolver. */
bool resolve(Canvas *canvas, Resolver *resolver, Window *window, Gpu *gpu, Error *err);
