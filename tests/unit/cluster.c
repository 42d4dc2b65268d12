#include "base/threads.h"
#include "cluster/hilbert.h"
#include "splat/casing.h"
#include "surfaces.h"

enum { SEEDS = 3, RAYS = 300 };

static int compare_splats(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Splat));
}

static void assert_keeps_every_splat(Built *built)
{
    Points finest = cut_of(built->clusters, 0);
    assert_int_equal(finest.count, built->points.count);
    if (finest.count > 0 && built->points.count > 0) {
        qsort(finest.splats, finest.count, sizeof(Splat), compare_splats);
        qsort(built->points.splats, finest.count, sizeof(Splat), compare_splats);
        assert_memory_equal(finest.splats, built->points.splats, finest.count * sizeof(Splat));
    }
    points_free(&finest);
}

/* A grid far larger than one key can span, whose windows of levels end within the block. */
static void the_curve_steps_between_neighbours_in_a_grid_of_any_size(void **state)
{
    (void)state;
    enum { SIDE = 64, COUNT = SIDE * SIDE * SIDE };
    static uint32_t order[COUNT];
    static uint8_t rifts[COUNT];
    Points block = {0};
    for (int i = 0; i < COUNT; i++) {
        const int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        points_add(&block, (Splat){.position = {(float)x, (float)y, (float)z}});
    }
    for (int levels = 6; levels <= 36; levels += 10) {
        Error err = {0};
        const double corner = -0.5 - (ldexp(1, levels - 1) - 32 * (levels == 6));
        assert_ok(
            hilbert_sort(order, rifts, &block, &(Grid){{corner, corner, corner}, 1, levels}, &err));
        for (int i = 1; i < COUNT; i++) {
            const vec3 step =
                sub3(block.splats[order[i]].position, block.splats[order[i - 1]].position);
            assert_that(dot(step, step) == 1 && rifts[i] == 1 + __builtin_ctz((unsigned)i) / 3,
                        "%d levels, step %d", levels, i);
        }
    }
    points_free(&block);
}

static void clusters_are_full_and_end_in_one_splat(void **state)
{
    (void)state;
    Built built = build(sample_solid(lumpy_ball, terracotta, 1));
    Model model = model_of(built.model);
    assert_keeps_every_splat(&built);
    assert_in_range(model.outline.stored_splats / model.outline.clusters, 200, 256);
    assert_true(model.outline.stored_splats < 1.45 * model.outline.splats);
    assert_int_equal(cluster_splat_count(model.clusters[0]), 1);
    model_free(&model);
    built_free(&built);
}

static void an_uneven_scan_keeps_its_points_in_few_more(void **state)
{
    (void)state;
    Built built = build(sample_scan(40000, 1));
    Model model = model_of(built.model);
    assert_keeps_every_splat(&built);
    assert_true(model.outline.stored_splats < 1.5 * model.outline.splats);
    assert_true((double)model_resident_bytes(&model) < 8.5 * model.outline.stored_splats);
    model_free(&model);
    built_free(&built);
}

static void any_few_points_make_a_tree(void **state)
{
    (void)state;
    for (uint32_t count = 0; count < 600; count += 1 + count / 2) {
        Random random = {count};
        Points points = {0};
        const float spread = count % 3 ? powf(10, random_between(&random, -3, 8)) : 0;
        while (points.count < count)
            points_add(&points, (Splat){scale3(random_direction(&random),
                                               spread * powf(random_between(&random, 0, 1), 9)),
                                        random_next(&random),
                                        {random_next(&random), random_next(&random) >> 2},
                                        1 + random_next(&random) % 0x7bff});
        Built built = build(points);
        Points top = cut_of(built.model, CLUSTER_LEVELS);
        assert_keeps_every_splat(&built);
        assert_int_equal(top.count, count > 0);
        points_free(&top);
        built_free(&built);
    }
}

