#include "splat/rans.h"

#include "base/random.h"
#include "unit.h"

enum { VALUES = 20000, NOTES = 2 * VALUES, WORDS = NOTES / 2 + 3 };

static Note notes[NOTES];
static uint32_t words[WORDS];

/* Returns how many words the values took, once they have been read back. */
static size_t round_trip(const int32_t *values, const uint8_t weights[RANS_SYMBOLS])
{
    Odds odds;
    rans_odds(&odds, weights);
    Coder writer = {.notes = notes};
    for (size_t i = 0; i < VALUES; i++)
        assert_int_equal(code_signed(&writer, 0, values[i]), values[i]);
    const uint32_t *first = rans_write(words + WORDS, notes, (size_t)(writer.notes - notes), &odds);
    const size_t count = (size_t)(words + WORDS - first);

    Coder reader = rans_reader(first, count, &odds);
    for (size_t i = 0; i < VALUES; i++)
        assert_int_equal(code_signed(&reader, 0, 0), values[i]);
    assert_true(rans_is_finished(&reader));
    for (size_t i = 0; i < VALUES; i++)
        assert_in_range(code_number(&reader, 0, 0), 0, (1 << 17) - 1);
    assert_false(rans_is_finished(&reader));
    return count;
}

static void numbers_of_every_size_come_back_under_any_odds(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 12; seed++) {
        Random random = {seed};
        static int32_t values[VALUES] = {65535, -65535};
        uint8_t weights[RANS_SYMBOLS];
        for (size_t s = 0; s < RANS_SYMBOLS; s++)
            weights[s] = (uint8_t)(random_next(&random) % (1 + 23 * seed));
        for (size_t i = 2; i < VALUES; i++)
            values[i] = ((int32_t)(random_next(&random) % 131071) - 65535) / (1 << i % 17);
        round_trip(values, weights);
    }
}

static void a_likely_symbol_takes_little_more_than_its_entropy(void **state)
{
    (void)state;
    static int32_t values[VALUES];
    for (size_t i = 0; i < VALUES; i++)
        values[i] = i % 20 == 0;
    const uint8_t weights[RANS_SYMBOLS] = {rans_weight(VALUES / 20 * 19), 0,
                                           rans_weight(VALUES / 20)};
    const double entropy = -0.05 * log2(0.05) - 0.95 * log2(0.95);
    assert_true(32.0 * (double)round_trip(values, weights) < 1.05 * entropy * VALUES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_of_every_size_come_back_under_any_odds),
        cmocka_unit_test(a_likely_symbol_takes_little_more_than_its_entropy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
