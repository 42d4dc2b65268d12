/* Following the camera through portals and into orbs. */
#include "effects/dive.h"
#include "render/renderer.h"

static Camera camera_at(const Whereabouts *where, When when)
{
    return stage_camera_through(&where->owner->stages[when].camera, &where->stay->map);
}

static void follow_portals(Whereabouts *where, int32_t frame)
{
    where->stay = journey_stay(&where->owner->journey, frame);
    for (When when = NOW; when <= BEFORE; when++)
        where->units[when] /= point_length(where->stay->map.y);
}

/* A dive that is over leads to the camera of the orb's world, which may itself have gone on. One
 * into a world that has been left ends there, or a world that holds itself would have no end. */
static Whereabouts whereabouts_at(const Renderer *r, When when)
{
    Whereabouts where = {r->realms, .dives = true, .units = {1, 1}};
    uint64_t left = 0;
    for (;;) {
        follow_portals(&where, r->moments[when].frame);
        const Realm *realm = &r->realms[where.stay->world];
        const Opening *orb = dive_target(&realm->stages[when]);
        if (!where.dives || !orb || orb->orb.dive < 1)
            return where;
        const size_t index = (size_t)(orb - realm->stages[when].openings);
        for (When k = NOW; k <= BEFORE; k++)
            where.units[k] *= dive_unit(&realm->stages[k].openings[index], &r->surveys[orb->world]);
        left |= UINT64_C(1) << where.owner->world.scene->number;
        where.dives = !(left >> orb->world & 1);
        where.owner = &r->realms[orb->world];
    }
}

void passage_locate(Renderer *r)
{
    const Whereabouts before = whereabouts_at(r, BEFORE);
    r->whereabouts = whereabouts_at(r, NOW);
    r->change.still &= before.stay == r->whereabouts.stay && before.dives == r->whereabouts.dives;
}

Prospect passage_prospect(Renderer *r, When when)
{
    const Whereabouts *where = &r->whereabouts;
    Stage *stage = &r->realms[where->stay->world].stages[when];
    if (where->stay->from != STAY_AT_HOME)
        stage->openings[stage->opening_count++] = where->stay->way_back;
    const Camera camera = camera_at(where, when);
    const Opening *orb = where->dives ? dive_target(stage) : NULL;
    return (Prospect){orb ? dive_outside(&camera, orb) : camera,
                      .unit = where->units[when == BEFORE ? BEFORE : NOW]};
}
