#include "diff/diff.h"
#include "base/memory.h"
#include "base/threads.h"
#include "unit.h"

enum { WIDTH = 203, HEIGHT = 121, AREA = WIDTH * HEIGHT, EYE_X = 61, EYE_Y = 46 };

static const float voxel = 0.02f;

/* A render of a bright face over a dim ground. Each sample is jittered, and may be in shadow. */
static Image render(uint32_t seed, int samples, float eye_radius, float light)
{
    Random random = {random_hash(seed)};
    const Image image = {{WIDTH, HEIGHT}, calloc(AREA, sizeof(Pixel))};
    for (int i = 0; i < AREA * samples; i++) {
        const int column = i / samples % WIDTH, row = i / samples / WIDTH;
        const float x = (float)column + random_between(&random, 0, 1),
                    y = (float)row + random_between(&random, 0, 1);
        const float albedo = hypotf(x - EYE_X, y - EYE_Y) < eye_radius ? 0.02f
                             : hypotf(x - 80, y - 60) < 50             ? 0.8f
                             : y > 90.5f                               ? 0.2f
                                                                       : 0;
        const float seen = albedo * light * (random_next(&random) % 4 ? 1 : 0.6f) / (float)samples;
        Pixel *pixel = &image.pixels[i / samples];
        *pixel = (Pixel){pixel->red + seen, pixel->green + seen / 2, pixel->blue + seen / 4, 1};
    }
    return image;
}

/* Frees both. */
static Difference between_images(uint32_t *heat, Image a, Image b, float tolerance)
{
    Difference difference;
    Error err = {0};
    assert_ok(diff_images(&difference, heat, &a, &b, tolerance, &err));
    image_free(&a);
    image_free(&b);
    return difference;
}

static void noise_is_no_difference(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 12; seed++) {
        const Difference difference = between_images(NULL, render(seed, 1 << seed % 3, 4, 1),
                                                     render(~seed, 1 << seed % 4, 4, 1), 1);
        assert_that(difference.colour <= DIFF_IMAGE_COLOUR, "seed %u: %g", seed, difference.colour);
    }
    assert_true(between_images(NULL, render(1, 4, 4, 1), render(2, 4, 4, 1), 0).colour > 0);
    assert_true(between_images(NULL, render(1, 4, 4, 1), render(1, 4, 4, 1), 0).colour == 0);
}

static void a_lost_eye_shows_through_noise_and_is_hot(void **state)
{
    (void)state;
    static uint32_t heat[AREA];
    const Difference difference = between_images(heat, render(1, 4, 3, 1), render(2, 4, 0, 1), 1);
    assert_true(difference.colour > DIFF_IMAGE_COLOUR);
    assert_true(length(sub3(difference.colour_at, vec3(EYE_X, EYE_Y, 0))) < 5);
    assert_true(heat_is_hot(heat[EYE_Y * WIDTH + EYE_X]));
    assert_false(heat_is_hot(heat[EYE_Y * WIDTH + EYE_X + 30]));
}

static void a_slight_change_of_light_shows_through_heavy_noise(void **state)
{
    (void)state;
    assert_true(between_images(NULL, render(1, 1, 0, 1), render(2, 1, 0, 0.84f), 1).colour
                > DIFF_IMAGE_COLOUR);
}

static void one_pixel_that_is_not_a_number_is_a_difference(void **state)
{
    (void)state;
    const Image broken = render(1, 1, 0, 1);
    broken.pixels[AREA - 1].blue = NAN;
    const Difference difference = between_images(NULL, render(1, 1, 0, 1), broken, 1);
    assert_true(difference.colour > 1 && isfinite(difference.colour));
}

/* A ball of about one splat a voxel, whose top is red, with a black eye on +Z. */
static Points ball(uint32_t seed, float radius, float eye_radius)
{
    const size_t count = 32000 + seed;
    const Points points = {calloc(count, sizeof(Splat)), count, count};
    for (size_t i = 0; i < count; i++) {
        const float y = 1 - 2 * ((float)i + 0.5f) / (float)count, ring = sqrtf(1 - y * y);
        const double turn = (double)(i + seed) * 2.399963229728653; /* the golden angle */
        const vec3 n = vec3(ring * (float)cos(turn), y, ring * (float)sin(turn));
        const uint32_t colour = length(sub3(n, vec3(0, 0, 1))) < eye_radius ? 0xff000000
                                : n.y + n.x > 0.5f                          ? 0xff0000ff
                                                                            : 0xffcccccc;
        points.splats[i] = (Splat){
            scale3(n, radius), normal_pack(n), {colour, 0}, shape_pack(SPLAT_RADIUS, false)};
    }
    return points;
}