static void points_too_far_apart_pass_a_limit(void **state)
{
    (void)state;
    Error err = {0};
    Report report = {0};
    Source source;
    Sink sink;
    Splat splats[] = {{.shape = shape_pack(1, true)},
                      {.position = {0, -1e30f, 0}, .shape = shape_pack(1, true)}};
    const Blob blob = points_blob(&(Points){splats, 2, 2});
    assert_false(cluster_stream(sink_open(&sink, STREAM_CLUSTERS, CODEC_NONE),
                                source_open(&source, blob), &report, &err));
    assert_non_null(strstr(err.message, "limit"));
    source_close(&source);
    free(sink_close(&sink).data);
    free(blob.data);
}

/* How far along a ray, in voxels, the nearest flat disc that faces it lies. */
static float cast(const Points *discs, vec3 from, vec3 along)
{
    float nearest = INFINITY;
    for (const Splat *s = discs->splats; s < discs->splats + discs->count; s++) {
        const vec3 offset = sub3(in_voxels(s), from);
        const float radius = shape_radius(s->shape);
        if (length(cross(offset, along)) > radius)
            continue;
        const vec3 normal = normal_unpack(s->normal);
        const float facing = dot(normal, along), t = dot(normal, offset) / facing;
        if ((facing < 0 || s->shape & SPLAT_TWO_SIDED)
            && length(sub3(scale3(along, t), offset)) <= radius)
            nearest = minf(nearest, t);
    }
    return nearest;
}

/* Rays come in within 45 degrees of the normal, and must meet a disc within about a cell. At
 * level 4 the solids are three cells wide, and now and then a ray slips past a corner. */
static void every_level_is_watertight(void **state)
{
    (void)state;
    Solid *const solids[] = {ball, lumpy_ball, brick, hollow_brick, plate};
    for (uint32_t seed = 0; seed < SEEDS * COUNT_OF(solids); seed++) {
        Random random = {seed};
        Solid *const solid = solids[seed % COUNT_OF(solids)];
        Built built = build(sample_solid(solid, terracotta, seed));
        for (int lod = 0; lod <= 4; lod++) {
            Points discs = cut_of(built.model, lod);
            const float slack = 1.5f * ldexpf(1, lod);
            int holes = 0;
            for (int ray = 0; ray < RAYS; ray++) {
                const Splat *target =
                    &built.points.splats[random_next(&random) % built.points.count];
                const vec3 normal = normal_unpack(target->normal);
                const vec3 along = normalize(sub3(scale3(random_direction(&random), 0.7f), normal));
                const vec3 at =
                    add3(in_voxels(target), scale3(cross(normal, random_direction(&random)), 0.5f));
                holes += cast(&discs, at, along) > slack;
            }
            assert_that(holes <= (lod == 4), "seed %u, level %d: %d holes", seed, lod, holes);
            points_free(&discs);
        }
        built_free(&built);
    }
}

static float mean_radius(const Points *discs)
{
    float sum = 0;
    for (size_t i = 0; i < discs->count; i++)
        sum += shape_radius(discs->splats[i].shape);
    return sum / (float)discs->count;
}

static void coarse_discs_are_no_larger_than_their_cells(void **state)
{
    (void)state;
    Built built = build(sample_solid(ball, terracotta, 1));
    for (int lod = 1; lod <= 4; lod++) {
        Points discs = cut_of(built.model, lod);
        assert_that(mean_radius(&discs) < ldexpf(1, lod), "level %d: %g", lod, mean_radius(&discs));
        points_free(&discs);
    }
    built_free(&built);
}

static bool meets_casing(Casing casing, vec3 from, vec3 along)
{
    const vec3 direction = axes_project(casing.axes, along);
    const vec3 point = axes_project(casing.axes, sub3(scale3(from, VOXEL), casing.centre));
    return casing_meets(casing.halves, direction, cross(point, direction));
}

