/* Describing points, clusters and models. */
#include "base/memory.h"
#include "info/kinds.h"
#include "splat/box.h"
#include "splat/points.h"
#include "vq/vq.h"

enum { COUNTED_TOGETHER = 1 << 18 }; /* points */

typedef struct Census {
    Outline outline; /* points have one level and no clusters */
    size_t resident_bytes;
} Census;

typedef struct Counted {
    int32_t frame;
    Census census;
} Counted;

static bool count_points(Census *census, StreamReader *reader, Error *err)
{
    Points some = {0};
    Box box = BOX_EMPTY;
    size_t count = 0;
    while (count <= POINTS_LIMIT && points_read_some(&some, COUNTED_TOGETHER, reader, err)
           && some.count > 0) {
        for (size_t i = 0; i < some.count; i++)
            box = box_with(box, some.splats[i].position);
        count += some.count;
    }
    points_free(&some);
    *census = (Census){0};
    if (count > POINTS_LIMIT)
        return stream_invalid(reader, "more splats in a frame than the limit", err);
    if (count > 0)
        census->outline =
            (Outline){0, 1, (uint32_t)count, (uint32_t)count, box.min, .max = box.max};
    return !err->failed;
}

/* What the renderer keeps of clusters is the model that it makes of them. */
static bool count_frame(Census *census, StreamReader *reader, Error *err)
{
    if (reader->head.kind == STREAM_POINTS)
        return count_points(census, reader, err);
    Model model = {0};
    const bool ok = vq_read(&model, reader, err);
    *census = (Census){model.outline, model_resident_bytes(&model)};
    model_free(&model);
    return ok;
}

static Census largest_of(const Counted *frames, size_t count)
{
    Census most = {0};
    Box box = BOX_EMPTY;
    for (const Counted *frame = frames; frame < frames + count; frame++) {
        const Outline *outline = &frame->census.outline;
        most.outline.splats = GREATER(most.outline.splats, outline->splats);
        most.outline.levels = GREATER(most.outline.levels, outline->levels);
        most.outline.clusters = GREATER(most.outline.clusters, outline->clusters);
        most.outline.stored_splats = GREATER(most.outline.stored_splats, outline->stored_splats);
        most.resident_bytes = GREATER(most.resident_bytes, frame->census.resident_bytes);
        if (outline->splats > 0)
            box = box_join(box, (Box){outline->min, outline->max});
    }
    if (most.outline.splats > 0) {
        most.outline.min = box.min;
        most.outline.max = box.max;
    }
    return most;
}

static void add_counts(Facts *facts, const Census *census, const StreamHead *head)
{
    facts_count(facts, "splats", census->outline.splats);
    if (head->kind == STREAM_POINTS)
        return;
    facts_count(facts, "levels", census->outline.levels);
    facts_count(facts, "clusters", census->outline.clusters);
    facts_count(facts, "stored_splats", census->outline.stored_splats);
    facts_count(facts, "resident_bytes", census->resident_bytes);
}

static void add_facts(Facts *facts, const Counted *frames, size_t count, const StreamHead *head)
{
    const Census most = largest_of(frames, count);
    add_counts(facts, &most, head);
    describe_place(facts, head, (Box){most.outline.min, most.outline.max});
    if (count == 1)
        return;
    facts_open(facts, "sequence");
    for (const Counted *frame = frames; frame < frames + count; frame++) {
        facts_open(facts, NULL);
        facts_count(facts, "frame", (uint64_t)frame->frame);
        add_counts(facts, &frame->census, head);
        facts_close(facts);
    }
    facts_close(facts);
}

bool describe_splats(Facts *facts, size_t *frames, StreamReader *reader, Report *report, Error *err)
{
    Counted *counted = NULL;
    size_t capacity = 0;
    while (stream_next_frame(reader, err) && RESERVE(counted, capacity, *frames + 1, err)) {
        Counted *next = &counted[(*frames)++];
        next->frame = reader->frame;
        count_frame(&next->census, reader, err);
        report_progress(report, stream_progress(reader, 1));
    }
    if (counted && !err->failed)
        add_facts(facts, counted, *frames, &reader->head);
    free(counted);
    return !err->failed;
}
