/* Pictures on their way from the device to the stream. One is written while the next is rendered.
 * Private to this folder. */
#pragma once

#include "frame/frame.h"
#include "view/draw.h"

typedef struct Exposure {
    Picture picture;
    GpuBuffer buffer; /* the planes, and after them the rasteriser's Totals */
    GpuTicket ticket;
    int32_t frame; /* of the stream, which a lead-in shares with its picture proper */
} Exposure;

/* The caller sets the first three members, and zeroes the rest. */
typedef struct Reel {
    Gpu *gpu;
    StreamWriter *writer;
    int history;

    Exposure *exposures; /* a ring */
    size_t size;
    size_t taken, written;
    int32_t frame; /* that the stream is in, once anything is written */
    Totals totals; /* as of the last one written */
} Reel;

/* The place for the next picture, with room for `picture`. NULL on failure. */
Exposure *reel_take(Reel *reel, const Picture *picture, int32_t frame, Error *err);

/* Submits that picture, and writes the one before it. */
bool reel_wind(Reel *reel, const Rasteriser *rasteriser, Error *err);

/* Writes the last picture. */
bool reel_finish(Reel *reel, Error *err);

void reel_free(Reel *reel);
