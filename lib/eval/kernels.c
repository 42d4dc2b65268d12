#include "eval/kernels.h"

#include "base/memory.h"
#include "eval/band_kernel.h"
#include "eval/queue.h"
#include "eval/surface.h"

/* The longest list that is pruned once more, voxel by voxel, on the stack. */
enum { TRIM_LIMIT = 8192 };

_Static_assert(LEAF_SPLATS_LIMIT == FACES * CHILDREN, "a leaf's splats must fit");

/* Where edits come in order along a path, each nearer than the last, none decides a cell at the end
 * of it. But an add that lowers the field by d keeps at most exp(-2.45 d / blend) of what was
 * there, in shape and in material. So what lies this many of the widest blend above the surface is
 * lost in rounding by the time that later adds have brought the field down to it. */
#define FADING_BLENDS 6.0f

/* An add that is further than this from the centre of a cell changes nothing near its surface. */
static float horizon_of(List list, int32_t size, const Style *style)
{
    float widest = 0;
    for (uint32_t i = 0; i < list.count; i++)
        widest =
            maxf(widest, list_edit(list, i).operation == EDIT_ADD ? list_edit(list, i).blend : 0);
    const float near = 2 * cell_radius((float)LESSER(size, LEAF_SIZE), *style) + style->band;
    return cell_radius((float)size, *style) + near + FADING_BLENDS * widest;
}

static uint64_t split(Bearing *bearings, const Cell *cell, const Style *style)
{
    const List list = cell->list;
    const int32_t size = cell->size / 4;
    const float radius = cell_radius((float)size, *style), horizon = horizon_of(list, size, style);
    real3 centres[VECTORS];
    real distances[VECTORS];
    uint32_t wanted[VECTORS], wanted_count = 0;
    for (uint32_t v = 0; v < VECTORS; v++) {
        centres[v] = cell_centre(children_first(cell->first, v, size), (float)size);
        distances[v] = spread(FAR);
        wanted[wanted_count] = v;
        wanted_count += any_lane(cell_is_live(centres[v], spread(0.0f), (float)size, *style));
    }

    for (uint32_t i = 0; i < list.count; i++) {
        const Edit *edit = &list_edit(list, i);
        const float range = edit->operation == EDIT_ADD ? horizon : INFINITY;
        Bearing bearing = {0};
        for (const uint32_t *v = wanted; v < wanted + wanted_count; v++) {
            const Sample shape = shape_at(list, *edit, centres[*v], 0.0f);
            const Verdict verdict = verdict_on(*edit, shape, distances[*v], radius);
            const flag matters = both(verdict.matters, below(shape.distance, range));
            distances[*v] = verdict.distance;
            bearing.matters |= (uint64_t)lane_bits(matters) << *v * LANES;
            bearing.decides |= (uint64_t)lane_bits(verdict.decides) << *v * LANES;
        }
        bearings[i] = bearing;
    }

    uint64_t live = 0;
    for (uint32_t v = 0; v < VECTORS; v++)
        live |= (uint64_t)lane_bits(cell_is_live(centres[v], distances[v], (float)size, *style))
                << v * LANES;
    uint64_t undecided = live;
    for (uint32_t i = list.count; i-- > 0;) {
        bearings[i].matters &= undecided;
        undecided &= ~bearings[i].decides;
    }
    return live;
}

typedef struct Feet {
    Triples positions, normals;
    float heights[SEEDS * CHILDREN + LANES];
    uint32_t count;
} Feet;

LANED Foot feet_load(const Feet *from, uint32_t at)
{
    return (Foot){triples_load(&from->positions, at), triples_load(&from->normals, at),
                  lanes_load(from->heights + at)};
}

LANED void feet_append(Feet *to, Foot foot, flag when)
{
    triples_append(&to->positions, to->count, foot.position, when);
    triples_append(&to->normals, to->count, foot.normal, when);
    lanes_store(to->heights + to->count, spread(0.0f));
    to->count += lanes_flagged(when);
}

LANED void feet_pad(Feet *feet, uint32_t at)
{
    triples_pad(&feet->positions, at);
    triples_pad(&feet->normals, at);
    lanes_store(feet->heights + at, spread(FAR));
}

LANED void append_faces(Feet *starts, Foot seeds[SEEDS], flag wanted)
{
    for (uint32_t f = 0; f < FACES; f++) {
        Foot leader = seeds[0];
        UNROLLED for (uint32_t n = 1; n < SEEDS; n++) leader = deeper_of(leader, seeds[n]);
        if (!any_lane(both(has_foot(leader), wanted)))
            return;
        Face face = face_led_by(leader);
        UNROLLED for (uint32_t n = 0; n < SEEDS; n++)
        {
            face = face_offered(face, seeds[n]);
            seeds[n].height = face.height_left;
        }
        const Foot mean = face_mean(face);
        feet_append(starts, mean, both(has_foot(mean), wanted));
    }
}

