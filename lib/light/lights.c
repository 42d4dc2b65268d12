#include "light/lights.h"

#include "base/memory.h"
#include "light/cascade.h"
#include "light/sun.h"

_Static_assert(SCENE_SUN_LIMIT + PANORAMA_SUNS <= SUN_LIMIT, "Lighting.suns");

/* A shadow map's longest side, over the picture's, for a sun that is a point and for one that is
 * SOFT_DEGREES or more across; and the bounds on it. */
static const float SHARP_MAP = 1.5f, SOFT_MAP = 0.8f, SOFT_DEGREES = 14;
/* A still draws its maps only once, and can afford this in place of SHARP_MAP. */
static const float STILL_MAP = 2.2f;
static const float SMALLEST_MAP = 512, LARGEST_MAP = 4096;
/* Along a grid, for a whole picture; and the least share of them, for a small part of one. */
static const float GRID_CELLS = 176, LEAST_GRID = 0.4f;
/* Shadows in fog are followed for this many times the size of the world. */
static const float SHAFT_LENGTH = 30;

/* A matte ground stands in for the lower half of the sky; this much of it is taken to be lit. */
static const float GROUND_LIT = 0.8f;

SkyLight lights_sky(const Stage *stage)
{
    const Sky *sky = &stage->sky;
    return (SkyLight){point_narrow(sky->up), point_narrow(sky->above), point_narrow(sky->below),
                      (float)sky->bounce};
}

static vec3 ground_radiance(const Stage *stage)
{
    Point light = stage->sky.above;
    for (const Light *sun = stage->lights; sun < stage->lights + stage->light_count; sun++)
        if (sun->door == 0)
            light = point_add(light, point_scale(sun->colour, fmax(sun->direction.y, 0)));
    return scale3(mul3(point_narrow(light), point_narrow(stage->ground.colour)), GROUND_LIT);
}

/* The world, and as much of the ground as a sun could throw its shadow on. */
static Box shadowed_by(const World *world, const Lighting *lighting, vec3 way)
{
    Box box = world->all.box;
    if (!lighting->has_ground)
        return box;
    for (int i = 0; i < BOX_CORNERS; i++) {
        const vec3 corner = box_corner(world->all.box, i);
        const float fall = maxf(corner.y - lighting->ground, 0) / maxf(-way.y, 0.05f);
        box = box_with(box, add3(corner, scale3(way, fall)));
    }
    return box;
}

/* As much of the fog as a sun could throw the world's shadow on, within reason. */
static Box shadowed_in(Box fog, const World *world, vec3 way)
{
    const Box box = world->all.box;
    const vec3 thrown = scale3(way, SHAFT_LENGTH * box_longest(box));
    const Box part =
        box_overlap(fog, box_join(box, (Box){add3(box.min, thrown), add3(box.max, thrown)}));
    return box_is_empty(part) ? BOX_EMPTY : part;
}

static bool add_sun(Lighting *lighting, Plates *shadows, const Light *light, Box fog,
                    const LightsRequest *request, Error *err)
{
    const World *world = request->world;
    Sun *sun = &lighting->suns[lighting->sun_count++];
    *sun = sun_of(light);
    const vec3 way = sun->axes.z;
    if (box_is_empty(world->all.box))
        return true;

    const Box along = box_seen_along(world->all.box, sun->axes);

    const float side = (float)GREATER(request->camera->width, request->camera->height)
                       * mixf(world->held ? STILL_MAP : SHARP_MAP, SOFT_MAP,
                              minf((float)light->size / SOFT_DEGREES, 1));
    const CascadeRequest wanted = {sun->axes, .flat = true, .whole = request->shared,
                                   .cells = clampf(side, SMALLEST_MAP, LARGEST_MAP),
                                   .finest_cell = 0.4f};
    Cascade cascades[CASCADE_LIMIT];
    sun->top = along.min.z;
    sun->depth = box_size(along).z;
    const uint count =
        cascades_fit(cascades, &wanted, request->camera, world,
                     box_join(shadowed_by(world, lighting, way), shadowed_in(fog, world, way)));
    for (const Cascade *c = cascades; c < cascades + count; c++) {
        const View view = sun_add_map(sun, c->corner, c->cells, c->cell);
        if (!plates_add(shadows, view, (size_t)view.width * view.height, err))
            return false;
    }
    return true;
}

static bool is_black(vec3 colour)
{
    return colour.x + colour.y + colour.z == 0;
}

static bool set_suns(Lighting *lighting, Plates *shadows, Box fog, Rasteriser *rasteriser,
                     const LightsRequest *request, Error *err)
{
    const Stage *stage = request->stage;
    plates_begin(shadows);
    for (const Light *light = stage->lights; light < stage->lights + stage->light_count; light++)
        if (!is_black(point_narrow(light->colour)) && light->door == 0
            && !add_sun(lighting, shadows, light, fog, request, err))
            return false;
    if (!plates_draw(shadows, PLATE_MARKS, rasteriser, request->world, err))
        return false;
    const View *view = shadows->views;
    for (Sun *sun = lighting->suns; sun < lighting->suns + lighting->sun_count; sun++)
        for (uint i = 0; i < sun->map_count; i++)
            sun->maps[i].marks = view++->target;
    return true;
}

