#include "light/media.h"

#include <stddef.h>

#include "base/memory.h"
#include "light/sieve.h"

_Static_assert(SHAPE_BOX == BODY_BOX && SHAPE_SPHERE == BODY_SPHERE, "FogBody.shape");
_Static_assert(sizeof(Lighting) % 16 == 0, "MediaTables follow it");

static const Box ALL_SPACE = {{-FOG_ENDLESS, -FOG_ENDLESS, -FOG_ENDLESS},
                              {FOG_ENDLESS, FOG_ENDLESS, FOG_ENDLESS}};

static FogBody body_of(const Fog *fog, const World *world)
{
    const double stretch =
        affine_mean_scale(&fog->place) / cbrt(fog->half.x * fog->half.y * fog->half.z);
    return (FogBody){
        .to_own = world_to_own(world, &fog->place),
        .shape = (uint)fog->shape,
        .density = (float)fog->density,
        .falloff = (float)(fog->falloff * fog->half.y),
        .noise = (float)fog->noise,
        .albedo = point_narrow(fog->colour),
        .glow = (float)fog->glow,
        .wisps = point_narrow(point_scale(fog->half, 1 / fog->wisp)),
        .forward = (float)fog->forward,
        .drift = point_narrow(point_scale(fog->drift, 1 / fog->wisp)),
        .wisp = (float)(fog->wisp * stretch),
    };
}

static void add_body(Media *media, const Air *air, size_t number, const World *world)
{
    const Fog *fog = &air->fogs[number];
    const View along_axes = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .parallel = 1, .focal = 1};
    const Transform cube = world_transform(world, &fog->place);
    media->box = box_join(
        media->box, fog->shape == SHAPE_EVERYWHERE ? ALL_SPACE : sieve_bounds(&along_axes, &cube));
    media->cubes[media->body_count] = cube;
    media->fogs[media->body_count] = (uint8_t)number;
    media->bodies[media->body_count++] = body_of(fog, world);
}

/* Colours blend most truly with the endless bodies last. */
void media_gather(Media *media, const Air *air, const World *world)
{
    media->body_count = 0;
    media->box = BOX_EMPTY;
    for (int endless = 0; endless < 2; endless++)
        for (size_t i = 0; i < air->fog_count; i++)
            if (air->fogs[i].density > 1 / FOG_ENDLESS
                && (air->fogs[i].shape == SHAPE_EVERYWHERE) == endless)
                add_body(media, air, i, world);
}

void media_bounds(Box *bounds, const Media *media, const View *view)
{
    for (size_t i = 0; i < media->body_count; i++)
        bounds[i] = media->bodies[i].shape == BODY_EVERYWHERE
                        ? BOX_ENDLESS
                        : sieve_bounds(view, &media->cubes[i]);
}

static Sieve sieve_for(const Sun *sun, const Media *media)
{
    Box bounds[SCENE_FOG_LIMIT];
    media_bounds(bounds, media, &(View){.axes = sun->axes, .parallel = 1, .focal = 1});
    for (size_t i = 0; i < media->body_count; i++)
        bounds[i] = is_haze(media->bodies[i]) ? BOX_EMPTY : bounds[i];
    return sieve_of(bounds, media->body_count, ALL_SPACE);
}

void media_send(Media *media, Lighting *lighting, const GpuBuffer *buffer, const Air *air,
                const World *world)
{
    media->features =
        (air->occluder_count ? LIGHT_CAPSULES : 0)
        | (media->body_count < 4 ? (uint32_t)media->body_count << LIGHT_FOGS_SHIFT : 0);
    if (air->fog_count + air->occluder_count == 0)
        return;
    const uint64_t address = buffer->address + sizeof *lighting;
    lighting->medium =
        (Medium){address + offsetof(MediaTables, sieves), address + offsetof(MediaTables, capsules),
                 .capsule_count = (uint)air->occluder_count};
    MediaTables sent = {0};
    for (size_t i = 0; i < media->body_count; i++) {
        const FogBody *body = &media->bodies[i];
        sent.bodies[i] = *body;
        lighting->medium.haze += is_haze(*body) ? body->density : 0;
        media->features |= is_haze(*body) ? 0 : LIGHT_DIMMED_SUNS;
    }
    for (uint i = 0; i < lighting->sun_count; i++)
        sent.sieves[i] = sieve_for(&lighting->suns[i], media);
    for (size_t i = 0; i < air->occluder_count; i++) {
        const Occluder *occluder = &air->occluders[i];
        sent.capsules[i] = (Capsule){world_point(world, occluder->from), (float)occluder->radius,
                                     world_point(world, occluder->to), 0};
    }
    media->features |= lighting->medium.haze > 0 && lighting->lamps.count ? LIGHT_DIMMED_LAMPS : 0;
    if (media->version == 0 || !SAME_BYTES(&sent, &media->sent, 1)) {
        gpu_write(world->gpu, buffer, sizeof *lighting, &sent, sizeof sent);
        media->sent = sent;
        media->version++;
    }
}
