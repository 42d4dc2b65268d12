#include "render/fades.h"

#include "base/memory.h"
#include "light/sieve.h"
#include "render/fade_passes.h"
#include "scene/material.h"
#include "view/fade.h"

extern const Shader shader_fade_scar, shader_fade_list, shader_fade_motes, shader_fade_stash,
    shader_fade_fog, shader_fade_track;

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
        if (!(flags & INSTANCE_FADES) || flags & o->plan.framing.omitted)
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
           && (!(world->all.flags & INSTANCE_DISSOLVE)
               || gpu_reserve(&fades->work, r->gpu,
                              sizeof(Work) + image_area(o->plan.crop.size) * sizeof(uint32_t),
                              GPU_LOCAL, "motes", err))
           && (box_is_empty(fades->fog)
               || gpu_reserve(&fades->stash, r->gpu, o->sums.size, GPU_LOCAL, "colours", err));
}

/* For some pixels. Unless `fade` is NULL, it records the sending of that. */
static FadeArguments arguments_for(const Renderer *r, const Outlook *o, const Fade *fade,
                                   Box pixels)
{
    const World *world = &o->plan.realm->world;
    FadeArguments a = {
        .own = o->record.address,
        .fadings = o->fades.fadings.address,
        .lighting = outlook_lights(o)->buffer.address,
        .fog = o->veil.froxels.grid,
        .sieves = o->veil.sieves.address,
        .stash = o->fades.stash.address,
        .work = o->fades.work.address,
        .x = (uint)pixels.min.x,
        .y = (uint)pixels.min.y,
        .width = (uint)box_size(pixels).x + 1,
        .height = (uint)box_size(pixels).y + 1,
    };
    if (fade) {
        a.instance = world->wearers[fade->guise];
        a.to_model = world->instances[a.instance].to_model;
        a.flags = flags_of(o, fade);
        a.amber = substance_of(world->scene->instances[a.instance].line) == SUBSTANCE_AMBER;
        a.time = fade->time;
        gpu_write(r->gpu, &o->fades.fadings, 0, fade->fadings, sizeof fade->fadings);
    }
    return a;
}

/* Over one's body; or if it is NULL, over the fog of all. */
static void run(const Renderer *r, const Outlook *o, const Shader *shader, uint32_t features,
                const Fade *fade)
{
    const Box pixels = fade ? fade->body : o->fades.fog;
    if (box_is_empty(pixels))
        return;
    const FadeArguments a = arguments_for(r, o, fade, pixels);
    gpu_run(r->gpu, &SHADER_WITH(*shader, features), &a, sizeof a,
            (size_t)tiles_along(a.width) * tiles_along(a.height));
}

static uint32_t own_features(const Outlook *o, const Fade *fade)
{
    return cut_features(flags_of(o, fade));
}

static void add_motes(const Renderer *r, const Outlook *o, const Fade *fade)
{
    const World *world = &o->plan.realm->world;
    const FadeArguments a = arguments_for(r, o, fade, fade->cloud);
    fade_draw_motes(world, fade->guise, o->record.address, 1,
                    (o->sample.blur > 0 ? DRAW_BLUR : 0) | (world->all.sheer ? DRAW_SHEER : 0)
                        | (view_is_clipped(&o->sample) ? DRAW_CLIPPED : 0));
    work_empty(r->gpu, &o->fades.work, 0);
    gpu_run(r->gpu, &shader_fade_list, &a, sizeof a,
            DIVIDE_UP((size_t)DIVIDE_UP(a.width, LIST_RUN) * a.height, PASS_GROUP));
    gpu_run_indirect(r->gpu, &shader_fade_motes, &a, sizeof a, &o->fades.work, 0);
}

bool fades_resolve(const Renderer *r, const Outlook *o)
{
    for (size_t i = 0; i < o->fades.count; i++) {
        const Fade *fade = &o->fades.list[i];
        run(r, o, &shader_fade_scar, own_features(o, fade), fade);
        if (!box_is_empty(fade->cloud))
            add_motes(r, o, fade);
    }
    return o->fades.count > 0;
}

void fades_before_light(const Renderer *r, const Outlook *o)
{
    run(r, o, &shader_fade_stash, 0, NULL);
}

void fades_after_light(const Renderer *r, const Outlook *o)
{
    const uint32_t features = outlook_lights(o)->features | LIGHT_MEDIUM | o->veil.features;
    for (size_t i = 0; i < o->fades.count; i++) {
        const Fade *fade = &o->fades.list[i];
        if (has_fog(r, o, fade))
            run(r, o, &shader_fade_fog,
                features | (flags_of(o, fade) & INSTANCE_SWEPT ? FOG_OF_CELLS : 0), fade);
    }
    run(r, o, &shader_fade_stash, STASH_BACK, NULL);
}

void fades_track(const Renderer *r, const Outlook *o)
{
    for (size_t i = 0; !r->change.still && i < o->fades.count; i++)
        run(r, o, &shader_fade_track, own_features(o, &o->fades.list[i]), &o->fades.list[i]);
}