static bool set_grids(Lighting *lighting, Plates *grids, Rasteriser *rasteriser,
                      const LightsRequest *request, Error *err)
{
    const World *world = request->world;
    const CascadeRequest wanted = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                   .whole = true,
                                   .cells =
                                       GRID_CELLS * maxf(sqrtf(request->camera->part), LEAST_GRID),
                                   .finest_cell = 1.5f};
    Cascade cascades[CASCADE_LIMIT];
    lighting->grid_count = cascades_fit(cascades, &wanted, request->camera, world, world->all.box);

    plates_begin(grids);
    for (const Cascade *c = cascades; c < cascades + lighting->grid_count; c++)
        if (!plates_add(
                grids,
                view_along(wanted.axes, c->corner, c->cells, c->cell, c->cells.z * c->cell, 0.7f),
                (size_t)c->cells.x * (size_t)c->cells.y * (size_t)c->cells.z / 64, err))
            return false;
    if (!plates_draw(grids, PLATE_VOXELS, rasteriser, world, err))
        return false;
    for (uint i = 0; i < lighting->grid_count; i++)
        lighting->grids[i] = (Grid){grids->views[i].target, cascades[i].corner, cascades[i].cell,
                                    .size = cascades[i].cells};
    return true;
}

static bool set_all(Lights *lights, Rasteriser *rasteriser, const LightsRequest *request,
                    Error *err)
{
    const Stage *stage = request->stage;
    const World *world = request->world;
    Lighting lighting = {.sky = lights_sky(stage), .has_ground = stage->ground.kind != GROUND_NONE};
    lighting.ground =
        lighting.has_ground ? world_point(world, (Point){0, stage->ground.height, 0}).y : -1e30f;
    if (stage->ground.kind == GROUND_MATTE)
        lighting.sky.below = ground_radiance(stage);

    media_gather(&lights->media, &stage->air, world);
    if (!request->sky_only && !spills_set(&lights->spills, stage, world, err))
        return false;
    const bool fresh = !lights->buffer.size;
    const bool has_sky =
        request->sky_only || !is_black(add3(lighting.sky.below, lighting.sky.above));
    const uint32_t rays =
        box_is_empty(world->all.box)
            ? 0
            : (has_sky ? LIGHT_GRIDS : 0) | (lights->spills.glows ? LIGHT_SPILL_GRIDS : 0);
    if (!gpu_reserve(&lights->buffer, world->gpu, sizeof lighting + sizeof(MediaTables), GPU_LOCAL,
                     "lights", err)
        || (!request->sky_only
            && !(set_suns(&lighting, &lights->shadows, lights->media.box, rasteriser, request, err)
                 && spills_add_suns(&lighting, &lights->spills, rasteriser, stage, world,
                                    request->worlds, err)))
        || (rays && !set_grids(&lighting, &lights->grids, rasteriser, request, err)))
        return false;
    if (!request->sky_only
        && !lamps_set(&lights->lamps, rasteriser, world, stage, request->camera, err))
        return false;
    if (!request->sky_only && !probes_set(&lights->probes, world, stage, err))
        return false;
    lighting.probes = lights->probes.set;
    lighting.lamps = lights->lamps.set;
    lighting.spills = lights->spills.set;
    media_send(&lights->media, &lighting, &lights->buffer, &stage->air, world);
    lighting.panorama = lights->panorama.light;
    lighting.panorama.ground =
        stage->ground.kind == GROUND_MATTE ? lighting.sky.below : vec3(0, 0, 0);
    lights->features = lights->lamps.features | lights->spills.features | lights->media.features
                       | (lighting.panorama.aims ? LIGHT_PANORAMA : 0) | rays
                       | (lighting.probes.count ? LIGHT_PROBES : 0)
                       | lighting.sun_count << LIGHT_SUNS_SHIFT;
    if (fresh || !SAME_BYTES(&lighting, &lights->sent, 1))
        gpu_write(world->gpu, &lights->buffer, 0, &lighting, sizeof lighting);
    lights->sent = lighting;
    return true;
}

bool lights_set(Lights *lights, Rasteriser *rasteriser, const LightsRequest *request, Error *err)
{
    Stage stage = *request->stage;
    LightsRequest own = *request;
    own.stage = &stage;
    return (request->sky_only || !panorama_image(request->world->scene)
            || panorama_set(&lights->panorama, &stage, request->world, err))
           && set_all(lights, rasteriser, &own, err);
}

void lights_free(Lights *lights)
{
    plates_free(&lights->shadows);
    plates_free(&lights->grids);
    plates_free(&lights->spills.maps);
    lamps_free(&lights->lamps);
    panorama_free(&lights->panorama);
}
