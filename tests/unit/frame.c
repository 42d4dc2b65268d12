#include "frame/frame.h"

#include "files.h"

static void colours_keep_nine_bits_at_any_brightness(void **state)
{
    (void)state;
    Random random = {1};
    for (int i = 0; i < 100000; i++) {
        const float top = exp2f(random_between(&random, -15, 15.9f));
        const vec3 colour =
            vec3(random_between(&random, 0, top), top, random_between(&random, 0, top));
        const vec3 error = sub3(rgb9e5_unpack(rgb9e5_pack(colour)), colour);
        assert_that(maxf(absf(error.x), maxf(absf(error.y), absf(error.z))) <= top / 511, "turn %d",
                    i);
    }
    const vec3 wild = rgb9e5_unpack(rgb9e5_pack(vec3(NAN, INFINITY, -1)));
    assert_true(wild.x == 0 && wild.y == RGB9E5_TOP && wild.z == 0);
}

static void depth_and_approach_come_back(void **state)
{
    (void)state;
    Random random = {2};
    for (int i = 0; i < 10000; i++) {
        const float scale = exp2f(random_between(&random, -40, 40));
        const float depth = scale * exp2f(random_between(&random, -15.9f, 15.9f));
        const float stops = random_between(&random, -2, 2);
        assert_true(absf(depth_unpack(depth_pack(depth, scale), scale) / depth - 1) < 2e-4f);
        assert_true(absf(approach_unpack(approach_pack(stops)) - stops)
                    < 0.012f * sqrtf(absf(stops)) + 1e-4f);
    }
    assert_int_equal(depth_pack(INFINITY, 1), DEPTH_NONE - 1);
    assert_int_equal(approach_pack(0), 0);
}

/* Two pictures of 5 by 3, whose planes are filled with one byte. */
typedef struct Pair {
    Picture pictures[2];
    PlaneChoice choices[2];
    int filling;
} Pair;

static Pair sound_pair(void)
{
    return (Pair){{{{5, 3, 4, PASS_BEAUTY, 0, PICTURE_LEAD_IN, 1}, .backdrop = {2, 1}},
                   {{5, 3, 4, PASS_BEAUTY, 1, PICTURE_STILL, 1}, .backdrop = {2, 1}}},
                  {{.backdrop = true, .weight = true}},
                  .filling = 0x33};
}

static Blob stream_of(Pair pair)
{
    Error err = {0};
    Output out = memory_output();
    StreamWriter writer = {.output = &out, .command = "test"};
    assert_ok(stream_begin(&writer, &(StreamHead){STREAM_FRAMES, 1, 1, .fps = 24}, NULL, &err)
              && stream_frame(&writer, 1, &err));
    for (int i = 0; i < 2; i++) {
        picture_add_planes(&pair.pictures[i], pair.choices[i]);
        void *bytes = malloc(pair.pictures[i].size + 1);
        memset(bytes, pair.filling, pair.pictures[i].size);
        assert_ok(picture_write(&writer, &pair.pictures[i], bytes, &err));
        free(bytes);
    }
    assert_ok(stream_end(&writer, &err));
    stream_writer_free(&writer);
    return blob_from(&out);
}

/* Gives what is seen in the corner of the last picture. */
static Pixel read_back(Pair pair, Error *err)
{
    const Blob blob = stream_of(pair);
    Input in = memory_input(blob.data, blob.size);
    StreamReader reader;
    Picture picture = {0};
    Image image = {0};
    uint32_t bytes[256];
    if (stream_open(&reader, &in, STREAM_FRAMES, NULL, err))
        while (stream_next_frame(&reader, err))
            while (picture_next(&picture, &reader, err)) {
                assert_in_range(picture.size, 1, sizeof bytes);
                if (picture_read(bytes, &picture, &reader, err))
                    picture_compose(&image, &picture, bytes, err);
            }
    const Pixel corner = image.pixels ? image.pixels[0] : (Pixel){0};
    image_free(&image);
    stream_reader_free(&reader);
    input_close(&in);
    free(blob.data);
    return corner;
}

static void a_still_keeps_the_backdrop_before_it(void **state)
{
    (void)state;
    Error err = {0};
    const Pixel seen = read_back(sound_pair(), &err);
    assert_ok(!err.failed);
    assert_true(absf(seen.red / rgb9e5_unpack(0x33333333).x - 1.8f) < 1e-5f);
}

static void assert_refused(Pair pair, const char *words)
{
    Error err = {0};
    read_back(pair, &err);
    assert_that(strstr(err.message, words), "wanted '%s'; got '%s'", words, err.message);
}

#define ASSERT_REFUSED(change, words) \
    do {                              \
        Pair pair = sound_pair();     \
        pair.change;                  \
        assert_refused(pair, words);  \
    } while (0)

static void impossible_pictures_are_refused(void **state)
{
    (void)state;
    ASSERT_REFUSED(pictures[0].header.samples = 0, "an impossible picture");
    ASSERT_REFUSED(pictures[0].header.pass = 6, "an impossible picture");
    ASSERT_REFUSED(pictures[0].header.flags = 0x81, "an impossible picture");
    ASSERT_REFUSED(pictures[0].header.depth_scale = NAN, "an impossible picture");
    ASSERT_REFUSED(pictures[0].header.width = PICTURE_SIDE_LIMIT + 1, "limit");
    ASSERT_REFUSED(pictures[1].header.history = 256, "limit");
    ASSERT_REFUSED(pictures[0].backdrop.width = 6, "the wrong planes");
    ASSERT_REFUSED(pictures[0].backdrop.height = 0, "the wrong planes");
    ASSERT_REFUSED(filling = 0x7c, "not finite");
}

static void history_must_be_in_the_stream(void **state)
{
    (void)state;
    ASSERT_REFUSED(pictures[0].header.history = 1, "a history");
    ASSERT_REFUSED(pictures[1].header.history = 2, "a history");
    ASSERT_REFUSED(pictures[1].header.history = 0, "a history");
    ASSERT_REFUSED(pictures[1].header.width = 4, "a history");
    ASSERT_REFUSED(pictures[1].header.pass = PASS_AO, "a history");
    ASSERT_REFUSED(pictures[0].header.flags = 0, "misplaced");
    ASSERT_REFUSED(pictures[1].header.flags |= PICTURE_LEAD_IN, "without its picture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_keep_nine_bits_at_any_brightness),
        cmocka_unit_test(depth_and_approach_come_back),
        cmocka_unit_test(a_still_keeps_the_backdrop_before_it),
        cmocka_unit_test(impossible_pictures_are_refused),
        cmocka_unit_test(history_must_be_in_the_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
