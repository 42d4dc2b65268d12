#include "light/spills.h"

#include "base/memory.h"
#include "light/sun.h"

/* The longer side of a portal's shadow map, and the share of it that lies about the doorway. */
static const float DOOR_MAP = 512, MARGIN = 0.1f;
/* It starts this share of the doorway in front of it, to clear a wall that the portal lies on. */
static const float CLEARANCE = 0.01f;

static bool spills_light(const Opening *opening)
{
    return opening->kind == OPENING_PORTAL || opening->kind == OPENING_ORB;
}

static Spill spill_of(const Opening *opening, const World *world)
{
    const Affine *place = &opening->place;
    return (Spill){world_point(world, place->at),
                   opening->kind == OPENING_ORB ? (float)point_length(place->y) : 0,
                   point_narrow(place->x),
                   point_narrow(place->y),
                   point_narrow(opening_front(opening)),
                   point_narrow(opening->radiance)};
}

bool spills_set(Spills *spills, const Stage *stage, const World *world, Error *err)
{
    Spill all[SCENE_OPENING_LIMIT];
    uint count = 0;
    spills->glows = false;
    for (const Opening *o = stage->openings; o < stage->openings + world->scene->opening_count; o++)
        if (spills_light(o)) {
            all[count++] = spill_of(o, world);
            spills->glows |= point_length(o->radiance) > 0;
        }
    if (count == 0 || (spills->set.count == count && SAME_BYTES(all, spills->sent, count)))
        return true;
    if (!gpu_reserve(&spills->buffer, world->gpu, sizeof all, GPU_LOCAL, "openings", err))
        return false;
    gpu_write(world->gpu, &spills->buffer, 0, all, count * sizeof *all);
    memcpy(spills->sent, all, count * sizeof *all);
    spills->set = (SpillSet){spills->buffer.address, .count = count, .first = all[0]};
    spills->features = LIGHT_SPILLS | (count == 1 ? LIGHT_ONE_SPILL : 0);
    spills->version++;
    return true;
}

/* From one world's space to that of the world beyond a portal. */
static Transform space_through(const Opening *portal, const World *world, const World *beyond)
{
    Affine through = portal->portal.through;
    through.at = affine_apply(&through, world->survey->centre);
    return world_transform(beyond, &through);
}

static Axes axes_turned(Axes axes, Axes by, float scale)
{
    return (Axes){scale3(axes_apply(by, axes.x), scale), scale3(axes_apply(by, axes.y), scale),
                  scale3(axes_apply(by, axes.z), scale)};
}

/* A view of the doorway along the sun, as deep as both worlds. It holds what is in front. */
static View door_view(Sun *sun, const Spill *door, const Transform *through, Box here, Box beyond)
{
    const vec3 x = axes_project(sun->axes, door->across),
               y = axes_project(sun->axes, door->upwards);
    const vec3 at = axes_project(sun->axes, door->at);
    const vec3 half = vec3(absf(x.x) + absf(y.x), absf(x.y) + absf(y.y), absf(x.z) + absf(y.z));
    const float scale = length(through->axes.y), longest = maxf(half.x, half.y);
    float top = at.z - half.z - MARGIN * longest, bottom = at.z + half.z;
    if (!box_is_empty(here))
        bottom = maxf(bottom, box_seen_along(here, sun->axes).max.z);
    if (!box_is_empty(beyond)) {
        const Axes there = axes_turned(sun->axes, through->axes, 1 / scale);
        top = minf(top, (box_seen_along(beyond, there).min.z - dot(through->at, there.z)) / scale);
    }

    const float margin = MARGIN * longest, cell = 2 * (longest + margin) / DOOR_MAP;
    const vec3 reach = vec3(half.x + margin, half.y + margin, 0);
    sun->top = top;
    sun->depth = bottom - top;
    View view = sun_add_map(sun, sub3(at, reach), scale3(reach, 2 / cell), cell);
    view.clip = axes_project(sun->axes, door->front);
    view.clip_offset = dot(door->front, sub3(door->at, view.eye)) + CLEARANCE * longest;
    view.facing = 0; /* a frame that covers part of the doorway shows only its inside */
    return view;
}

/* The same view in the world beyond, which holds the rest. */
static View view_beyond(View view, const Transform *through)
{
    const float scale = length(through->axes.y);
    view.axes = axes_turned(view.axes, through->axes, 1 / scale);
    view.eye = transform_apply(*through, view.eye);
    view.focal /= scale;
    view.facing = 1;
    view.far *= scale;
    view.depth_scale /= scale;
    view.clip = scale3(view.clip, -1);
    view.clip_offset *= -scale;
    return view;
}

static uint spill_number(const Stage *stage, const Opening *opening)
{
    uint number = 0;
    for (const Opening *o = stage->openings; o < opening; o++)
        number += spills_light(o);
    return number;
}

static bool draw_maps(Spills *spills, Rasteriser *rasteriser, const World *world,
                      const World *const *beyond, const View *views, size_t count, Error *err)
{
    Plates *maps = &spills->maps;
    uint64_t version = 0;
    for (size_t i = 0; i < count; i++)
        version += beyond[i]->version;
    if (version != spills->beyond_version || !SAME_BYTES(views, spills->beyond, count))
        maps->drawn_count = 0;
    spills->beyond_version = version;
    memcpy(spills->beyond, views, count * sizeof *views);

    const uint64_t drawings = maps->drawings;
    bool ok = plates_draw(maps, PLATE_MARKS, rasteriser, world, err);
    for (size_t i = 0; ok && i < count && maps->drawings != drawings; i++) {
        View view = views[i];
        view.target = maps->views[i].target;
        ok = draw_over(rasteriser, beyond[i], &view, err);
    }
    spills->version += maps->drawings - drawings;
    return ok;
}

bool spills_add_suns(Lighting *lighting, Spills *spills, Rasteriser *rasteriser, const Stage *stage,
                     const World *world, const World *const *worlds, Error *err)
{
    Sun *suns = lighting->suns + lighting->sun_count;
    const World *beyond[SUN_LIMIT];
    View views[SUN_LIMIT];
    Plates *maps = &spills->maps;
    size_t count = 0;
    plates_begin(maps);
    for (const Light *light = stage->lights; light < stage->lights + stage->light_count; light++) {
        if (!light_is_borrowed(light))
            continue;
        const Opening *portal = &stage->openings[(size_t)light->door - 1];
        const World *other = beyond[count] = worlds[portal->world];
        const Transform through = space_through(portal, world, other);
        Sun *sun = &lighting->suns[lighting->sun_count++];
        *sun = sun_of(light);
        sun->door = spill_number(stage, portal) + 1;
        const View view =
            door_view(sun, &spills->sent[sun->door - 1], &through, world->all.box, other->all.box);
        views[count++] = view_beyond(view, &through);
        if (!plates_add(maps, view, (size_t)view.width * view.height, err))
            return false;
    }
    if (count > 0 && !draw_maps(spills, rasteriser, world, beyond, views, count, err))
        return false;
    for (size_t i = 0; i < count; i++)
        suns[i].maps->marks = maps->views[i].target;
    return true;
}