/* Frees both. */
static Difference between_surfaces(Points *heat, Points a, Points b)
{
    Difference difference;
    Error err = {0};
    assert_ok(diff_surfaces(&difference, heat, &a, &b, voxel, 1, &err));
    points_free(&a);
    points_free(&b);
    return difference;
}

static void sampling_is_no_difference(void **state)
{
    (void)state;
    const Difference difference = between_surfaces(NULL, ball(0, 1, 0.1f), ball(777, 1, 0.1f));
    assert_true(difference.distance < 0.05f && difference.colour < DIFF_SURFACE_COLOUR / 2);
}

static void distance_is_in_voxels_near_and_far(void **state)
{
    (void)state;
    static const float gaps[] = {0.5f, 3, 40};
    for (const float *gap = gaps; gap < gaps + COUNT_OF(gaps); gap++) {
        const Difference difference =
            between_surfaces(NULL, ball(0, 1, 0), ball(5, 1 + *gap * voxel, 0));
        assert_float_equal(difference.distance / *gap, 1, 0.05);
        assert_float_equal(difference.mean_distance / *gap, 1, 0.02);
    }
}

static void a_lost_eye_or_a_lost_gloss_is_a_difference_either_way_round(void **state)
{
    (void)state;
    for (int way = 0; way < 2; way++) {
        const Difference difference = between_surfaces(NULL, ball(0, 1, way ? 2 * voxel : 0),
                                                       ball(9, 1, way ? 0 : 2 * voxel));
        assert_true(difference.colour > DIFF_SURFACE_COLOUR && difference.distance < 0.05f);
        assert_true(length(sub3(difference.colour_at, vec3(0, 0, 1))) < 6 * voxel);
    }
    const Points glossy = ball(0, 1, 0);
    for (size_t i = 0; i < 200; i++)
        glossy.splats[i].material.finish = 100;
    assert_true(between_surfaces(NULL, ball(0, 1, 0), glossy).colour > DIFF_SURFACE_COLOUR);
}

static void the_heat_map_shows_what_only_the_second_has(void **state)
{
    (void)state;
    Points holed = ball(0, 1, 0), heat = {0};
    holed.count -= 100; /* a cap of about 5.6 voxels' radius, at the bottom */
    const size_t count = holed.count;
    const Difference difference = between_surfaces(&heat, holed, ball(0, 1, 0));
    assert_true(difference.distance > 4 && difference.distance < 6
                && difference.distance_at.y < -0.999f);
    assert_in_range(heat.count - count, 30, 100);
    for (size_t i = 0; i < heat.count; i++)
        assert_int_equal(heat_is_hot(heat.splats[i].material.colour), i >= count);
    points_free(&heat);
}

static void threads_do_not_change_the_figures(void **state)
{
    (void)state;
    threads_set(1);
    const Difference alone = between_surfaces(NULL, ball(0, 1, 0), ball(5, 1.1f, 0.2f));
    threads_set(3);
    const Difference together = between_surfaces(NULL, ball(0, 1, 0), ball(5, 1.1f, 0.2f));
    assert_memory_equal(&alone, &together, sizeof alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_is_no_difference),
        cmocka_unit_test(a_lost_eye_shows_through_noise_and_is_hot),
        cmocka_unit_test(a_slight_change_of_light_shows_through_heavy_noise),
        cmocka_unit_test(one_pixel_that_is_not_a_number_is_a_difference),
        cmocka_unit_test(sampling_is_no_difference),
        cmocka_unit_test(distance_is_in_voxels_near_and_far),
        cmocka_unit_test(a_lost_eye_or_a_lost_gloss_is_a_difference_either_way_round),
        cmocka_unit_test(the_heat_map_shows_what_only_the_second_has),
        cmocka_unit_test(threads_do_not_change_the_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
