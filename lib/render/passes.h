/* What the passes that turn marks into a picture are given. Shared by C and GLSL. */
#ifndef IMPASTO_PASSES_H
#define IMPASTO_PASSES_H

#include "fog/froxels.h"
#include "view/lists.h"

/* Only the tiles of a picture that hold a mark are shaded. */
#define TILE_SIDE 8u
#define PASS_GROUP 64u /* invocations in a workgroup of any of these passes */

/* Along a side of the picture. Each sample moves its tiles, so that their seams do not show. */
SHARED uint tiles_along(uint pixels)
{
    return (pixels + 2u * (TILE_SIDE - 1u)) / TILE_SIDE;
}

/* Texel.owner: the instance, then these. */
#define OWNER_INSTANCE_BITS 21u
#define OWNER_INSTANCE ((1u << OWNER_INSTANCE_BITS) - 1u)
#define OWNER_LEVEL_BITS 6u
#define OWNER_RESTLESS 0x8000000u /* its look changes from picture to picture */
#define OWNER_FORMING 0xfc00000u  /* in place of a level: a cell of crystal that has no history */
#define OWNER_UNLIT 0x10000000u
#define OWNER_GROUND 0x20000000u
#define OWNER_SHADOWS_ONLY 0x40000000u
#define OWNER_OPENING 0x80000000u /* `aside` and `hidden` are not as usual; see opening.glsl */

/* An opening that adds nothing to what is seen through it. */
#define OWNER_RELAYED (OWNER_OPENING | OWNER_UNLIT)

/* A mote of a dissolve: no cluster has this level. See fade_motes.comp. */
#define OWNER_MOTE (OWNER_OPENING | 63u << OWNER_INSTANCE_BITS)

/* What one sample saw at a pixel that holds a mark: the surface buffer. */
STRUCT(Texel)
{
    float depth;
    uint normal;     /* in world space */
    uint red_green;  /* two halves, in linear light */
    uint blue_grain; /* two halves; the grain is over the depth */
    uint finish;     /* as in a Material */
    uint owner;
    uint aside;  /* aside_pack(): it is lit as if it lay this far from where it is seen */
    uint hidden; /* the splat's baked occlusion, or zero if it has none */
};
ASSERT_SIZE(Texel, 32);

/* Where a changing instance is at this picture and the one before. */
STRUCT(Trail)
{
    Transform now;
    Transform before;
    float trust; /* in the history of its colour */
};

#ifdef VULKAN
BUFFER_ALIGNED(Texels, Texel, 16);
BUFFER(Trails, Trail);
BUFFER(Works, Work);
BUFFER_ALIGNED(Sums, vec4, 16);
BUFFER_ALIGNED(Quads, uvec4, 16);
#endif

/* The views of a picture, in the order that they are kept in. */
#define VIEW_SAMPLE 0u
#define VIEW_NOW 1u
#define VIEW_BEFORE 2u

/* An outlook, as its own passes and those of the openings about it know it. */
STRUCT(Record)
{
    View views[3];
    ADDRESS(Texels) texels;
    ADDRESS(Sums) sums;
    ADDRESS(Sums) background; /* the fog before it */
    ADDRESS(Words) backdrop;
    ADDRESS(Instances) instances;
    ADDRESS(Trails) trails;
    ADDRESS(Lightings) lighting;
    uint backdrop_width;
    uint backdrop_height;
    float share; /* turns the sums into a mean; see record_of() */
    float background_share;
    uint trail_count;
    float trust;     /* in the history of the light */
    float unit;      /* its unit of length, in those of the outlook that shows it */
    float shrinking; /* log2 of that in the picture before, over that now */
    float zoom;      /* its pixel is that outlook's, times this, plus `shift` */
    vec2 shift;
    vec3 middle; /* its ground and its openings end this far from here */
    float reach;
    vec3 spare;
};
ASSERT_SIZE(Record, 3 * 144 + 128);

#ifdef VULKAN
BUFFER_ALIGNED(Records, Record, 16);

bool record_reaches(Record record, vec3 point)
{
    return distance(point, record.middle) <= record.reach;
}
#endif

