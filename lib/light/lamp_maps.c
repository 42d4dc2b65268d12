#include "light/lamp_maps.h"

#include "base/memory.h"

/* All the maps together have about this many texels for each pixel of the picture, and no fewer
 * than LEAST_TEXELS for a whole one. */
static const float TEXELS_PER_PIXEL = 8, LEAST_TEXELS = 3 << 20;
/* One map's side, over the picture's longer one, at most; and the bounds on it. Shaders number the
 * texels of two in a float. */
static const float SHARP_MAP = 1.8f, SMALLEST_MAP = 64, USUAL_MAP = 768, LARGEST_MAP = 2896;
/* Texels need be no finer than this many voxels, or than this share of a lamp's own size. */
static const float FINEST_VOXELS = 0.4f, FINEST_RADII = 0.02f;
/* Texels beyond the cone, for look-ups that stray. */
static const float MARGIN = 2;
/* Splats are at most this many texels apart. */
static const float DETAIL = 2;

typedef struct Cone {
    vec3 axis;
    float cosine;
} Cone;

static const Cone EVERY_WAY = {{0, -1, 0}, -1};

/* The cone about an axis that holds a box, if one narrower than a hemisphere does. */
static Cone cone_about(vec3 axis, vec3 apex, Box box)
{
    if (!(length(axis) > 0))
        return EVERY_WAY;
    Cone cone = {normalize(axis), 1};
    for (int i = 0; i < BOX_CORNERS; i++)
        cone.cosine = minf(cone.cosine, dot(cone.axis, normalize(sub3(box_corner(box, i), apex))));
    return cone.cosine >= 0 ? cone : EVERY_WAY;
}

static Cone narrower(Cone a, Cone b)
{
    return b.cosine > a.cosine ? b : a;
}

/* The directions in which the lamp's light may meet something. */
static Cone cone_of(const LampLight *lamp, Box world)
{
    const vec3 nearest = min3(max3(lamp->at, world.min), world.max);
    const vec3 middle = scale3(add3(world.min, world.max), 0.5f);
    const Cone beam = narrower(EVERY_WAY, (Cone){lamp->beam.z, lamp_cosine(*lamp)});
    if (!(length(sub3(nearest, lamp->at)) > 0))
        return beam;
    return narrower(beam, narrower(cone_about(sub3(nearest, lamp->at), lamp->at, world),
                                   cone_about(sub3(middle, lamp->at), lamp->at, world)));
}

/* Its claim on the texels: the root of about how much of the picture's light is its own. */
static float claim_of(const LampLight *lamp, const View *camera)
{
    const vec3 apart = sub3(lamp->at, camera->eye);
    const float subject = 0.5f / camera->defocus;
    return sqrtf(length(lamp->colour)) * lamp->edge / hypotf(length(apart), subject) + 1e-30f;
}

static void fit(LampLight *lamp, float texels, const World *world, const View *camera)
{
    const Box box = world->all.box;
    const Cone cone = cone_of(lamp, box);
    const uint count = cone.cosine < -0.01f ? 2 : 1;
    const float cosine = clampf(cone.cosine, 0, 0.999999f),
                reach = sqrtf((1 - cosine) / (1 + cosine));
    const float farthest = length(max3(sub3(box.max, lamp->at), sub3(lamp->at, box.min)));
    const float finest = maxf(FINEST_VOXELS * world->all.finest, FINEST_RADII * lamp->radius);
    const float sharp = maxf(SHARP_MAP * (float)GREATER(camera->width, camera->height), USUAL_MAP);
    const float wanted =
        minf(minf(sqrtf(texels / (float)count), sharp), 4 * reach * farthest / finest);

    /* Sides come in two sizes to a doubling, so that they hold still as the camera moves. */
    const float side =
        roundf(exp2f(roundf(2 * log2f(clampf(wanted, SMALLEST_MAP, LARGEST_MAP))) / 2));
    lamp->map = (LampMap){
        .pole = cone.axis, .focal = (side / 2 - MARGIN) / reach, .side = side, .count = count};
}

static bool add_views(Plates *plates, const LampLight *lamp, Error *err)
{
    const LampMap *map = &lamp->map;
    const float middle = (map->side - 1) / 2;
    View view = {
        .axes = lamp_map_axes(*map),
        .eye = lamp->at,
        .focal = map->focal,
        .centre = {middle, middle},
        .width = (uint)map->side,
        .height = (uint)map->side,
        .detail = DETAIL,
        .facing = 1,
        .blur = lamp->radius * map->focal,
    };
    for (uint i = 0; i < map->count; i++) {
        if (!plates_add(plates, view, (size_t)view.width * view.height, err))
            return false;
        view.axes.z = scale3(view.axes.z, -1);
    }
    return true;
}

bool lamp_maps_set(LampLight *lamps, size_t count, Plates *plates, Rasteriser *rasteriser,
                   const World *world, const View *camera, Error *err)
{
    if (box_is_empty(world->all.box))
        return true;
    const float texels = maxf(TEXELS_PER_PIXEL * (float)camera->width * (float)camera->height,
                              LEAST_TEXELS * camera->part);
    float claims = 0;
    for (size_t i = 0; i < count; i++)
        claims += lamps[i].map.count ? claim_of(&lamps[i], camera) : 0;

    plates_begin(plates);
    for (size_t i = 0; i < count; i++) {
        if (lamps[i].map.count == 0)
            continue;
        fit(&lamps[i], texels * (claim_of(&lamps[i], camera) / claims), world, camera);
        if (!add_views(plates, &lamps[i], err))
            return false;
    }
    if (!plates_draw(plates, PLATE_PARABOLOIDS, rasteriser, world, err))
        return false;
    const View *view = plates->views;
    for (size_t i = 0; i < count; view += lamps[i++].map.count)
        lamps[i].map.texels = lamps[i].map.count ? view->target : 0;
    return true;
}
