#include "render/fades.h"

#include "base/memory.h"
#include "light/sieve.h"
#include "render/fade_passes.h"
#include "view/fade.h"

extern const Shader shader_fade_scar, shader_fade_motes, shader_fade_stash, shader_fade_fog,
    shader_fade_track;

/* In seconds. Fog wavers in a loop, so that late frames lose no precision. */
static const double WAVERING_PERIOD = 200;

struct Fade {
    size_t guise;
    Box body, cloud; /* in the view: pixels, both ends included, and depths */
    Fading fadings[3];
    float time;
};

static Box pixels_of(const View *view, Transform cube)
{
    const Box seen = box_overlap(sieve_bounds(view, &cube), sieve_picture(view, 0));
    return (Box){{ceilf(seen.min.x), ceilf(seen.min.y), seen.min.z},
                 {floorf(seen.max.x), floorf(seen.max.y), seen.max.z}};
}

static int farthest_first(const void *first, const void *second)
{
    const Fade *a = first, *b = second;
    const float apart = (b->body.min.z + b->body.max.z) - (a->body.min.z + a->body.max.z);
    return apart != 0 ? (apart > 0) - (apart < 0) : (a->guise > b->guise) - (a->guise < b->guise);
}

static bool follow(Fade *fade, const Renderer *r, const World *world, Error *err)
{
    const Scene *scene = world->scene;
    const uint32_t number = world->wearers[fade->guise];
    const When whens[] = {[VIEW_SAMPLE] = r->sampled, [VIEW_NOW] = NOW, [VIEW_BEFORE] = BEFORE};
    for (size_t i = 0; i < COUNT_OF(whens); i++) {
        const Moment moment = stage_moment_in(scene, &r->moments[whens[i]]);
        Pose pose;
        if (!stage_pose(&pose, scene, world->survey, &scene->instances[number], &moment, err))
            return false;
        fade->fadings[i] = whens[i] == r->sampled
                               ? world->guises[fade->guise].fading
                               : fade_posed(world, &world->instances[number], &pose);
        if (i == VIEW_SAMPLE)
            fade->time = (float)fmod(pose.transition.seconds / WAVERING_PERIOD, 1);
    }
    return true;
}

static uint flags_of(const Outlook *o, const Fade *fade)
{
    const World *world = &o->plan.realm->world;
    return world->instances[world->wearers[fade->guise]].flags;
}

static bool has_fog(const Renderer *r, const Outlook *o, const Fade *fade)
{
    return r->options->pass == PASS_BEAUTY && flags_of(o, fade) & INSTANCE_CLOAK
           && !box_is_empty(fade->body);
}

bool fades_aim(Renderer *r, Outlook *o, Error *err)
{
    const World *world = &o->plan.realm->world;
    Fades *fades = &o->fades;
    fades->count = 0;
    fades->fog = BOX_EMPTY;
    for (size_t i = 0; i < world->guise_count; i++) {
        const uint flags = world->instances[world->wearers[i]].flags;
        const Fading *fading = &world->guises[i].fading;
        if (!(flags & INSTANCE_FADES))
            continue;
        Fade fade = {i, pixels_of(&o->sample, fade_body(fading)),
                     flags & INSTANCE_DISSOLVE ? pixels_of(&o->sample, fade_cloud(fading))
                                               : BOX_EMPTY,
                     .time = 0};
        if (box_is_empty(fade.body) && box_is_empty(fade.cloud))
            continue;
        if (!follow(&fade, r, world, err)
            || !RESERVE(fades->list, fades->capacity, fades->count + 1, err))
            return false;
        fades->list[fades->count++] = fade;
        fades->fog = has_fog(r, o, &fade) ? box_join(fades->fog, fade.body) : fades->fog;
    }
    if (fades->count == 0)
        return true;
    qsort(fades->list, fades->count, sizeof *fades->list, farthest_first);
    return gpu_reserve(&fades->fadings, r->gpu, sizeof fades->list->fadings, GPU_LOCAL,
                       "transitions", err)
           && (box_is_empty(fades->fog)
               || gpu_reserve(&fades->stash, r->gpu, o->sums.size, GPU_LOCAL, "colours", err));
}

/* Over some pixels, unless there are none. `fade` may be NULL. */
static void run(const Renderer *r, const Outlook *o, const Shader *shader, const Fade *fade,
                Box pixels)
{
    const Realm *realm = o->plan.realm;
    if (box_is_empty(pixels))
        return;
    FadeArguments a = {
        .own = o->record.address,
        .fadings = o->fades.fadings.address,
        .lighting = outlook_lights(o)->buffer.address,
        .fog = o->veil.froxels.grid,
        .sieves = o->veil.sieves.address,
        .stash = o->fades.stash.address,
        .x = (uint)pixels.min.x,
        .y = (uint)pixels.min.y,
        .width = (uint)box_size(pixels).x + 1,
        .height = (uint)box_size(pixels).y + 1,
    };
    if (fade) {
        a.instance = realm->world.wearers[fade->guise];
        a.to_model = realm->world.instances[a.instance].to_model;
        a.flags = flags_of(o, fade);
        a.time = fade->time;
        gpu_write(r->gpu, &o->fades.fadings, 0, fade->fadings, sizeof fade->fadings);
    }
    gpu_run(r->gpu, shader, &a, sizeof a, (size_t)tiles_along(a.width) * tiles_along(a.height));
}

bool fades_resolve(const Renderer *r, const Outlook *o)
{
    const World *world = &o->plan.realm->world;
    const uint32_t features = (o->sample.blur > 0 ? DRAW_BLUR : 0)
                              | (world->all.sheer ? DRAW_SHEER : 0)
                              | (view_is_clipped(&o->sample) ? DRAW_CLIPPED : 0);
    for (size_t i = 0; i < o->fades.count; i++) {
        const Fade *fade = &o->fades.list[i];
        run(r, o, &shader_fade_scar, fade, fade->body);
        if (box_is_empty(fade->cloud))
            continue;
        fade_draw_motes(world, fade->guise, o->record.address, 1, features);
        run(r, o, &shader_fade_motes, fade, fade->cloud);
    }
    return o->fades.count > 0;
}

void fades_before_light(const Renderer *r, const Outlook *o)
{
    run(r, o, &shader_fade_stash, NULL, o->fades.fog);
}

void fades_after_light(const Renderer *r, const Outlook *o)
{
    const uint32_t features = outlook_lights(o)->features | LIGHT_MEDIUM | o->veil.features;
    for (size_t i = 0; i < o->fades.count; i++)
        if (has_fog(r, o, &o->fades.list[i]))
            run(r, o, &SHADER_WITH(shader_fade_fog, features), &o->fades.list[i],
                o->fades.list[i].body);
    run(r, o, &SHADER_WITH(shader_fade_stash, STASH_BACK), NULL, o->fades.fog);
}

void fades_track(const Renderer *r, const Outlook *o, int index)
{
    const bool read = o->plan.outer || (!r->change.still && index + 1 == r->options->samples);
    for (size_t i = 0; read && i < o->fades.count; i++) {
        const Fade *fade = &o->fades.list[i];
        run(r, o, &shader_fade_track, fade,
            box_is_empty(fade->body)    ? fade->cloud
            : box_is_empty(fade->cloud) ? fade->body
                                        : box_join(fade->body, fade->cloud));
    }
}
