/* Quantising one cluster. */
#pragma once

#include "splat/box.h"
#include "splat/tree.h"

/* Makes the header, and cluster_word_count() words in room for CLUSTER_WORDS. The header's sphere
 * and `discs` enclose the cluster's own discs, and its `words` is zero. `has_spare` is as for
 * budget_plan(). */
void encode_cluster(Cluster *cluster, uint32_t *words, Box *discs, const Splat *splats, Node node,
                    float voxel, bool has_spare);
