/* The field of a list of edits, and which of them a cell needs. Shared by C and GLSL. */
#ifndef IMPASTO_FIELD_H
#define IMPASTO_FIELD_H

#include "eval/cores.h"
#include "eval/pieces.h"

#define HALF_DIAGONAL 0.8661f /* of a voxel */

#ifdef VULKAN
#define ONLY_PLAIN_CORES HAS(FEATURE_PLAIN_CORES)
#else
#define ONLY_PLAIN_CORES false
#endif

/* An offset from the edit's centre, in its core's space. */
LANED real3 turned(Edit edit, real3 offset)
{
    return real3(inner(spread3(edit.x), offset), inner(spread3(edit.y), offset),
                 inner(spread3(edit.z), offset));
}

/* From a core's space to that of its pieces. */
LANED real3 chain_point(Edit edit, real3 p)
{
    if (edit.core == CORE_STROKE)
        return p;
    return edit.core == CORE_LATHE ? real3(column(p, 0.0f).distance, 0.0f, p.y)
                                   : real3(p.x, 0.0f, p.z);
}

/* The cores that have pieces. */
LANED Sample chained_core(List list, Edit edit, real3 p, float rivals)
{
    const Sample s = chain(chain_point(edit, p), list.pieces, edit.first_piece, edit.piece_count,
                           edit.core != CORE_STROKE, rivals);
    if (edit.core == CORE_STROKE)
        return s;
    return edit.core == CORE_LATHE ? revolved(s, column(p, 0.0f)) : extruded(s, p, edit.size.y);
}

LANED Sample elliptic_core(real3 p, vec3 size, bool oval, float inset)
{
    Sample s = ellipsoid(oval ? real3(p.x, 0.0f, p.z) : p,
                         oval ? vec3(size.x, maxf(size.x, size.z), size.z) : size);
    if (!oval)
        return s;
    s.distance += inset;
    return extruded(s, p, size.y);
}

/* The cores that have axes of their own, at a point in that space. */
LANED Sample turned_core(List list, Edit edit, real3 p, float rivals)
{
    const uint core = edit.core;
    const vec3 size = edit.size;
    if (core == CORE_BOX)
        return box(p, size);
    if (core == CORE_CYLINDER)
        return extruded(column(p, size.x), p, size.y);
    if (core == CORE_RING || ONLY_PLAIN_CORES)
        return ring(p, size.x);
    if (core == CORE_ELLIPSOID || core == CORE_OVAL)
        return elliptic_core(p, size, core == CORE_OVAL, edit.round);
    if (core == CORE_SUPER)
        return superellipsoid(p, size, edit.power);
    if (core == CORE_PYRAMID)
        return pyramid(p, size, edit.ridge);
    return chained_core(list, edit, p, rivals);
}

/* The shape of one of the list's edits. `rivals` is RIVAL_REACH if the margin is
 * wanted, and otherwise zero. */
LANED Sample shape_at(List list, Edit edit, real3 p, float rivals)
{
    const uint core = edit.core;
    const real3 offset = minus(p, spread3(edit.centre));
    Sample s;
    if (core == CORE_POINT) {
        s = radial(offset);
    } else if (core == CORE_SEGMENT) {
        s = segment(offset, edit.x, edit.size.x);
    } else {
        s = turned_core(list, edit, turned(edit, offset), rivals);
        s.gradient =
            stepped(stepped(times(spread3(edit.x), s.gradient.x), spread3(edit.y), s.gradient.y),
                    spread3(edit.z), s.gradient.z);
    }
    s.distance -= edit.round;

    const float wall = edit.hollow;
    if (wall > 0.0f) {
        s.distance += 0.5f * wall;
        s = slab(s, 0.5f * wall);
    }
    return s;
}

/* Every operation but paint is a union, of the solid or its inverse with the shape or its inverse.
 * These are the signs of the two. */
SHARED float solid_sign(uint operation)
{
    return operation == EDIT_ADD ? 1.0f : -1.0f;
}

SHARED float shape_sign(uint operation)
{
    return operation == EDIT_INTERSECT ? -1.0f : 1.0f;
}

LANED Sample signed_sample(Sample s, float by)
{
    return sample_of(s.distance * by, times(s.gradient, by), s.margin);
}

LANED Sample applied(Sample solid, Sample shape, uint operation, float blend)
{
    const Sample a = signed_sample(solid, solid_sign(operation));
    const Sample b = signed_sample(shape, shape_sign(operation));
    return signed_sample(blend > 0.0f ? soft_union(a, b, blend) : hard_union(a, b),
                         solid_sign(operation));
}

