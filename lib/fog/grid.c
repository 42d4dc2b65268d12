#include "fog/grid.h"

#include <stddef.h>

#include "base/memory.h"
#include "light/sieve.h"

extern const Shader shader_fog_sample, shader_fog_sample_spilt, shader_fog_pool,
    shader_fog_integrate;

/* Pixels for each column, were the fog to fill the picture. A still fills its grid only once. */
static const float STILL_PIXELS = 16, FILM_PIXELS = 64;
static const float FEWEST_COLUMNS = 96 * 64, MOST_COLUMNS = 512 * 288;
static const float NARROWEST = 1.5f; /* of columns, in pixels */
static const float MARGIN = 3;       /* columns and slices about the fog */
enum { SLICES = 64 };

/* Slices are about even up to this share of the subject's distance, and then grow with depth. */
static const float EVEN_SHARE = 0.25f;

/* What a buffer of Froxels.filled begins with. The cells follow. */
typedef struct Head {
    FogGrid grid;
    FogBody bodies[SCENE_FOG_LIMIT];
    Sieve sieve;
} Head;

/* Past this depth there is little to vary the light of endless fog. */
static float eventful_depth(const Lights *lights, const World *world, const View *camera)
{
    float far = 1 / camera->defocus;
    if (!box_is_empty(world->all.box))
        far = maxf(far, box_seen_along(world->all.box, camera->axes).max.z
                            - dot(camera->eye, camera->axes.z));
    for (uint i = 0; i < lights->lamps.set.count; i++)
        far = maxf(far, length(sub3(lights->lamps.sent[i].at, camera->eye)));
    return 1.5f * far;
}

static float deepest_start(const View *camera)
{
    float deepest = 0;
    for (int i = 0; i < BOX_CORNERS; i++)
        deepest =
            maxf(deepest, clip_start(*camera, vec3(0, 0, 0), box_corner(view_window(camera), i)));
    return deepest;
}

/* The part of the picture, and the depths, that hold fog. */
static Box fogged_part(const Lights *lights, const World *world, const View *camera)
{
    Box bounds[SCENE_FOG_LIMIT], all = BOX_EMPTY;
    media_bounds(bounds, &lights->media, camera);
    Box picture = sieve_picture(camera, 1);
    picture.min.z = view_nearest(camera);
    for (size_t i = 0; i < lights->media.body_count; i++) {
        Box part = box_overlap(bounds[i], picture);
        if (part.max.z == FOG_ENDLESS)
            part.max.z = maxf(eventful_depth(lights, world, camera), 1.5f * picture.min.z);
        if (!box_is_empty(part))
            all = box_join(all, part);
    }
    if (lights->sent.medium.haze > 0)
        all.max.z = minf(all.max.z, deepest_start(camera) + THICK / lights->sent.medium.haze);
    return box_is_empty(all) ? (Box){{0, 0, 0}, {0, 0, 1}} : all;
}

static View columns_over(Box part, const View *camera, bool still)
{
    const float pixels = (float)camera->width * (float)camera->height;
    const float columns = clampf(pixels / (still ? STILL_PIXELS : FILM_PIXELS),
                                 FEWEST_COLUMNS * camera->part, MOST_COLUMNS);
    const vec3 size = box_size(part);
    const float width = maxf(sqrtf(size.x * size.y / columns), NARROWEST);
    View view = *camera;
    view.focal /= width;
    view.centre = vec2((camera->centre.x - part.min.x) / width + MARGIN,
                       (camera->centre.y - part.min.y) / width + MARGIN);
    view.width = (uint)(ceilf(size.x / width) + 2 * MARGIN + 1);
    view.height = (uint)(ceilf(size.y / width) + 2 * MARGIN + 1);
    return view;
}

static FogGrid grid_for(const Lights *lights, const World *world, const View *camera)
{
    const Box part = fogged_part(lights, world, camera);
    const float shift = EVEN_SHARE * minf(1 / camera->defocus, part.max.z);
    const float stops = maxf(log2f((part.max.z + shift) / (part.min.z + shift)), 1e-3f);
    const float start = maxf((part.min.z + shift) * exp2f(-stops * MARGIN / SLICES), shift);
    const float per_stop = (SLICES - 1) / maxf(log2f((part.max.z + shift) / start), 1e-3f);
    float endless = 0;
    for (size_t i = 0; i < lights->media.body_count; i++)
        if (lights->media.bodies[i].shape == BODY_EVERYWHERE)
            endless += lights->media.bodies[i].density;
    return (FogGrid){
        .view = columns_over(part, camera, world->held),
        .start = start,
        .shift = shift,
        .slices_per_stop = per_stop,
        .last_start = start * exp2f((SLICES - 1) / per_stop) - shift,
        .thinner = exp2f(-1 / per_stop),
        .slices = SLICES,
        .tail = endless > 0 ? 1 / endless : part.max.z,
        .ground = lights->sent.ground,
    };
}

