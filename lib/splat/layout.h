/* A quantised cluster, and the one decoding of all its layouts. Shared by C and GLSL.
 *
 * A model is two arrays: Cluster[], root first, and uint words[]. To draw splat i of cluster c:
 *
 *     Decoder d = cluster_decoder(c);
 *     uint first = words[c.words + i * d.stride];
 *     uint last = d.stride == 1 ? first : words[c.words + i * 2 + 1];
 *     decode_position(d, first), decode_normal(d, first, last), decode_radius(d, last)
 *
 * and to shade it, load the five words that palette_places() names for decode_material(). */
#ifndef IMPASTO_LAYOUT_H
#define IMPASTO_LAYOUT_H

#include "splat/splat.h"

#define CLUSTER_SPLATS 256u
#define CLUSTER_CHILDREN 8u
/* Levels lie below this. A child's is less than its parent's, so it bounds the depth too. */
#define CLUSTER_LEVELS 48u
#define CLUSTER_PALETTE 64u

/* Flags in Cluster.counts. */
#define CLUSTER_TWO_SIDED 0x1000000u /* some splats are; see cluster_one_sided_count() */
#define CLUSTER_WIDE 0x2000000u      /* two words a splat */
#define CLUSTER_FINISHES 0x4000000u  /* a finish for each palette entry, not one for all */
#define CLUSTER_CHANNELS 0x8000000u  /* each channel has its own fraction */
#define CLUSTER_TILE 0x10000000u     /* of a root: the model fills faces of its casing */

/* A splat's fields, from its lowest bit. A second word begins with FIELD_V. */
#define FIELD_X 0u
#define FIELD_Y 1u
#define FIELD_Z 2u
#define FIELD_U 3u
#define FIELD_V 4u
#define FIELD_RADIUS 5u
#define FIELD_ENTRY 6u
#define FIELD_FRACTION 7u
#define FIELDS 8u

/* The bytes of Material.colour, then gloss, metal and glow. */
#define CHANNELS 7u

/* Culling needs nothing past `radii`. Lengths are in model units, unless said to be in voxels. */
STRUCT(Cluster)
{
    vec3 centre;      /* of the sphere, and of the box that the positions divide */
    float radius;     /* encloses whole discs: its own and all its descendants' */
    uint counts;      /* see the accessors and flags */
    uint first_child; /* the others follow it */
    uint cone;        /* 12 bits each of the axis's octahedron x and y, then 250 times the sine */
    uint radii;       /* the largest, in voxels, as a half; then the step between radii */

    uint words;   /* where its splats begin; the palette follows them */
    uint widths;  /* four bits for each field */
    uint turn_xy; /* a quaternion of four signed 16-bit parts, from the box's axes to the model's */
    uint turn_zw;
    vec3 step;    /* between positions along each axis of the box; see also casing_of() */
    uint normals; /* signed bytes: least u, least v, greatest u and greatest v */
};
ASSERT_SIZE(Cluster, 64);

/* From 1 to CLUSTER_SPLATS. */
SHARED uint cluster_splat_count(Cluster c)
{
    return bits_of(c.counts, 0u, 8u) + 1u;
}

SHARED uint cluster_child_count(Cluster c)
{
    return bits_of(c.counts, 8u, 4u);
}

/* Its splats are voxel * 2^level apart. Level 0 is exactly the clusters that have no children;
 * where a scan is sparse, a child lies several levels below its parent. */
SHARED uint cluster_level(Cluster c)
{
    return bits_of(c.counts, 12u, 6u);
}

SHARED uint cluster_palette_size(Cluster c)
{
    return bits_of(c.counts, 18u, 6u) + 1u;
}

SHARED bool cluster_has(Cluster c, uint flag)
{
    return (c.counts & flag) != 0u;
}

/* Words for each splat. */
SHARED uint cluster_stride(Cluster c)
{
    return cluster_has(c, CLUSTER_WIDE) ? 2u : 1u;
}

SHARED uint cluster_width(Cluster c, uint field)
{
    return bits_of(c.widths, 4u * field, 4u);
}

/* In voxels. */
SHARED float cluster_largest_radius(Cluster c)
{
    return shape_radius(c.radii);
}

SHARED vec3 cluster_cone_axis(Cluster c)
{
    return octahedron_to(
        vec2(to_float(to_int(bits_of(c.cone, 0u, 12u)) - 2047) * (1.0f / 2047.0f),
             to_float(to_int(bits_of(c.cone, 12u, 12u)) - 2047) * (1.0f / 2047.0f)));
}

/* Of the half angle about its own normals, not its descendants'. With d = centre - eye, all face
 * away if dot(axis, d) > sine * length(d) + radius. The sine is above 1, so that this never
 * holds, if the cone is wider than a hemisphere or the cluster is two-sided. */
