/* The shores of the waters that a picture shows, and the ripples on its surfaces. */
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
