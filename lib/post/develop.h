/* Turns a canvas into the bytes that an output format is written from. */
#pragma once

#include "post/canvas.h"
#include "post/post.h"

/* What `bytes` holds, in rows of plane_pitch():
 *   png       four bytes a pixel
 *   y4m       a byte of luma a pixel; from `second`, a word of chroma for each 4 by 2 pixels
 *   pfm, exr  a Pixel, but premultiplied; from `second`, for exr, the depth plane
 *   frames    the planes of `picture` */
typedef struct Print {
    Picture picture;
    GpuBuffer bytes;
    size_t second;
} Print;

/* Compiles what the beauty pass needs. */
void develop_prepare(Gpu *gpu, PostFormat format);

/* Records the work, which may change the canvas's pixels. */
bool develop(Print *print, const Canvas *canvas, PostFormat format, const PostOptions *options,
             Gpu *gpu, Error *err);
