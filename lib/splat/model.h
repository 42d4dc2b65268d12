/* The model stream: quantised clusters, in the layout that the renderer reads. */
#pragma once

#include "splat/tree.h"

/* Each batch is a chunk of Clusters, and then one of their words; or see packed.h. */
enum {
    TAG_CLUSTERS = TAG('C', 'L', 'U', 'S'),
    TAG_WORDS = TAG('W', 'O', 'R', 'D'),
    PALETTE_WORDS = 2 * CLUSTER_PALETTE + 1, /* at most, as are the next two */
    CLUSTER_WORDS = 2 * CLUSTER_SPLATS + PALETTE_WORDS,
    BATCH_WORDS = BATCH_CLUSTERS * CLUSTER_WORDS,
};

/* One frame. It may be empty. */
typedef struct Model {
    Outline outline;
    Cluster *clusters; /* outline.clusters of them, root first */
    uint32_t *words;
    size_t word_count;
    size_t cluster_capacity, word_capacity;
} Model;

/* Replaces what `model` holds with the current frame, using its memory again. It checks all that
 * a shader trusts: the tree, every offset and width, and that every number is finite. */
bool model_read(Model *model, StreamReader *reader, Error *err);

/* Whether a header is sound in itself: its fields fit their words, and it decodes to finite
 * numbers and radii above zero. */
bool cluster_is_possible(const Cluster *cluster);

/* Appends a batch's words. */
bool model_add_words(Model *model, const uint32_t *words, size_t count, Error *err);

/* Checks the headers of the stream's next batch, and gives them the next words, not yet set. */
bool model_place_batch(Model *model, Batch batch, const StreamReader *reader, Error *err);

/* As tree_check(). */
bool model_check_tree(const Model *model, const StreamReader *reader, Error *err);

/* Each cluster's place in the tree, in an array that the caller frees; NULL on failure. */
Node *model_nodes(const Model *model, Error *err);

/* Makes room for a frame of this outline, with no words yet. */
bool model_begin(Model *model, const Outline *outline, Error *err);

/* Writes the cluster_splat_count() splats of one cluster to `out`. */
void model_decode(Splat *out, const Model *model, uint32_t cluster);

bool model_cluster_glows(const Model *model, uint32_t index);

/* The size of the two arrays. */
size_t model_resident_bytes(const Model *model);

void model_free(Model *model);
