#include "render/realm.h"

#include "base/memory.h"

bool realm_stage(Realm *realm, When when, const Moment *moment, Error *err)
{
    const Scene *scene = realm->world.scene;
    const Moment own = stage_moment_in(scene, moment);
    return stage_set(&realm->stages[when], scene, realm->world.survey, &own, err);
}

bool realm_place(Realm *realm, const Moment *moment, ImageSize size, Error *err)
{
    const Moment own = stage_moment_in(realm->world.scene, moment);
    if (!world_set(&realm->world, &own, err))
        return false;
    world_rank_skins(&realm->world, &realm->stages[NOW]);
    return painter_set(&realm->painter, &realm->world, &own, size, err);
}

static bool set_lights(Lights *lights, Painter *painter, Rasteriser *rasteriser,
                       const LightsRequest *request, Error *err)
{
    return lights_set(lights, rasteriser, request, err)
           && painter_cast(painter, request->world, &lights->shadows, rasteriser->tally.address,
                           err);
}

/* What lies within skins is blurred, and its shadows need only half the detail. */
static bool light_bare(Realm *realm, Rasteriser *rasteriser, LightsRequest request, Error *err)
{
    const World bare = world_without(&realm->world, INSTANCE_SKINS);
    View coarse = realm->lit_for;
    coarse.focal /= 2;
    coarse.centre = vec2(coarse.centre.x / 2, coarse.centre.y / 2);
    coarse.width = DIVIDE_UP(coarse.width, 2);
    coarse.height = DIVIDE_UP(coarse.height, 2);
    coarse.part /= 4;
    request.world = &bare;
    request.camera = &coarse;
    return set_lights(&realm->bare_lights, &realm->painter, rasteriser, &request, err);
}

bool realm_light(Realm *realm, Rasteriser *rasteriser, const World *const *worlds, When when,
                 bool sky_only, Error *err)
{
    const LightsRequest request = {&realm->stages[when],
                                   &realm->world,
                                   &realm->lit_for,
                                   sky_only,
                                   realm->outlooks - realm->bare_outlooks > 1,
                                   worlds};
    return set_lights(&realm->lights, &realm->painter, rasteriser, &request, err)
           && (realm->bare_outlooks == 0 || light_bare(realm, rasteriser, request, err));
}

void realm_free(Realm *realm)
{
    lights_free(&realm->lights);
    lights_free(&realm->bare_lights);
    painter_free(&realm->painter);
    for (size_t i = 0; i < SCENE_OPENING_LIMIT; i++)
        plates_free(&realm->shores[i].slab);
    world_free(&realm->world);
    for (When when = NOW; when < WHENS; when++)
        stage_free(&realm->stages[when]);
    free(realm->journey.stays);
    free(realm->trails);
}
