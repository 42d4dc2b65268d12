/* Comparing a picture's world with that of the picture before. */
#include "base/memory.h"
#include "effects/skin.h"
#include "render/realm.h"
#include "scene/manner.h"

/* History is trusted by half where a colour changes by this share from one picture to the next. */
static const double HALF_TRUST = 0.03;

/* How much of its colour an instance changes, as its fog comes or goes. */
static const double FOG_CONTRAST = 0.25;

static double brightness(Point colour)
{
    return fabs(colour.x) + fabs(colour.y) + fabs(colour.z);
}

static float trust_after(double change, double whole)
{
    const double share = change > 0 ? change / (HALF_TRUST * whole) : 0;
    return (float)(1 / (1 + share * share));
}

static void add_light(double *change, double *whole, Point now, Point before)
{
    *change += brightness(point_sub(now, before));
    *whole += fmax(brightness(now), brightness(before));
}

static float trust_in_light(const Stage *now, const Stage *before)
{
    double change = 0, whole = 0;
    add_light(&change, &whole, now->sky.above, before->sky.above);
    add_light(&change, &whole, now->sky.below, before->sky.below);
    change += whole * point_length(point_sub(now->sky.ahead, before->sky.ahead));
    for (size_t i = 0; i < now->light_count; i++)
        add_light(&change, &whole, now->lights[i].colour, before->lights[i].colour);
    return minf(
        trust_after(change, whole),
        trust_after(lamps_change(now->lamps, before->lamps, now->lamp_count, now->camera.focus),
                    1));
}

static bool follow(Trail *trail, Change *change, const World *world, const SceneInstance *instance,
                   const Moment moments[2], Error *err)
{
    const Scene *scene = world->scene;
    Pose now, before;
    if (!stage_pose(&now, scene, world->survey, instance, &moments[0], err)
        || !stage_pose(&before, scene, world->survey, instance, &moments[1], err))
        return false;
    double recoloured = fabs(now.opacity - before.opacity), whole = 0;
    recoloured += now.fuzz == before.fuzz
                      ? 0
                      : FOG_CONTRAST * fabs(now.fuzz - before.fuzz) / fmax(now.fuzz, before.fuzz);
    add_light(&recoloured, &whole, now.tint, before.tint);
    const double repainted = manner_change(instance, moments[0].time, moments[1].time);
    recoloured += repainted * whole;
    recoloured += SAME_BYTES(&now.crystal.density, &before.crystal.density, 1) ? 0 : whole;
    *trail = (Trail){world_transform(world, &now.place), world_transform(world, &before.place),
                     now.unlit == before.unlit ? trust_after(recoloured, whole) : 0};
    change->weighed |= trail->trust < 1 || now.transition.cloak + now.transition.dissolve > 0;
    change->weighed |= !SAME_BYTES(&now.crystal.now, &now.crystal.earlier, 1);
    change->still &= SAME_BYTES(&now, &before, 1) && repainted == 0
                     && scene_model_frame(scene, instance, moments[0].frame)
                            == scene_model_frame(scene, instance, moments[1].frame);
    return true;
}

bool realm_compare(Realm *realm, const Moment moments[WHENS], Error *err)
{
    World *world = &realm->world;
    const Scene *scene = world->scene;
    const Stage *now = &realm->stages[NOW], *before = &realm->stages[BEFORE];
    const Moment own[2] = {stage_moment_in(scene, &moments[NOW]),
                           stage_moment_in(scene, &moments[BEFORE])};
    const size_t count = scene->changing_count;
    if (!(realm->trails || (realm->trails = memory_array(count, sizeof(Trail), err))))
        return false;

    const float trust = trust_in_light(now, before);
    Change *change = &realm->change;
    *change = (Change){stage_equals(now, before), trust < 1, trust};
    change->weighed |= water_moves(now, before);
    change->weighed |= now->skin_count > 0 && scene->first < scene->last;
    for (size_t i = 0; i < count; i++)
        if (!follow(&realm->trails[i], change, world, &scene->instances[i], own, err))
            return false;
    if (count > 0
        && !gpu_reserve(&realm->trail_buffer, world->gpu, count * sizeof(Trail), GPU_LOCAL,
                        "motion", err))
        return false;
    gpu_write(world->gpu, &realm->trail_buffer, 0, realm->trails, count * sizeof(Trail));
    return hides_send(world, now, before, err);
}
