/* Normals and radii for bare points. Most clouds here sample the unit square, tilted in space. */
#include "base/memory.h"
#include "base/quantile.h"
#include "base/threads.h"
#include "formats/framing.h"
#include "formats/surface.h"
#include "unit.h"

enum { SIDE = 100, COUNT = SIDE * SIDE, ROOM = 2 * COUNT, PROBES = 1500 };

static const vec3 up = {0.48f, 0.6f, 0.64f};

typedef struct Scan {
    Points points;
    StreamHead head;
    Random random;
} Scan;

static Scan scan_begin(uint32_t seed)
{
    return (Scan){.points = {calloc(ROOM, sizeof(Splat)), 0, ROOM}, .random = {seed}};
}

static vec3 on_square(float u, float v, float height)
{
    const Tangents tangents = tangents_of(up);
    return add3(add3(scale3(tangents.u, u), scale3(tangents.v, v)), scale3(up, height));
}

static void add(Scan *scan, vec3 p)
{
    scan->points.splats[scan->points.count++] = (Splat){.position = p, .normal = NORMAL_UNKNOWN};
}

static float any(Scan *scan)
{
    return random_between(&scan->random, 0, 1);
}

/* Points lie off their places by up to `jitter`, each way. */
static void add_grid(Scan *scan, int columns, int rows, float jitter)
{
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            add(scan, add3(on_square((float)column / (float)columns, (float)row / (float)rows, 0),
                           scale3(random_direction(&scan->random), jitter)));
}

static void add_random(Scan *scan, int count, float left, float right)
{
    for (int i = 0; i < count; i++) {
        const float u = mixf(left, right, any(scan));
        add(scan, on_square(u, any(scan), 0));
    }
}

static Normals finish(Scan *scan, Normals normals)
{
    Error err = {0};
    assert_ok(surface_finish(&scan->points, &scan->head, &normals, &(Report){0}, &err));
    assert_true(splats_are_possible(scan->points.splats, scan->points.count));
    return normals;
}

static float radius_of(const Scan *scan, size_t i)
{
    return shape_radius(scan->points.splats[i].shape) * (float)scan->head.voxel;
}

static float widest(const Scan *scan, size_t first, size_t end)
{
    float most = 0;
    for (size_t i = first; i < end; i++)
        most = maxf(most, radius_of(scan, i));
    return most;
}

/* Of rays straight down through the square, away from its border, how many meet no disc. */
static int holes(Scan *scan)
{
    int missed = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        const float u = mixf(0.15f, 0.85f, any(scan));
        const vec3 p = on_square(u, mixf(0.15f, 0.85f, any(scan)), 0);
        bool is_hit = false;
        for (size_t i = 0; !is_hit && i < scan->points.count; i++) {
            const vec3 d = sub3(p, scan->points.splats[i].position);
            if (dot(d, d) > 0.04f)
                continue;
            const vec3 n = normal_unpack(scan->points.splats[i].normal);
            is_hit = length(sub3(d, scale3(up, dot(d, n) / dot(up, n)))) < radius_of(scan, i);
        }
        missed += !is_hit;
    }
    return missed;
}

static float degrees_off(const Splat *splat, vec3 truth)
{
    return acosf(minf(absf(dot(normal_unpack(splat->normal), truth)), 1)) * 180 / PI;
}

/* The angle from `up` that all but one in fifty of the normals are within. */
static float usual_tilt(const Scan *scan)
{
    static float angles[ROOM];
    for (size_t i = 0; i < scan->points.count; i++)
        angles[i] = degrees_off(&scan->points.splats[i], up);
    return quantile(angles, scan->points.count, 0.98);
}

static void a_grid_gets_the_radius_of_a_sculpt(void **state)
{
    (void)state;
    Scan scan = scan_begin(1);
    add_grid(&scan, SIDE, SIDE, 0);
    finish(&scan, NORMALS_AUTO);
    assert_float_equal(scan.head.voxel * SIDE, 1, 0.01);
    assert_true(widest(&scan, 0, COUNT) < 1.3f / SIDE); /* its border too */
    assert_int_equal(holes(&scan), 0);
    for (size_t i = 0; i < COUNT; i++)
        assert_true(scan.points.splats[i].shape & SPLAT_TWO_SIDED);
    points_free(&scan.points);
}

static void random_samples_close_without_a_fat_border(void **state)
{
    (void)state;
    Scan scan = scan_begin(2);
    add_random(&scan, COUNT, 0, 1);
    finish(&scan, NORMALS_AUTO);
    assert_int_equal(holes(&scan), 0);
    assert_true(scan.head.voxel < 1.3 / SIDE && widest(&scan, 0, COUNT) < 4.0f / SIDE);
    points_free(&scan.points);
}

