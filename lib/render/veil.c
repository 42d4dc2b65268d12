#include "render/veil.h"

#include "base/memory.h"
#include "light/sieve.h"

extern const Shader shader_veil_background, shader_veil_halos, shader_veil_trust;

/* Fog before the background differs little between samples, but for a lens or a shutter. */
enum { SAMPLES_PER_BACKGROUND = 4 };

bool veil_set_fog(Veil *veil, const Lights *lights, const World *world, const View *camera,
                  uint64_t seen, bool blurred, Error *err)
{
    const uint64_t version = veil->froxels.version;
    const uint32_t features = veil->froxels.features;
    const size_t bytes = (size_t)camera->width * camera->height * sizeof(float[4]);
    if (!gpu_reserve(&veil->background, world->gpu, bytes, GPU_LOCAL, "fog", err)
        || !froxels_set(&veil->froxels, lights, world, camera, seen, err))
        return false;
    gpu_fill(world->gpu, &veil->background, 0, bytes, 0);
    veil->features = VEIL_FOG | veil->froxels.features | (blurred ? FOG_STRAYS : 0)
                     | (lights->features & 3u << LIGHT_FOGS_SHIFT);
    veil->refilled = version > 0 && veil->froxels.version != version;
    veil->either = features | veil->froxels.features;
    return true;
}

void veil_forget(Veil *veil)
{
    veil->features = 0;
    veil->refilled = false;
    veil->froxels.version = 0;
}

static int samples_per_background(const Veil *veil)
{
    return veil->features & FOG_STRAYS ? 1 : SAMPLES_PER_BACKGROUND;
}

float veil_background_share(const Veil *veil, int index)
{
    const int backgrounds = index / samples_per_background(veil) + 1;
    return veil->features ? 1 / (float)backgrounds : 0;
}

static Sieve sieve_of_bodies(const Lights *lights, const View *view)
{
    Box bounds[SCENE_FOG_LIMIT];
    media_bounds(bounds, &lights->media, view);
    return sieve_of(bounds, lights->media.body_count, sieve_picture(view, 0));
}

/* A cube about the part of a halo that its lamp shines on. */
static Transform cube_about(const LampLight *lamp, float reach)
{
    const float cosine = lamp_cosine(*lamp), back = minf(cosine, 0);
    const float wide = reach * (cosine > 0 ? sqrtf(1 - cosine * cosine) : 1);
    return (Transform){{scale3(lamp->beam.x, wide), scale3(lamp->beam.y, wide),
                        scale3(lamp->beam.z, reach * (1 - back) / 2)},
                       add3(lamp->at, scale3(lamp->beam.z, reach * (1 + back) / 2))};
}

static Sieve sieve_of_halos(const Lamps *lamps, const View *view)
{
    Box bounds[SCENE_HALO_LIMIT];
    for (size_t i = 0; i < lamps->halo_count; i++) {
        const Transform cube =
            cube_about(&lamps->sent[lamps->halos[i].lamp], lamps->halos[i].reach);
        bounds[i] = sieve_bounds(view, &cube);
    }
    return sieve_of(bounds, lamps->halo_count, sieve_picture(view, 0));
}

bool veil_aim(Veil *veil, const Lights *lights, Gpu *gpu, const View *view, Error *err)
{
    const Lamps *lamps = &lights->lamps;
    if (!veil->features && lamps->halo_count == 0)
        return true;
    const Sieve sieves[] = {[SIEVE_OF_BODIES] = sieve_of_bodies(lights, view),
                            [SIEVE_OF_HALOS] = sieve_of_halos(lamps, view)};
    if (!gpu_reserve(&veil->sieves, gpu, sizeof sieves, GPU_LOCAL, "fog", err)
        || !gpu_reserve(&veil->halos, gpu, sizeof lamps->halos, GPU_LOCAL, "halos", err))
        return false;
    gpu_write(gpu, &veil->sieves, 0, sieves, sizeof sieves);
    if (lamps->halo_count > 0)
        gpu_write(gpu, &veil->halos, 0, lamps->halos, lamps->halo_count * sizeof(Halo));
    return true;
}

void veil_draw(const Veil *veil, const Lights *lights, Gpu *gpu, const View *view,
               const SampleArguments *sample, int index)
{
    VeilArguments arguments = {sample->views,  sample->lighting,    sample->fog,
                               sample->sieves, veil->halos.address, sample->sums};
    const size_t runs = (size_t)DIVIDE_UP(view->width, PASS_GROUP) * view->height;
    const uint32_t features = lights->features | LIGHT_MEDIUM | (veil->features & VEIL_FOG);
    if (lights->lamps.halo_count > 0)
        gpu_run(gpu, &SHADER_WITH(shader_veil_halos, features), &arguments, sizeof arguments, runs);
    if (veil->features && index % samples_per_background(veil) == 0) {
        arguments.sums = veil->background.address;
        gpu_run(gpu, &SHADER_WITH(shader_veil_background, veil->features), &arguments,
                sizeof arguments, runs);
    }
}

void veil_weigh(const Veil *veil, const Lights *lights, Gpu *gpu, const Picture *picture,
                float depth_scale, uint64_t views, uint64_t out)
{
    if (!veil->refilled || !picture->sizes[PLANE_WEIGHT] || picture->header.history == 0)
        return;
    const TrustArguments arguments = {
        .views = views,
        .now = veil->froxels.grid,
        .before = veil->froxels.grid_before,
        .colour = out + picture->offsets[PLANE_COLOUR],
        .alpha = out + picture->offsets[PLANE_ALPHA],
        .depth = out + picture->offsets[PLANE_DEPTH],
        .weight = out + picture->offsets[PLANE_WEIGHT],
        .depth_scale = depth_scale,
        .sky = lights->sent.sky.above.y,
    };
    gpu_run(gpu, &SHADER_WITH(shader_veil_trust, veil->either), &arguments, sizeof arguments,
            DIVIDE_UP(picture->sizes[PLANE_WEIGHT] / QUAD, PASS_GROUP));
}
