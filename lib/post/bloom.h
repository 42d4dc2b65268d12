/* Light that a lens scatters: a share of each pixel, larger for bright ones, is moved into a wide
 * halo. The halo's size goes with the picture's, and no light is added. */
#pragma once

#include "post/canvas.h"
#include "post/post.h"

/* Records the work, which changes the canvas's pixels. `pyramid` starts zeroed, and is kept from
 * frame to frame. If it `veils`, the halo gains alpha, as it must where colour is straight. */
bool bloom(const Canvas *canvas, GpuBuffer *pyramid, const PostOptions *options, bool veils,
           Gpu *gpu, Error *err);
