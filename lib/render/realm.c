#include "render/realm.h"

#include <stdlib.h>

bool realm_stage(Realm *realm, When when, const Moment *moment, Error *err)
{
    const Scene *scene = realm->world.scene;
    const Moment own = stage_moment_in(scene, moment);
    return stage_set(&realm->stages[when], scene, realm->world.survey, &own, err);
}

bool realm_place(Realm *realm, const Moment *moment, ImageSize size, Error *err)
{
    const Moment own = stage_moment_in(realm->world.scene, moment);
    return world_set(&realm->world, &own, err)
           && painter_set(&realm->painter, &realm->world, &own, size, err);
}

bool realm_light(Realm *realm, Rasteriser *rasteriser, const World *const *worlds, When when,
                 bool sky_only, Error *err)
{
    const LightsRequest request = {&realm->stages[when], &realm->world, &realm->lit_for, sky_only,
                                   realm->outlooks > 1,  worlds};
    return lights_set(&realm->lights, rasteriser, &request, err)
           && painter_cast(&realm->painter, &realm->world, &realm->lights.shadows,
                           rasteriser->tally.address, err);
}

void realm_free(Realm *realm)
{
    lights_free(&realm->lights);
    painter_free(&realm->painter);
    for (size_t i = 0; i < SCENE_OPENING_LIMIT; i++)
        plates_free(&realm->shores[i].slab);
    world_free(&realm->world);
    for (When when = NOW; when < WHENS; when++)
        stage_free(&realm->stages[when]);
    free(realm->journey.stays);
    free(realm->trails);
}
