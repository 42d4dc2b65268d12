#include "view/world.h"

#include "base/memory.h"
#include "scene/manner.h"
#include "splat/casing.h"
#include "view/dress.h"
#include "view/fade.h"

/* Discs reach past the box of their centres: by this many voxels, and at coarse levels by about
 * this share of the model. */
static const float MARGIN_VOXELS = 2, MARGIN_SHARE = 0.01f;

vec3 world_point(const World *world, Point place)
{
    return point_narrow(point_sub(place, world->survey->centre));
}

static Axes axes_of(const Affine *map)
{
    return (Axes){point_narrow(map->x), point_narrow(map->y), point_narrow(map->z)};
}

Transform world_transform(const World *world, const Affine *place)
{
    return (Transform){axes_of(place), world_point(world, place->at)};
}

Transform world_to_own(const World *world, const Affine *place)
{
    Affine centred = *place;
    centred.at = point_sub(place->at, world->survey->centre);
    const Affine own = affine_inverse(&centred);
    return (Transform){axes_of(&own), point_narrow(own.at)};
}

/* Gershgorin's bound on the largest singular value, which is exact unless the map shears. */
static float stretch_of(Axes a)
{
    const float xy = absf(dot(a.x, a.y)), yz = absf(dot(a.y, a.z)), zx = absf(dot(a.z, a.x));
    return sqrtf(
        maxf(dot(a.x, a.x) + xy + zx, maxf(dot(a.y, a.y) + xy + yz, dot(a.z, a.z) + yz + zx)));
}

const Geometry *world_geometry(const World *world, const Instance *instance)
{
    return &world->scene->store->held[world->geometries[instance - world->instances]];
}

bool world_meets_square(const World *world, const Affine *place)
{
    const Transform to_own = world_to_own(world, place);
    for (const Instance *i = world->instances; i < world->instances + world->all.count; i++) {
        if (i->voxel == 0)
            continue;
        const Outline *outline = &world_geometry(world, i)->model.outline;
        const Axes axes = i->to_world.axes;
        const Transform both = {{axes_apply(to_own.axes, axes.x), axes_apply(to_own.axes, axes.y),
                                 axes_apply(to_own.axes, axes.z)},
                                transform_apply(to_own, i->to_world.at)};
        const Box box = box_moved((Box){outline->min, outline->max}, both);
        if (!box_is_empty(box_overlap(box, (Box){{-1, -1, 0}, {1, 1, 0}})))
            return true;
    }
    return false;
}

Box world_brick_box(const World *world, const Instance *instance)
{
    const PyramidHead *head = &world_geometry(world, instance)->pyramid.head;
    const Box samples = {scale3(head->low, head->voxel), scale3(head->high, head->voxel)};
    return box_grown(samples, head->voxel + FUZZ_MARGIN * instance->fuzz);
}

/* Fog is no wider than the model, whose last level holds it. */
static void add_bricks(Instance *instance, Summary *summary, const World *world, uint32_t slot,
                       double fuzz)
{
    const Pyramid *pyramid = &world->scene->store->held[slot].pyramid;
    const float longest = box_longest((Box){pyramid->head.low, pyramid->head.high});
    instance->flags |= INSTANCE_BRICKS;
    instance->pyramid = world->residents->slots[slot].pyramid.address;
    instance->fuzz = (float)fmin(fuzz, longest * pyramid->head.voxel) / 2;
    summary->finest = minf(summary->finest, pyramid->head.voxel * instance->stretch);
    summary->marched++;
    summary->sheer_bricks |= pyramid->sheer;
    summary->fuzzy |= instance->fuzz > 0;
}

static void summarise(Summary *summary, const Instance *instance, const Outline *outline,
                      const Resident *resident)
{
    Box own = {outline->min, outline->max};
    own = box_grown(own, MARGIN_VOXELS * instance->voxel + MARGIN_SHARE * box_longest(own)
                             + FUZZ_MARGIN * instance->fuzz);
    summary->box = box_join(summary->box, box_moved(own, instance->to_world));
    summary->flags |= instance->flags;
    summary->clusters += outline->clusters;
    summary->finest = minf(summary->finest, instance->voxel * instance->stretch);
    if (outline->levels > 1)
        summary->slimmest =
            minf(summary->slimmest, casing_girth(outline_halves(outline)) * instance->stretch);
    summary->rounds = GREATER(summary->rounds, resident->rounds);
    summary->sheer |= resident->sheer || instance->opacity < 1;
    summary->glows |= resident->glows;
    summary->shapes = 0x9e3779b97f4a7c15u * summary->shapes + resident->serial;
}

static uint coarseness(const Scene *scene, const SceneInstance *instance, const Moment *moment)
{
    return scene->painted ? quantise(2 * (float)manner_of(instance, moment->time).looseness, 96)
                          : 0;
}

/* A skin keeps its rank until world_rank_skins() gives it another. */
static uint skin_flag_of(const World *world, size_t number)
{
    const uint kept = world->instances[number].flags & INSTANCE_SKINS;
    return kept ? kept : skin_flag(world->scene->instances[number].is_skin);
}

