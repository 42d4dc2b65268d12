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

#define OWN_REACH 0.51f    /* half a voxel, and a little, so that no point falls between two */
#define SAME_FACE 0.7f     /* the least cosine between two normals of one face */
#define THIN_PART 0.55f    /* a thinner part may have no seed on one of its sides */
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

LANED Voxel voxel_at(List list, real3 centre)
{
    const Sample s = field_at(list, centre);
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

/* A seed's foot, if that lies in the seed's voxel. */
LANED Foot seed_foot(List list, real3 centre, real3 seed)
{
    Foot foot = foot_of(seed, field_at(list, seed));
    const real3 offset = minus(foot.position, centre);
    const real reach =
        greater(magnitude(offset.x), greater(magnitude(offset.y), magnitude(offset.z)));
    foot.height = pick(below(reach, OWN_REACH), foot.height, FAR);
    return foot;
}

STRUCT(Seeds)
{
    Foot feet[SEEDS];
};

STRUCT(Faces)
{
    Foot feet[FACES];
};

/* Groups the seeds' feet by normal, and gives the mean of each group. The deepest seed leads each,
 * since one that is outside may lie off an edge, with a normal that is of neither face. */
LANED Faces faces_of(Seeds seeds)
{
    Faces faces;
    UNROLLED for (uint f = 0u; f < FACES; f++)
    {
        Foot face = seeds.feet[0];
        UNROLLED for (uint i = 1u; i < SEEDS; i++)
        {
            const flag deeper = below(seeds.feet[i].height, face.height);
            face.height = pick(deeper, seeds.feet[i].height, face.height);
            face.normal = pick3(deeper, seeds.feet[i].normal, face.normal);
        }
        const real3 base = face.position;
        real3 sum = real3(0.0f, 0.0f, 0.0f);
        real count = spread(0.0f);
        UNROLLED for (uint i = 0u; i < SEEDS; i++)
        {
            const flag joins = both(has_foot(seeds.feet[i]),
                                    below(SAME_FACE, inner(seeds.feet[i].normal, face.normal)));
            sum = pick3(joins, plus(sum, minus(seeds.feet[i].position, base)), sum);
            count += pick(joins, 1.0f, 0.0f);
            seeds.feet[i].height = pick(joins, FAR, seeds.feet[i].height);
        }
        face.position = stepped(base, sum, 1.0f / greater(count, 1.0f));
        face.height = pick(below(0.0f, count), face.height, FAR);
        faces.feet[f] = face;
    }
    return faces;
}

/* A splat, before it is packed. */
STRUCT(Settled)
{
    Foot foot;
    Matter matter;
    flag is_found;
    flag is_thin;
};

/* A rough voxel's splat must prove that it is between solid and air, since the field also touches
 * zero where a cut is flush with a face, and where two solids meet. It settles a grain inside the
 * solid, where the gradient is also that of a face rather than of an edge. */
LANED Settled settle(List list, Foot start, flag is_rough, Style style)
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
        if (!any_lane(unless(has_foot(start), s.is_found)))
            break;
        p = pick3(s.is_found, p, stepped(p, s.foot.normal, -between(error, -0.5f, 0.5f)));
    }
    const real3 moved = minus(s.foot.position, start.position);
    s.is_found =
        both(both(s.is_found, has_foot(start)),
             both(below(inner(moved, moved), 0.3f), is_in_box(s.foot.position, style, 0.0f)));
    s.is_thin = both(is_rough, s.is_found);
    if (!any_lane(s.is_thin))
        return s;

    flag in_air = s.is_thin;
    flag was_in_air = in_air;
    for (uint i = 0u; i < 2u; i++) { /* above the splat, then under it */
        const float height = i == 0u ? 4.0f * list.grain : -THIN_PART;
        was_in_air = in_air;
        in_air = below(
            0.0f, field_at(list, stepped(s.foot.position, s.foot.normal, spread(height))).distance);
    }
    /* A splat that has slid onto another face lies on a crease, which has splats enough. */
    const flag kept_face = below(0.9f, inner(s.foot.normal, start.normal));
    s.is_found = unless(s.is_found, unless(is_rough, both(was_in_air, either(kept_face, in_air))));
    s.is_thin = both(s.is_thin, in_air);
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

/* Turns the colour to sRGB, and the position to the user's units. */
LANED Settled styled(Settled s, Style style, uint edits)
{
    const real3 c = s.matter.colour;
    s.matter.colour = real3(quick_srgb(c.x), quick_srgb(c.y), quick_srgb(c.z));
    s.foot.position = times(s.foot.position, style.voxel);
    if (style.heat != 0u) {
        s.matter.colour = spread3(heat_colour(edits));
        s.matter.finish = real3(0.0f, 0.0f, 0.0f);
        s.matter.opacity = spread(1.0f);
    }
    return s;
}

#endif
