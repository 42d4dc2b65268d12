/* Meshes as splats: the promises of the voxeliser, and of cutting faces into triangles. */
#include "base/memory.h"
#include "base/threads.h"
#include "soup/polygon.h"
#include "soup/voxelise.h"
#include "unit.h"

enum { SEEDS = 12, RED = 0x0000ff, BLUE = 0xff0000 };

typedef vec3 Surface(float u, float v);

typedef struct Result {
    Points points;
    StreamHead head;
} Result;

static vec3 square(float u, float v)
{
    return vec3(20 * u - 10, 20 * v - 10, 0);
}

static vec3 wire(float u, float v)
{
    return vec3(40 * u, 0.05f * v, 0);
}

static vec3 ball(float u, float v)
{
    return scale3(
        vec3(sinf(PI * u) * cosf(2 * PI * v), sinf(PI * u) * sinf(2 * PI * v), cosf(PI * u)), 7);
}

/* Adds a surface, cut into `steps` squares along each side. */
static Shell *add(Soup *soup, Surface *surface, uint32_t steps, Affine place, uint32_t colour)
{
    Error err = {0};
    Shell *shell = soup_add_shell(soup, &err);
    const uint32_t row = steps + 1;
    shell->skin = SKIN_WHITE;
    shell->vertex_count = (size_t)row * row;
    shell->positions = memory_array(shell->vertex_count, sizeof(vec3), &err);
    shell->colours = memory_array(shell->vertex_count, sizeof(uint32_t), &err);
    for (uint32_t i = 0; i < row * row; i++) {
        const uint32_t across = i % row, up = i / row;
        shell->positions[i] = surface((float)across / (float)steps, (float)up / (float)steps);
        shell->colours[i] = colour | 0xff000000;
    }
    for (uint32_t i = 0; i < row * steps; i++)
        if (i % row < steps)
            assert_true(shell_add_face(shell, (uint32_t[]){i, i + 1, i + row + 1, i + row}, 4, i,
                                       "", &err));
    assert_true(soup_add_copy(soup, soup->shell_count - 1, &place, &err));
    return shell;
}

/* In voxels of size 1. It frees the soup. */
static Result splat(Soup *soup)
{
    Result result = {0};
    Error err = {0};
    assert_true(soup_voxelise(&(Voxelised){&result.points, &result.head, 0}, soup,
                              (Fineness){.voxel = 1}, &(Report){0}, &err));
    soup_free(soup);
    return result;
}

/* Seed 0 is square to the axes. */
static Affine turned(uint32_t seed)
{
    Random random = {seed};
    const Point degrees = point_scale(point_from(random_direction(&random)), seed ? 180 : 0);
    return affine_place((Point){0}, degrees, (Point){1, 1, 1});
}

static Affine raised(uint32_t seed, double height, double degrees)
{
    const Affine turn = turned(seed);
    const Affine lift =
        affine_place((Point){0, 0, height}, (Point){degrees, 0, 0}, (Point){1, 1, 1});
    return affine_compose(&turn, &lift);
}

static vec3 placed(Affine place, vec3 p)
{
    return point_narrow(affine_apply(&place, point_from(p)));
}

/* Checks that a disc covers every sample of a surface, apart from a margin of it. */
static void assert_covered(const Points *points, Surface *surface, Affine place, float margin,
                           uint32_t seed)
{
    Random random = {seed};
    for (int sample = 0; sample < 1500; sample++) {
        const float u = random_between(&random, margin, 1 - margin);
        const vec3 p = placed(place, surface(u, random_between(&random, margin, 1 - margin)));
        float nearest = INFINITY;
        for (size_t i = 0; i < points->count && nearest > SPLAT_RADIUS; i++)
            nearest = minf(nearest, length(sub3(points->splats[i].position, p)));
        assert_that(nearest <= SPLAT_RADIUS, "seed %u: a hole, %g voxels from any splat", seed,
                    nearest);
    }
}

static void a_plane_is_evenly_covered_at_any_slope_however_it_is_cut(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Soup soup = {0};
        add(&soup, square, (uint32_t[]){1, 17, 70}[seed % 3], turned(seed), RED);
        Result r = splat(&soup);
        const vec3 normal = placed(turned(seed), vec3(0, 0, 1));
        /* It has 400 square voxels, a border, and at the worst slope 1.73 splats to each. */
        assert_in_range(r.points.count, 400, 760);
        for (const Splat *s = r.points.splats; s < r.points.splats + r.points.count; s++) {
            assert_float_equal(dot(s->position, normal), 0, 1e-4);
            assert_true(dot(normal_unpack(s->normal), normal) > 0.9999f);
            assert_true(s->shape & SPLAT_TWO_SIDED);
        }
        assert_covered(&r.points, square, turned(seed), 0.02f, seed);
        points_free(&r.points);
    }
}

