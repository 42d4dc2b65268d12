/* The bricks that the native evaluator makes, and the reader's checks. */
#include "bands.h"

static vec3 sample_position(const Brick *brick, uint32_t sample)
{
    return add3(brick_corner(brick), vec3((float)bits_of(sample, 0, 2) + BRICK_OFFSET,
                                          (float)bits_of(sample, 2, 2) + BRICK_OFFSET,
                                          (float)bits_of(sample, 4, 2) + BRICK_OFFSET));
}

static bool is_in_band(float distance)
{
    return distance > 0.02f - BRICK_BAND_INSIDE && distance < 1;
}

/* Returns how many samples are in the band. Only one that stands for a thin part may be untrue. */
static size_t check_distances(const Bricks *bricks, const Loaded *l, uint32_t seed)
{
    size_t in_band = 0;
    for (size_t i = 0; i < bricks->count * BRICK_SAMPLES; i++) {
        const Brick *brick = bricks_at(bricks, i / BRICK_SAMPLES);
        const float stored = brick_distance(brick, i % BRICK_SAMPLES);
        const float truth = true_distance(l, sample_position(brick, i % BRICK_SAMPLES));
        const bool is_thickened = stored < 0 && truth > -0.01f && truth < HALF_DIAGONAL;
        assert_that(is_thickened
                        || absf(stored - clampf(truth, -4, 4))
                               <= 0.5f / BRICK_STEPS + 2 * l->volume.list.grain,
                    "seed %u: %g stands for %g", seed, (double)stored, (double)truth);
        in_band += is_in_band(truth);
    }
    return in_band;
}

static size_t count_band(const Loaded *l, const StreamHead *head)
{
    size_t count = 0;
    for (int z = (int)head->min.z - 4; z < (int)head->max.z + 4; z++)
        for (int y = (int)head->min.y - 4; y < (int)head->max.y + 4; y++)
            for (int x = (int)head->min.x - 4; x < (int)head->max.x + 4; x++)
                count += is_in_band(
                    true_distance(l, vec3((float)x + BRICK_OFFSET, (float)y + BRICK_OFFSET,
                                          (float)z + BRICK_OFFSET)));
    return count;
}

static void bricks_hold_the_whole_band_of_the_unpruned_field(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 12; seed++) {
        Script script = {0};
        write_sculpt(&script, &(Random){seed});
        Loaded l;
        Band band;
        load(&l, script.text, 1);
        if (band_of_sculpt(&band, &l.sculpt)) {
            const size_t held = check_distances(&band.bricks, &l, seed);
            const size_t all = count_band(&l, &band.reader.head);
            assert_that(held >= all, "seed %u: %zu samples of %zu", seed, held, all);
            band_free(&band);
        }
        unload(&l);
    }
}

static void crossings_have_the_surfaces_place_normal_and_material(void **state)
{
    (void)state;
    Loaded l;
    Band band = {0};
    load(&l,
         "add sphere radius=9 color=#c42 gloss=0.6\npaint sphere radius=5 at=9,0,0 blend=3 glow=2\n"
         "subtract box size=9 at=-7,3,2 rotate=10,20,30\n",
         1);
    assert_true(band_of_sculpt(&band, &l.sculpt));
    size_t askew = 0;
    for (size_t i = 0; i < band.bricks.count; i++) {
        Splat splats[BRICK_EDGES];
        const uint32_t count = brick_splats(splats, bricks_at(&band.bricks, i), 1);
        for (const Splat *s = splats; s < splats + count; s++) {
            const Matter m = true_matter(&l, s->position);
            const real3 n = m.field.gradient;
            assert_float_equal(m.field.distance[0], 0, 0.01);
            assert_float_equal(material_colour(s->material).x, m.colour.x[0], 0.01);
            assert_float_equal(material_gloss(s->material), m.finish.x[0], 0.01);
            assert_float_equal(material_glow(s->material), m.finish.z[0], 0.02);
            askew += dot(normal_unpack(s->normal), vec3(n.x[0], n.y[0], n.z[0])) < 0.9999f;
        }
    }
    assert_true(band.bricks.crossing_count > 1000);
    assert_in_range(askew, 0, 5); /* those on a crease may have either face's normal */
    band_free(&band);
    unload(&l);
}

enum { SPECK_WORDS = BRICK_HEAD_WORDS + 3 + 2 };

/* A brick at the origin, with only its first sample inside. */
static void write_speck(uint32_t *words)
{
    memset(words, 0, SPECK_WORDS * sizeof *words);
    Brick *brick = (Brick *)words;
    brick->z_counts = brick_counts_pack(3, false, false);
    memset((uint8_t *)brick->distances + 1, 200, BRICK_SAMPLES - 1);
}

static void assert_refused(const uint32_t *words, size_t bytes, int chunks, const char *why)
{
    Error err = {0};
    Band band;
    assert_false(band_of_words(&band, words, bytes, chunks, &err));
    assert_that(strstr(err.message, why), "wanted '%s'; got '%s'", why, err.message);
    band_free(&band);
}

static void impossible_bricks_are_refused(void **state)
{
    (void)state;
    static const struct {
        uint32_t word, value;
        const char *why;
    } faults[] = {
        {1, 2 << 16, "impossible"},                      /* too few crossings */
        {1, 3 << 16 | 1 << 26, "impossible"},            /* an unknown flag */
        {1, 3 << 16 | BRICK_MANY_COLOURS, "impossible"}, /* more words than there are */
        {2, 1, "impossible"},                        /* a sign beyond, with no crossing for it */
        {3, 1 << 16, "impossible"},                  /* the spare bits */
        {SPECK_WORDS - 1, 0x7c000000, "impossible"}, /* an infinite glow */
        {0, 1, "out of place"},                      /* where the first is */
        {0, TILE_SIDE, "out of place"},              /* in another tile */
    };
    uint32_t words[2 * SPECK_WORDS];
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_speck(words);
        write_speck(words + SPECK_WORDS);
        words[0] = 1;
        words[SPECK_WORDS + faults[i].word] = faults[i].value;
        assert_refused(words, sizeof words, 1, faults[i].why);
    }

    const size_t bytes = sizeof words / 2;
    for (size_t cut = 1; cut < bytes; cut++)
        assert_refused(words, cut, 1, "impossible");
    assert_refused(words, bytes, 2, "two tiles");
    words[0] = 100;
    assert_refused(words, bytes, 1, "out of place");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bricks_hold_the_whole_band_of_the_unpruned_field),
        cmocka_unit_test(crossings_have_the_surfaces_place_normal_and_material),
        cmocka_unit_test(impossible_bricks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