static void scan_lines_are_bridged_and_face_the_right_way(void **state)
{
    (void)state;
    Scan scan = scan_begin(3);
    add_grid(&scan, 4 * SIDE, SIDE / 4, 0.05f / SIDE);
    finish(&scan, NORMALS_AUTO);
    assert_int_equal(holes(&scan), 0);
    assert_true(usual_tilt(&scan) < 3);
    points_free(&scan.points);
}

static void noise_as_deep_as_the_spacing_does_not_scatter_the_normals(void **state)
{
    (void)state;
    Scan scan = scan_begin(4);
    add_grid(&scan, SIDE, SIDE, 2.0f / SIDE);
    finish(&scan, NORMALS_AUTO);
    assert_true(usual_tilt(&scan) < 10);
    assert_int_equal(holes(&scan), 0);
    points_free(&scan.points);
}

static void each_half_of_an_uneven_scan_has_its_own_size(void **state)
{
    (void)state;
    Scan scan = scan_begin(5);
    add_random(&scan, COUNT, 0, 0.5f);
    add_random(&scan, COUNT / 36, 0.5f, 1);
    finish(&scan, NORMALS_AUTO);
    assert_in_range(holes(&scan), 0, 1);
    assert_true(widest(&scan, 0, COUNT) < 4.0f / SIDE);
    points_free(&scan.points);
}

static void strays_and_their_clumps_stay_specks(void **state)
{
    (void)state;
    Scan scan = scan_begin(6);
    add_random(&scan, COUNT, 0, 1);
    for (int stray = 0; stray < 200; stray++) {
        const vec3 p = add3(on_square(0.5f, 0.5f, 2),
                            scale3(random_direction(&scan.random), 1.8f * any(&scan)));
        for (int copy = 0; copy <= stray % 4; copy++)
            add(&scan, add3(p, scale3(random_direction(&scan.random), 1.0f / SIDE)));
    }
    add(&scan, vec3(1e9f, 0, 0));
    finish(&scan, NORMALS_AUTO);
    assert_true(widest(&scan, COUNT, scan.points.count)
                < 6.0f / SIDE); /* they are 30 spacings apart */
    assert_true(scan.head.voxel < 1.3 / SIDE);
    points_free(&scan.points);
}

static void copies_of_points_are_not_neighbours(void **state)
{
    (void)state;
    Scan scan = scan_begin(7);
    for (int copy = 0; copy < 6; copy++)
        add_grid(&scan, SIDE / 2, SIDE / 2, 0);
    for (int copy = 0; copy < 3000; copy++)
        add(&scan, on_square(0.5f, 0.5f, 0));
    finish(&scan, NORMALS_AUTO);
    assert_int_equal(holes(&scan), 0);
    assert_true(usual_tilt(&scan) < 1);
    points_free(&scan.points);
}

static void the_fewest_points_are_still_splats(void **state)
{
    (void)state;
    for (int count = 1; count < 40; count++) {
        for (int step = 0; step < 2; step++) {
            Scan scan = scan_begin(8);
            for (int i = 0; i < count; i++)
                add(&scan, vec3((float)(i * step), 1, 1));
            finish(&scan, NORMALS_AUTO);
            assert_true(isnormal(scan.head.voxel));
            for (int i = 0; i < count; i++)
                assert_true(degrees_off(&scan.points.splats[i], vec3(1, 0, 0)) > 89);
            points_free(&scan.points);
        }
    }
}

static Scan ball(float radius)
{
    Scan scan = scan_begin(9);
    for (int i = 0; i < ROOM; i++)
        add(&scan, scale3(random_direction(&scan.random), radius));
    finish(&scan, NORMALS_AUTO);
    return scan;
}

static void a_ball_of_any_size_faces_out(void **state)
{
    (void)state;
    for (int power = -9; power <= 15; power += 12) {
        Scan scan = ball(powf(10, (float)power));
        for (const Splat *s = scan.points.splats; s < scan.points.splats + ROOM; s++)
            assert_that(dot(normal_unpack(s->normal), normalize(s->position)) > 0.999f,
                        "radius 1e%d", power);
        points_free(&scan.points);
    }
}

static void threads_do_not_change_the_splats(void **state)
{
    (void)state;
    threads_set(1);
    Scan alone = ball(1);
    threads_set(3);
    Scan together = ball(1);
    assert_memory_equal(alone.points.splats, together.points.splats, ROOM * sizeof(Splat));
    points_free(&alone.points);
    points_free(&together.points);
}

