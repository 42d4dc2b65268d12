/* What the bake's rays travel through, and what its passes are given. Shared by C and GLSL. */
#ifndef IMPASTO_TRACING_H
#define IMPASTO_TRACING_H

#include "light/lighting.h"

#define BAKE_GROUP 64u /* invocations in a workgroup of any of these passes */
#define SLICE_RAYS 32u /* that one invocation follows */
#define BEACON_LIMIT 32u

/* Features of the passes that gather, beside LIGHT_PANORAMA. */
#define GATHER_FAR 1u
#define GATHER_GROUND 2u

/* A facet's box may pass its cell by this share of it, so that neighbours overlap. */
#define FACET_MARGIN 0.125f
#define FACET_STEPS 204.0f /* of its box's corners, in a cell */

#define CELL_COUNT_BITS 4u

/* The splats in one cell that face one way: the part of a plane that lies within a box. Lengths are
 * in cells, from the cell's corner. */
STRUCT(Facet)
{
    uint plane; /* signed bytes of the normal, then a byte of opacity */
    uint low;   /* bytes of the box's corner; see facet_corner() */
    uint high;  /* the same, then a byte that is one more than its beacon if it has one */
    float offset;
};

SHARED vec3 facet_normal(Facet facet)
{
    return scale3(vec3(signed_bits_of(facet.plane, 0u, 8u), signed_bits_of(facet.plane, 8u, 8u),
                       signed_bits_of(facet.plane, 16u, 8u)),
                  1.0f / 127.0f);
}

SHARED vec3 facet_corner(uint word)
{
    return sub3(
        scale3(vec3(byte_fraction(word, 0u), byte_fraction(word, 1u), byte_fraction(word, 2u)),
               255.0f / FACET_STEPS),
        vec3(FACET_MARGIN, FACET_MARGIN, FACET_MARGIN));
}

/* Surfel.flags: a wall may stand on it, with light on only one side; it shows its own colour. */
#define SURFEL_PARTED 1u
#define SURFEL_UNLIT 2u

/* What lighting needs of a facet. */
STRUCT(Surfel)
{
    vec3 position;
    uint normal;
    uint albedo; /* rgb9e5_pack() */
    uint glow;   /* the same, of the radiance that it gives off */
    uint reach;  /* a byte for each axis: how far it runs from its position, in cells */
    uint flags;
};
ASSERT_SIZE(Surfel, 32);

/* A box about glowing facets. Rays are aimed at it, since few would find it by chance. */
STRUCT(Beacon)
{
    vec3 centre;
    vec3 reach;
    float power;
    uint spare;
};
ASSERT_SIZE(Beacon, 32);

/* Where one probe looks from. */
STRUCT(Lookout)
{
    vec3 position;
    uint probe;
};

STRUCT(Gathered)
{
    Harmonics light;
    float backs; /* the share of its rays that met the inside of a solid */
};

/* A probe with a larger share than this is buried. */
#define MOST_BACKS 0.3f

/* Rays that met backs found nothing, and the others stand for them. */
SHARED Harmonics gathered_light(Gathered sum, Gathered glow)
{
    return harmonics_mix(sum.light, 1.0f / maxf(1.0f - sum.backs, 0.5f), glow.light, 1.0f);
}

#ifdef VULKAN
BUFFER_ALIGNED(Facets, Facet, 16);
BUFFER_ALIGNED(Surfels, Surfel, 16);
BUFFER_ALIGNED(Beacons, Beacon, 16);
BUFFER_ALIGNED(Lookouts, Lookout, 16);
BUFFER(Gathereds, Gathered);
#endif

/* Surfaces as facets, in a grid whose bricks are as in view/grid.glsl. */
STRUCT(ShellGrid)
{
    ADDRESS(Longs) bricks;
    ADDRESS(Words) firsts; /* for each brick, where its cells that are set begin in `cells` */
    ADDRESS(Words) cells;  /* the first facet, above CELL_COUNT_BITS of their count */
    ADDRESS(Facets) facets;
    ADDRESS(Surfels) surfels;
    ADDRESS(Words) direct; /* for each: the radiance that the lights alone give it */
    ADDRESS(Words) values; /* for each: all that it reflects; or in a model, its occlusion */
    vec3 corner;
    float cell;
    vec3 size;  /* in cells */
    uint count; /* of surfels */
};
ASSERT_SIZE(ShellGrid, 88);

#ifdef VULKAN
BUFFER8(ShellGrids, ShellGrid);
#endif

STRUCT(SurfelArguments)
{
    ADDRESS(ShellGrids) shell;
    ADDRESS(Lightings) lighting;
    uint first;
    float reach; /* of occlusion */
};

STRUCT(GatherArguments)
{
    ADDRESS(ShellGrids) near;
    ADDRESS(ShellGrids) far; /* for rays that leave the near one */
    ADDRESS(Lightings) lighting;
    ADDRESS(Lookouts) lookouts;
    ADDRESS(Gathereds) glows; /* for each probe: what comes straight from all that glows */
    ADDRESS(Gathereds) sums;  /* and all else */
    ADDRESS(Beacons) beacons;
    ADDRESS(Words) horizon; /* the radiance of a matte ground beyond the shells */
    uint beacon_count;
    uint count; /* of lookouts */
    uint slice;
    uint rays; /* in all slices */
};

STRUCT(SpreadArguments)
{
    ADDRESS(ShellGrids) shell;
    ADDRESS(Clusters) clusters;
    ADDRESS(Words) words;
    ADDRESS(Words) hidden; /* for each cluster, CLUSTER_SPLATS words */
    uint count;            /* of clusters */
    uint spare;
};

#endif
