#include "info/info.h"

#include "info/kinds.h"

void describe_place(Facts *facts, const StreamHead *head, Box box)
{
    facts_numbers(facts, "voxel", &head->voxel, 1, facts->json ? 15 : 6);
    facts_place(facts, "min", head->origin, box.min);
    facts_place(facts, "max", head->origin, box.max);
    facts_place(facts, "origin", head->origin, vec3(0, 0, 0));
}

void describe_stream(Facts *facts, const StreamHead *head, size_t frames,
                     const StreamReader *reader)
{
    if (facts->json || head->first != 1 || head->last != 1) {
        facts_count(facts, "frames", frames);
        facts_count(facts, "first", (uint64_t)head->first);
        facts_count(facts, "last", (uint64_t)head->last);
        facts_numbers(facts, "fps", &(double){head->fps}, 1, 6);
    }
    facts_count(facts, "bytes", reader->input->offset);
    facts_lines(facts, "commands", reader->commands);
}

bool info_describe(Facts *facts, StreamReader *reader, Report *report, Error *err)
{
    const StreamHead *head = &reader->head;
    if (head->kind == STREAM_SCENE)
        return info_describe_film(facts, reader, &(SceneChanges){0}, reader->wanted, err);
    Describer *describe = head->kind & STREAM_SPLATS    ? describe_splats
                          : head->kind == STREAM_BRICKS ? describe_bricks
                                                        : describe_pictures;
    size_t frames = 0;
    facts_text(facts, "kind", stream_kind_name(head->kind));
    if (!describe(facts, &frames, reader, report, err))
        return false;
    describe_stream(facts, head, frames, reader);
    return true;
}