/* The field and the material at a point. */
STRUCT(Matter)
{
    Sample field;
    real3 colour;
    real3 finish; /* gloss, metal and glow */
    real opacity;
};

/* With `coloured` the margin may be too large; without it, only the field is set. */
LANED Matter matter_at(List list, real3 p, bool coloured)
{
    Matter m;
    m.field = empty_space();
    m.colour = m.finish = real3(0.0f, 0.0f, 0.0f);
    m.opacity = spread(0.0f);
    for (uint i = 0u; i < list.count; i++) {
        const Edit edit = list_edit(list, i);
        const uint operation = edit.operation;
        if (!coloured && operation == EDIT_PAINT)
            continue;
        const float blend = edit.blend;
        const Sample shape = shape_at(list, edit, p, coloured ? 0.0f : RIVAL_REACH);
        if (coloured && (operation == EDIT_ADD || operation == EDIT_PAINT)) {
            /* Where two hard shapes share a face the first keeps it, whatever the rounding. */
            const real lead =
                operation == EDIT_ADD ? m.field.distance - shape.distance : -shape.distance;
            const float tie = operation == EDIT_ADD ? list.grain : -2.0f * list.grain;
            const real share = blend > 0.0f ? between(0.5f + lead * (0.5f / blend), 0.0f, 1.0f)
                                            : pick(below(tie, lead), 1.0f, 0.0f);
            const real3 finish = real3(edit.gloss, edit.metal, edit.glow);
            m.colour = stepped(m.colour, minus(spread3(edit.colour), m.colour), share);
            m.finish = stepped(m.finish, minus(finish, m.finish), share);
            m.opacity += (edit.opacity - m.opacity) * share;
        }
        if (operation != EDIT_PAINT)
            m.field = applied(m.field, shape, operation, blend);
    }
    return m;
}

LANED Sample field_at(List list, real3 p)
{
    return matter_at(list, p, false).field;
}

/* What one edit means to a cell, judged at the cell's centre. */
STRUCT(Verdict)
{
    real distance; /* of the solid, with this edit applied */
    flag matters;  /* it may change the field or the material somewhere in the cell */
    flag decides;  /* nothing before it does */
};

/* Over a cell of radius R each side of a union moves by at most R, so a lead of more than the
 * blend's width and 2R holds all over it. A cut that wins leaves earlier edits their colour. */
LANED Verdict verdict_on(Edit edit, Sample shape, real solid, float radius)
{
    const uint operation = edit.operation;
    const float blend = edit.blend;
    Sample before = empty_space();
    before.distance = solid;

    Verdict v;
    if (operation == EDIT_PAINT) {
        v.distance = solid;
        v.matters = below(shape.distance, blend + radius);
        v.decides = below(solid, -FAR);
        return v;
    }
    const real lead = solid * solid_sign(operation) - shape.distance * shape_sign(operation);
    const float doubt = blend + 2.0f * radius;
    v.distance = applied(before, shape, operation, blend).distance;
    v.matters = below(-doubt, lead);
    v.decides = below(operation == EDIT_ADD ? doubt : 4.0f * FAR, lead);
    return v;
}

LANED Verdict judge(List list, Edit edit, real3 centre, real solid, float radius)
{
    return verdict_on(edit, shape_at(list, edit, centre, 0.0f), solid, radius);
}

/* The centre of a cell `size` voxels wide, whose first voxel is `first`. */
LANED real3 cell_centre(real3 first, float size)
{
    const float offset = VOXEL_CENTRE + 0.5f * (size - 1.0f);
    return plus(first, real3(offset, offset, offset));
}

/* The radius over which a cell's list must hold. */
SHARED float cell_radius(float size, Style style)
{
    return size * HALF_DIAGONAL + style.apron;
}

LANED flag is_in_box(real3 p, Style style, float margin)
{
    const real3 under = minus(spread3(style.min), p);
    const real3 over = minus(p, spread3(style.max));
    return below(greater(greater(greater(under.x, over.x), greater(under.y, over.y)),
                         greater(under.z, over.z)),
                 margin);
}

/* Whether any surface that is wanted may pass through the cell. */
LANED flag cell_is_live(real3 centre, real distance, float size, Style style)
{
    return both(below(magnitude(distance), size * HALF_DIAGONAL + style.band),
                is_in_box(centre, style, 0.5f * size + style.apron));
}

#endif