static void given_normals_stay_unless_the_points_contradict_them(void **state)
{
    (void)state;
    static const struct {
        float lean;
        Normals asked, done;
    } cases[] = {{0.3f, NORMALS_AUTO, NORMALS_AUTO},
                 {2, NORMALS_AUTO, NORMALS_ESTIMATE},
                 {2, NORMALS_KEEP, NORMALS_KEEP},
                 {0.3f, NORMALS_ESTIMATE, NORMALS_ESTIMATE}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        Scan scan = scan_begin(10);
        add_grid(&scan, SIDE, SIDE, 0);
        const uint32_t given = normal_pack(on_square(cases[c].lean, 0, -1));
        for (size_t i = 1; i < COUNT; i++)
            scan.points.splats[i].normal = given;
        assert_int_equal(finish(&scan, cases[c].asked), cases[c].done);
        assert_int_equal(scan.points.splats[77].normal == given, cases[c].done != NORMALS_ESTIMATE);
        assert_true(degrees_off(scan.points.splats, up) < 1);
        points_free(&scan.points);
    }
}

/* Finishes a scan that has no box yet, and frames it. */
static void frame(Scan *scan)
{
    scan->head.min = vec3(-99, -99, -99);
    scan->head.max = vec3(99, 99, 99);
    finish(scan, NORMALS_AUTO);
    framing_find(&scan->head, &scan->points, UP_Y, false);
    points_free(&scan->points);
}

static void the_box_keeps_a_mast_and_leaves_out_an_island(void **state)
{
    (void)state;
    Scan scan = scan_begin(11);
    for (int i = 0; i < COUNT; i++)
        add(&scan, random_direction(&scan.random));
    for (int i = 0; i < 50; i++) {
        add(&scan, vec3(0, 1 + (float)i / 49, 0));
        add(&scan, add3(vec3(2, 0, 0), scale3(random_direction(&scan.random), 0.05f)));
    }
    frame(&scan);
    assert_true(scan.head.max.y == 2 && scan.head.max.x <= 1 && scan.head.site == SITE_NONE);
}

static void one_wide_sheet_is_a_site_and_a_flat_body_is_not(void **state)
{
    (void)state;
    static const SiteKind kinds[] = {SITE_UPRIGHT, SITE_Z_UP, SITE_NONE};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        Scan scan = scan_begin(12);
        for (int i = 0; i < COUNT; i++) {
            const vec3 p = mul3(random_direction(&scan.random), vec3(1, 1, 0.15f));
            add(&scan, k == 0 ? vec3(p.x, absf(p.z), p.y) : k == 1 ? vec3(p.x, p.y, absf(p.z)) : p);
        }
        frame(&scan);
        assert_int_equal(scan.head.site, kinds[k]);
    }
}

static void a_panel_that_faces_along_x_is_sideways(void **state)
{
    (void)state;
    for (int turned = 0; turned < 2; turned++) {
        Scan scan = scan_begin(13);
        for (int i = 0; i < COUNT; i++)
            add(&scan, mul3(random_direction(&scan.random),
                            turned ? vec3(0.15f, 1, 1) : vec3(1, 1, 0.15f)));
        frame(&scan);
        assert_int_equal(scan.head.traits, turned ? TRAIT_SIDEWAYS : 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_gets_the_radius_of_a_sculpt),
        cmocka_unit_test(random_samples_close_without_a_fat_border),
        cmocka_unit_test(scan_lines_are_bridged_and_face_the_right_way),
        cmocka_unit_test(noise_as_deep_as_the_spacing_does_not_scatter_the_normals),
        cmocka_unit_test(each_half_of_an_uneven_scan_has_its_own_size),
        cmocka_unit_test(strays_and_their_clumps_stay_specks),
        cmocka_unit_test(copies_of_points_are_not_neighbours),
        cmocka_unit_test(the_fewest_points_are_still_splats),
        cmocka_unit_test(a_ball_of_any_size_faces_out),
        cmocka_unit_test(threads_do_not_change_the_splats),
        cmocka_unit_test(given_normals_stay_unless_the_points_contradict_them),
        cmocka_unit_test(the_box_keeps_a_mast_and_leaves_out_an_island),
        cmocka_unit_test(one_wide_sheet_is_a_site_and_a_flat_body_is_not),
        cmocka_unit_test(a_panel_that_faces_along_x_is_sideways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
