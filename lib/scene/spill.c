#include "scene/spill.h"

#include "frame/planes.h"
#include "scene/worlds.h"

/* What a world looks like from afar: this share of it is things, which return this share of the
 * light that falls on them. */
static const double THINGS = 0.4, ALBEDO = 0.4;
/* Lamps count as at least this many of an opening's widths away. */
static const double NEAREST_LAMP = 1.5;
enum { PANORAMA_ROWS = 32 };

/* From a lattice of its texels, evenly spread over the sphere. */
static Point panorama_mean(const Radiance *image)
{
    Point sum = {0, 0, 0};
    for (uint32_t row = 0; row < PANORAMA_ROWS; row++) {
        const size_t y =
            (size_t)(acos(1 - (2 * row + 1.0) / PANORAMA_ROWS) / M_PI * image->size.height);
        for (uint32_t i = 0; i < PANORAMA_ROWS; i++) {
            const size_t x = (2 * i + row % 2) * image->size.width / (2 * PANORAMA_ROWS);
            sum =
                point_add(sum, point_from(rgb9e5_unpack(image->texels[y * image->size.width + x])));
        }
    }
    return point_scale(sum, 1.0 / (PANORAMA_ROWS * PANORAMA_ROWS));
}

static Point sky_mean(const Stage *stage, const Scene *scene)
{
    const Point plain = point_scale(point_add(stage->sky.above, stage->sky.below), 0.5);
    const uint32_t asset = scene->sky ? scene_asset(scene, scene->sky) : SCENE_NO_ASSET;
    return asset == SCENE_NO_ASSET
               ? plain
               : point_mul(plain, panorama_mean(&scene->store->assets[asset].radiance));
}

/* Lamps are taken as they light a portal's exit; an orb's world has no one place. */
static Point mean_radiance(const Opening *opening, const Stage *stage, const Scene *scene)
{
    const Point sky = sky_mean(stage, scene);
    Point direct = {0, 0, 0};
    for (const Light *sun = stage->lights; sun < stage->lights + stage->light_count; sun++)
        direct = point_add(direct, point_scale(sun->colour, sun->door > 0 ? 0 : 0.5));
    if (opening->kind == OPENING_PORTAL) {
        const Affine exit = affine_compose(&opening->portal.through, &opening->place);
        const double least = 2 * NEAREST_LAMP * point_length(exit.x);
        for (const Lamp *lamp = stage->lamps; lamp < stage->lamps + stage->lamp_count; lamp++) {
            const double away = fmax(point_length(point_sub(lamp->at, exit.at)), least);
            const double spread = lamp->angle > 0 ? (1 - cos(lamp->angle)) / 2 : 1;
            direct = point_add(direct, point_scale(lamp->colour, spread / (away * away)));
        }
    }
    return point_add(point_scale(sky, 1 - THINGS),
                     point_scale(point_add(sky, direct), THINGS * ALBEDO));
}

/* The one that sends most through it; black if none does. */
static Light sun_through(const Opening *portal, const Stage *beyond)
{
    const Affine back = affine_inverse(&portal->portal.through);
    Light best = {.direction = {0, 1, 0}};
    double most = 0;
    for (const Light *sun = beyond->lights; sun < beyond->lights + beyond->light_count; sun++) {
        const Point direction = point_unit(affine_turn(&back, sun->direction));
        const double sent =
            -point_dot(direction, opening_front(portal)) * point_length(sun->colour);
        if (sun->door == 0 && sent > most) {
            most = sent;
            best = (Light){direction, point_scale(sun->colour, portal->glow), sun->size, 0};
        }
    }
    return best;
}

void spill_gather(Stage *const *stages, const Scene *scene)
{
    Stage *stage = stages[scene->number];
    for (size_t i = 0; i < scene->opening_count; i++) {
        Opening *opening = &stage->openings[i];
        const Stage *beyond = stages[opening->world];
        if (opening->kind != OPENING_PORTAL && opening->kind != OPENING_ORB)
            continue;
        opening->radiance = point_scale(
            mean_radiance(opening, beyond, scene->worlds->scenes[opening->world]), opening->glow);
        if (opening->kind == OPENING_PORTAL && stage->light_count < SCENE_SUN_LIMIT) {
            Light sun = sun_through(opening, beyond);
            sun.door = (double)i + 1;
            stage->lights[stage->light_count++] = sun;
        }
    }
}