/* `guise` is zeroed, or NULL if it wears none. */
static bool place(Instance *out, Guise *guise, Summary *summary, World *world, size_t number,
                  const Moment *moment, Error *err)
{
    Scene *scene = world->scene;
    const SceneInstance *instance = &scene->instances[number];
    Pose pose;
    uint32_t slot = 0;
    if (!stage_pose(&pose, scene, world->survey, instance, moment, err)
        || !store_fetch(&slot, scene->store, instance->asset,
                        scene_model_frame(scene, instance, moment->frame), moment->frame, err)
        || !residents_fetch(world->residents, world->gpu, scene->store, slot, err))
        return false;

    const Model *model = &scene->store->held[slot].model;
    const Resident *resident = &world->residents->slots[slot];
    const Affine inverse = affine_inverse(&pose.place);
    const bool shown = model->outline.clusters > 0 && pose.opacity > 0;
    *out = (Instance){
        .clusters = resident->buffer.address,
        .words = resident->words,
        .to_world = world_transform(world, &pose.place),
        .to_model = axes_of(&inverse),
        .voxel = shown ? (float)scene->store->assets[instance->asset].splats.voxel : 0,
        .stretch = stretch_of(axes_of(&pose.place)),
        .tint = point_narrow(pose.tint),
        .opacity = (float)pose.opacity,
        .flags = (pose.unlit > 0 ? INSTANCE_UNLIT : 0) | skin_flag_of(world, number)
                 | coarseness(scene, instance, moment) << INSTANCE_COARSE_SHIFT,
    };
    world->geometries[number] = slot;
    if (!shown)
        return true;
    if (scene->store->held[slot].pyramid.head.level_count > 0)
        add_bricks(out, summary, world, slot, pose.fuzz);
    if (guise && !dress(guise, out, world, number, &pose, err))
        return false;
    summarise(summary, out, &model->outline, resident);
    if (guise && out->flags & INSTANCE_FADES)
        summary->box = box_join(summary->box, fade_box(&guise->fading));
    return true;
}

static size_t guise_offset(const World *world, size_t index)
{
    return world->scene->instance_count * sizeof(Instance) + index * sizeof(Guise);
}

/* The index of the first guise that this instance or a later one wears. */
static size_t guise_from(const World *world, size_t instance)
{
    size_t index = 0;
    while (index < world->guise_count && world->wearers[index] < instance)
        index++;
    return index;
}

/* Places instances `first` up to `end`, and sends them to the device if any differs. */
static bool place_all(Summary *summary, World *world, size_t first, size_t end,
                      const Moment *moment, Error *err)
{
    const size_t first_guise = guise_from(world, first);
    size_t next = first_guise;
    bool changed = false;
    for (size_t i = first; i < end; i++) {
        const bool wears = next < world->guise_count && world->wearers[next] == i;
        Instance instance;
        Guise guise;
        if (!place(&instance, wears ? memset(&guise, 0, sizeof guise) : NULL, summary, world, i,
                   moment, err))
            return false;
        instance.guise = (uint)(guise_offset(world, wears ? next : 0) / GUISE_UNIT);
        if (wears) {
            changed |= !SAME_BYTES(&guise, &world->guises[next], 1);
            world->guises[next++] = guise;
        }
        changed |= !SAME_BYTES(&instance, &world->instances[i], 1);
        world->instances[i] = instance;
    }
    if (changed)
        gpu_write(world->gpu, &world->buffer, first * sizeof(Instance), world->instances + first,
                  (end - first) * sizeof(Instance));
    if (changed && next > first_guise)
        gpu_write(world->gpu, &world->buffer, guise_offset(world, first_guise),
                  world->guises + first_guise, (next - first_guise) * sizeof(Guise));
    world->version += changed;
    return true;
}

static bool allocate(World *world, Error *err)
{
    const size_t count = world->scene->instance_count;
    size_t capacity = 0;
    for (size_t i = 0; i < count; i++) {
        if (!dress_is_wanted(world->scene->instances[i].line))
            continue;
        if (!RESERVE(world->wearers, capacity, world->guise_count + 1, err))
            return false;
        world->wearers[world->guise_count++] = (uint32_t)i;
    }
    world->instances = memory_zeroed(count, sizeof(Instance), err);
    world->geometries = memory_array(count, sizeof *world->geometries, err);
    world->guises = memory_zeroed(world->guise_count, sizeof(Guise), err);
    return !err->failed
           && gpu_reserve(&world->buffer, world->gpu,
                          GREATER(guise_offset(world, world->guise_count), sizeof(Instance)),
                          GPU_LOCAL, "instances", err);
}

bool world_set(World *world, const Moment *moment, Error *err)
{
    const size_t count = world->scene->instance_count, changing = world->scene->changing_count;
    if (!world->instances) {
        world->constant = (Summary){(uint32_t)changing, (uint32_t)(count - changing),
                                    .box = BOX_EMPTY, .finest = INFINITY, .slimmest = INFINITY};
        if (!allocate(world, err)
            || !place_all(&world->constant, world, changing, count, moment, err))
            return false;
    }
    const uint64_t shapes = world->all.shapes;
    world->all = world->constant;
    world->all.first = 0;
    world->all.count = (uint32_t)count;
    const bool ok = place_all(&world->all, world, 0, changing, moment, err);
    world->version += world->all.shapes != shapes;
    return ok;
}

void world_rank_skins(World *world, const Stage *stage)
{
    for (const Skin *skin = stage->skins; skin < stage->skins + stage->skin_count; skin++) {
        uint *flags = &world->instances[skin->instance].flags;
        if (*flags & skin_flag(skin->rank))
            continue;
        *flags = (*flags & ~INSTANCE_SKINS) | skin_flag(skin->rank);
        gpu_write(world->gpu, &world->buffer,
                  skin->instance * sizeof(Instance) + offsetof(Instance, flags), flags,
                  sizeof *flags);
    }
}

World world_without(const World *world, uint32_t flags)
{
    World part = *world;
    part.omitted = flags;
    return part;
}

World world_constant_part(const World *world)
{
    World part = *world;
    part.all = world->constant;
    part.all.marched = 0;
    return part;
}

World world_changing_part(const World *world)
{
    World part = *world;
    part.all.count = world->constant.first;
    return part;
}

void world_free(World *world)
{
    free(world->instances);
    free(world->geometries);
    free(world->guises);
    free(world->wearers);
    *world = (World){0};
}
