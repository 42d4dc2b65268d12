/* The normal and the material at a point, from the crossings of the cell that it lies in. */
#ifndef SPOT_GLSL
#define SPOT_GLSL

#include "probe.glsl"

const int SEEK_STEPS = 24;
const float CREASE_COSINE = 0.7, FAR_SIDE_COSINE = 0.25;

uint inside_corners(Probe probe)
{
    const vec4 bits = step(probe.near, vec4(0.0)) + 16.0 * step(probe.far, vec4(0.0));
    return uint(int(dot(bits, vec4(1.0, 2.0, 4.0, 8.0))));
}

/* A bit for each crossed edge of the probe's cell: 8 times its axis, plus its first corner. */
uint crossed_edges(Probe probe)
{
    const uint inside = inside_corners(probe);
    const uint edges = ((inside ^ inside >> 1) & 0x55u) | ((inside ^ inside >> 2) & 0x33u) << 8
                       | ((inside ^ inside >> 4) & 0x0fu) << 16;
    return probe_has(probe, 0u) ? edges : 0u;
}

/* One of them, by a draw from 0 to 1: if it can be, one that a ray along `way` goes inwards on. */
uint one_edge(Probe probe, vec3 way, float draw)
{
    const uint forwards =
        (way.x > 0.0 ? 0xffu : 0u) | (way.y > 0.0 ? 0xff00u : 0u) | (way.z > 0.0 ? 0xff0000u : 0u);
    const uint crossed = crossed_edges(probe),
               entered = crossed & (inside_corners(probe) * 0x10101u ^ forwards);
    uint edges = entered != 0u ? entered : crossed;
    const int skipped = int(draw * float(bitCount(edges)));
    [[unroll]] for (int i = 0; i < 5; i++) edges &= i < skipped ? edges - 1u : edges;
    return edges & -edges;
}

/* Moves down the distance's slope to a cell that the surface crosses, and down the levels where
 * they have lost a thin part: at once, as far as `least`, and further if it must. */
Probe seek_surface(Solid solid, inout int level, int least, vec3 point)
{
    Probe probe;
    bool found = false;
    for (int i = 0, misses = 0; i < SEEK_STEPS && !found; i++) {
        probe = probe_at(solid, level, point);
        const bool near = probe_has(probe, 0u),
                   dives = level > least && probe_has(probe, ENTRY_THIN);
        found = (!dives && crossed_edges(probe) != 0u) || i == SEEK_STEPS - 1;

        const vec3 slope = probe_gradient(probe);
        const float distance = probe_distance(probe), past = distance + 0.02 * sign(distance);
        if (near && !dives)
            point -= slope * (past * cell_size(level) * inversesqrt(max(dot(slope, slope), 1e-4)));
        misses += dives ? 0 : 1;
        if (!found) {
            level = clamp(level + (!near ? 1 : dives || misses > 2 ? -1 : 0), 0, solid.top);
            least = near ? least : level;
        }
    }
    return probe;
}

struct Crossing {
    vec3 place; /* from the probe's point, in cells */
    vec3 normal;
    Material material;
    float weight; /* at the probe's point; zero if the brick has no such crossing */
};

uint count_bits(uvec2 mask)
{
    return uint(bitCount(mask.x) + bitCount(mask.y));
}

/* How many of a record's crossings come before that of an edge; or all of them, if it has none. */
uint crossing_number(Solid solid, uint record, uint axis, uint own)
{
    const uint first = (record + RECORD_MASKS) >> 1;
    const uvec2 x = unpackUint2x32(Longs(solid.head).at[first]),
                y = unpackUint2x32(Longs(solid.head).at[first + 1u]),
                z = unpackUint2x32(Longs(solid.head).at[first + 2u]);
    const uvec2 mask = axis == 0u ? x : axis == 1u ? y : z;
    const uint bit = 1u << (own & 31u);
    const uvec2 before = own < 32u ? uvec2(bit - 1u, 0u) : uvec2(~0u, bit - 1u);
    const uint number = (axis > 0u ? count_bits(x) : 0u) + (axis > 1u ? count_bits(y) : 0u)
                        + count_bits(mask & before);
    return ((own < 32u ? mask.x : mask.y) & bit) != 0u ? number : BRICK_EDGES;
}