static void a_curved_surface_has_no_holes(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Soup soup = {0};
        add(&soup, ball, seed % 2 ? 40 : 100, turned(seed), RED);
        Result r = splat(&soup);
        assert_covered(&r.points, ball, turned(seed), 0, seed);
        points_free(&r.points);
    }
}

static void a_wire_thinner_than_a_voxel_stays(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Soup soup = {0};
        add(&soup, wire, 1, turned(seed), RED);
        Result r = splat(&soup);
        assert_covered(&r.points, wire, turned(seed), 0.03f, seed);
        points_free(&r.points);
    }
}

static void a_box_keeps_its_edges(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Soup soup = {0};
        Affine sides[4];
        for (int i = 0; i < 4; i++) {
            const Affine turn = raised(seed, 0, 90 * i), lift = raised(0, 10, 0);
            add(&soup, square, 1, sides[i] = affine_compose(&turn, &lift), RED);
        }
        Result r = splat(&soup);
        for (const Splat *s = r.points.splats; s < r.points.splats + r.points.count; s++)
            assert_float_equal(dot(s->position, normal_unpack(s->normal)), 10, 0.01);
        assert_covered(&r.points, square, sides[seed % 4], 0.02f, seed);
        points_free(&r.points);
    }
}

/* The share of the splats away from a square's border that have this colour. */
static float share_of(const Points *points, uint32_t colour)
{
    float matches = 0, count = 0;
    for (const Splat *s = points->splats; s < points->splats + points->count; s++) {
        count += length(s->position) < 8;
        matches += length(s->position) < 8 && (s->material.colour & 0xffffff) == colour;
    }
    return matches / count;
}

static void of_two_layers_the_outer_or_else_the_later_shows(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const double height = (double[]){0, 0.05, -0.05, -0.15}[seed % 4];
        Soup soup = {0};
        add(&soup, square, 3, turned(seed), RED);
        add(&soup, square, 2, raised(seed, height, 0), BLUE);
        Result r = splat(&soup);
        assert_true(share_of(&r.points, height < 0 ? RED : BLUE) == 1);
        assert_covered(&r.points, square, raised(seed, fmax(height, 0), 0), 0.1f, seed);
        points_free(&r.points);
    }
}

static void a_sheer_layer_tints_the_one_under_it(void **state)
{
    (void)state;
    Soup soup = {0};
    Skin *skin = &add(&soup, square, 1, raised(1, 0.02, 0), BLUE)->skin;
    skin->alpha = ALPHA_BLENDS;
    skin->colour.alpha = 0.25f;
    add(&soup, square, 1, turned(1), RED);
    Result r = splat(&soup);
    assert_true(share_of(&r.points, 0x8900e1) == 1);
    points_free(&r.points);
}

static void a_thin_wall_shows_each_colour_on_its_own_side(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Soup soup = {0};
        add(&soup, square, 1, raised(seed, seed % 2 ? 0.1 : 0, 0), RED);
        add(&soup, square, 1, raised(seed, 0, 180), BLUE);
        Result r = splat(&soup);
        assert_float_equal(share_of(&r.points, RED), 0.5, 0.05);
        for (const Splat *s = r.points.splats; s < r.points.splats + r.points.count; s++) {
            const float side = dot(normal_unpack(s->normal), placed(turned(seed), vec3(0, 0, 1)));
            assert_int_equal(s->material.colour & 0xffffff, side > 0 ? RED : BLUE);
            assert_false(length(s->position) < 8 && s->shape & SPLAT_TWO_SIDED);
        }
        points_free(&r.points);
    }
}

static void a_mirrored_and_stretched_copy_has_true_normals(void **state)
{
    (void)state;
    for (int smooth = 0; smooth < 2; smooth++) {
        Soup soup = {0};
        Shell *shell =
            add(&soup, ball, 24, affine_place((Point){0}, (Point){0}, (Point){-2, 1, 1}), RED);
        if (smooth)
            shell->normals = memcpy(memory_array(shell->vertex_count, sizeof(vec3), &(Error){0}),
                                    shell->positions, shell->vertex_count * sizeof(vec3));
        Result r = splat(&soup);
        for (const Splat *s = r.points.splats; s < r.points.splats + r.points.count; s++) {
            const vec3 truth = normalize(mul3(s->position, vec3(0.25f, 1, 1)));
            assert_true(dot(normal_unpack(s->normal), truth) > (smooth ? 0.995f : 0.95f));
        }
        points_free(&r.points);
    }
}

