/* Rendering a scene's frames, each with the earlier pictures that splat-taa will blend it with. */
#pragma once

#include "frame/frame.h"
#include "gpu/gpu.h"
#include "scene/scene.h"

enum { RENDER_SAMPLE_LIMIT = 65536 };

typedef struct RenderOptions {
    ImageSize size;
    int samples; /* in each picture */
    int history; /* pictures that precede each frame's own */
    Pass pass;
    bool no_cull; /* draw all of every model in view, at its finest */
    const FrameList *frames;
} RenderOptions;

/* The history that brings an image to 32 samples. */
int render_usual_history(int samples);

/* Writes a whole frames stream, and reads the scene's streams to their ends. `source` is the
 * stream that the scene came from. Each frame is the same bytes whichever others are rendered. */
bool render_film(StreamWriter *writer, Gpu *gpu, Scene *scene, const StreamReader *source,
                 const RenderOptions *options, Report *report, Error *err);
