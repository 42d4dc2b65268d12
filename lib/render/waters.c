/* What a picture needs for its waters: shores, ripples, and leaving out murk that is unseen. */
#include "base/memory.h"
#include "effects/ripple.h"
#include "light/sieve.h"
#include "render/renderer.h"

extern const Shader shader_ripple;

bool waters_set_shores(Renderer *r, Error *err)
{
    for (size_t i = 0; i < r->outlook_count; i++) {
        const Outlook *o = r->outlooks[i];
        Realm *realm = o->plan.realm;
        for (const Gap *gap = o->gaps; gap < o->gaps + o->gap_count; gap++) {
            const Opening *sheet = &realm->stages[NOW].openings[gap->opening];
            if (sheet->kind == OPENING_WATER
                && !shore_set(&realm->shores[gap->opening], &r->rasteriser, sheet, &realm->world,
                              err))
                return false;
        }
    }
    return true;
}

static void draw_ripple(const Ripple *ripple, Gpu *gpu, const Outlook *o, Box within, uint water)
{
    const World *world = &o->plan.realm->world;
    const double out = ripple->radius + ripple->reach, beats = ripple->clock.beats;
    const Transform cube =
        world_transform(world, &(Affine){{out, 0, 0}, {0, out, 0}, {0, 0, out}, ripple->at});
    const Box box = box_overlap(box_grown(sieve_bounds(&o->sample, &cube), 1), within);
    if (ripple->strength == 0 || box_is_empty(box))
        return;
    const RippleArguments arguments = {
        .record = o->record.address,
        .x = (uint)box.min.x,
        .y = (uint)box.min.y,
        .width = (uint)box.max.x - (uint)box.min.x + 1,
        .height = (uint)box.max.y - (uint)box.min.y + 1,
        .water = water,
        .centre = cube.at,
        .radius = (float)ripple->radius,
        .reach = (float)ripple->reach,
        .wavelength = (float)ripple->wavelength,
        .strength = (float)ripple->strength,
        .phase = (float)fmod(ripple->clock.lap * beats, 1),
    };
    gpu_run(gpu, &shader_ripple, &arguments, sizeof arguments,
            (size_t)DIVIDE_UP(arguments.width, TILE_SIDE) * DIVIDE_UP(arguments.height, TILE_SIDE));
}

void waters_ripple(const Renderer *r, const Outlook *o, const Gap *gap)
{
    const Stage *stage = &o->plan.realm->stages[r->sampled];
    if (gap && stage->openings[gap->opening].kind != OPENING_WATER)
        return;
    const vec3 last = {(float)o->sample.width - 1, (float)o->sample.height - 1, FOG_ENDLESS};
    Box within = gap ? gap->pixels : (Box){{0, 0, 0}, last};
    within.max = min3(vec3(within.max.x, within.max.y, last.z), last);
    for (size_t i = 0; i < stage->ripple_count; i++)
        draw_ripple(&stage->ripples[i], r->gpu, o, within, gap ? gap->opening : RIPPLE_ON_SOLIDS);
}

/* Whether a fog lies wholly under a sheet, and the view's rays can reach it only through that. */
static bool is_covered(const Fog *fog, const Opening *sheet, const Outlook *o)
{
    const Prospect *prospect = &o->plan.prospects[NOW];
    const Affine to_own = affine_inverse(&sheet->place);
    const Point over = affine_apply(&to_own, prospect->camera.at);
    const bool within =
        point_length(prospect->clip.normal) == 0 && fmax(fabs(over.x), fabs(over.z)) < 1;
    const bool endless = prospect->reach > 0 && water_is_sea(sheet, o->plan.realm->world.survey);
    Fog own = *fog;
    own.place = affine_compose(&to_own, &fog->place);
    const double out =
        fmax(fmax(fog_extent(&own, (Point){1, 0, 0}), fog_extent(&own, (Point){-1, 0, 0})),
             fmax(fog_extent(&own, (Point){0, 0, 1}), fog_extent(&own, (Point){0, 0, -1})));
    return over.y > 0 && (within || endless) && out <= 1 + 1e-9
           && fog_extent(&own, (Point){0, 1, 0}) <= 1e-9 * point_length(fog->place.y);
}

static bool is_hidden(const Fog *fog, const Outlook *o)
{
    const Prospect *prospect = &o->plan.prospects[NOW];
    const Point normal = prospect->clip.normal;
    if (fog->shape == SHAPE_EVERYWHERE)
        return false;
    bool hidden = point_length(normal) > 0
                  && fog_extent(fog, normal) - point_dot(normal, prospect->clip.at)
                         <= 1e-9 * point_length(fog->place.y);
    for (const Gap *gap = o->gaps; gap < o->gaps + o->gap_count && !hidden; gap++) {
        const Opening *sheet = &o->plan.realm->stages[NOW].openings[gap->opening];
        hidden = sheet->kind == OPENING_WATER && is_covered(fog, sheet, o);
    }
    return hidden;
}

uint64_t waters_seen_fogs(const Outlook *o)
{
    const Air *air = &o->plan.realm->stages[NOW].air;
    uint64_t seen = 0;
    for (size_t i = 0; i < air->fog_count; i++)
        seen |= (uint64_t)!is_hidden(&air->fogs[i], o) << i;
    return seen;
}
