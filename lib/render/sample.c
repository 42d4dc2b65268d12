/* One sample: set the worlds and their lights to an instant, then draw and shade each outlook. */
#include "render/fades.h"
#include "render/renderer.h"

static bool set_lights(Renderer *r, When when, Error *err)
{
    const Pass pass = r->options->pass;
    for (Realm *realm = r->realms; realm < r->realms + r->scene->worlds->count; realm++)
        if (realm->outlooks > 0 && (pass == PASS_BEAUTY || pass == PASS_AO)
            && !realm_light(realm, &r->rasteriser, r->worlds, when, pass == PASS_AO, err))
            return false;
    return true;
}

/* Once a picture, by the lights of its own moment, whatever the shutter. */
static bool set_fog(Renderer *r, Error *err)
{
    const Camera *camera = &r->outlooks[0]->plan.prospects[NOW].camera;
    bool lit = false;
    for (size_t i = 0; i < r->outlook_count && r->options->pass == PASS_BEAUTY; i++) {
        Outlook *o = r->outlooks[i];
        const Realm *realm = o->plan.realm;
        const bool blurred = camera->shutter > 0 || o->plan.prospects[NOW].camera.aperture > 0;
        const uint64_t seen = waters_seen_fogs(o);
        if (seen == 0)
            veil_forget(&o->veil);
        else if (!((lit || (lit = set_lights(r, NOW, err)))
                   && veil_set_fog(&o->veil, outlook_lights(o), &realm->world, &o->camera, seen,
                                   blurred, err)))
            return false;
    }
    return true;
}

/* One that is drawn is marked later, and has only its motion to finish. */
static void run_gaps(const Renderer *r, const Outlook *o, uint32_t pass)
{
    for (size_t i = 0; i < o->gap_count; i++)
        if (!o->gaps[i].drawn || (pass == OPENING_FINISH && !r->change.still))
            gap_run(r, o, &o->gaps[i], pass);
}

static bool render_outlook(Renderer *r, Outlook *o, int index, Error *err);

static bool look_through(Renderer *r, const Outlook *o, const Gap *gap, int index, Error *err)
{
    for (size_t side = 0; side < EFFECT_SIDES; side++)
        if (gap->inner[side])
            outlook_begin(gap->inner[side], r, index);
    if (gap->drawn)
        gap_run(r, o, gap, OPENING_MARK);
    gap_run(r, o, gap, OPENING_AIM);
    waters_ripple(r, o, gap);
    for (size_t side = 0; side < EFFECT_SIDES; side++)
        if (gap->inner[side] && !render_outlook(r, gap->inner[side], index, err))
            return false;
    gap_run(r, o, gap, OPENING_COMPOSE);
    return true;
}

/* Openings are marked first, so that they hide what is behind them from the rasteriser. */
static bool draw(Renderer *r, Outlook *o, Error *err)
{
    const World world = outlook_world(o);
    if (!draw_guess(&r->rasteriser, &world, &o->sample, &o->horizon, err))
        return false;
    gaps_describe(r, o);
    run_gaps(r, o, OPENING_MARK);
    return draw_camera(&r->rasteriser, &world, &o->sample, &o->horizon, err);
}

/* It has been begun. */
static bool render_outlook(Renderer *r, Outlook *o, int index, Error *err)
{
    Realm *realm = o->plan.realm;
    const bool beauty = r->options->pass == PASS_BEAUTY;
    if ((beauty && !crevices_set(&realm->crevices, &realm->world, err))
        || (index == 0 && outlook_has_backdrop(o) && !backdrop_render(o, o->backdrop.address, err))
        || !veil_aim(&o->veil, outlook_lights(o), r->gpu, &o->sample, err) || !fades_aim(r, o, err)
        || !draw(r, o, err))
        return false;
    shade_resolve(r, o);
    waters_ripple(r, o, NULL);
    for (size_t i = 0; i < o->gap_count; i++)
        if (!look_through(r, o, &o->gaps[i], index, err))
            return false;
    fades_before_light(r, o);
    shade_light(r, o, index);
    fades_after_light(r, o);

    return gpu_submit(NULL, r->gpu, err);
}

/* A picture's depth and motion are those of its last sample. Each outlook needs those within it. */
static void track(const Renderer *r)
{
    for (size_t i = r->outlook_count; i-- > 0;) {
        run_gaps(r, r->outlooks[i], OPENING_FINISH);
        fades_track(r, r->outlooks[i]);
    }
}

bool sample_render(Renderer *r, int index, Error *err)
{
    const double shutter = r->outlooks[0]->plan.prospects[NOW].camera.shutter;
    const double offset = shutter * (camera_draws(renderer_serial(r, index)).instant - 0.5);
    if ((index == 0 && !(set_fog(r, err) && waters_set_shores(r, err)))
        || (shutter > 0 && !plan_instant(r, offset, err))
        || ((index == 0 || shutter > 0) && !set_lights(r, r->sampled, err)))
        return false;
    outlook_begin(r->outlooks[0], r, index);
    if (!render_outlook(r, r->outlooks[0], index, err))
        return false;
    if (index + 1 == r->options->samples)
        track(r);
    return true;
}
