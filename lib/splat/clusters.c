#include "splat/clusters.h"

#include "base/memory.h"
#include "splat/points.h"

bool tree_read(Tree *tree, StreamReader *reader, Error *err)
{
    const Outline *outline = &tree->outline;
    return outline_read(&tree->outline, reader, err)
           && RESERVE(tree->nodes, tree->capacity, outline->clusters, err)
           && stream_expect_array(tree->nodes, outline->clusters * sizeof(Node), TAG_NODES, reader,
                                  err)
           && tree_check(tree->nodes, outline, reader, err);
}

bool tree_write(StreamWriter *writer, const Tree *tree, Error *err)
{
    return stream_write(writer, TAG_OUTLINE, &tree->outline, sizeof tree->outline, err)
           && stream_write_array(writer, TAG_NODES, tree->nodes, tree->outline.clusters,
                                 sizeof(Node), err);
}

size_t batch_splat_count(const Tree *tree, Batch batch)
{
    size_t count = 0;
    for (uint32_t i = 0; i < batch.count; i++)
        count += tree->nodes[batch.first + i].splat_count;
    return count;
}

bool batch_claim(BatchSplats *out, const Tree *tree, size_t turn, StreamReader *reader, Error *err)
{
    const size_t size = batch_splat_count(tree, batch_at(&tree->outline, turn)) * sizeof(Splat);
    return stream_expect_claim(&out->claim, out->splats, size, TAG_SPLATS, reader, err);
}

bool batch_redeem(BatchSplats *out, Error *err)
{
    return claim_redeem(&out->claim, out->splats, err)
           && (splats_are_possible(out->splats, out->claim.header.size / sizeof(Splat))
               || input_invalid(&out->claim.input, "an impossible splat", err));
}

void tree_free(Tree *tree)
{
    free(tree->nodes);
    *tree = (Tree){0};
}
