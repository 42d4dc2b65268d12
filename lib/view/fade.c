#include "view/fade.h"

#include "view/lists.h"

extern const Shader shader_draw_motes, shader_shadow_motes;

/* The share of a transition over which its glow comes, and goes. */
static const float KINDLING = 0.07f;
/* In heights: a front starts this far before the model, and ends as far after it. */
static const float RUN_UP = 0.02f;
/* In the model's radii: the least length of a sweep, and how far above its centre motes end. */
static const float LEAST_SPAN = 0.2f, USUAL_RISE = 1.15f;
static const float LUMPS_IN_RADIUS = 1.5f;
/* In the model's radii. A surface as large as a tree's would else break into boulders. */
static const float LARGEST_MOTE = 0.022f;

static float heat_at(float progress)
{
    const float t = clampf(minf(progress, 1 - progress) / KINDLING, 0, 1);
    return t * t * (3 - 2 * t);
}

/* Sets the sphere about it and its heights, from where its motes start. */
static void measure(Fading *f, const Effigy *effigy, float margin)
{
    const Likeness *likeness = &effigy->likeness;
    const Axes axes = f->to_world.axes;
    const vec3 middle = add3(likeness->corner, scale3(likeness->cells, likeness->cell / 2));
    const vec3 way = axes_project(axes, f->sweep);
    float low = INFINITY, high = -INFINITY, square = 0;
    for (const Mote *mote = effigy->motes; mote < effigy->motes + MOTE_COUNT; mote++) {
        const vec3 off = axes_apply(axes, sub3(mote->home, middle));
        low = minf(low, dot(way, mote->home));
        high = maxf(high, dot(way, mote->home));
        square = maxf(square, dot(off, off));
    }
    f->centre = transform_apply(f->to_world, middle);
    f->radius = sqrtf(square) + margin * length(way);
    f->span = maxf(high - low + 2 * margin * length(way), LEAST_SPAN * f->radius);
    f->way = scale3(way, 1 / f->span);
    f->start = 0.5f - (low + high) / (2 * f->span);
}

static Fading fading_of(const World *world, const Instance *instance, const Effigy *effigy,
                        const Pose *pose)
{
    const Transition *t = &pose->transition;
    const float cloak = (float)t->cloak, dissolve = (float)t->dissolve;
    Fading f = {
        .front = mixf(-RUN_UP, 1 / (1 - MOTE_LIFE), dissolve),
        .cut = cloak == 0   ? -NEVER
               : cloak == 1 ? NEVER
                            : mixf(-RUN_UP, 1 + RUN_UP, cloak),
        .cut_heat = heat_at(cloak),
        .front_heat = heat_at(minf(dissolve, 0.5f)),
        .haze = (float)t->haze * heat_at(minf(cloak, 0.5f)) * (1 - dissolve),
        .to_world = world_transform(world, &pose->place),
        .sweep = t->cloak + t->dissolve > 0 ? point_narrow(t->sweep) : vec3(0, -1, 0),
        .spark = point_narrow(t->spark),
        .opacity = (float)pose->opacity,
        .tint = point_narrow(pose->tint),
        .likeness = effigy->likeness,
    };
    measure(&f, effigy, effigy->likeness.mote_radius + FUZZ_MARGIN * instance->fuzz);
    const Axes axes = f.to_world.axes;
    const vec3 scales = vec3(length(axes.x), length(axes.y), length(axes.z));
    f.lumps = scale3(scales, LUMPS_IN_RADIUS / f.radius);
    f.mote_radius = minf(f.likeness.mote_radius * (scales.x + scales.y + scales.z) / 3,
                         LARGEST_MOTE * f.radius);
    f.into = t->aimed > 0 ? world_point(world, t->into)
                          : add3(f.centre, vec3(0, USUAL_RISE * f.radius, 0));
    return f;
}

bool fade_dress(Guise *guise, Instance *instance, World *world, uint32_t slot, const Pose *pose,
                Error *err)
{
    const uint flags = (pose->transition.cloak > 0 ? INSTANCE_CLOAK : 0)
                       | (pose->transition.dissolve > 0 ? INSTANCE_DISSOLVE : 0);
    const Geometry *geometry = &world->scene->store->held[slot];
    Effigy *effigy = &world->residents->slots[slot].effigy;
    if (!flags)
        return true;
    if (effigy->serial != geometry->serial
        && !effigy_make(effigy, world->gpu, &geometry->model, instance->voxel, err))
        return false;
    effigy->serial = geometry->serial;
    instance->flags |= flags;
    guise->fading = fading_of(world, instance, effigy, pose);
    return true;
}

Fading fade_posed(const World *world, const Instance *instance, const Pose *pose)
{
    const uint32_t slot = world->geometries[instance - world->instances];
    return fading_of(world, instance, &world->residents->slots[slot].effigy, pose);
}

static Transform cube_of(Box box, Transform place)
{
    const vec3 half = scale3(box_size(box), 0.5f);
    const Axes a = place.axes;
    return (Transform){{scale3(a.x, half.x), scale3(a.y, half.y), scale3(a.z, half.z)},
                       transform_apply(place, add3(box.min, half))};
}

static Box box_of(Transform cube)
{
    return box_moved((Box){{-1, -1, -1}, {1, 1, 1}}, cube);
}

Transform fade_body(const Fading *f)
{
    const Likeness *likeness = &f->likeness;
    return cube_of(
        (Box){likeness->corner, add3(likeness->corner, scale3(likeness->cells, likeness->cell))},
        f->to_world);
}

/* See mote_place(): a mote lies between a point of the cloud and `into`. */
static Box cloud_box(const Fading *f)
{
    const float age = clampf(mote_age(f->front, 0) / MOTE_BRIEFEST, 0, 1), pull = mote_pull(age);
    const Box cloud =
        box_overlap(box_grown(box_of(fade_body(f)),
                              f->radius * age * (5 * MOTE_STRAY + CLOUD_REACH * MOTE_TURN * age)),
                    box_grown((Box){f->centre, f->centre}, CLOUD_REACH * f->radius));
    const vec3 towards = scale3(f->into, pull);
    const Box drawn = {add3(scale3(cloud.min, 1 - pull), towards),
                       add3(scale3(cloud.max, 1 - pull), towards)};
    return box_grown(box_join(cloud, drawn), MOTE_LARGEST * f->mote_radius);
}

Transform fade_cloud(const Fading *f)
{
    return cube_of(cloud_box(f), (Transform){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}});
}

Box fade_box(const Fading *f)
{
    return f->front > -RUN_UP ? box_join(box_of(fade_body(f)), cloud_box(f)) : box_of(fade_body(f));
}

void fade_draw_motes(const World *world, size_t guise, uint64_t views, size_t count,
                     uint32_t features)
{
    const uint32_t number = world->wearers[guise];
    const uint flags = world->instances[number].flags;
    if (!(flags & INSTANCE_DISSOLVE) || flags & world->omitted)
        return;
    const DrawArguments arguments = {.views = views,
                                     .instances = world->buffer.address,
                                     .first_instance = number,
                                     .instance_count = (uint)count};
    const uint32_t kept =
        DRAW_MANY_VIEWS | DRAW_BLUR | DRAW_SHEER | DRAW_CLIPPED | DRAW_PARABOLOIDS;
    gpu_run(world->gpu,
            &SHADER_WITH(*(features & DRAW_PARABOLOIDS ? &shader_shadow_motes : &shader_draw_motes),
                         (features & kept) | cut_features(flags & INSTANCE_SWEPT)),
            &arguments, sizeof arguments, count * (MOTE_COUNT / MOTE_BATCH));
}