/* A feature of the passes that shade and that sum, beside those of lighting.h: there is fog. */
#define VEIL_FOG 0x400u

/* The lists of an outlook's tiles, by how much lighting the pixels of each need at the most: all of
 * it; highlights, as on water and glass; or none, as in a portal. */
#define TILES_LIT 0u
#define TILES_GLAZED 1u
#define TILES_RELAYED 2u
#define TILE_LISTS 3u
#define TILES_SHIFT 24u /* two bits of the features of shade_beauty say which it takes */

/* Features of sift_tiles, above any flags of instances: leave out openings; fill all lists. */
#define LIST_SOLIDS 0x100000u
#define LIST_SORTED 0x200000u

#define SIEVE_OF_BODIES 0u
#define SIEVE_OF_HALOS 1u

/* A feature of resolve_splats. */
#define RESOLVE_MANY_INSTANCES 1u

/* A feature of the crystal's pass, beside those of lighting.h: the picture's pass is beauty. */
#define CRYSTAL_LIT 0x1000000u

STRUCT(SampleArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Instances) instances;
    ADDRESS(Entries) visible;
    ADDRESS(Lightings) lighting;
    ADDRESS(Works) tile_work;
    ADDRESS(Words) tiles; /* y above 16 bits of x */
    ADDRESS(Texels) texels;
    ADDRESS(Sums) sums;        /* for each pixel: colour and coverage, added over samples */
    ADDRESS(Longs) occlusions; /* see Crevices */
    ADDRESS(FogGrids) fog;
    ADDRESS(Sieves) sieves; /* in the sample's view */
    vec3 ground_colour;
    float ground_height;
    uint ground_owner;
    uint pass;           /* a Pass */
    float pooling;       /* of sky rays among neighbours, from 0 to 1 */
    uint changing_count; /* the instances that change come first */
};

/* The passes of an opening's shader, in two bits of its features above those of lighting.h. */
#define OPENING_MARK 0u
#define OPENING_AIM 1u
#define OPENING_COMPOSE 2u
#define OPENING_FINISH 3u
#define OPENING_PASS_SHIFT 24u
#define OPENING_DATA 0x8000000u /* a feature: the picture's pass is not beauty */

STRUCT(OpeningArguments)
{
    ADDRESS(Records) own;
    ADDRESS(Records) inner[2]; /* or `own` again, for a side that is not there */
    uint64_t effect;           /* what its Effect describes */

    ADDRESS(Lightings) lighting; /* of its inner view */
    ADDRESS(Works) claims;       /* if it is made of pieces: then the tiles that hold any */

    uint x; /* the rectangle that holds it */
    uint y;
    uint width;
    uint height;
    uint number;
    uint sides; /* a bit for each that is there */
    uint pass;  /* a Pass */
    vec3 sky;   /* stands in for the others */
};

STRUCT(SoftenArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Sums) sums;
    ADDRESS(Sums) softened;
};

STRUCT(PlaneArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Texels) texels;
    ADDRESS(Sums) sums;
    ADDRESS(Sums) shown; /* the sums, perhaps softened */
    ADDRESS(Words) colour;
    ADDRESS(Words) alpha;
    ADDRESS(Words) depth;
    ADDRESS(Sums) background; /* the fog before it */
    float share;              /* of each sample */
    float background_share;
    uint picture; /* its number */
    float depth_scale;
    uint floats; /* 1 if colour is three floats */
    uint spare;
};

STRUCT(MotionArguments)
{
    ADDRESS(Records) record;
    ADDRESS(Words) motion;
    ADDRESS(Words) approach;
    ADDRESS(Words) weight;
    uint weighed; /* 1 if there is a plane of weights */
    uint spare;
};

STRUCT(PanoramaArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Words) backdrop;
    PanoramaView panorama;
    uint width;
    uint height;
    float blur; /* a radius, at a depth of one */
    int taps;
};

STRUCT(BackdropArguments)
{
    ADDRESS(Views) views;
    ADDRESS(Words) backdrop;
    SkyLight sky;
    uint width;
    uint height;
    float studio;
    float blur; /* of things at infinity, in radians */
};

#endif
