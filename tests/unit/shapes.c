/* The field of each shape, a point at a time. */
#include "eval/surface.h"
#include "sculpts.h"

typedef struct Reading {
    float distance;
    vec3 gradient;
} Reading;

static Reading read_field(const Loaded *l, vec3 p)
{
    const Sample s = field_at(l->volume.list, spread3(p));
    return (Reading){s.distance[0], vec3(s.gradient.x[0], s.gradient.y[0], s.gradient.z[0])};
}

static vec3 random_point(Random *random)
{
    return scale3(random_direction(random), random_between(random, 0, 20));
}

typedef void Property(const Loaded *l, Random *random, const char *text);

static void for_random_shapes(Property *property, double voxel)
{
    for (uint32_t seed = 0; seed < 25 * SHAPE_COUNT; seed++) {
        Random random = {seed};
        Script s = {0};
        write_group(&s, &random);
        write_edit(&s, &random, "add", seed % SHAPE_COUNT);
        Loaded l;
        load(&l, s.text, voxel);
        property(&l, &random, s.text);
        unload(&l);
    }
}

static void check_slope(const Loaded *l, Random *random, const char *text)
{
    for (int i = 0; i < 150; i++) {
        const vec3 p = random_point(random);
        const Reading here = read_field(l, p);
        const float step = random_between(random, 0.1f, 2);
        const vec3 way = i % 2 ? random_direction(random) : normalize(here.gradient);
        const float rise = read_field(l, add3(p, scale3(way, step))).distance - here.distance;
        assert_that(absf(rise) <= step + 2e-3f, "it rises %g in %g, in\n%s", (double)rise,
                    (double)step, text);
    }
}

static void no_field_is_steeper_than_one(void **state)
{
    (void)state;
    for_random_shapes(check_slope, 1);
}

/* A step of a hundredth of a voxel now and then spans a crease. */
static void check_gradient(const Loaded *l, Random *random, const char *text)
{
    int wrong = 0;
    for (int i = 0; i < 100; i++) {
        const vec3 p = random_point(random), way = random_direction(random);
        const vec3 step = scale3(way, 0.005f);
        const float slope =
            (read_field(l, add3(p, step)).distance - read_field(l, sub3(p, step)).distance) * 100;
        wrong += absf(slope - dot(read_field(l, p).gradient, way)) > 0.01f;
    }
    assert_that(wrong <= 3, "%d of 100 gradients are wrong, in\n%s", wrong, text);
}

static void gradients_are_those_of_the_distance(void **state)
{
    (void)state;
    for_random_shapes(check_gradient, 1);
}

/* In leaves and blocks by turns. */
static void check_narrowing(const Loaded *l, Random *random, const char *text)
{
    Narrowed narrowed = {0};
    for (int i = 0; i < 150; i++) {
        const vec3 p = scale3(random_point(random), 6);
        const int32_t size = i % 2 ? LEAF_SIZE : BLOCK_SIZE;
        const vec3 first = scale3(p, 1 / (float)size);
        Cell cell = {{(int32_t)floorf(first.x) * size, (int32_t)floorf(first.y) * size,
                      (int32_t)floorf(first.z) * size},
                     size,
                     l->volume.list};
        assert_true(narrow_cell(&cell, &narrowed, &l->volume.style, &(Error){0}));
        const float change =
            field_at(cell.list, spread3(p)).distance[0] - read_field(l, p).distance;
        assert_that(absf(change) < STROKE_SLACK, "it changes by %g, in\n%s", (double)change, text);
    }
    narrowed_free(&narrowed);
}

/* On a grid so fine that pieces are many voxels long. */
static void narrowing_keeps_a_cells_field(void **state)
{
    (void)state;
    for_random_shapes(check_narrowing, 0.1);
}

static void check_extent(const Loaded *l, Random *random, const char *text)
{
    const Extent *box = &l->pose.extent;
    for (int i = 0; i < 300; i++) {
        const vec3 p = random_point(random);
        const Extent point = {{p.x, p.y, p.z}, {p.x, p.y, p.z}};
        const Extent shared = extent_shared(*box, point);
        assert_that(!extent_is_empty(&shared) || read_field(l, p).distance > -1e-3f,
                    "solid outside the box, in\n%s", text);
    }
}

static void a_shape_stays_in_its_box(void **state)
{
    (void)state;
    for_random_shapes(check_extent, 1);
}

/* Then blends, rounds and walls have their stated widths: a step of the distance, against the
 * gradient, must land on the surface. */
static void scaled_shapes_keep_true_distances(void **state)
{
    (void)state;
    static const char *const shapes[] = {
        "sphere radius=5",
        "ellipsoid size=9,0.3,20",
        "box size=4,6,9 round=0.5",
        "cylinder radius=4 height=7",
        "prism sides=5 radius=5 height=6 round=0.4",
        "pyramid size=9,8,7 round=0.3",
        "extrude points=-5,-3,5,-3,5,0,0,0,0,4,-5,4 height=5",
    };
    for (uint32_t seed = 0; seed < 10 * COUNT_OF(shapes); seed++) {
        Random random = {seed};
        Script s = {0};
        WRITE(&s, "add %s", shapes[seed % COUNT_OF(shapes)]);
        write_random(&s, &random, "scale", 3, 0.3f, 3);
        write_random(&s, &random, "rotate", 3, 0, 360);
        Loaded l;
        load(&l, s.text, 1);
        for (int i = 0; i < 200; i++) {
            const vec3 p = random_point(&random);
            const Reading here = read_field(&l, p);
            const float left =
                read_field(&l, sub3(p, scale3(here.gradient, here.distance))).distance;
            assert_that(absf(length(here.gradient) - 1) < 1e-3f && absf(left) < 0.01f,
                        "%g is left of %g, in\n%s", (double)left, (double)here.distance, s.text);
        }
        unload(&l);
    }
}

static void every_colour_byte_survives_linear_light(void **state)
{
    (void)state;
    for (uint32_t byte = 0; byte < 256; byte++) {
        const real linear = spread(srgb_to_linear((float)byte / 255));
        assert_int_equal(quantise(quick_srgb(linear)[0], 255), byte);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_field_is_steeper_than_one),
        cmocka_unit_test(gradients_are_those_of_the_distance),
        cmocka_unit_test(narrowing_keeps_a_cells_field),
        cmocka_unit_test(a_shape_stays_in_its_box),
        cmocka_unit_test(scaled_shapes_keep_true_distances),
        cmocka_unit_test(every_colour_byte_survives_linear_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