SHARED float cluster_cone_sine(Cluster c)
{
    return to_float(to_int(c.cone >> 24)) * (1.0f / 250.0f);
}

/* These splats come first; the others show from both sides. Where there are others the cone has no
 * use, and holds this number in place of an axis. */
SHARED uint cluster_one_sided_count(Cluster c)
{
    return cluster_has(c, CLUSTER_TWO_SIDED) ? bits_of(c.cone, 0u, 8u) : CLUSTER_SPLATS;
}

/* The place of a field in its word. */
STRUCT(Field)
{
    uint shift;
    uint mask;
};

SHARED Field field_at(uint shift, uint width)
{
    Field f;
    f.shift = shift & 31u;
    f.mask = (1u << width) - 1u;
    return f;
}

SHARED uint field_code(Field f, uint word)
{
    return (word >> f.shift) & f.mask;
}

SHARED float field_number(Field f, uint word)
{
    return to_float(to_int(field_code(f, word)));
}

/* The share of its range that one step of a field is. */
SHARED float field_step(Field f)
{
    return 1.0f / maxf(to_float(to_int(f.mask)), 1.0f);
}

STRUCT(Axes)
{
    vec3 x;
    vec3 y;
    vec3 z;
};

SHARED vec3 axes_apply(Axes a, vec3 p)
{
    return add3(add3(scale3(a.x, p.x), scale3(a.y, p.y)), scale3(a.z, p.z));
}

/* By the transpose, which undoes a rotation. */
SHARED vec3 axes_project(Axes a, vec3 v)
{
    return vec3(dot(a.x, v), dot(a.y, v), dot(a.z, v));
}

/* `width` bits of a word, in two's complement. */
SHARED float signed_bits_of(uint word, uint shift, uint width)
{
    return to_float(to_int(word << (32u - shift - width)) >> to_int(32u - width));
}

/* The box's axes, of unit length, in model space. */
SHARED Axes cluster_axes(Cluster c)
{
    const float x = signed_bits_of(c.turn_xy, 0u, 16u), y = signed_bits_of(c.turn_xy, 16u, 16u);
    const float z = signed_bits_of(c.turn_zw, 0u, 16u), w = signed_bits_of(c.turn_zw, 16u, 16u);
    const float s = 2.0f / maxf(x * x + y * y + z * z + w * w, 1.0f);
    Axes a;
    a.x = vec3(1.0f - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w));
    a.y = vec3(s * (x * y - z * w), 1.0f - s * (x * x + z * z), s * (y * z + x * w));
    a.z = vec3(s * (x * z + y * w), s * (y * z - x * w), 1.0f - s * (x * x + y * y));
    return a;
}

/* One byte of Cluster.normals as a place on the octahedron; the square favours narrow cones. */
SHARED float cluster_normal_limit(Cluster c, uint index)
{
    const float root = signed_bits_of(c.normals, 8u * index, 8u) * (1.0f / 127.0f);
    return root * absf(root);
}

/* A cluster's header, unpacked once for all its splats. Both decodings are linear in `corner`,
 * `steps` and `axes`, so a renderer may move those into its own space first. */
STRUCT(Decoder)
{
    vec3 corner; /* the position whose codes are zero */
    Axes steps;  /* what one more of each code adds to it */
    Axes axes;
    vec2 normal_least;
    vec2 normal_step;
    uint radius_largest; /* as a float's bits, in which equal steps are about equal ratios */
    uint radius_step;
    Field x, y, z, u, v, radius;
    uint material_shift;
    uint stride;
};

SHARED Decoder cluster_decoder(Cluster c)
{
    const uint y_shift = cluster_width(c, FIELD_X);
    const uint z_shift = y_shift + cluster_width(c, FIELD_Y);
    const uint u_shift = z_shift + cluster_width(c, FIELD_Z);
    const uint v_shift = cluster_has(c, CLUSTER_WIDE) ? 0u : u_shift + cluster_width(c, FIELD_U);
    const uint radius_shift = v_shift + cluster_width(c, FIELD_V);

    Decoder d;
    d.x = field_at(0u, cluster_width(c, FIELD_X));
    d.y = field_at(y_shift, cluster_width(c, FIELD_Y));
    d.z = field_at(z_shift, cluster_width(c, FIELD_Z));
    d.u = field_at(u_shift, cluster_width(c, FIELD_U));
    d.v = field_at(v_shift, cluster_width(c, FIELD_V));
    d.radius = field_at(radius_shift, cluster_width(c, FIELD_RADIUS));
    d.material_shift = radius_shift + cluster_width(c, FIELD_RADIUS);
    d.stride = cluster_stride(c);

    d.axes = cluster_axes(c);
    d.steps.x = scale3(d.axes.x, c.step.x);
    d.steps.y = scale3(d.axes.y, c.step.y);
    d.steps.z = scale3(d.axes.z, c.step.z);
    const vec3 last_codes =
        vec3(to_float(to_int(d.x.mask)), to_float(to_int(d.y.mask)), to_float(to_int(d.z.mask)));
    d.corner = sub3(c.centre, axes_apply(d.steps, scale3(last_codes, 0.5f)));

    d.normal_least = vec2(cluster_normal_limit(c, 0u), cluster_normal_limit(c, 1u));
    d.normal_step = vec2((cluster_normal_limit(c, 2u) - d.normal_least.x) * field_step(d.u),
                         (cluster_normal_limit(c, 3u) - d.normal_least.y) * field_step(d.v));
    d.radius_largest = floatBitsToUint(cluster_largest_radius(c));
    d.radius_step = (c.radii >> 16) << 13;
    return d;
}

