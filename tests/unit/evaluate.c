/* The native evaluator: pruning, and where splats lie. */
#include "eval/bounds.h"
#include "eval/field.h"
#include "eval/forecast.h"
#include "sculpts.h"
#include "splat/points.h"

typedef struct Gatherer {
    const Volume *volume;
    Walk walk;
    Points points;
    uint32_t longest_list;
} Gatherer;

static bool gather_leaf(void *context, const Cell *leaf, Error *err)
{
    Gatherer *g = context;
    Points *p = &g->points;
    g->longest_list = GREATER(g->longest_list, leaf->list.count);
    assert_true(RESERVE(p->splats, p->capacity, p->count + LEAF_SPLATS_LIMIT, err));
    p->count += g->volume->kernels->splats(p->splats + p->count, leaf, &g->volume->style);
    return true;
}

static bool gather_tiles(void *context, const Cell *tiles, size_t count, double done, Error *err)
{
    (void)done;
    Gatherer *g = context;
    for (size_t i = 0; i < count; i++)
        assert_true(refine_to_leaves(&g->walk, g->volume, &tiles[i], gather_leaf, g, err));
    return true;
}

static Points splats_of(const Volume *volume)
{
    Error err = {0};
    Gatherer g = {.volume = volume};
    assert_ok(refine_to_tiles(volume, gather_tiles, &g, &err));
    walk_free(&g.walk);
    return g.points;
}

static Points splats_of_text(const char *text, double voxel)
{
    Loaded l;
    load(&l, text, voxel);
    const Points points = splats_of(&l.volume);
    unload(&l);
    return points;
}

/* Every leaf in the box, with every edit: so wide an apron lets none be trimmed. */
static Points splats_by_brute_force(Volume volume)
{
    Error err = {0};
    Gatherer g = {.volume = &volume};
    volume.style.apron = 1e6f;
    const vec3 min = scale3(volume.style.min, 1.0f / LEAF_SIZE), max = volume.style.max;
    for (int z = (int)floorf(min.z) * LEAF_SIZE; (float)z < max.z; z += LEAF_SIZE)
        for (int y = (int)floorf(min.y) * LEAF_SIZE; (float)y < max.y; y += LEAF_SIZE)
            for (int x = (int)floorf(min.x) * LEAF_SIZE; (float)x < max.x; x += LEAF_SIZE)
                gather_leaf(&g, &(Cell){{x, y, z}, LEAF_SIZE, volume.list}, &err);
    return g.points;
}

static int compare_x(const void *a, const void *b)
{
    const float first = ((const Splat *)a)->position.x, second = ((const Splat *)b)->position.x;
    return (first > second) - (first < second);
}

static bool colours_agree(const Splat *a, const Splat *b)
{
    for (uint byte = 0; byte < 4; byte++)
        if (absf(byte_fraction(a->material.colour, byte) - byte_fraction(b->material.colour, byte))
            > 1.5f / 255)
            return false;
    return true;
}

/* How alike two splats must be. */
typedef struct Likeness {
    float distance, cosine;
    bool colour;
} Likeness;

static bool are_alike(const Splat *wanted, const Splat *s, Likeness like)
{
    if (length(sub3(s->position, wanted->position)) > like.distance)
        return false;
    const float cosine = dot(normal_unpack(s->normal), normal_unpack(wanted->normal));
    return (s->shape & SPLAT_TWO_SIDED ? absf(cosine) : cosine) >= like.cosine
           && (!like.colour || colours_agree(s, wanted));
}

/* How many of `wanted` have no like splat among `have`, which it sorts. */
static size_t count_unmatched(const Points *wanted, Points *have, Likeness like)
{
    if (have->count)
        qsort(have->splats, have->count, sizeof(Splat), compare_x);
    size_t unmatched = 0;
    for (size_t w = 0; w < wanted->count; w++) {
        const Splat *want = &wanted->splats[w];
        size_t i = 0;
        for (size_t end = have->count; i < end;) {
            const size_t middle = (i + end) / 2;
            if (have->splats[middle].position.x < want->position.x - like.distance)
                i = middle + 1;
            else
                end = middle;
        }
        bool found = false;
        for (; !found && i < have->count
               && have->splats[i].position.x <= want->position.x + like.distance;
             i++)
            found = are_alike(want, &have->splats[i], like);
        unmatched += !found;
    }
    return unmatched;
}

