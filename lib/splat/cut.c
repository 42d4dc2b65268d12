#include "splat/cut.h"

#include "base/memory.h"
#include "base/relay.h"
#include "splat/clusters.h"

static const uint32_t NOT_CUT = UINT32_MAX;

/* Makes room in `points` for the cut, and returns where each cluster's splats go, or NOT_CUT. The
 * caller frees the array; it is NULL on failure. */
static uint32_t *plan_cut(Points *points, const Node *nodes, uint32_t count, int lod, Error *err)
{
    uint32_t *places = memory_zeroed(count, sizeof *places, err);
    uint32_t total = 0;
    for (uint32_t i = 0; places && i < count; i++) {
        const Node node = nodes[i];
        for (uint32_t child = 0; node.level <= lod && child < node.child_count; child++)
            places[node.first_child + child] = NOT_CUT;
        places[i] = node.level > lod || places[i] == NOT_CUT ? NOT_CUT : total;
        total += places[i] == NOT_CUT ? 0 : node.splat_count;
    }
    if (!RESERVE(points->splats, points->capacity, total, err)) {
        free(places);
        return NULL;
    }
    points->count = total;
    return places;
}

/* A frame's batches, whose clusters go to their places in `out`. */
typedef struct Cutting {
    Splat *out;
    const uint32_t *places;
    const Tree *tree;
    StreamReader *reader;
} Cutting;

static bool fetch_batch(void *job, void *scratch, size_t turn, Error *err)
{
    const Cutting *cutting = job;
    return batch_claim(scratch, cutting->tree, turn, cutting->reader, err);
}

static bool place_batch(void *job, void *scratch, size_t turn, Error *err)
{
    const Cutting *c = job;
    if (!batch_redeem(scratch, err))
        return false;
    const Batch batch = batch_at(&c->tree->outline, turn);
    const Splat *next = ((const BatchSplats *)scratch)->splats;
    for (uint32_t i = batch.first; i < batch.first + batch.count; i++) {
        if (c->places[i] != NOT_CUT)
            memcpy(c->out + c->places[i], next, c->tree->nodes[i].splat_count * sizeof *next);
        next += c->tree->nodes[i].splat_count;
    }
    return true;
}

static bool cut_clusters(Points *points, StreamReader *reader, int lod, Error *err)
{
    Tree tree = {0};
    uint32_t *places = tree_read(&tree, reader, err)
                           ? plan_cut(points, tree.nodes, tree.outline.clusters, lod, err)
                           : NULL;
    Cutting cutting = {points->splats, places, &tree, reader};
    const Relay relay = {&cutting, batch_count(&tree.outline), sizeof(BatchSplats), fetch_batch,
                         .work = place_batch};
    const bool ok = places && relay_run(&relay, err);
    free(places);
    tree_free(&tree);
    return ok;
}

bool cut_model(Points *points, const Model *model, int lod, Error *err)
{
    Node *nodes = model_nodes(model, err);
    uint32_t *places = nodes ? plan_cut(points, nodes, model->outline.clusters, lod, err) : NULL;
    const uint32_t count = places ? model->outline.clusters : 0;
#pragma omp parallel for schedule(dynamic, BATCH_CLUSTERS)
    for (uint32_t i = 0; i < count; i++)
        if (places[i] != NOT_CUT)
            model_decode(points->splats + places[i], model, i);
    free(places);
    free(nodes);
    return !err->failed;
}

static bool cut_model_stream(Points *points, StreamReader *reader, int lod, Error *err)
{
    Model model = {0};
    const bool ok = model_read(&model, reader, err) && cut_model(points, &model, lod, err);
    model_free(&model);
    return ok;
}

bool cut_read(Points *points, StreamReader *reader, int lod, Error *err)
{
    if (reader->head.kind == STREAM_MODEL)
        return cut_model_stream(points, reader, lod, err);
    if (reader->head.kind == STREAM_CLUSTERS)
        return cut_clusters(points, reader, lod, err);
    if (lod > 0)
        return fail(err, "%s: a points stream has only level 0; run it through splat-cluster first",
                    reader->input->name);
    return points_read(points, reader, err);
}
