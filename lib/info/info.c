#include "info/info.h"

#include "info/kinds.h"

void describe_place(Facts *facts, const StreamHead *head, Box box)
{
    facts_numbers(facts, "voxel", &head->voxel, 1, facts->json ? 15 : 6);
    facts_place(facts, "min", head->origin, box.min);
    facts_place(facts, "max", head->origin, box.max);
    facts_place(facts, "origin", head->origin, vec3(0, 0, 0));
}

bool info_describe(Facts *facts, StreamReader *reader, Report *report, Error *err)
{
    const StreamHead *head = &reader->head;
    Describer *describe = head->kind & STREAM_SPLATS    ? describe_splats
                          : head->kind == STREAM_BRICKS ? describe_bricks
                          : head->kind == STREAM_FRAMES ? describe_pictures
                                                        : describe_scene;
    size_t frames = 0;
    facts_text(facts, "kind", stream_kind_name(head->kind));
    if (!describe(facts, &frames, reader, report, err))
        return false;
    if (facts->json || head->first != 1 || head->last != 1) {
        facts_count(facts, "frames", frames);
        facts_count(facts, "first", (uint64_t)head->first);
        facts_count(facts, "last", (uint64_t)head->last);
        facts_numbers(facts, "fps", &(double){head->fps}, 1, 6);
    }
    facts_count(facts, "bytes", reader->input->offset);
    facts_lines(facts, "commands", reader->commands);
    return true;
}