static void triangles_smaller_than_a_voxel_are_averaged(void **state)
{
    (void)state;
    Soup soup = {0};
    Shell *shell = add(&soup, square, 200, turned(0), 0);
    Random random = {1};
    for (size_t i = 0; i < shell->vertex_count; i++)
        shell->colours[i] |= random_next(&random) % 2 * RED;
    Result r = splat(&soup);
    for (const Splat *s = r.points.splats; s < r.points.splats + r.points.count; s++)
        if (length(s->position) < 8)
            assert_float_equal(material_colour(s->material).x, 0.5, 0.2);
    points_free(&r.points);
}

static void the_result_is_the_same_for_any_thread_count(void **state)
{
    (void)state;
    Result results[2];
    for (int i = 0; i < 2; i++) {
        Soup soup = {0};
        threads_set(1 + 4 * i);
        add(&soup, ball, 90, affine_place((Point){0}, (Point){0, 0, 30}, (Point){50, 1, 2}), RED);
        add(&soup, square, 60, turned(2), BLUE);
        results[i] = splat(&soup);
    }
    assert_int_equal(results[0].points.count, results[1].points.count);
    assert_memory_equal(results[0].points.splats, results[1].points.splats,
                        results[0].points.count * sizeof(Splat));
    points_free(&results[0].points);
    points_free(&results[1].points);
}

/* Triangles that all face one way, and have the outline's area, cover just what it does. */
static void assert_cut_exactly(const vec3 *outline, uint32_t count)
{
    uint32_t corners[400] = {0}, triangles[400][3];
    vec3 whole = {0};
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = i;
        whole = add3(whole, cross(outline[i], outline[(i + 1) % count]));
    }
    assert_true(polygon_cut(triangles, corners, count, outline, &(Error){0}));
    for (uint32_t i = 0; i < count - 2; i++) {
        const vec3 first = outline[triangles[i][0]];
        sum += length(
            cross(sub3(outline[triangles[i][1]], first), sub3(outline[triangles[i][2]], first)));
    }
    assert_float_equal(sum / length(whole), 1, 1e-3);
}

static void concave_faces_are_cut_without_overlap(void **state)
{
    (void)state;
    vec3 star[400], spiral[400];
    for (uint32_t seed = 0; seed < 5 * SEEDS; seed++) {
        Random random = {seed};
        const uint32_t count = 4 + 6 * seed;
        for (uint32_t i = 0; i < count; i++) {
            const float angle = 2 * PI * (float)i / (float)count;
            const float wound = 0.2f * (float)LESSER(i, count - 1 - i);
            star[i] = placed(turned(seed), scale3(vec3(cosf(angle), sinf(angle), 0),
                                                  random_between(&random, 0.1f, 1)));
            spiral[i] = placed(turned(seed), scale3(vec3(cosf(wound), sinf(wound), 0),
                                                    wound + (2 * i < count ? 4.0f : 2.0f)));
        }
        assert_cut_exactly(star, count);
        assert_cut_exactly(spiral, count);
    }
    const vec3 frame[] = {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0},
                          {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}};
    assert_cut_exactly(frame, COUNT_OF(frame));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_is_evenly_covered_at_any_slope_however_it_is_cut),
        cmocka_unit_test(a_curved_surface_has_no_holes),
        cmocka_unit_test(a_wire_thinner_than_a_voxel_stays),
        cmocka_unit_test(a_box_keeps_its_edges),
        cmocka_unit_test(of_two_layers_the_outer_or_else_the_later_shows),
        cmocka_unit_test(a_sheer_layer_tints_the_one_under_it),
        cmocka_unit_test(a_thin_wall_shows_each_colour_on_its_own_side),
        cmocka_unit_test(a_mirrored_and_stretched_copy_has_true_normals),
        cmocka_unit_test(triangles_smaller_than_a_voxel_are_averaged),
        cmocka_unit_test(the_result_is_the_same_for_any_thread_count),
        cmocka_unit_test(concave_faces_are_cut_without_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
