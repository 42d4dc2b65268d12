#include "splat/kdtree.h"
#include "base/threads.h"
#include "unit.h"

typedef enum Spread { BALL, SHEET, LATTICE, ONE_PLACE, ALL_MAGNITUDES, SPREAD_COUNT } Spread;

static vec3 draw(Random *random, Spread spread)
{
    const vec3 p = scale3(random_direction(random), random_between(random, 0, 1));
    switch (spread) {
    case SHEET:
        return vec3(p.x, 0, p.z);
    case LATTICE: /* many ties, one float apart */
        return add3(vec3(0x1p23f, 0x1p23f, 0), scale3(p, 9));
    case ONE_PLACE:
        return random_next(random) % 100 ? vec3(1, 2, 3) : p;
    case ALL_MAGNITUDES:
        return scale3(p, exp2f(random_between(random, -50, 58)));
    default:
        return p;
    }
}

static Points scatter(size_t count, Spread spread)
{
    Random random = {(uint32_t)count + spread};
    const Points points = {calloc(count, sizeof(Splat)), count, count};
    for (size_t i = 0; i < count; i++)
        points.splats[i].position = draw(&random, spread);
    return points;
}

static KdTree tree_of(const Points *points)
{
    KdTree tree;
    Error err = {0};
    assert_ok(kdtree_build(&tree, points, &err));
    return tree;
}

static float squared_distance(vec3 a, vec3 b)
{
    return dot(sub3(a, b), sub3(a, b));
}

static void each_splat_is_in_one_leaf(void **state)
{
    (void)state;
    static const size_t counts[] = {1, 15, 16, 17, 256, 257, 5000, 40001};
    for (Spread spread = 0; spread < SPREAD_COUNT; spread++) {
        for (const size_t *count = counts; count < counts + COUNT_OF(counts); count++) {
            Points points = scatter(*count, spread);
            KdTree tree = tree_of(&points);
            size_t met = 0;
            for (size_t i = 0; i < tree.leaf_count * LANES; i++) {
                const KdLeaf *leaf = &tree.leaves[i / LANES];
                if (leaf->index[i % LANES] == KD_FILLER)
                    continue;
                Splat *splat = &points.splats[leaf->index[i % LANES]];
                assert_true(squared_distance(splat->position, lane_get(&leaf->at, (int)(i % LANES)))
                            == 0);
                met += splat->shape++ == 0;
            }
            assert_that(met == *count, "spread %d: %zu of %zu", spread, met, *count);
            kdtree_free(&tree);
            points_free(&points);
        }
    }
}

/* Walks from a leaf, and holds what it finds against a search of everything. */
static void check_walk(const KdTree *tree, const KdLeaf *leaf, Points *points, Random *random,
                       Spread spread)
{
    Walk walk;
    walk_begin(&walk, tree, &leaf->at, 0);
    for (int lane = 0; lane < LANES; lane++) {
        const vec3 other = points->splats[random_next(random) % points->count].position;
        walk.reach[lane] =
            squared_distance(other, lane_get(&leaf->at, lane)) / 50 * (float)(lane % 3);
    }
    const uint32_t mark = random_next(random) | 1;
    while (walk_next(&walk))
        for (int i = 0; i < walk.count; i++)
            if (walk_index(&walk, i) != KD_FILLER)
                points->splats[walk_index(&walk, i)].shape = mark;

    for (const Splat *s = points->splats; s < points->splats + points->count; s++)
        for (int lane = 0; s->shape != mark && lane < LANES; lane++)
            assert_that(squared_distance(s->position, lane_get(&leaf->at, lane))
                            >= walk.reach[lane],
                        "spread %d: splat %td was missed", spread, s - points->splats);
}

static void a_walk_finds_all_that_is_within_reach(void **state)
{
    (void)state;
    static const Spread spreads[] = {BALL, SHEET, ALL_MAGNITUDES};
    for (const Spread *spread = spreads; spread < spreads + COUNT_OF(spreads); spread++) {
        Points points = scatter(6007, *spread);
        KdTree tree = tree_of(&points);
        Random random = {7};
        for (size_t i = 0; i < tree.leaf_count; i += 15)
            check_walk(&tree, &tree.leaves[i], &points, &random, *spread);
        kdtree_free(&tree);
        points_free(&points);
    }
}

static void a_heap_in_one_place_costs_no_more_than_a_few_leaves(void **state)
{
    (void)state;
    Points points = scatter(100000, ONE_PLACE);
    KdTree tree = tree_of(&points);
    Lanes3 heap;
    Walk walk;
    for (int lane = 0; lane < LANES; lane++)
        lane_set(&heap, lane, vec3(1, 2, 3));
    walk_begin(&walk, &tree, &heap, 0);
    for (int lane = 0; lane < LANES; lane++)
        walk.reach[lane] = 1;
    int found = 0;
    while (walk_next(&walk))
        found += walk.count;
    assert_in_range(found, 1, 40 * LANES);
    kdtree_free(&tree);
    points_free(&points);
}

static void a_cut_that_threads_share_parts_the_points(void **state)
{
    (void)state;
    Points points = scatter(200000, SHEET);
    for (size_t i = 0; i < points.count; i++) /* so that every cut near the root is across X */
        points.splats[i].position.x *= 1000;
    KdTree tree = tree_of(&points);
    for (int lane = 1; lane < LANES; lane++) /* but for the few that round a cut to whole leaves */
        assert_true(tree.nodes->max.x[lane - 1] < tree.nodes->min.x[lane] + 30);
    kdtree_free(&tree);
    points_free(&points);
}

static void threads_do_not_change_the_leaves(void **state)
{
    (void)state;
    Points points = scatter(200000, LATTICE);
    threads_set(1);
    KdTree alone = tree_of(&points);
    threads_set(5);
    KdTree together = tree_of(&points);
    assert_memory_equal(alone.leaves, together.leaves, alone.leaf_count * sizeof(KdLeaf));
    kdtree_free(&alone);
    kdtree_free(&together);
    points_free(&points);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_splat_is_in_one_leaf),
        cmocka_unit_test(a_walk_finds_all_that_is_within_reach),
        cmocka_unit_test(a_heap_in_one_place_costs_no_more_than_a_few_leaves),
        cmocka_unit_test(a_cut_that_threads_share_parts_the_points),
        cmocka_unit_test(threads_do_not_change_the_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
