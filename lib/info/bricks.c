/* Describing bricks. */
#include "brick/bricks.h"

#include "base/memory.h"
#include "info/kinds.h"
#include "splat/box.h"

static Box join_crossings(Box box, const Bricks *bricks, float voxel)
{
    Splat splats[BRICK_EDGES];
    for (size_t i = 0; i < bricks->count; i++)
        for (uint32_t left = brick_splats(splats, bricks_at(bricks, i), voxel); left-- > 0;)
            box = box_join(box, (Box){splats[left].position, splats[left].position});
    return box;
}

bool describe_bricks(Facts *facts, size_t *frames, StreamReader *reader, Report *report, Error *err)
{
    const StreamHead *head = &reader->head;
    Bricks bricks = {0};
    size_t most_bricks = 0, most_crossings = 0;
    Box box = BOX_EMPTY;
    for (; stream_next_frame(reader, err) && bricks_read(&bricks, reader, err); ++*frames) {
        most_bricks = GREATER(most_bricks, bricks.count);
        most_crossings = GREATER(most_crossings, bricks.crossing_count);
        box = join_crossings(box, &bricks, (float)head->voxel);
        report_progress(report, stream_progress(reader, 1));
    }
    bricks_free(&bricks);

    facts_count(facts, "bricks", most_bricks);
    facts_count(facts, "crossings", most_crossings);
    describe_place(facts, head, most_crossings > 0 ? box : (Box){0});
    return !err->failed;
}