/* Its weight falls to zero on each face that the edge is not in, so that cells agree there. */
Crossing crossing_on(Solid solid, int level, Probe probe, uint edge)
{
    Words words = Words(solid.head);
    const uint axis = edge >> 3;
    const ivec3 corner = ivec3(edge, edge >> 1, edge >> 2) & 1, own = (probe.cell + corner) & 3;
    const uint entry = entry_at(solid, level, probe.start, probe.cell + corner);
    const uint record = probe.start + entry_record(entry);

    uint counts = 0u, number = BRICK_EDGES, word = 0u;
    Material material = Material(0u, 0u);
    if ((entry & ENTRY_BRICK) != 0u)
        counts = words.at[record + RECORD_COUNTS];
    if (brick_crossing_count(counts) > 0u)
        number = crossing_number(solid, record, axis, uint(own.x + 4 * own.y + 16 * own.z));
    if (number < BRICK_EDGES) {
        word = words.at[record + RECORD_CROSSINGS + number];
        material = Material(words.at[record + record_word(brick_colour_word(counts, number))],
                            words.at[record + record_word(brick_finish_word(counts, number))]);
    }

    const bvec3 along = equal(uvec3(axis), uvec3(0u, 1u, 2u));
    const vec3 place = mix(vec3(corner), vec3(crossing_along(word)), along), at = probe.within;
    const vec3 tent = min((at + 0.02) / (place + 0.02), (1.02 - at) / (1.02 - place)) + 1e-3;
    return Crossing(place - at, crossing_normal(word), material,
                    number < BRICK_EDGES ? tent.x * tent.y * tent.z : 0.0);
}

struct Spot {
    vec3 normal; /* not of unit length */
    Material material;
    float ahead; /* cells along the ray, to the surface */
};

/* Weighted sums over crossings, whose places are from the probe's point. */
struct Blend {
    float weight;
    vec3 place;
    vec3 normal;
    float spread; /* of place times place */
    float turn;   /* of place times normal */
    vec4 colour;
    vec3 finish;
};

void blend_in(inout Blend sum, Crossing c)
{
    const vec4 bytes = unpackUnorm4x8(c.material.colour);
    sum.weight += c.weight;
    sum.place += c.weight * c.place;
    sum.normal += c.weight * c.normal;
    sum.spread += c.weight * dot(c.place, c.place);
    sum.turn += c.weight * dot(c.place, c.normal);
    sum.colour += c.weight * bytes * vec4(bytes.rgb, 1.0); /* nearly linear light */
    sum.finish +=
        c.weight
        * vec3(material_gloss(c.material), material_metal(c.material), material_glow(c.material));
}

/* The mean of the crossings lies beside the point, so its normal is turned by the curvature that
 * they show (Guennebaud and Gross, 2007). */
Spot blend_mean(Blend sum)
{
    const float share = 1.0 / max(sum.weight, 1e-20);
    const vec3 place = sum.place * share, normal = sum.normal * share, finish = sum.finish * share;
    const float curvature =
        (sum.turn * share - dot(place, normal)) / (sum.spread * share - dot(place, place) + 0.01);
    return Spot(normal - clamp(curvature, -0.5, 0.5) * place + 1e-6,
                material_pack(sqrt(sum.colour.rgb * share), sum.colour.a * share, finish.x,
                              finish.y, finish.z),
                0.0);
}

/* Blends the crossings on some of the cell's edges, as a ray along `way` sees them. If they show a
 * crease, it takes the face that the ray meets: on a ridge the last of their planes, and in a
 * valley the first. A `way` of zero sees no creases. */
Spot spot_of(Solid solid, int level, Probe probe, uint edges, vec3 way)
{
    const Material plain = solid.head.at[0].plain;
    Blend sum = Blend(0.0, vec3(0.0), vec3(0.0), 0.0, 0.0, vec4(0.0), vec3(0.0));
    Spot first = Spot(vec3(0.0), plain, 1e9), last = Spot(vec3(0.0), plain, -1e9);
    Crossing before = Crossing(vec3(0.0), vec3(0.0), plain, 0.0);
    float bend = 0.0; /* above zero on a ridge */
    for (; edges != 0u; edges &= edges - 1u) {
        const Crossing c = crossing_on(solid, level, probe, uint(findLSB(edges)));
        blend_in(sum, c);
        const float facing = dot(c.normal, way), cosine = dot(c.normal, before.normal);
        const Spot face = Spot(c.normal, c.material, dot(c.normal, c.place) / min(facing, -1e-6));
        if (c.weight * before.weight > 0.0 && cosine < CREASE_COSINE)
            bend += dot(c.normal - before.normal, c.place - before.place);
        if (c.weight > 0.0)
            before = c;
        if (c.weight > 0.0 && facing < 0.0 && face.ahead < first.ahead)
            first = face;
        if (c.weight > 0.0 && facing < 0.0 && face.ahead > last.ahead)
            last = face;
    }
    if (sum.weight == 0.0)
        return Spot(probe_gradient(probe) + 1e-6, plain, 0.0);
    if (bend != 0.0 && first.ahead <= last.ahead)
        return bend > 0.0 ? last : first;

    /* A cell may hold both sides of a thin sheet. */
    Spot mean = blend_mean(sum);
    mean.normal *= dot(mean.normal, way) > FAR_SIDE_COSINE ? -1.0 : 1.0;
    return mean;
}

#endif