/* Edits of every kind; the first is of the shape that the seed picks. */
static Script random_sculpt(uint32_t seed, int edits)
{
    static const char *const operations[] = {"add", "add", "add", "subtract", "subtract", "paint"};
    Random random = {seed};
    Script s = {0};
    write_group(&s, &random);
    for (int i = 0; i < edits; i++) {
        const char *operation =
            chance(&random, 30) ? "intersect" : operations[random_next(&random) % 6];
        write_edit(&s, &random, i ? operation : "add",
                   (i ? random_next(&random) : seed) % SHAPE_COUNT);
        if (chance(&random, 2))
            write_random(&s, &random, "blend", 1, 0, 3);
        WRITE(&s, " color=%06x\n", random_next(&random) >> 8);
    }
    return s;
}

static size_t count_differences(Points *a, Points *b)
{
    const Likeness same = {0.01f, 0.9999f, true};
    return count_unmatched(a, b, same) + count_unmatched(b, a, same);
}

/* In voxels, by the field of all the edits. */
static float farthest_from_surface(const Points *points, const Volume *volume)
{
    float farthest = 0;
    for (size_t i = 0; i < points->count; i++) {
        const Sample s = field_at(volume->list, spread3(points->splats[i].position));
        farthest = maxf(farthest, absf(s.distance[0]));
    }
    return farthest;
}

/* At a crease Newton's steps may stray past the usual apron, and so keep or drop a spare splat.
 * With an apron that holds every step, nothing at all may differ. */
static void pruning_never_changes_the_surface(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 8 * SHAPE_COUNT; seed++) {
        const Script s = random_sculpt(seed, 7);
        Loaded l;
        load(&l, s.text, 1);
        Points brute = splats_by_brute_force(l.volume), usual = splats_of(&l.volume);
        l.volume.style.apron = 2;
        Points wide = splats_of(&l.volume);
        assert_that(count_differences(&brute, &wide) == 0
                        && count_differences(&brute, &usual) <= brute.count / 100
                        && farthest_from_surface(&usual, &l.volume) < 0.05f,
                    "seed %u:\n%s", seed, s.text);
        points_free(&brute);
        points_free(&usual);
        points_free(&wide);
        unload(&l);
    }
}

/* Each dab is a little nearer than the last to the end of the row, so none outdoes it outright. */
static void a_row_of_dabs_costs_the_same_all_along(void **state)
{
    (void)state;
    for (int blend = 0; blend <= 3; blend += 3) {
        Script s = {0};
        for (int i = 0; i < 70; i++)
            WRITE(&s, "add sphere radius=4 at=%d,0,0 blend=%d color=%06x\n", 2 * i, blend,
                  random_hash((uint32_t)i) >> 8);
        Loaded l;
        load(&l, s.text, 1);
        Points brute = splats_by_brute_force(l.volume);
        Gatherer g = {.volume = &l.volume};
        assert_true(refine_to_tiles(&l.volume, gather_tiles, &g, &(Error){0}));
        assert_in_range(g.longest_list, 1, 30);
        assert_in_range(count_differences(&brute, &g.points), 0, blend ? 0 : brute.count / 100);
        walk_free(&g.walk);
        points_free(&brute);
        points_free(&g.points);
        unload(&l);
    }
}

static void every_instruction_set_gives_the_same_surface(void **state)
{
    (void)state;
    static const char *const sets[] = {"avx512", "avx2"};
    for (uint32_t seed = 0; seed < 2 * SHAPE_COUNT; seed++) {
        const Script s = random_sculpt(seed, 7);
        setenv("IMPASTO_SIMD", "baseline", 1);
        Points baseline = splats_of_text(s.text, 1);
        for (size_t i = 0; i < COUNT_OF(sets); i++) {
            const Kernels *kernels = NULL;
            setenv("IMPASTO_SIMD", sets[i], 1);
            if (!kernels_choose(&kernels, &(Error){0}))
                continue;
            Points other = splats_of_text(s.text, 1);
            assert_that(count_differences(&baseline, &other) <= 4 + baseline.count / 50,
                        "%s, seed %u", sets[i], seed);
            points_free(&other);
        }
        points_free(&baseline);
    }
    unsetenv("IMPASTO_SIMD");
}

static Extent extent_of(const Points *points, const Grid *grid)
{
    Extent all = EXTENT_EMPTY;
    for (size_t i = 0; i < points->count; i++) {
        const vec3 p = points->splats[i].position;
        const double x = p.x + grid->origin[0], y = p.y + grid->origin[1],
                     z = p.z + grid->origin[2];
        all = extent_joined(all, (Extent){{x, y, z}, {x, y, z}});
    }
    return all;
}

