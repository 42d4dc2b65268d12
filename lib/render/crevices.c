#include "render/crevices.h"

#include "base/memory.h"

extern const Shader shader_resolve_crevices;

/* NULL if nothing shows it. */
static const Model *model_of(const Scene *scene, const Occlusion *occlusion)
{
    const Asset *asset = &scene->store->assets[occlusion->asset];
    return asset->frames->slot == STORE_NOT_HELD || asset->head.first < asset->head.last
               ? NULL
               : &scene->store->held[asset->frames->slot].model;
}

static size_t bytes_of(const Model *model)
{
    return model
               ? ((size_t)model->outline.clusters + model->outline.stored_splats) * sizeof(uint32_t)
               : 0;
}

static bool send_model(const Crevices *crevices, size_t offset, const World *world,
                       const Model *model, const Occlusion *occlusion, Error *err)
{
    const uint32_t clusters = model->outline.clusters;
    if (occlusion->count != model->outline.stored_splats)
        return stream_invalid(world->scene->store->pack, "an occlusion that does not fit its model",
                              err);
    uint32_t *firsts = memory_array(clusters, sizeof *firsts, err);
    if (!firsts)
        return false;
    for (uint32_t i = 0, next = clusters; i < clusters;
         next += cluster_splat_count(model->clusters[i++]))
        firsts[i] = next;
    gpu_write(world->gpu, &crevices->words, offset, firsts, clusters * sizeof *firsts);
    gpu_write(world->gpu, &crevices->words, offset + clusters * sizeof *firsts, occlusion->words,
              occlusion->count * sizeof(uint32_t));
    free(firsts);
    return true;
}

/* Writes the address of each asset's words. */
static bool send_models(uint64_t *addresses, Crevices *crevices, const World *world, Error *err)
{
    const Baked *baked = &world->scene->baked;
    const Occlusion *end = baked->occlusions + baked->occlusion_count;
    size_t bytes = 0;
    for (const Occlusion *own = baked->occlusions; own < end; own++)
        bytes += bytes_of(model_of(world->scene, own));
    bool ok =
        gpu_reserve(&crevices->words, world->gpu, GREATER(bytes, 4), GPU_LOCAL, "occlusion", err);
    bytes = 0;
    for (const Occlusion *own = baked->occlusions; ok && own < end; own++) {
        const Model *model = model_of(world->scene, own);
        ok = !model || send_model(crevices, bytes, world, model, own, err);
        addresses[own->asset] = model ? crevices->words.address + bytes : 0;
        bytes += bytes_of(model);
    }
    return ok;
}

bool crevices_set(Crevices *crevices, const World *world, Error *err)
{
    const Scene *scene = world->scene;
    if (scene->baked.occlusion_count == 0 || scene->instance_count == 0 || crevices->table.size)
        return true;
    const size_t bytes = scene->instance_count * sizeof(uint64_t);
    uint64_t *by_asset = memory_zeroed(scene->store->asset_count, sizeof *by_asset, err),
             *table = memory_array(bytes, 1, err);
    const bool ok =
        by_asset && table && send_models(by_asset, crevices, world, err)
        && gpu_reserve(&crevices->table, world->gpu, bytes, GPU_LOCAL, "occlusion", err);
    for (size_t i = 0; ok && i < scene->instance_count; i++)
        table[i] = by_asset[scene->instances[i].asset];
    if (ok)
        gpu_write(world->gpu, &crevices->table, 0, table, bytes);
    free(by_asset);
    free(table);
    return ok;
}

void crevices_resolve(const Crevices *crevices, Gpu *gpu, const SampleArguments *arguments,
                      const GpuBuffer *tile_work)
{
    if (crevices->table.size)
        gpu_run_indirect(gpu, &shader_resolve_crevices, arguments, sizeof *arguments, tile_work, 0);
}