SHARED vec3 decode_position(Decoder d, uint first)
{
    return add3(d.corner,
                axes_apply(d.steps, vec3(field_number(d.x, first), field_number(d.y, first),
                                         field_number(d.z, first))));
}

/* Of unit length. */
SHARED vec3 decode_normal(Decoder d, uint first, uint last)
{
    const vec2 p = vec2(d.normal_least.x + d.normal_step.x * field_number(d.u, first),
                        d.normal_least.y + d.normal_step.y * field_number(d.v, last));
    return axes_apply(d.axes, octahedron_to(p));
}

/* In voxels. */
SHARED float decode_radius(Decoder d, uint last)
{
    return uintBitsToFloat(d.radius_largest - d.radius_step * field_code(d.radius, last));
}

/* A material lies part of the way from one palette entry to the next. This holds either the five
 * words that give it, or their places among the model's words. */
STRUCT(PaletteWords)
{
    Material from;
    Material to;
    uint widths; /* with CLUSTER_CHANNELS, four bits for each channel's fraction */
};

/* The palette is its colours, its finishes, and with CLUSTER_CHANNELS one word of widths. */
SHARED uint cluster_word_count(Cluster c)
{
    return cluster_splat_count(c) * cluster_stride(c) + cluster_palette_size(c)
           + (cluster_has(c, CLUSTER_FINISHES) ? cluster_palette_size(c) : 1u)
           + (cluster_has(c, CLUSTER_CHANNELS) ? 1u : 0u);
}

/* All five lie among the cluster's own words, whatever `last` holds. */
SHARED PaletteWords palette_places(Cluster c, Decoder d, uint last)
{
    const uint size = cluster_palette_size(c);
    const uint entry = field_code(field_at(d.material_shift, cluster_width(c, FIELD_ENTRY)), last);
    const uint from = entry < size ? entry : size - 1u;
    const uint to = entry + 1u < size ? entry + 1u : size - 1u;
    const uint colours = c.words + cluster_splat_count(c) * d.stride;
    const uint finish_step = cluster_has(c, CLUSTER_FINISHES) ? 1u : 0u;

    PaletteWords places;
    places.from.colour = colours + from;
    places.from.finish = colours + size + from * finish_step;
    places.to.colour = colours + to;
    places.to.finish = colours + size + to * finish_step;
    places.widths = c.words + cluster_word_count(c) - 1u;
    return places;
}

/* Bytes are from 0 to 255. */
SHARED float material_channel(Material m, uint channel)
{
    const uint word = channel < 4u ? m.colour : m.finish;
    return channel == CHANNELS - 1u ? material_glow(m)
                                    : to_float(to_int(bits_of(word, 8u * (channel & 3u), 8u)));
}

/* Sets a channel that was zero. */
SHARED Material material_with_channel(Material m, uint channel, float value)
{
    const uint code = channel == CHANNELS - 1u ? glow_pack(value) : to_uint(to_int(value + 0.5f));
    m.colour |= channel < 4u ? code << (8u * (channel & 3u)) : 0u;
    m.finish |= channel < 4u ? 0u : code << (8u * (channel & 3u));
    return m;
}

SHARED Material decode_material(Cluster c, Decoder d, uint last, PaletteWords palette)
{
    const bool apart = cluster_has(c, CLUSTER_CHANNELS);
    uint shift = d.material_shift + cluster_width(c, FIELD_ENTRY);
    Material m;
    m.colour = 0u;
    m.finish = 0u;
    UNROLL
    for (uint channel = 0u; channel < CHANNELS; channel++) {
        const uint width =
            apart ? bits_of(palette.widths, 4u * channel, 4u) : cluster_width(c, FIELD_FRACTION);
        const Field f = field_at(shift, width);
        m = material_with_channel(m, channel,
                                  mixf(material_channel(palette.from, channel),
                                       material_channel(palette.to, channel),
                                       field_number(f, last) * field_step(f)));
        shift += apart ? width : 0u;
    }
    return m;
}

#endif