static void bounds_hold_every_splat_and_little_more(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 2 * SHAPE_COUNT; seed++) {
        const Script s = random_sculpt(seed, 5);
        Loaded l;
        load(&l, s.text, 0.5);
        Points all = splats_of(&l.volume);
        Error err = {0};
        Grid grid = {0};
        const bool found = bounds_find(&grid, &l.pose, &l.sculpt, l.volume.kernels, 0.5, 0, &err);
        assert_that(found == (all.count > 0), "seed %u: %s", seed, err.message);
        const Extent tight = extent_of(&all, &grid);
        for (int axis = 0; found && axis < 3; axis++) {
            const double under = tight.min[axis] - grid.extent.min[axis];
            const double over = grid.extent.max[axis] - tight.max[axis];
            assert_that(fmin(under, over) >= 0 && fmax(under, over) < 3 * grid.voxel,
                        "seed %u: %g and %g to spare", seed, under, over);
        }
        points_free(&all);
        unload(&l);
    }
}

/* The truth is the same sculpt on a much finer grid. What is left out is the very tips of corners,
 * and rims too tight to have splats of their own. */
static void splats_cover_every_face_to_its_edges(void **state)
{
    (void)state;
    static const char *const sculpts[] = {
        "add sphere radius=12",
        "add box size=12,14,9",
        "add box size=12.3,14.7,9.1 at=0.2,0.3,0.4",
        "add box size=12,14,9 rotate=20,30,40",
        "add box size=12,14,9 rotate=0,45,0",
        "add box size=12,14,9 rotate=20,30,40 round=1",
        "add box size=14,14,14\nsubtract box size=9,9,9 at=5,5,5 rotate=10,20,30",
        "add sphere radius=8\nadd sphere radius=6 at=7,3,1\nsubtract sphere radius=5 at=-6,4,2",
        "add sphere radius=8\nadd sphere radius=6 at=7,3,1 blend=2",
        "add sphere radius=8\nsubtract sphere radius=5 at=-6,4,2 blend=1",
        "add cylinder radius=8 height=10 at=0,0.3,0\nsubtract cylinder radius=4 height=10.6",
        "add cone radius=8 height=16 rotate=10,0,20",
        "add pyramid size=16,12,10 rotate=5,20,10",
        "add box size=20,0.1,20 rotate=20,30,40",
        "add box size=20,0.7,20 rotate=20,30,40",
        "add sphere radius=9 hollow=0.3",
        "add sphere radius=9 scale=1,0.05,2 rotate=20,30,40",
        "add torus radius=12 tube=0.8 rotate=20,30,40",
        "add torus radius=12 tube=2.5 rotate=20,30,40",
        "add torus radius=8 tube=3 scale=1,0.3,2 rotate=20,30,40",
        "add superellipsoid size=16,12,14 power=30 rotate=20,30,40",
        "add superellipsoid size=16,12,14 power=1 rotate=20,30,40",
        "add prism sides=3 radius=10 height=6 rotate=20,30,40",
    };
    for (size_t i = 0; i < COUNT_OF(sculpts); i++) {
        Points fine = splats_of_text(sculpts[i], 0.23), coarse = splats_of_text(sculpts[i], 1);
        const size_t bare = count_unmatched(&fine, &coarse, (Likeness){SPLAT_RADIUS, 0.6f, false});
        const double density = (double)coarse.count / ((double)fine.count * 0.23 * 0.23);
        assert_that(bare <= fine.count / 80 && density > 0.8 && density < 1.5,
                    "%zu of %zu points are bare, with %.2f splats a square voxel, in\n%s", bare,
                    fine.count, density, sculpts[i]);
        points_free(&fine);
        points_free(&coarse);
    }
}

static void a_gpu_is_started_only_for_long_work(void **state)
{
    (void)state;
    Loaded l;
    Error err = {0};
    Forecast ball;
    load(&l, "add sphere radius=200", 1);
    assert_ok(forecast_make(&ball, &l.volume, false, &err));
    assert_in_range(ball.splats, 2 * M_PI * 200 * 200, 8 * M_PI * 200 * 200);
    assert_false(forecast_favours_gpu(&ball, 1, 1));
    unload(&l);

    const Forecast heavy = {.splats = 5e6, .seconds = 1.5};
    assert_true(forecast_favours_gpu(&heavy, 1, 2));
    assert_false(forecast_favours_gpu(&heavy, 1, 16));
    assert_true(forecast_favours_gpu(&heavy, 24, 16));
    assert_false(forecast_favours_gpu(&heavy, 24, 128));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pruning_never_changes_the_surface),
        cmocka_unit_test(a_row_of_dabs_costs_the_same_all_along),
        cmocka_unit_test(every_instruction_set_gives_the_same_surface),
        cmocka_unit_test(bounds_hold_every_splat_and_little_more),
        cmocka_unit_test(splats_cover_every_face_to_its_edges),
        cmocka_unit_test(a_gpu_is_started_only_for_long_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
