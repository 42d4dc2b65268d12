#include "cluster/runs.h"

#include "base/memory.h"
#include "splat/layout.h"

/* What one more cluster costs: its header and palette, and a share of the work to draw it. */
static const float HEADER_BITS = 850;

/* Within 0.09 of log2(x). */
static float rough_log2(float x)
{
    return (float)(int32_t)floatBitsToUint(x) * 0x1p-23f - 127;
}

void runs_cut(Piece *pieces, size_t count, size_t longest_run, float spacing)
{
    for (size_t first = count; first-- > 0;) {
        const size_t end = LESSER(count, first + longest_run);
        Box box = BOX_EMPTY;
        uint32_t splats = 0;
        float best = FLT_MAX;
        size_t best_end = 0;
        for (size_t i = first; i < end && splats + pieces[i].count <= CLUSTER_SPLATS; i++) {
            splats += pieces[i].count;
            box = box_join(box, pieces[i].box);
            const vec3 size = box_size(box);
            const float cost = HEADER_BITS
                               + (float)splats * rough_log2(spacing * spacing + dot(size, size))
                               + (i + 1 < count ? pieces[i + 1].cost : 0);
            best_end = cost < best ? i + 1 : best_end;
            best = minf(cost, best);
        }
        pieces[first].run = (uint32_t)(best_end - first);
        pieces[first].cost = best;
    }
}
