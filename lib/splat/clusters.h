/* The clusters stream. A frame is its Outline, its Nodes, and a chunk of Splats for each batch. */
#pragma once

#include "splat/tree.h"
#include "stream/writer.h"

enum { TAG_NODES = TAG('N', 'O', 'D', 'E'), TAG_SPLATS = TAG('S', 'P', 'L', 'T') };

/* What comes before a frame's splats. */
typedef struct Tree {
    Outline outline;
    Node *nodes;
    size_t capacity;
} Tree;

/* Replaces what `tree` holds with the start of the current frame, which it checks. */
bool tree_read(Tree *tree, StreamReader *reader, Error *err);

bool tree_write(StreamWriter *writer, const Tree *tree, Error *err);

size_t batch_splat_count(const Tree *tree, Batch batch);

/* The splats of a batch, one cluster after another. */
typedef struct BatchSplats {
    Claim claim;
    Splat splats[BATCH_SPLATS];
} BatchSplats;

/* Reading one, in the two steps of claim.h. The second checks the splats too. */
bool batch_claim(BatchSplats *out, const Tree *tree, size_t turn, StreamReader *reader, Error *err);
bool batch_redeem(BatchSplats *out, Error *err);

void tree_free(Tree *tree);
