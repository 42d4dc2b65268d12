/* The model stream: quantised clusters, in the layout that the renderer reads. */
#pragma once

#include "splat/tree.h"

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

/* Writes the cluster_splat_count() splats of one cluster to `out`. */
void model_decode(Splat *out, const Model *model, uint32_t cluster);

/* The size of the two arrays. */
size_t model_resident_bytes(const Model *model);

void model_free(Model *model);
