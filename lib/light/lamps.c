#include "light/lamps.h"

#include "base/memory.h"
#include "light/lamp_grid.h"
#include "light/lamp_maps.h"
#include "light/lighting.h"
#include "view/hide.h"

static const float NO_EDGE = 3; /* longer than any chord of the unit sphere */

static bool send_cookies(Lamps *lamps, const World *world, Error *err)
{
    const Scene *scene = world->scene;
    const Asset *assets = scene->store->assets;
    lamps->by_asset = memory_zeroed(scene->store->asset_count, sizeof(Texture), err);
    if (!lamps->by_asset)
        return false;
    size_t bytes = 0;
    for (size_t i = 0; i < scene->lamp_count; i++) {
        const uint32_t asset = scene_asset(scene, scene->lamps[i]);
        if (asset != SCENE_NO_ASSET && !lamps->by_asset[asset].width) {
            const ImageSize size = assets[asset].radiance.size;
            lamps->by_asset[asset] = (Texture){bytes, size.width, size.height};
            bytes += image_area(size) * sizeof(uint32_t);
        }
    }
    if (bytes && !gpu_reserve(&lamps->cookies, world->gpu, bytes, GPU_LOCAL, "cookies", err))
        return false;
    for (size_t i = 0; i < scene->store->asset_count; i++) {
        Texture *cookie = &lamps->by_asset[i];
        if (cookie->width)
            gpu_write(world->gpu, &lamps->cookies, cookie->texels, assets[i].radiance.texels,
                      image_area(assets[i].radiance.size) * sizeof(uint32_t));
        cookie->texels += lamps->cookies.address;
    }
    return true;
}

static float chord(double angle)
{
    return (float)(2 * sin(angle / 2));
}

static vec3 amber_colour(const World *world, size_t from_end)
{
    const size_t count = world->scene->instance_count;
    return from_end <= count ? hide_colour(world, &world->instances[count - from_end], true)
                             : vec3(0, 0, 0);
}

static LampLight light_of(const Lamp *lamp, const Lamps *lamps, const World *world)
{
    LampLight light = {
        .at = world_point(world, lamp->at),
        .radius = (float)lamp->radius,
        .colour = point_narrow(lamp->colour),
        .beam = {point_narrow(lamp->right), scale3(point_narrow(lamp->up), -1),
                 point_narrow(lamp->forward)},
        .edge = NO_EDGE,
        .sharp = 1,
        .map = {.pole = {0, 0, 1}, .focal = 1, .count = lamp->mapped > 0},
    };
    if (lamp->angle > 0) {
        light.edge = chord(lamp->angle);
        light.sharp = 1 / (light.edge - chord(lamp->angle * (1 - fmax(lamp->soft, 1e-3))));
        light.cookie_focal = (float)fmax(0.5 / tan(lamp->angle), 1e-6);
    }
    if (lamp->amber > 0)
        light.colour = mul3(light.colour, amber_colour(world, (size_t)lamp->amber));
    if (lamp->cookie != SCENE_NO_ASSET)
        light.cookie = lamps->by_asset[(size_t)lamp->cookie];
    return light;
}

static bool shines(const Lamp *lamp, const Ground *ground)
{
    return length(point_narrow(lamp->colour)) > 0
           && (ground->kind != GROUND_MATTE || lamp->at.y + lamp->radius >= ground->height);
}

static uint32_t features_of(const LampLight *lights, size_t count)
{
    uint32_t features = count > LAMP_PICKS ? LIGHT_MANY_LAMPS : 0;
    for (const LampLight *light = lights; light < lights + count; light++)
        features |= LIGHT_LAMPS | (light->radius > 0 ? LIGHT_WIDE_LAMPS : 0)
                    | (light->edge < NO_EDGE ? LIGHT_SPOTS : 0)
                    | (light->cookie.width ? LIGHT_COOKIES : 0);
    return features;
}

static bool send_grid(Lamps *lamps, Gpu *gpu, const LampLight *lights, size_t count, Error *err)
{
    LampGrid *grid = &lamps->set.grid;
    float *rows = lamp_grid_build(grid, lights, count, err);
    const size_t bytes = lamp_grid_cells(grid) * (count + 1) * sizeof *rows;
    const bool ok = rows && gpu_reserve(&lamps->rows, gpu, bytes, GPU_LOCAL, "lamps", err);
    if (ok)
        gpu_write(gpu, &lamps->rows, 0, rows, bytes);
    grid->rows = lamps->rows.address;
    free(rows);
    return ok;
}

static bool send(Lamps *lamps, Gpu *gpu, const LampLight *lights, size_t count, Error *err)
{
    if (count == lamps->set.count && SAME_BYTES(lights, lamps->sent, count))
        return true;
    if (!gpu_reserve(&lamps->buffer, gpu, count * sizeof *lights, GPU_LOCAL, "lamps", err))
        return false;
    gpu_write(gpu, &lamps->buffer, 0, lights, count * sizeof *lights);
    lamps->set = (LampSet){lamps->buffer.address, .count = (uint)count};
    lamps->version++;
    lamps->features = features_of(lights, count);
    return count <= LAMP_PICKS || send_grid(lamps, gpu, lights, count, err);
}

bool lamps_set(Lamps *lamps, Rasteriser *rasteriser, const World *world, const Stage *stage,
               const View *camera, Error *err)
{
    if (stage->lamp_count == 0)
        return true;
    if (!lamps->by_asset && !send_cookies(lamps, world, err))
        return false;
    LampLight *lights = memory_array(stage->lamp_count, sizeof *lights, err);
    size_t count = 0;
    lamps->halo_count = 0;
    for (size_t i = 0; lights && i < stage->lamp_count; i++) {
        const Lamp *lamp = &stage->lamps[i];
        if (!shines(lamp, &stage->ground))
            continue;
        if (lamp->halo > 0)
            lamps->halos[lamps->halo_count++] =
                (Halo){(uint)count, (float)lamp->halo, (float)lamp->reach, 0};
        lights[count++] = light_of(lamp, lamps, world);
    }

    const bool ok = lights
                    && lamp_maps_set(lights, count, &lamps->maps, rasteriser, world, camera, err)
                    && send(lamps, world->gpu, lights, count, err);
    free(lamps->sent);
    lamps->sent = lights;
    return ok;
}

void lamps_free(Lamps *lamps)
{
    plates_free(&lamps->maps);
    free(lamps->sent);
    free(lamps->by_asset);
    *lamps = (Lamps){0};
}
