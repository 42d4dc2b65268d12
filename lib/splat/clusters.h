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

/* Reads the next batch's splats, one cluster after another; at most BATCH_SPLATS. */
bool batch_read(Splat *out, const Tree *tree, Batch batch, StreamReader *reader, Error *err);

void tree_free(Tree *tree);
