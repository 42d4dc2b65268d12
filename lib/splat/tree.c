#include "splat/tree.h"

#include "base/memory.h"
#include "splat/box.h"
#include "splat/points.h"

/* Flat faces often lie on whole or half voxels, where rounding would scatter them over two cells.
 */
static const double GRID_OFFSET = 0.29;

/* The grid hangs from the corner of all frames, so that what stands still filters alike in each. */
Point tree_grid_corner(vec3 min, const StreamHead *head)
{
    const Point low = point_scale(point_from(min3(min, head->min)), 1 / head->voxel);
    return (Point){floor(low.x) - GRID_OFFSET, floor(low.y) - GRID_OFFSET,
                   floor(low.z) - GRID_OFFSET};
}

size_t batch_count(const Outline *outline)
{
    return DIVIDE_UP((size_t)outline->clusters, BATCH_CLUSTERS);
}

Batch batch_at(const Outline *outline, size_t turn)
{
    const uint32_t first = (uint32_t)(batch_count(outline) - 1 - turn) * BATCH_CLUSTERS;
    return (Batch){first, LESSER(outline->clusters - first, BATCH_CLUSTERS)};
}

static bool casing_is_possible(vec3 halves)
{
    return halves.x > 0 && halves.y > 0 && halves.z > 0 && isfinite(halves.x + halves.y + halves.z);
}

static bool outline_is_possible(const Outline *o)
{
    const vec3 size = box_size((Box){o->min, o->max});
    return o->splats <= POINTS_LIMIT && o->stored_splats <= STORED_LIMIT
           && o->splats <= o->stored_splats && o->clusters <= o->stored_splats
           && o->stored_splats <= (uint64_t)o->clusters * CLUSTER_SPLATS
           && o->levels <= CLUSTER_LEVELS && (o->levels == 0) == (o->clusters == 0) && size.x >= 0
           && size.y >= 0 && size.z >= 0 && isfinite(size.x + size.y + size.z) && o->is_tile <= 1
           && (o->levels <= 1 || casing_is_possible(outline_halves(o)));
}

bool outline_read(Outline *outline, StreamReader *reader, Error *err)
{
    return stream_expect(outline, sizeof *outline, TAG_OUTLINE, reader, err)
           && (outline_is_possible(outline)
               || stream_invalid(reader, "impossible counts or bounds", err));
}

/* Since each node's children begin where those of the nodes before it end, and have lower levels,
 * every node but the root has one parent, and there is no cycle. */
static bool tree_is_possible(const Node *nodes, const Outline *outline)
{
    uint64_t splats = 0, stored = 0;
    uint32_t next_child = 1;
    for (uint32_t i = 0; i < outline->clusters; i++) {
        const Node node = nodes[i];
        if (i >= next_child || node.splat_count - 1u >= CLUSTER_SPLATS
            || node.child_count > LESSER(CLUSTER_CHILDREN, outline->clusters - next_child)
            || node.first_child != (node.child_count ? next_child : 0)
            || (node.child_count == 0) != (node.level == 0)
            || (i == 0 && node.level > 0 && node.splat_count > 1))
            return false;
        for (const uint32_t end = next_child + node.child_count; next_child < end; next_child++)
            if (nodes[next_child].level >= node.level)
                return false;
        splats += node.level == 0 ? node.splat_count : 0;
        stored += node.splat_count;
    }
    return splats == outline->splats && stored == outline->stored_splats
           && (outline->clusters == 0 || nodes[0].level + 1u == outline->levels);
}

bool tree_check(const Node *nodes, const Outline *outline, const StreamReader *reader, Error *err)
{
    return tree_is_possible(nodes, outline)
           || stream_invalid(reader, "an impossible tree of clusters", err);
}