/* Seen from the side, through a window about its middle; the wire is 2.4 voxels wide. */
static void a_wire_neither_vanishes_nor_fattens(void **state)
{
    (void)state;
    float width = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Random random = {seed};
        Points points = sample_solid(wire, terracotta, seed);
        for (size_t i = 0; i < points.count; i++) /* off the planes between large cells */
            points.splats[i].position =
                add3(points.splats[i].position, scale3(vec3(0, 7, 7), VOXEL));
        Built built = build(points);
        Points discs = cut_of(built.model, 4);
        Model model = model_of(built.model);
        const Casing casing = casing_of(model.clusters[0]);
        for (int ray = 0; ray < 10 * RAYS; ray++) {
            const vec3 from = {random_between(&random, -32, 32), random_between(&random, -9, 23),
                               99};
            const vec3 along = {0, 0, -1};
            if (meets_casing(casing, from, along) && isfinite(cast(&discs, from, along)))
                width += 32.0f / (10 * RAYS * SEEDS);
        }
        model_free(&model);
        points_free(&discs);
        built_free(&built);
    }
    assert_that(width > 1.9f && width < 2.9f, "it is %g voxels wide", width);
}

static Material fine_stripes(vec3 p)
{
    const float on = sinf(p.x * 2.5f) > 0;
    return material_pack(vec3(on, on, on), 1, on, 0, 8 * on);
}

static void materials_are_filtered_in_linear_light(void **state)
{
    (void)state;
    Built built = build(sample_solid(ball, fine_stripes, 1));
    Points top = cut_of(built.model, CLUSTER_LEVELS);
    const Material m = top.splats[0].material;
    assert_float_equal(material_colour(m).y, 0.5, 0.03);
    assert_float_equal(material_gloss(m), 0.5, 0.03);
    assert_float_equal(material_glow(m), 4, 0.25);
    assert_true(material_opacity(m) == 1);
    points_free(&top);
    built_free(&built);
}

static void every_uniform_colour_is_exact_at_every_level(void **state)
{
    (void)state;
    Points thread = sample_solid(wire, terracotta, 1);
    for (uint32_t byte = 0; byte < 256; byte += 3) {
        const Material m = {byte | (byte + 1) % 256 << 8 | (byte + 2) % 256 << 16 | byte << 24,
                            byte * 0x1010101u >> 2};
        Points points = {0};
        for (size_t i = 0; i < thread.count; i++) {
            thread.splats[i].material = m;
            points_add(&points, thread.splats[i]);
        }
        Built built = build(points);
        for (int lod = 0; lod < 12; lod += 3) {
            Points cut = cut_of(built.model, lod);
            for (size_t i = 0; i < cut.count; i++)
                assert_memory_equal(&cut.splats[i].material, &m, sizeof m);
            points_free(&cut);
        }
        built_free(&built);
    }
    points_free(&thread);
}

static void normals_of_either_sign_filter_to_their_line(void **state)
{
    (void)state;
    Built built = build(sample_scan(20000, 2));
    Points cut = cut_of(built.model, 6);
    assert_true(cut.count < built.points.count / 20);
    for (const Splat *s = cut.splats; s < cut.splats + cut.count; s++) {
        assert_true(s->shape & SPLAT_TWO_SIDED);
        assert_true(absf(normal_unpack(s->normal).y) > 0.95f);
    }
    points_free(&cut);
    built_free(&built);
}

static void threads_do_not_change_the_bytes(void **state)
{
    (void)state;
    threads_set(1);
    Built alone = build(sample_scan(150000, 3));
    threads_set(5);
    Built shared = build(sample_scan(150000, 3));
    threads_set(0);
    assert_true(blobs_equal(alone.clusters, shared.clusters)
                && blobs_equal(alone.model, shared.model));
    built_free(&alone);
    built_free(&shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_curve_steps_between_neighbours_in_a_grid_of_any_size),
        cmocka_unit_test(clusters_are_full_and_end_in_one_splat),
        cmocka_unit_test(an_uneven_scan_keeps_its_points_in_few_more),
        cmocka_unit_test(any_few_points_make_a_tree),
        cmocka_unit_test(points_too_far_apart_pass_a_limit),
        cmocka_unit_test(every_level_is_watertight),
        cmocka_unit_test(coarse_discs_are_no_larger_than_their_cells),
        cmocka_unit_test(a_wire_neither_vanishes_nor_fattens),
        cmocka_unit_test(materials_are_filtered_in_linear_light),
        cmocka_unit_test(every_uniform_colour_is_exact_at_every_level),
        cmocka_unit_test(normals_of_either_sign_filter_to_their_line),
        cmocka_unit_test(threads_do_not_change_the_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
