/* Quantising one cluster. */
#pragma once

#include "splat/box.h"
#include "splat/tree.h"

/* What a cluster gets for lying near the root. */
typedef struct Favours {
    bool is_wide;         /* a second word, whatever its errors */
    bool keeps_area;      /* its discs do not grow on the whole, to make up for rounding */
    const Outline *whole; /* the frame's, for a root above level 0; else NULL */
} Favours;

/* Makes the header, and cluster_word_count() words in room for CLUSTER_WORDS. The header's sphere
 * and `discs` enclose the cluster's own discs, and its `words` is zero. */
void encode_cluster(Cluster *cluster, uint32_t *words, Box *discs, const Splat *splats, Node node,
                    float voxel, Favours favours);
