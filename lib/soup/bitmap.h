/* The pictures that are wrapped round a mesh, and filtered look-ups in them. */
#pragma once

#include "base/shared.h"
#include "image/image.h"

enum { BITMAP_SIDE_LIMIT = 16384, BITMAP_LEVELS = 15, BITMAP_NAME_SIZE = 1024 };

/* What a picture's bytes mean. */
typedef enum BitmapUse {
    BITMAP_COLOUR, /* sRGB, whose alpha means nothing */
    BITMAP_SHEER,  /* sRGB with straight alpha */
    BITMAP_DATA,   /* linear */
    BITMAP_MASK,   /* alpha: its own if that varies, or else its grey */
} BitmapUse;

typedef struct BitmapLevel {
    int32_t width, height;
    uint8_t (*texels)[4]; /* the top row first */
} BitmapLevel;

typedef struct Bitmap {
    BitmapUse use;
    char name[BITMAP_NAME_SIZE];
    uint8_t *file; /* its bytes, until they are decoded */
    size_t file_size;
    BitmapLevel levels[BITMAP_LEVELS]; /* each half the size of the one before */
    int level_count;
} Bitmap;

typedef enum Wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

typedef struct Sampler {
    Wrap wraps[2];
    bool blocky; /* enlarged texels are squares */
} Sampler;

/* The patch of a picture that one splat stands for, as a row of look-ups. */
typedef struct Footprint {
    float level;
    int taps;
    vec2 step;
} Footprint;

/* Whether a file is of a format that can be decoded. */
bool bitmap_recognise(Bytes file);

/* Makes the levels from such a file. */
bool bitmap_decode(Bitmap *bitmap, const char *mesh_name, Error *err);

/* Places run from 0 to 1 across and up the picture. The arguments are how far a place moves with
 * a step of one voxel along the surface, in each of two directions at right angles. */
Footprint bitmap_footprint(const Bitmap *bitmap, vec2 one, vec2 other);

Pixel bitmap_look(const Bitmap *bitmap, Sampler sampler, vec2 place, Footprint footprint);

void bitmap_free(Bitmap *bitmap);
