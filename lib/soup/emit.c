/* From the sheets of a tile's voxels to splats. */
#include "soup/shade.h"
#include "soup/tile.h"

static const float ENOUGH_AREA =
    0.4f;                            /* of a square voxel, for tiny facets' mean to stand for it */
static const float SETBACK = 0.62f;  /* discs this far from an edge cover it, and hardly overhang */
static const float TOUCHING = 0.05f; /* voxels between two sheets that are as good as one */

/* A disc is turned as its normal is. To the first cosine from its face, its neighbours leave no gap
 * for that; from there to the second it grows to make up. */
static const float FREE_LEAN = 0.9f, WORST_LEAN = 0.5f;

static float total(vec3 v)
{
    return v.x + v.y + v.z;
}

static float largest(vec3 v)
{
    return maxf(v.x, maxf(v.y, v.z));
}

/* A splat emits its own colour. So where there is emission, the colour leans towards that hue, and
 * is lifted if it is too dark to carry one. */
static Material material_of(const Look *look)
{
    vec3 colour = min3(max3(look->colour, vec3(0, 0, 0)), vec3(1, 1, 1));
    const vec3 emission = min3(max3(look->emission, vec3(0, 0, 0)), vec3(1e5f, 1e5f, 1e5f));
    float glow = 0;
    if (largest(emission) > 1e-4f) {
        const vec3 hue = add3(colour, scale3(emission, 2));
        const float strength = maxf(largest(colour), minf(largest(emission), 1) / 4);
        colour = scale3(hue, strength / largest(hue));
        glow = total(emission) / total(colour);
    }
    /* The renderer's roughness is 1 - 0.95 * gloss. */
    Material material = material_pack(vec3(0, 0, 0), look->opacity, (1 - look->roughness) / 0.95f,
                                      look->metal, glow);
    material.colour |=
        (uint32_t)(shade_byte(colour.x) | shade_byte(colour.y) << 8 | shade_byte(colour.z) << 16);
    return material;
}

static Look look_of(const Sheet *sheet)
{
    Look look = sheet->top.look;
    if (sheet->area >= ENOUGH_AREA)
        for (size_t i = 0; i < COUNT_OF(look.numbers); i++)
            look.numbers[i] = sheet->sum.numbers[i] / sheet->area;
    if (sheet->has_under && look.opacity < 1) {
        const Look *under = &sheet->under.look;
        const float opacity = mixf(under->opacity, 1, look.opacity), share = look.opacity / opacity;
        for (size_t i = 0; i < COUNT_OF(look.numbers); i++)
            look.numbers[i] = mixf(under->numbers[i], look.numbers[i], share);
        look.opacity = opacity;
    }
    return look;
}

/* Its position is in voxels from its voxel's centre. */
static Splat splat_of(const Sheet *sheet)
{
    const Look look = look_of(sheet);
    const float lean = dot(look.normal, sheet->top.face) / length(look.normal);
    const bool is_sound = lean > 0;
    const float growth = is_sound && lean < FREE_LEAN ? 1 / maxf(lean, WORST_LEAN) : 1;
    return (Splat){sheet->top.offset, normal_pack(is_sound ? look.normal : sheet->top.face),
                   material_of(&look), shape_pack(SPLAT_RADIUS * growth, true)};
}

static bool facet_holds(const Facet *facet, Point centre, vec3 offset)
{
    const Point from = point_sub(point_add(centre, point_from(offset)), facet->corners[0]);
    const double u = point_dot(from, facet->to_u), v = point_dot(from, facet->to_v);
    return u >= -1e-6 && v >= -1e-6 && u + v <= 1 + 1e-6;
}

/* Whether the tile's voxel that holds a point has a foot in the plane of a hit. */
static bool plane_goes_on(const Tile *tile, const Hit *hit, Point centre, vec3 offset)
{
    size_t voxel = 0;
    if (!tile_find(&voxel, tile, point_add(centre, point_from(offset))))
        return false;
    const vec3 step = {floorf(offset.x + 0.5f), floorf(offset.y + 0.5f), floorf(offset.z + 0.5f)};
    for (uint16_t i = tile->firsts[voxel]; i; i = tile->sheets[i].next) {
        const Hit *next = &tile->sheets[i].top;
        if (next->is_foot && dot(next->face, hit->face) > PARALLEL
            && absf(dot(sub3(add3(step, next->offset), hit->offset), hit->face)) < TOUCHING)
            return true;
    }
    return false;
}

