/* The container, frame lists and names, and inputs and outputs. */
#include <stdio.h>

#include "base/threads.h"
#include "files.h"
#include "stream/chunk.h"
#include "stream/reader.h"
#include "stream/writer.h"

enum { TAG_TEST = TAG('T', 'E', 'S', 'T'), FEW = 40, MANY = 300000, START_SIZE = 12 };

/* A stream with frames 2, 3 and 7, each an array of words that compress. */
static const StreamHead head = {
    .kind = STREAM_POINTS, .first = 2, .last = 8, .fps = 24, .voxel = 1};
static const int32_t numbers[] = {2, 3, 7};

static uint32_t word_at(size_t i, int32_t frame)
{
    return random_hash((uint32_t)(i / 8) + (uint32_t)frame);
}

static void write_frames(Output *out, Codec codec, size_t count)
{
    StreamWriter writer = {.output = out, .codec = codec, .command = "second"};
    uint32_t *words = calloc(count, sizeof *words);
    Error err = {0};
    assert_ok(stream_begin(&writer, &head, "first\n", &err));
    for (size_t f = 0; f < COUNT_OF(numbers); f++) {
        for (size_t i = 0; i < count; i++)
            words[i] = word_at(i, numbers[f]);
        assert_ok(stream_frame(&writer, numbers[f], &err)
                  && stream_write_array(&writer, TAG_TEST, words, count, sizeof *words, &err));
    }
    assert_ok(stream_end(&writer, &err));
    stream_writer_free(&writer);
    free(words);
}

static Blob written(Codec codec, size_t count)
{
    Output out = memory_output();
    write_frames(&out, codec, count);
    return blob_from(&out);
}

/* A bit for each frame that was read, or -1. A `count` of zero leaves the chunks unread. */
static int read_frames(Input *in, const char *list, size_t count, Error *err)
{
    FrameList wanted = {0};
    StreamReader reader = {0};
    uint32_t *words = calloc(count + 1, sizeof *words);
    int frames = 0;
    if ((!list || frames_parse(&wanted, list, err))
        && stream_open(&reader, in, STREAM_POINTS, &wanted, err)) {
        assert_string_equal(reader.commands, "first\nsecond\n");
        while (stream_next_frame(&reader, err)
               && stream_expect_array(words, count * sizeof *words, TAG_TEST, &reader, err)) {
            for (size_t i = 0; i < count; i++)
                assert_that(words[i] == word_at(i, reader.frame), "word %zu of frame %d", i,
                            reader.frame);
            frames |= 1 << reader.frame;
        }
    }
    stream_reader_free(&reader);
    input_close(in);
    free(words);
    return err->failed ? -1 : frames;
}

static int read_bytes(const uint8_t *data, size_t size, const char *list, size_t count, Error *err)
{
    Input in = memory_input(data, size);
    return read_frames(&in, list, count, err);
}

static void assert_refused(Blob stream, const char *list, const char *words)
{
    Error err = {0};
    assert_that(read_bytes(stream.data, stream.size, list, 0, &err) < 0
                    && strstr(err.message, words),
                "wanted '%s', got '%s'", words, err.message);
}

static void each_codec_gives_back_what_was_written_on_any_threads(void **state)
{
    (void)state;
    for (Codec codec = CODEC_NONE; codec <= CODEC_ZLIB; codec++) {
        threads_set(1);
        const Blob alone = written(codec, MANY);
        threads_set(3);
        const Blob together = written(codec, MANY);
        assert_int_equal(alone.size, together.size);
        assert_memory_equal(alone.data, together.data, alone.size);
        assert_true(codec == CODEC_NONE
                    || alone.size < MANY * sizeof(uint32_t) * COUNT_OF(numbers) / 2);
        assert_int_equal(read_bytes(alone.data, alone.size, NULL, MANY, &(Error){0}),
                         1 << 2 | 1 << 3 | 1 << 7);
        free(alone.data);
        free(together.data);
    }
}

static void what_will_not_shrink_is_stored_as_it_is(void **state)
{
    (void)state;
    const Blob plain = written(CODEC_NONE, 1), packed = written(CODEC_ZLIB, 1);
    assert_int_equal(plain.size, packed.size);
    assert_memory_equal(plain.data, packed.data, plain.size);
    free(plain.data);
    free(packed.data);
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    for (Codec codec = CODEC_NONE; codec <= CODEC_ZLIB; codec++) {
        const Blob stream = written(codec, FEW);
        for (size_t size = 0; size < stream.size; size++)
            assert_refused((Blob){stream.data, size}, size % 2 ? "2" : NULL,
                           size ? "cut short" : "empty");
        free(stream.data);
    }
}

