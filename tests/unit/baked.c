/* The block formats of a bake's atlas, and the reading of its chunks. */
#include "scene/baked.h"
#include "base/random.h"
#include "files.h"

enum { TRIALS = 300 };

/* Light that changes by up to this many stops across the block, in one hue. */
static Block ramp(Random *random, float stops)
{
    const float level = random_between(random, -8, 8),
                across = random_between(random, -stops, stops) / 6,
                down = random_between(random, -stops, stops) / 6;
    const vec3 hue = {random_between(random, 0.2f, 1), random_between(random, 0.2f, 1), 1};
    Block block = {.used = UINT16_MAX};
    for (int i = 0; i < BLOCK_TEXELS; i++)
        block.texels[i] =
            scale3(hue, exp2f(level + across * (float)(i & 3) + down * (float)(i >> 2)));
    return block;
}

static float worst_share_lost(const Block *block)
{
    const Bc6h code = bc6h_encode(block);
    Block back;
    assert_true(bc6h_is_known(&code));
    bc6h_decode(&back, &code);
    float worst = 0;
    for (int i = 0; i < BLOCK_TEXELS; i++)
        if (block->used >> i & 1)
            worst = maxf(worst,
                         length(sub3(back.texels[i], block->texels[i])) / length(block->texels[i]));
    return worst;
}

static void smooth_light_survives_bc6h_whatever_its_unused_texels_hold(void **state)
{
    (void)state;
    Random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        Block block = ramp(&random, 1);
        block.used ^= 1u << 5;
        block.texels[5] = vec3(60000, 0, 0);
        assert_that(worst_share_lost(&block) < 0.06f, "trial %d", trial);
    }
}

static void both_sides_of_a_wall_survive_bc6h(void **state)
{
    (void)state;
    Random random = {2};
    for (int trial = 0; trial < TRIALS; trial++) {
        Block block = ramp(&random, 0.5f);
        for (int i = 0; i < BLOCK_TEXELS; i++)
            block.texels[i] = scale3(block.texels[i], i % 4 < 1 + trial % 3 ? 1 : 40);
        assert_that(worst_share_lost(&block) < 0.15f, "trial %d", trial);
    }
}

static void bc1_keeps_a_ramp_within_half_a_step_and_grey_grey(void **state)
{
    (void)state;
    Random random = {3};
    for (int trial = 0; trial < TRIALS; trial++) {
        const float low = random_between(&random, 0, 20), span = random_between(&random, 0, 10);
        Block block = {.used = UINT16_MAX}, back;
        for (int i = 0; i < BLOCK_TEXELS; i++)
            block.texels[i] = scale3(vec3(1, 1, 1), low + span * (float)i / (BLOCK_TEXELS - 1));
        bc1_decode(&back, bc1_encode(&block));
        for (int i = 0; i < BLOCK_TEXELS; i++) {
            assert_float_equal(back.texels[i].x, block.texels[i].x, span / 6 + 0.5f);
            assert_float_equal(back.texels[i].y, back.texels[i].z, 0.01);
        }
    }
}

enum { PROBES = 4 * 2 * 4 };

/* All that a least bake holds. */
typedef struct Least {
    BakedChart chart;
    Bc6h ambient[PROBES / BLOCK_TEXELS];
    Bc1 bands[BANDS * PROBES / BLOCK_TEXELS];
    uint8_t fence_counts[PROBES];
    uint32_t word;
    Occlusion occlusions[2];
} Least;

static bool comes_back(Least *least, Error *err)
{
    const Baked baked = {
        &least->chart,     1, least->ambient, least->bands, least->fence_counts, &least->word, 1,
        least->occlusions, 2};
    Output output = memory_output();
    StreamWriter writer = {&output, .command = "test"};
    assert_true(stream_begin(&writer, &(StreamHead){STREAM_SCENE, 1, 1, .fps = 24}, NULL, err)
                && stream_frame(&writer, 1, err) && baked_write(&writer, &baked, err)
                && stream_end(&writer, err));
    stream_writer_free(&writer);

    const Blob blob = blob_from(&output);
    Input input = memory_input(blob.data, blob.size);
    StreamReader reader;
    Baked back = {0};
    const bool ok = stream_open(&reader, &input, STREAM_SCENE, NULL, err)
                    && stream_next_frame(&reader, err) && stream_next_chunk(&reader, err)
                    && baked_read(&back, &reader, err);
    baked_free(&back);
    stream_reader_free(&reader);
    input_close(&input);
    free(blob.data);
    return ok;
}

static void assert_refused(Least least, const char *why)
{
    Error err = {0};
    assert_false(comes_back(&least, &err));
    assert_that(strstr(err.message, why), "wanted '%s'; got '%s'", why, err.message);
}

#define ASSERT_REFUSED(sound, member, value, why) \
    do {                                          \
        Least faulty = sound;                     \
        faulty.member = value;                    \
        assert_refused(faulty, why);              \
    } while (0)

static void impossible_bakes_are_refused(void **state)
{
    (void)state;
    uint32_t word = 0;
    Least sound = {{{0, 0, 0}, 1, 4, 2, 4, 1},
                   .fence_counts = {1, BURIED},
                   .occlusions = {{0, 1, &word}, {1, 1, &word}}};
    assert_true(comes_back(&sound, &(Error){0}));
    ASSERT_REFUSED(sound, chart.spacing, 0, "impossible chart");
    ASSERT_REFUSED(sound, chart.corner.y, NAN, "impossible chart");
    ASSERT_REFUSED(sound, chart.gain, -1, "impossible chart");
    ASSERT_REFUSED(sound, chart.x, 3, "impossible chart");
    ASSERT_REFUSED(sound, chart.y, 1, "impossible chart");
    ASSERT_REFUSED(sound, ambient[1].bytes[0], 0x13, "unknown mode");
    ASSERT_REFUSED(sound, fence_counts[2], 1, "count of fences");
    ASSERT_REFUSED(sound, fence_counts[0], 5, "count of fences");
    ASSERT_REFUSED(sound, occlusions[1].asset, 0, "impossible occlusion");
    ASSERT_REFUSED(sound, occlusions[0].count, 0, "impossible occlusion");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_light_survives_bc6h_whatever_its_unused_texels_hold),
        cmocka_unit_test(both_sides_of_a_wall_survive_bc6h),
        cmocka_unit_test(bc1_keeps_a_ramp_within_half_a_step_and_grey_grey),
        cmocka_unit_test(impossible_bakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
