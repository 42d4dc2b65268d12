/* Bricks from sculpts and from raw words, each by way of a stream. */
#pragma once

#include "brick/bricks.h"
#include "eval/eval.h"
#include "eval/field.h"
#include "sculpts.h"

/* The first frame of a stream. */
typedef struct Band {
    Input input;
    StreamReader reader;
    Bricks bricks;
} Band;

/* Ends the writer's stream, and reads it back. */
static inline bool band_read(Band *band, StreamWriter *writer, Error *err)
{
    assert_true(stream_end(writer, err));
    stream_writer_free(writer);
    const Blob blob = blob_from(writer->output);
    *band = (Band){.input = memory_input(blob.data, blob.size)};
    free(blob.data);
    assert_true(stream_open(&band->reader, &band->input, STREAM_BRICKS, NULL, err));
    assert_true(stream_next_frame(&band->reader, err));
    return bricks_read(&band->bricks, &band->reader, err);
}

/* With a voxel of one unit. False if the sculpt has no surface. */
static inline bool band_of_sculpt(Band *band, const Sculpt *sculpt)
{
    static const FrameList every_frame;
    const EvalOptions options = {EMIT_BRICKS, .voxel = 1,
                                 .device = &(DeviceChoice){.rule = DEVICE_CPU},
                                 .frames = &every_frame};
    Error err = {0};
    Output out = memory_output();
    StreamWriter writer = {&out, .command = "test"};
    if (!eval_write(&writer, sculpt, &options, &(Report){0}, &err)) {
        assert_that(strstr(err.message, "no surface"), "%s", err.message);
        close(out.fd);
        return false;
    }
    assert_ok(band_read(band, &writer, &err));
    return true;
}

/* The same words as one chunk or more, in a box that holds the first tile. */
static inline bool band_of_words(Band *band, const uint32_t *words, size_t bytes, int chunks,
                                 Error *err)
{
    Output out = memory_output();
    StreamWriter writer = {&out, .command = "test"};
    const StreamHead head = {STREAM_BRICKS, 1, 1, 24, .voxel = 1, .max = {64, 64, 64}};
    assert_true(stream_begin(&writer, &head, NULL, err) && stream_frame(&writer, 1, err));
    while (chunks-- > 0)
        assert_true(stream_write(&writer, TAG_BRICKS, words, bytes, err));
    return band_read(band, &writer, err);
}

static inline void band_free(Band *band)
{
    bricks_free(&band->bricks);
    stream_reader_free(&band->reader);
    input_close(&band->input);
}

/* Seven edits of any shape and operation, some blended. */
static inline void write_sculpt(Script *s, Random *random)
{
    static const char *const operations[] = {"add", "add", "subtract", "paint"};
    write_group(s, random);
    for (int i = 0; i < 7; i++) {
        write_edit(s, random, operations[i ? random_next(random) % COUNT_OF(operations) : 0],
                   random_next(random) % SHAPE_COUNT);
        if (chance(random, 2))
            write_random(s, random, "blend", 1, 0, 3);
        WRITE(s, " color=%06x\n", random_next(random) >> 8);
    }
}

/* With every edit, unpruned. */
static inline Matter true_matter(const Loaded *l, vec3 p)
{
    return matter_at(l->volume.list, spread3(p), true);
}

static inline float true_distance(const Loaded *l, vec3 p)
{
    return true_matter(l, p).field.distance[0];
}