static uint32_t features_of(const Media *media)
{
    uint32_t features = 0;
    for (const FogBody *body = media->bodies; body < media->bodies + media->body_count; body++) {
        const bool alike = SAME_BYTES(&body->albedo, &media->bodies->albedo, 1)
                           && body->glow == media->bodies->glow;
        features |= (body->noise > 0 ? FOG_NOISE : 0) | (alike ? 0 : FOG_MIXED);
    }
    return features;
}

static Head head_for(FogGrid grid, const Media *media, uint64_t seen, uint64_t address)
{
    grid.view.target = address + sizeof(Head);
    grid.sieve = address + offsetof(Head, sieve);
    Box bounds[SCENE_FOG_LIMIT];
    media_bounds(bounds, media, &grid.view);
    for (size_t i = 0; i < media->body_count; i++)
        bounds[i] = (Box){sub3(bounds[i].min, vec3(MARGIN, MARGIN, 0)),
                          add3(bounds[i].max, vec3(MARGIN, MARGIN, 0))};
    Head head = {grid, .sieve = sieve_of(bounds, media->body_count, sieve_picture(&grid.view, 0))};
    memcpy(head.bodies, media->sent.bodies, sizeof head.bodies);
    for (size_t i = 0; i < media->body_count; i++)
        if (!(seen >> media->fogs[i] & 1))
            head.bodies[i].density = 1 / FOG_ENDLESS;
    return head;
}

/* Cells go back and forth between two buffers, and end in the grid's own. */
static void fill(const Froxels *froxels, const FogGrid *grid, const Lights *lights, Gpu *gpu)
{
    const uint32_t features =
        lights->features | LIGHT_MEDIUM | (features_of(&lights->media) & FOG_NOISE);
    const FroxelArguments out = {froxels->grid, lights->buffer.address, grid->view.target,
                                 froxels->spare.address};
    const FroxelArguments back = {out.grid, .from = out.to, .to = out.from};
    const size_t width = grid->view.width, height = grid->view.height;
    const size_t strips = DIVIDE_UP(width * grid->slices, FOG_GROUP);
    const Shader *sample = features & LIGHT_SPILLS ? &shader_fog_sample_spilt : &shader_fog_sample;
    gpu_run(gpu, &SHADER_WITH(*sample, features), &out, sizeof out,
            DIVIDE_UP(width, FOG_TILE) * DIVIDE_UP(height, FOG_TILE) * grid->slices);
    gpu_run(gpu, &shader_fog_integrate, &back, sizeof back, DIVIDE_UP(width * height, FOG_GROUP));
    gpu_run(gpu, &shader_fog_pool, &out, sizeof out, strips);
    gpu_run(gpu, &shader_fog_pool, &back, sizeof back, strips);
}

/* Changes with whatever a Lighting points to. */
static uint64_t version_of(const Lights *lights)
{
    return lights->shadows.drawings + lights->grids.drawings + lights->lamps.maps.drawings
           + lights->lamps.version + lights->media.version + lights->spills.version;
}

bool froxels_set(Froxels *froxels, const Lights *lights, const World *world, const View *camera,
                 uint64_t seen, Error *err)
{
    FogInputs inputs = {grid_for(lights, world, camera), lights->sent, version_of(lights), seen};
    if (froxels->version > 0 && SAME_BYTES(&inputs, &froxels->inputs, 1))
        return true;

    Gpu *gpu = world->gpu;
    const FogGrid *grid = &inputs.grid;
    GpuBuffer *filled = &froxels->filled[froxels->version % 2];
    const size_t bytes =
        (size_t)grid->view.width * grid->view.height * grid->slices * sizeof(uint64_t);
    if (!gpu_reserve(&froxels->spare, gpu, bytes, GPU_LOCAL, "fog", err)
        || !gpu_reserve(filled, gpu, sizeof(Head) + bytes, GPU_LOCAL, "fog", err))
        return false;
    const Head head = head_for(*grid, &lights->media, seen, filled->address);
    gpu_write(gpu, filled, 0, &head, sizeof head);
    froxels->grid_before = froxels->grid;
    froxels->grid = filled->address;
    froxels->features = features_of(&lights->media) & FOG_MIXED;
    fill(froxels, &head.grid, lights, gpu);
    froxels->inputs = inputs;
    froxels->version++;
    return gpu_submit(NULL, gpu, err);
}
