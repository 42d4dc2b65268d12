/* From a voxel to its splats. Shared by C and GLSL.
 *
 * Where the field is nearly linear, a voxel has a splat if its centre is within half a voxel of the
 * surface: one to each square voxel, at the centre's foot. A rough voxel, one at a crease or on a
 * thin part, is instead sampled at eight seeds, and has a splat for each face that they find. Each
 * splat is then settled on the surface by Newton's method. */
#ifndef IMPASTO_SURFACE_H
#define IMPASTO_SURFACE_H

#include "eval/field.h"
#include "splat/splat.h"

#define SEEDS 8u
#define FACES 3u /* the most splats that a voxel has */
#define SETTLE_STEPS 4u

#define SEED_REACH (0.5f * HALF_DIAGONAL) /* from the centre of its voxel */
#define OWN_REACH 0.51f    /* half a voxel, and a little, so that no point falls between two */
#define SAME_FACE 0.7f     /* the least cosine between two normals of one face */
#define THIN_PART 0.62f    /* a thinner part may have no seed on one of its sides */
#define EDGE_SETBACK 0.62f /* discs this far from a convex edge cover it, and hardly overhang */
#define SMOOTH_ERROR 0.04f /* so near a smooth surface, one more step needs no check */

/* A point near the surface, with the unit normal there. */
STRUCT(Foot)
{
    real3 position;
    real3 normal;
    real height; /* of the point that it was found from, above the surface; FAR if there is none */
};

LANED Foot foot_of(real3 p, Sample s)
{
    const real scale = 1.0f / norm(s.gradient);
    Foot foot;
    foot.normal = times(s.gradient, scale);
    foot.height = s.distance * scale;
    foot.position = stepped(p, foot.normal, -foot.height);
    return foot;
}

LANED flag has_foot(Foot foot)
{
    return below(foot.height, FAR);
}

STRUCT(Voxel)
{
    Foot foot;
    flag is_smooth; /* and has a splat, near the foot */
    flag is_rough;  /* and may hold surface */
};

/* `s` is the field at its centre. */
LANED Voxel voxel_of(real3 centre, Sample s)
{
    Voxel v;
    v.foot = foot_of(centre, s);
    v.is_rough = both(below(s.margin, 0.0f), below(magnitude(s.distance), HALF_DIAGONAL));
    v.is_smooth = unless(below(magnitude(v.foot.height), OWN_REACH), v.is_rough);
    return v;
}

/* From a voxel's centre to one of its seeds, along X, Y or Z. */
SHARED float seed_offset(uint seed, uint axis)
{
    return (seed >> axis & 1u) != 0u ? 0.25f : -0.25f;
}

/* A seed's foot, if that lies in the seed's voxel. `s` is the field at the seed. */
LANED Foot seed_foot(real3 centre, real3 seed, Sample s)
{
    Foot foot = foot_of(seed, s);
    const real3 offset = minus(foot.position, centre);
    const real reach =
        greater(magnitude(offset.x), greater(magnitude(offset.y), magnitude(offset.z)));
    foot.height = pick(below(reach, OWN_REACH), foot.height, FAR);
    return foot;
}

/* The deepest seed that is left leads the next face, since one that is outside may lie off an edge,
 * with a normal that is of neither face. */
LANED Foot deeper_of(Foot a, Foot b)
{
    const flag takes_b = below(b.height, a.height);
    a.height = pick(takes_b, b.height, a.height);
    a.normal = pick3(takes_b, b.normal, a.normal);
    return a;
}

/* The seeds' feet whose normals are like the leader's, as they are gathered. */
STRUCT(Face)
{
    Foot leader;
    real3 sum; /* about the leader's position, which is only that of some seed */
    real count;
    real height_left; /* of the last seed offered: FAR if it joined */
};

LANED Face face_led_by(Foot leader)
{
    Face face;
    face.leader = leader;
    face.sum = real3(0.0f, 0.0f, 0.0f);
    face.count = face.height_left = spread(0.0f);
    return face;
}

LANED Face face_offered(Face face, Foot seed)
{
    const flag joins =
        both(has_foot(seed), below(SAME_FACE, inner(seed.normal, face.leader.normal)));
    face.sum = pick3(joins, plus(face.sum, minus(seed.position, face.leader.position)), face.sum);
    face.count += pick(joins, 1.0f, 0.0f);
    face.height_left = pick(joins, FAR, seed.height);
    return face;
}

LANED Foot face_mean(Face face)
{
    Foot mean = face.leader;
    mean.position = stepped(mean.position, face.sum, 1.0f / greater(face.count, 1.0f));
    mean.height = pick(below(0.0f, face.count), mean.height, FAR);
    return mean;
}

/* A splat, before it is packed. */
STRUCT(Settled)
{
    Foot foot;
    Matter matter;
    flag is_found;
    flag is_thin;
};

/* Newton's method, for the lanes that are `wanted`. A rough voxel's splat settles a grain inside
 * the solid, where the gradient is that of a face rather than of an edge. */
