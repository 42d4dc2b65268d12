#include "view/resident.h"

#include "base/memory.h"

static bool is_sheer(const Model *model)
{
    for (const Cluster *c = model->clusters; c < model->clusters + model->outline.clusters; c++) {
        const uint32_t *colours =
            model->words + c->words + cluster_splat_count(*c) * cluster_stride(*c);
        for (uint32_t i = 0; i < cluster_palette_size(*c); i++)
            if (material_opacity((Material){.colour = colours[i]}) < 1)
                return true;
    }
    return false;
}

static bool has_glow(const Model *model)
{
    for (uint32_t i = 0; i < model->outline.clusters; i++)
        if (model_cluster_glows(model, i))
            return true;
    return false;
}

static uint32_t rounds_for(const Model *model)
{
    uint32_t trunk = 0;
    while (trunk < model->outline.clusters && cluster_is_trunk(model->clusters[trunk], trunk))
        trunk++;
    return model->outline.levels - trunk;
}

static bool send_pyramid(GpuBuffer *buffer, Gpu *gpu, const Pyramid *pyramid, Error *err)
{
    const PyramidHead *head = &pyramid->head;
    if (head->level_count == 0)
        return true;
    if (!gpu_reserve(buffer, gpu, pyramid->word_count * sizeof(uint32_t), GPU_LOCAL, "bricks", err))
        return false;
    gpu_write(gpu, buffer, 0, head, sizeof *head);
    for (uint32_t i = 0; i < head->level_count; i++)
        gpu_write(gpu, buffer, head->levels[i] * sizeof(uint32_t), pyramid->levels[i].words,
                  pyramid->levels[i].word_count * sizeof(uint32_t));
    return true;
}

static bool send(Resident *resident, Gpu *gpu, const Geometry *geometry, Error *err)
{
    const Model *model = &geometry->model;
    const size_t clusters = model->outline.clusters * sizeof(Cluster);
    if (!gpu_reserve(&resident->buffer, gpu, model_resident_bytes(model), GPU_LOCAL, "a model", err)
        || !send_pyramid(&resident->pyramid, gpu, &geometry->pyramid, err))
        return false;
    gpu_write(gpu, &resident->buffer, 0, model->clusters, clusters);
    gpu_write(gpu, &resident->buffer, clusters, model->words,
              model->word_count * sizeof *model->words);
    resident->words = resident->buffer.address + clusters;
    resident->serial = geometry->serial;
    resident->rounds = rounds_for(model);
    resident->sheer = is_sheer(model);
    resident->glows = has_glow(model);
    resident->bulk = (Bulk){0};
    return true;
}

bool residents_fetch(Residents *all, Gpu *gpu, const Store *store, uint32_t slot, Error *err)
{
    if (!RESERVE(all->slots, all->capacity, slot + 1, err))
        return false;
    while (all->count <= slot)
        all->slots[all->count++] = (Resident){0};
    return all->slots[slot].serial == store->held[slot].serial
           || send(&all->slots[slot], gpu, &store->held[slot], err);
}

void residents_free(Residents *residents)
{
    for (size_t i = 0; i < residents->count; i++)
        free(residents->slots[i].effigy.motes);
    free(residents->slots);
}
