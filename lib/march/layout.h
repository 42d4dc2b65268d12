/* Bricks as rays are marched through them: a pyramid of levels, each with cells twice as wide as
 * the last. Shared by C and GLSL.
 *
 * Sample (i, j, k) of level L lies at 2^L (i, j, k) + BRICK_OFFSET voxels. A level is a run of
 * words: a directory, which gives the first word of each page within the level's span; pages, which
 * hold an entry for each of 16 x 16 x 16 places; and a record for each place that has a brick. */
#ifndef IMPASTO_MARCH_LAYOUT_H
#define IMPASTO_MARCH_LAYOUT_H

#include "brick/brick.h"

#define PYRAMID_LEVELS 20u

#define PAGE_SIDE 16
#define PAGE_LOGARITHM 4u
#define PAGE_PLACES 4096u
#define PAGE_SHIFT 6   /* from samples to pages */
#define LEVEL_MARGIN 8 /* no brick is more samples than this outside the pyramid's box */

/* An entry's low bits. Above them is half the first word of its record; or, if it has none, the
 * logarithm of the side of an aligned cube of places that have none. */
#define ENTRY_BRICK 1u
#define ENTRY_INSIDE 2u  /* with no brick: it lies inside the solid */
#define ENTRY_CROSSED 2u /* with one: its samples have both signs */
#define ENTRY_SURFACE 4u /* there are crossings here at level 0 */
#define ENTRY_THIN 8u    /* some of them belong to a part too thin for this level */
#define ENTRY_SHIFT 4u

/* A place with no brick is this many cells or more from the surface: at level 0, and above it. */
#define FINEST_CLEARANCE 0.85f
#define COARSE_CLEARANCE 1.5f

/* Coarse levels overstate distances a little, so fog reaches this much further than it should. */
#define FUZZ_MARGIN 1.15f

/* A record begins with the distances at 5 x 5 x 5 samples, so that it holds all the corners of its
 * cells. The high half of their last word is that of Brick.z_counts. If it has crossings, there
 * follow three masks of its crossed edges, and then the rest as in a Brick. */
#define RECORD_SIDE 5u
#define RECORD_COUNTS 31u
#define RECORD_MASKS 32u
#define RECORD_CROSSINGS 38u

STRUCT(PyramidHead)
{
    vec3 low; /* the box of the samples of level 0; whole numbers */
    vec3 high;
    float voxel;
    uint level_count;
    Material plain;              /* for a point whose own cannot be found */
    uint levels[PYRAMID_LEVELS]; /* each one's first word, from the head's */
};
ASSERT_SIZE(PyramidHead, 120);

/* Along an axis, the first and the last page of a level's span. */
#define FIRST_PAGE(low, level) ((((low) >> (level)) - LEVEL_MARGIN) >> PAGE_SHIFT)
#define LAST_PAGE(high, level) ((((high) >> (level)) + LEVEL_MARGIN) >> PAGE_SHIFT)

SHARED uint page_index(int x, int y, int z)
{
    return to_uint((x & 15) | (y & 15) << 4 | (z & 15) << 8);
}

SHARED uint entry_record(uint entry)
{
    return 2u * (entry >> ENTRY_SHIFT);
}

SHARED uint record_byte(uint x, uint y, uint z)
{
    return x + RECORD_SIDE * (y + RECORD_SIDE * z);
}

/* Where a word of a Brick that has crossings lies in its record. */
SHARED uint record_word(uint brick_word)
{
    return brick_word + (RECORD_CROSSINGS - BRICK_HEAD_WORDS);
}

#ifdef VULKAN
BUFFER8(PyramidHeads, PyramidHead);
#endif

#endif