/* Moves a splat back from the line where its face meets another, if the face ends there and has
 * the room. */
static void set_back(Splat *splat, const Hit *own, const Hit *other, const Tile *tile, Point centre)
{
    const vec3 across = sub3(other->face, scale3(own->face, dot(own->face, other->face)));
    const float sine = length(across);
    const float beyond = dot(sub3(splat->position, other->offset), other->face) / sine;
    if (absf(beyond) >= SETBACK)
        return;
    Facet facet;
    facet.copy = NULL;
    facet_fetch(&facet, tile->layout, own->triangle);
    facet_measure(&facet);
    vec3 places[2];
    bool fits[2];
    for (int side = 0; side < 2; side++) {
        const vec3 way = scale3(across, (side ? 1 : -1) / sine);
        places[side] = add3(splat->position, scale3(way, SETBACK - (side ? beyond : -beyond)));
        fits[side] = facet_holds(&facet, centre, places[side])
                     || plane_goes_on(tile, own, centre, add3(places[side], scale3(way, 0.5f)));
    }
    if (fits[0] != fits[1])
        splat->position = places[fits[1]];
}

/* Two sheets that face opposite ways are the sides of a wall, each of which must show only outwards
 * or they would fight; or one surface, given twice or with its faces wound both ways. False if the
 * other's splat will do for both. */
static bool settle_sides(Splat *splat, const Sheet *own, const Sheet *other)
{
    const float thickness = dot(sub3(own->top.offset, other->top.offset), own->top.face);
    const bool touching = absf(thickness) < TOUCHING;
    if (!own->top.is_foot || !other->top.is_foot)
        return !(touching && other->top.is_foot);
    if (touching && other->top.is_owned) {
        const Material material = splat_of(other).material;
        if (SAME_BYTES(&material, &splat->material, 1))
            return own < other;
    }
    splat->shape &= ~SPLAT_TWO_SIDED;
    if (thickness < -TOUCHING)
        splat->normal = normal_pack(scale3(normal_unpack(splat->normal), -1));
    return true;
}

/* Fits a sheet's splat to the voxel's other sheets. False if it is not needed. */
static bool settle(Splat *splat, const Sheet *own, const Tile *tile, size_t voxel, Point centre)
{
    for (uint16_t i = tile->firsts[voxel]; i; i = tile->sheets[i].next) {
        const Sheet *other = &tile->sheets[i];
        const float cosine = dot(own->top.face, other->top.face);
        if (cosine < -PARALLEL && !settle_sides(splat, own, other))
            return false;
        if (absf(cosine) < PARALLEL)
            set_back(splat, &own->top, &other->top, tile, centre);
    }
    return true;
}

bool tile_emit(Points *points, Tile *tile, Point corner, double voxel, Error *err)
{
    const bool ok =
        RESERVE(points->splats, points->capacity, points->count + tile->last_sheet, err);
    for (int32_t at = 0; ok && at < (int32_t)COUNT_OF(tile->firsts); at++) {
        for (uint16_t i = tile->firsts[at]; i; i = tile->sheets[i].next) {
            const Sheet *sheet = &tile->sheets[i];
            if (!sheet->top.is_owned)
                continue;
            const int32_t x = tile->cube.corner[0] + at % TILE_VOXELS,
                          y = tile->cube.corner[1] + at / TILE_VOXELS % TILE_VOXELS,
                          z = tile->cube.corner[2] + at / (TILE_VOXELS * TILE_VOXELS);
            const Point centre = {x + 0.5, y + 0.5, z + 0.5};
            Splat splat = splat_of(sheet);
            if (!settle(&splat, sheet, tile, (size_t)at, centre))
                continue;
            const Point place = point_add(centre, point_from(splat.position));
            splat.position = point_narrow(point_add(corner, point_scale(place, voxel)));
            points->splats[points->count++] = splat;
        }
    }
    memset(tile->firsts, 0, sizeof tile->firsts);
    tile->last_sheet = 0;
    return ok;
}
