/* Describing a frames stream. */
#include "base/memory.h"
#include "base/words.h"
#include "frame/frame.h"
#include "info/kinds.h"

typedef struct Tally {
    PictureHeader last;
    size_t lead_in;
    uint32_t history;
    bool has_plane[PLANE_COUNT];
} Tally;

static void count_picture(Tally *tally, const Picture *picture)
{
    tally->last = picture->header;
    tally->lead_in += (picture->header.flags & PICTURE_LEAD_IN) != 0;
    tally->history = GREATER(tally->history, picture->header.history);
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        tally->has_plane[plane] |= picture->sizes[plane] > 0;
}

static void add_facts(Facts *facts, const Tally *tally)
{
    char text[128] = "";
    int size = 0;
    const char *pass = words_at(&size, PASS_NAMES, (int)tally->last.pass);
    snprintf(text, sizeof text, "%.*s", size, pass);
    facts_count(facts, "width", tally->last.width);
    facts_count(facts, "height", tally->last.height);
    facts_text(facts, "pass", text);
    facts_count(facts, "samples", tally->last.samples);
    facts_count(facts, "history", tally->history);
    facts_count(facts, "lead_in", tally->lead_in);

    char *end = stpcpy(text, "");
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        if (tally->has_plane[plane])
            end = stpcpy(stpcpy(end, plane_name(plane)), "\n");
    facts_lines(facts, "planes", text);
}

bool describe_pictures(Facts *facts, size_t *frames, StreamReader *reader, Report *report,
                       Error *err)
{
    Tally tally = {0};
    Picture picture = {0};
    uint8_t *bytes = NULL;
    size_t capacity = 0;
    for (; stream_next_frame(reader, err); ++*frames) {
        while (picture_next(&picture, reader, err) && RESERVE(bytes, capacity, picture.size, err)
               && picture_read(bytes, &picture, reader, err))
            count_picture(&tally, &picture);
        report_progress(report, stream_progress(reader, 1));
    }
    free(bytes);
    if (!err->failed)
        add_facts(facts, &tally);
    return !err->failed;
}