LANED Settled project(List list, Foot start, flag wanted, flag is_rough)
{
    const real tolerance = pick(is_rough, 0.5f * list.grain, maxf(SMOOTH_ERROR, list.grain));
    const real depth = pick(is_rough, list.grain, 0.0f);
    real3 p = stepped(start.position, start.normal, -depth);
    Settled s;
    for (uint i = 0u; i < SETTLE_STEPS; i++) {
        s.matter = matter_at(list, p, true);
        s.foot = foot_of(p, s.matter.field);
        const real error = s.foot.height + depth;
        s.is_found = below(magnitude(error), tolerance);
        if (!any_lane(unless(wanted, s.is_found)))
            break;
        p = pick3(s.is_found, p, stepped(p, s.foot.normal, -between(error, -0.5f, 0.5f)));
    }
    const real3 moved = minus(s.foot.position, start.position);
    s.is_found = both(both(s.is_found, wanted), below(inner(moved, moved), 0.3f));
    s.is_thin = s.is_found;
    return s;
}

/* What the field shows THIN_PART under a splat. */
STRUCT(Depths)
{
    flag is_thin;
    real3 retreat; /* the move along its face that would set it back from a convex edge */
};

/* If another face is the nearest one down there, the field gives that face's plane. */
LANED Depths sound_depths(List list, Foot splat)
{
    const real3 deep = stepped(splat.position, splat.normal, spread(-THIN_PART));
    const Foot under = foot_of(deep, field_at(list, deep));
    const real cosine = inner(under.normal, splat.normal);
    const real3 outwards = stepped(under.normal, splat.normal, -cosine);
    const real sine = norm(outwards);
    const real to_edge = -(under.height + THIN_PART * cosine) / sine;
    const flag is_edge = both(below(-0.6f, cosine), below(cosine, 0.8f));

    Depths depths;
    depths.is_thin = unless(below(0.0f, under.height), is_edge);
    depths.retreat = times(
        outwards, pick(is_edge, between(to_edge - EDGE_SETBACK, -EDGE_SETBACK, 0.0f) / sine, 0.0f));
    return depths;
}

/* A rough voxel's splat must also prove that it is between solid and air, since the field touches
 * zero where a cut is flush with a face, and where two solids meet. */
LANED Settled settle(List list, Foot start, flag is_rough, Style style)
{
    Settled s;
    flag wanted = has_foot(start);
    flag is_thin = unless(wanted, wanted);
    for (uint attempt = 0u; attempt < 2u; attempt++) {
        s = project(list, start, wanted, is_rough);
        /* One that has slid onto another face lies on a crease, which has splats enough. */
        const flag slid = both(is_rough, below(inner(s.foot.normal, start.normal), 0.9f));
        if (attempt == 0u && any_lane(both(s.is_found, is_rough))) {
            const Depths depths = sound_depths(list, s.foot);
            const flag moves = both(unless(both(s.is_found, is_rough), slid),
                                    below(0.01f, inner(depths.retreat, depths.retreat)));
            is_thin = both(is_rough, depths.is_thin);
            start.position = pick3(moves, plus(s.foot.position, depths.retreat), start.position);
            wanted = unless(s.is_found, unless(slid, is_thin));
            if (any_lane(moves))
                continue;
        }
        s.is_found = unless(s.is_found, unless(slid, is_thin));
        break;
    }
    s.is_thin = is_thin;
    s.is_found = both(s.is_found, is_in_box(s.foot.position, style, 0.0f));
    if (any_lane(both(s.is_found, is_rough))) {
        const real3 above = stepped(s.foot.position, s.foot.normal, spread(4.0f * list.grain));
        s.is_found =
            unless(s.is_found, both(is_rough, below(field_at(list, above).distance, 0.0f)));
    }
    return s;
}

/* linear_to_srgb() to within 0.02 of a byte's step, as a polynomial in the fourth root. */
LANED real quick_srgb(real linear)
{
    const real t = root(root(greater(linear, 0.0f)));
    const real curve =
        -0.0650813f + t * (0.1999536f + t * (1.1120896f + t * (-0.3234317f + t * 0.0764925f)));
    return pick(below(linear, 0.0031308f), linear * 12.92f, curve);
}

/* In sRGB: blue for one edit, green for 4, yellow for 16, and red for 64 or more. */
SHARED vec3 heat_colour(uint edits)
{
    const float level = 0.5f * log2f(to_float(edits));
    return vec3(clampf(level - 1.0f, 0.0f, 1.0f), clampf(minf(level, 3.0f - level), 0.0f, 1.0f),
                clampf(1.0f - level, 0.0f, 1.0f));
}

/* Turns the colour to sRGB, or to the heat of that many edits. */
LANED Matter as_shown(Matter m, Style style, uint edits)
{
    m.colour = real3(quick_srgb(m.colour.x), quick_srgb(m.colour.y), quick_srgb(m.colour.z));
    if (style.heat != 0u) {
        m.colour = spread3(heat_colour(edits));
        m.finish = real3(0.0f, 0.0f, 0.0f);
        m.opacity = spread(1.0f);
    }
    return m;
}

/* The same, and turns the position to the user's units. */
LANED Settled styled(Settled s, Style style, uint edits)
{
    s.matter = as_shown(s.matter, style, edits);
    s.foot.position = times(s.foot.position, style.voxel);
    return s;
}

#endif