/* Appends a start for each face of `count` rough voxels. Their seeds lie in runs of `count`. */
static void find_faces(Feet *starts, const List *list, const Triples *rough, uint32_t count)
{
    Triples centres;
    Feet feet;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const real3 offset =
            real3(seed_offset(seed, 0), seed_offset(seed, 1), seed_offset(seed, 2));
        for (uint32_t i = 0; i < count; i += LANES) {
            const real3 centre = triples_load(rough, i);
            triples_store(&centres, seed * count + i, centre);
            triples_store(&feet.positions, seed * count + i, plus(centre, offset));
        }
    }
    triples_pad(&centres, SEEDS * count);
    triples_pad(&feet.positions, SEEDS * count);
    for (uint32_t i = 0; i < SEEDS * count; i += LANES) {
        const real3 seed = triples_load(&feet.positions, i);
        const Foot foot = seed_foot(triples_load(&centres, i), seed, field_at(*list, seed));
        triples_store(&feet.positions, i, foot.position);
        triples_store(&feet.normals, i, foot.normal);
        lanes_store(feet.heights + i, foot.height);
    }
    feet_pad(&feet, SEEDS * count);

    for (uint32_t i = 0; i < count; i += LANES) {
        Foot seeds[SEEDS];
        UNROLLED for (uint32_t n = 0; n < SEEDS; n++) seeds[n] = feet_load(&feet, n * count + i);
        append_faces(starts, seeds, lanes_before(i, count));
    }
}

LANED Splat *pack_splats(Splat *out, Settled s)
{
    const real3 n = s.foot.normal, c = s.matter.colour, f = s.matter.finish;
    uint32_t normals[LANES], colours[LANES], finishes[LANES];
    for (int i = 0; i < LANES; i++) {
        const Material m = material_pack(vec3(c.x[i], c.y[i], c.z[i]), s.matter.opacity[i], f.x[i],
                                         f.y[i], f.z[i]);
        normals[i] = normal_pack(vec3(n.x[i], n.y[i], n.z[i]));
        colours[i] = m.colour;
        finishes[i] = m.finish;
    }
    const uint32_t thin = lane_bits(s.is_thin);
    for (uint32_t found = lane_bits(s.is_found); found; found &= found - 1) {
        const int i = __builtin_ctz(found);
        *out++ = (Splat){vec3(s.foot.position.x[i], s.foot.position.y[i], s.foot.position.z[i]),
                         normals[i],
                         {colours[i], finishes[i]},
                         shape_pack(SPLAT_RADIUS, thin >> i & 1)};
    }
    return out;
}

/* Splits a leaf into voxels, and leaves in `list` only the edits that the live ones need. */
static uint64_t trim(List *list, uint32_t *entries, const Cell *leaf, const Style *style)
{
    Bearing bearings[TRIM_LIMIT];
    const uint64_t live = split(bearings, leaf, style);
    list->count = 0;
    for (uint32_t i = 0; i < leaf->list.count; i++) {
        entries[list->count] = leaf->list.entries.at[i];
        list->count += bearings[i].matters != 0;
    }
    list->entries.at = entries;
    return live;
}

static uint32_t splats(Splat *out, const Cell *leaf, const Style *style)
{
    List list = leaf->list;
    uint32_t entries[TRIM_LIMIT];
    const uint64_t live = list.count <= TRIM_LIMIT ? trim(&list, entries, leaf, style) : UINT64_MAX;
    if (!live)
        return 0;

    Triples centres, rough;
    uint32_t count = 0;
    for (uint32_t v = 0; v < VECTORS; v++) {
        const flag is_live = lanes_from_bits((uint32_t)(live >> v * LANES));
        triples_append(&centres, count, cell_centre(children_first(leaf->first, v, 1), 1), is_live);
        count += lanes_flagged(is_live);
    }
    triples_pad(&centres, count);

    Feet starts;
    uint32_t rough_count = starts.count = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const real3 centre = triples_load(&centres, i);
        const Voxel voxel = voxel_of(centre, field_at(list, centre));
        const flag is_rough = both(voxel.is_rough, lanes_before(i, count));
        feet_append(&starts, voxel.foot, both(voxel.is_smooth, lanes_before(i, count)));
        triples_append(&rough, rough_count, centre, is_rough);
        rough_count += lanes_flagged(is_rough);
    }
    const uint32_t smooth_count = starts.count;
    if (rough_count) {
        triples_pad(&rough, rough_count);
        find_faces(&starts, &list, &rough, rough_count);
    }
    feet_pad(&starts, starts.count);

    Splat *end = out;
    for (uint32_t i = 0; i < starts.count; i += LANES) {
        const flag is_rough = unless(lanes_before(i, starts.count), lanes_before(i, smooth_count));
        const Settled s = settle(list, feet_load(&starts, i), is_rough, *style);
        end = pack_splats(end, styled(s, *style, leaf->list.count));
    }
    return (uint32_t)(end - out);
}

const Kernels FOR_SIMD(kernels) = {SIMD_NAME, LANES, split, splats, FOR_SIMD(band_brick)};