static void every_flipped_bit_is_refused_even_in_what_is_not_read(void **state)
{
    (void)state;
    for (Codec codec = CODEC_NONE; codec <= CODEC_ZLIB; codec++) {
        const Blob stream = written(codec, FEW);
        for (size_t bit = 0; bit < stream.size * 8; bit++) {
            stream.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
            assert_that(read_bytes(stream.data, stream.size, bit % 3 ? NULL : "3", bit % 2 * FEW,
                                   &(Error){0})
                            < 0,
                        "codec %d, bit %zu", codec, bit);
            stream.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        free(stream.data);
    }
}

/* Where a stream's chunk of this index begins. */
static size_t chunk_at(Blob stream, uint32_t index)
{
    size_t at = START_SIZE;
    for (ChunkHeader header; index > 0; index--, at += sizeof header + header.stored)
        memcpy(&header, stream.data + at, sizeof header);
    return at;
}

static void a_lost_chunk_or_a_second_stream_is_refused(void **state)
{
    (void)state;
    const Blob stream = written(CODEC_NONE, FEW);
    assert_refused((Blob){stream.data, stream.size + 1}, NULL, "more follows");
    const size_t start = chunk_at(stream, 2), end = chunk_at(stream, 3);
    memmove(stream.data + start, stream.data + end, stream.size - end);
    assert_refused((Blob){stream.data, stream.size - (end - start)}, NULL, "damaged");
    free(stream.data);
}

static void a_right_checksum_does_not_excuse_a_lie(void **state)
{
    (void)state;
    static const struct {
        uint32_t chunk, offset, word;
        const char *words;
    } lies[] = {
        {0, offsetof(StreamHead, kind), STREAM_POINTS | STREAM_MODEL, "impossible head"},
        {0, offsetof(StreamHead, first), 9, "impossible head"},
        {0, offsetof(StreamHead, fps), 0, "impossible head"},
        {0, offsetof(StreamHead, voxel) + 4, 0x7ff80000, "impossible head"},
        {0, offsetof(StreamHead, min), 0x3f800000, "impossible head"},
        {0, offsetof(StreamHead, kind), STREAM_MODEL, "already past"},
        {1, 0, 1, "out of order or of range"},
        {3, 0, 2, "out of order or of range"},
        {5, 0, 9, "out of order or of range"},
    };
    for (size_t i = 0; i < COUNT_OF(lies); i++) {
        const Blob stream = written(CODEC_NONE, FEW);
        ChunkHeader header;
        uint8_t *chunk = stream.data + chunk_at(stream, lies[i].chunk),
                *payload = chunk + sizeof header;
        memcpy(&header, chunk, sizeof header);
        memcpy(payload + lies[i].offset, &lies[i].word, sizeof lies[i].word);
        header.crc = chunk_crc_end(&header, chunk_crc_begin(&header, payload));
        memcpy(chunk, &header, sizeof header);
        assert_refused(stream, NULL, lies[i].words);
        free(stream.data);
    }
}

static void only_wanted_frames_are_given_and_all_of_them_must_be_there(void **state)
{
    (void)state;
    const Blob stream = written(CODEC_LZ4, FEW);
    assert_int_equal(read_bytes(stream.data, stream.size, "3", FEW, &(Error){0}), 1 << 3);
    assert_int_equal(read_bytes(stream.data, stream.size, "7,2-8x5", FEW, &(Error){0}),
                     1 << 2 | 1 << 7);
    assert_refused(stream, "1-3", "there is no frame 1");
    assert_refused(stream, "3-4", "there is no frame 4");
    assert_refused(stream, "8", "there is no frame 8");
    free(stream.data);
}

static void frame_lists_mean_what_they_say(void **state)
{
    (void)state;
    FrameList list = {0};
    Error err = {0};
    assert_ok(frames_parse(&list, "20-30X4, 7,0,5-8", &err));
    static const int32_t frames[] = {0, 5, 6, 7, 8, 20, 24, 28, FRAME_NONE};
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        assert_int_equal(frames_next(&list, i ? frames[i - 1] + 1 : 0), frames[i]);
    assert_int_equal(frames_count(&list, 6, 27), 5);

    static const char *const bad[] = {"",      "-1",  "3-",       "5-2",
                                      "1-9x0", "1x2", "1,",       "1..4",
                                      "1 2",   "one", "10000000", "1-99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_that(!frames_parse(&(FrameList){0}, bad[i], &(Error){0}), "'%s'", bad[i]);
}

static void the_frame_number_goes_in_the_last_place_of_the_file_name(void **state)
{
    (void)state;
    static const char *const names[][2] = {
        {"f.%04d.png", "f.0012.png"},
        {"f.####.png", "f.0012.png"},
        {"%d", "12"},
        {"#", "12"},
        {"take#2.%03d", "take#2.012"},
        {"%s%n.###", "%s%n.012"},
        {"50%.png", "50%.png"},
        {"shot##/f.png", "shot##/f.png"},
        {"a.###.50%", "a.012.50%"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char name[64];
        assert_int_equal(frames_name(name, sizeof name, names[i][0], 12),
                         strcmp(names[i][0], names[i][1]) != 0);
        assert_string_equal(name, names[i][1]);
    }
}

static void the_missing_stages_are_named(void **state)
{
    (void)state;
    char stages[128];
    stream_stages_between(stages, sizeof stages, 0, STREAM_MODEL);
    assert_string_equal(stages, "sdf-eval | splat-cluster | splat-vq");
    stream_stages_between(stages, sizeof stages, STREAM_POINTS, STREAM_CLUSTERS | STREAM_MODEL);
    assert_string_equal(stages, "splat-cluster");
    stream_stages_between(stages, sizeof stages, STREAM_MODEL, STREAM_POINTS);
    assert_string_equal(stages, "");
}

static void a_numbered_output_gets_a_whole_stream_for_each_frame(void **state)
{
    (void)state;
    char folder[] = P_tmpdir "/impasto-XXXXXX", pattern[64], name[64];
    snprintf(pattern, sizeof pattern, "%s/f.##", mkdtemp(folder));
    Output out;
    Error err = {0};
    assert_ok(output_open(&out, pattern, &err));
    write_frames(&out, CODEC_LZ4, FEW);
    assert_ok(output_commit(&out, &err));
    for (size_t f = 0; f < COUNT_OF(numbers); f++) {
        Input in;
        frames_name(name, sizeof name, pattern, numbers[f]);
        assert_ok(input_open(&in, name, &err));
        assert_int_equal(read_frames(&in, NULL, FEW, &err), 1 << numbers[f]);
        unlink(name);
    }
    assert_int_equal(rmdir(folder), 0); /* so nothing else was left there */
}

static void a_peek_takes_nothing_and_a_read_carries_on_from_it(void **state)
{
    (void)state;
    const Blob blob = written(CODEC_NONE, MANY);
    uint8_t *copy = malloc(blob.size);
    Input in = memory_input(blob.data, blob.size);
    Random random = {1};
    Error err = {0};
    for (size_t at = 0, step = 0; at < blob.size; at += step) {
        Bytes shown = {0};
        step = 1 + random_next(&random) % 200000;
        step = LESSER(step, blob.size - at);
        assert_ok(input_peek(&shown, &in, step / 2, &err));
        assert_true(shown.size >= step / 2 && shown.data[shown.size] == 0 && in.offset == at);
        assert_memory_equal(shown.data, blob.data + at, shown.size);
        assert_ok(input_read(copy + at, step, &in, &err));
    }
    assert_memory_equal(copy, blob.data, blob.size);
    assert_false(input_read(copy, 1, &in, &err));
    input_close(&in);
    free(copy);
    free(blob.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_codec_gives_back_what_was_written_on_any_threads),
        cmocka_unit_test(what_will_not_shrink_is_stored_as_it_is),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(every_flipped_bit_is_refused_even_in_what_is_not_read),
        cmocka_unit_test(a_lost_chunk_or_a_second_stream_is_refused),
        cmocka_unit_test(a_right_checksum_does_not_excuse_a_lie),
        cmocka_unit_test(only_wanted_frames_are_given_and_all_of_them_must_be_there),
        cmocka_unit_test(frame_lists_mean_what_they_say),
        cmocka_unit_test(the_frame_number_goes_in_the_last_place_of_the_file_name),
        cmocka_unit_test(the_missing_stages_are_named),
        cmocka_unit_test(a_numbered_output_gets_a_whole_stream_for_each_frame),
        cmocka_unit_test(a_peek_takes_nothing_and_a_read_carries_on_from_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
