/* Contouring and simplifying. Lengths are in voxels. */
#include "mesh/mesh.h"

#include "bands.h"

/* A mesh with all its triangles at hand. */
typedef struct Solid {
    Mesh mesh;
    Triangle *triangles;
    size_t count;
} Solid;

static void gather(Solid *s)
{
    free(s->triangles);
    s->triangles = malloc((s->mesh.triangle_count + 1) * sizeof *s->triangles);
    s->count = 0;
    for (size_t part = 0; part < s->mesh.part_count; part++)
        s->count += mesh_part(s->triangles + s->count, &s->mesh, part);
    assert_int_equal(s->count, s->mesh.triangle_count);
}

static Solid solid_of_band(Band *band)
{
    Error err = {0};
    Solid s = {0};
    assert_ok(mesh_contour(&s.mesh, &band->bricks, 200, &band->reader, &err));
    band_free(band);
    gather(&s);
    return s;
}

static Solid solid_of_text(Loaded *l, const char *text)
{
    Band band = {0};
    load(l, text, 1);
    return band_of_sculpt(&band, &l->sculpt) ? solid_of_band(&band) : (Solid){0};
}

static void simplify(Solid *s, float tolerance)
{
    Error err = {0};
    assert_ok(mesh_simplify(&s->mesh, tolerance, &err));
    gather(s);
}

static void solid_free(Solid *s)
{
    mesh_free(&s->mesh);
    free(s->triangles);
}

static vec3 corner_of(const Solid *s, size_t triangle, size_t corner)
{
    return s->mesh.vertices[s->triangles[triangle].corners[corner]].position;
}

static double volume_of(const Solid *s)
{
    double sum = 0;
    for (size_t i = 0; i < s->count; i++)
        sum += dot(corner_of(s, i, 0), cross(corner_of(s, i, 1), corner_of(s, i, 2)));
    return sum / 6;
}

/* The triangles round a vertex, each as that corner and the next two. */
static int compare_corners(const void *a, const void *b)
{
    const uint32_t *p = ((const Triangle *)a)->corners, *q = ((const Triangle *)b)->corners;
    return p[0] != q[0] ? (p[0] > q[0]) - (p[0] < q[0]) : (p[1] > q[1]) - (p[1] < q[1]);
}

static int compare_positions(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(vec3));
}

/* Each vertex has a place of its own, and one whole ring of three triangles or more. */
static void assert_manifold(const Solid *s, uint32_t seed)
{
    const size_t count = 3 * s->count, vertex_count = s->mesh.vertex_count;
    Triangle *corners = malloc(count * sizeof *corners + 1);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < 3; k++)
            corners[i].corners[k] = s->triangles[i / 3].corners[(i + k) % 3];
    qsort(corners, count, sizeof *corners, compare_corners);
    size_t rings = 0;
    for (size_t first = 0, end = 0; first < count; first = end, rings++) {
        while (end < count && corners[end].corners[0] == corners[first].corners[0])
            end++;
        const Triangle *at = &corners[first];
        for (size_t left = end - first; left-- > 0;) {
            const Triangle next = {{at->corners[0], at->corners[2]}};
            at = bsearch(&next, corners + first, end - first, sizeof next, compare_corners);
            assert_that(at && (at == &corners[first]) == (left == 0) && end - first >= 3,
                        "seed %u: vertex %u has no single ring", seed, next.corners[0]);
        }
    }
    assert_int_equal(rings, vertex_count);
    free(corners);

    Vertex *sorted = malloc(vertex_count * sizeof *sorted + 1);
    for (size_t i = 0; i < vertex_count; i++)
        sorted[i] = s->mesh.vertices[i];
    qsort(sorted, vertex_count, sizeof *sorted, compare_positions);
    for (size_t i = 1; i < vertex_count; i++)
        assert_that(compare_positions(&sorted[i - 1], &sorted[i]), "seed %u: welded", seed);
    free(sorted);
    for (size_t i = 0; i < s->count; i++) {
        const Point a = point_from(corner_of(s, i, 0));
        const Point area = point_cross(point_sub(point_from(corner_of(s, i, 1)), a),
                                       point_sub(point_from(corner_of(s, i, 2)), a));
        assert_that(point_length(area) > 0, "seed %u: triangle %zu has no area", seed, i);
    }
}

/* Vertices less edges plus faces: two for each part, less two for each hole through one. */
static long euler_number(const Solid *s)
{
    return (long)s->mesh.vertex_count - (long)s->count / 2;
}

enum { NOISE_SIDE = 5, NOISE_WORDS = NOISE_SIDE * NOISE_SIDE * NOISE_SIDE * BRICK_WORDS_LIMIT };

/* Bricks of random signs and crossings, which disagree with their neighbours; those within `rim` of
 * the edge are outside. Returns how many words they take. */
static size_t write_noise(uint32_t *words, Random *random, uint32_t rim)
{
    size_t count = 0;
    for (uint32_t i = 0; i < NOISE_SIDE * NOISE_SIDE * NOISE_SIDE; i++) {
        const uint32_t x = i % NOISE_SIDE, y = i / NOISE_SIDE % NOISE_SIDE;
        const uint32_t z = i / NOISE_SIDE / NOISE_SIDE;
        const bool is_empty = GREATER(x - rim, GREATER(y - rim, z - rim)) >= NOISE_SIDE - 2 * rim;
        for (uint32_t k = 0; k < BRICK_WORDS_LIMIT; k++)
            words[count + k] =
                random_next(random) & (k < BRICK_HEAD_WORDS ? 0x8f8f8f8f : 0x3fffffff);
        Brick *brick = (Brick *)(words + count);
        for (uint32_t k = 0; k < COUNT_OF(brick->distances); k++)
            brick->distances[k] =
                is_empty ? 0x90909090 : (brick->distances[k] & 0x80808080) / 128 + 0x7f7f7f7f;
        brick->beyond[1] &= UINT16_MAX;
        uint32_t crossings = 0;
        for (uint32_t axis = 0; axis < 3; axis++)
            crossings += (uint32_t)__builtin_popcountll(
                brick_crossed_edges(brick, brick_inside(brick), axis));
        brick->xy = x | y << 16;
        brick->z_counts = z | brick_counts_pack(crossings, chance(random, 2), false);
        count += brick_word_count(brick->z_counts);
    }
    return count;
}

static void any_signs_make_a_manifold_that_simplifying_keeps(void **state)
{
    (void)state;
    static uint32_t words[NOISE_WORDS];
    for (uint32_t seed = 0; seed < 20; seed++) {
        Error err = {0};
        Band band;
        const size_t count = write_noise(words, &(Random){seed}, 1);
        assert_ok(band_of_words(&band, words, count * sizeof *words, 1, &err));
        Solid s = solid_of_band(&band);
        assert_manifold(&s, seed);
        for (size_t i = 0; i < s.mesh.vertex_count; i++)
            memset(s.mesh.vertices[i].colour, 0, 3);
        const long before = euler_number(&s);
        const size_t dense = s.count;
        simplify(&s, 100);
        assert_manifold(&s, seed);
        assert_true(s.count < dense && euler_number(&s) == before);
        solid_free(&s);
    }
}

static void a_surface_that_leaves_its_bricks_is_refused(void **state)
{
    (void)state;
    static uint32_t words[NOISE_WORDS];
    Error err = {0};
    Band band;
    Mesh mesh = {0};
    const size_t count = write_noise(words, &(Random){1}, 0);
    assert_ok(band_of_words(&band, words, count * sizeof *words, 1, &err));
    assert_false(mesh_contour(&mesh, &band.bricks, 200, &band.reader, &err));
    assert_non_null(strstr(err.message, "runs out of its bricks"));
    mesh_free(&mesh);
    band_free(&band);
}

static void any_sculpt_makes_a_manifold_near_its_surface(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 150; seed++) {
        Script script = {0};
        write_sculpt(&script, &(Random){seed});
        Loaded l;
        Solid s = solid_of_text(&l, script.text);
        assert_manifold(&s, seed);
        /* A thin part grows to the cells round the samples that stand for it. */
        for (size_t i = 0; i < s.mesh.vertex_count; i++)
            assert_that(absf(true_distance(&l, s.mesh.vertices[i].position)) < 2 * HALF_DIAGONAL,
                        "seed %u: vertex %zu is astray", seed, i);
        assert_that(s.count < 500 || volume_of(&s) > 0, "seed %u: inside out", seed);
        solid_free(&s);
        unload(&l);
    }
}

static void a_box_keeps_its_corners_and_simplifies_to_them(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 10; seed++) {
        Script script = {0};
        WRITE(&script, "add box size=40,30,20");
        write_random(&script, &(Random){seed}, "rotate", 3, 0, seed ? 90 : 0);
        Loaded l;
        Solid s = solid_of_text(&l, script.text);
        assert_float_equal(volume_of(&s), 24000, 5);
        simplify(&s, 0.25f);
        assert_manifold(&s, seed);
        assert_that(s.count <= 24, "seed %u: %zu triangles", seed, s.count);
        assert_float_equal(volume_of(&s), 24000, 50);
        solid_free(&s);
        unload(&l);
    }
}

static void thin_parts_stay_whole_and_flush_cuts_leave_no_skin(void **state)
{
    (void)state;
    static const struct {
        const char *edits;
        long euler_number;
    } sculpts[] = {
        {"add box size=30,0.1,30 in=g", 2},
        {"add capsule from=-20,0,0 to=20,0,0 radius=0.05 in=g", 2},
        {"add torus radius=15 tube=0.2 in=g", 0},
        {"add sphere radius=15 hollow=0.2 in=g", 4},
        {"add cylinder radius=30 height=9 in=g\nsubtract cylinder radius=25 height=9 in=g", 0},
        {"add box size=40,9,40 at=0,4.5,0 in=g\nadd box size=40,9,40 at=0,-4.5,0 in=g", 2},
    };
    for (uint32_t seed = 0; seed < 8 * COUNT_OF(sculpts); seed++) {
        Script script = {0};
        WRITE(&script, "group g");
        write_random(&script, &(Random){seed}, "rotate", 3, 0, seed < COUNT_OF(sculpts) ? 0 : 90);
        WRITE(&script, "\n%s", sculpts[seed % COUNT_OF(sculpts)].edits);
        Loaded l;
        Solid s = solid_of_text(&l, script.text);
        assert_manifold(&s, seed);
        assert_that(s.count > 100
                        && euler_number(&s) == sculpts[seed % COUNT_OF(sculpts)].euler_number,
                    "Euler number %ld, for\n%s", euler_number(&s), script.text);
        solid_free(&s);
        unload(&l);
    }
}

/* The most that the centres of triangles are off the surface, and off its red in sRGB bytes. */
static vec2 worst_errors(const Solid *s, const Loaded *l)
{
    vec2 worst = {0};
    for (size_t i = 0; i < s->count; i++) {
        vec3 centre = {0};
        float red = 0;
        for (size_t k = 0; k < 3; k++) {
            centre = add3(centre, scale3(corner_of(s, i, k), 1.0f / 3));
            red += (float)s->mesh.vertices[s->triangles[i].corners[k]].colour[0] / 3;
        }
        const Matter m = true_matter(l, centre);
        worst = vec2(maxf(worst.x, absf(m.field.distance[0])),
                     maxf(worst.y, absf(red - 255 * linear_to_srgb(m.colour.x[0]))));
    }
    return worst;
}

static void simplifying_keeps_within_the_tolerance_and_keeps_colours(void **state)
{
    (void)state;
    for (int i = 0; i < 3; i++) {
        const float tolerance = 0.03f * exp2f(2.5f * (float)i);
        Loaded l;
        Solid s = solid_of_text(&l, "add box size=90,30,70 round=12 rotate=10,20,30 color=#444\n"
                                    "add torus radius=40 tube=14 blend=9 color=#444\n"
                                    "paint sphere radius=30 at=30,10,0 blend=15 color=#f44");
        const vec2 before = worst_errors(&s, &l);
        const size_t dense = s.count;
        simplify(&s, tolerance);
        assert_manifold(&s, 0);
        const vec2 after = worst_errors(&s, &l);
        assert_that(after.x <= before.x + tolerance && after.y <= before.y + 12
                        && s.count < dense >> (i + 1),
                    "%zu of %zu triangles are off by %g and %g steps at %g", s.count, dense,
                    (double)after.x, (double)after.y, (double)tolerance);
        solid_free(&s);
        unload(&l);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_signs_make_a_manifold_that_simplifying_keeps),
        cmocka_unit_test(a_surface_that_leaves_its_bricks_is_refused),
        cmocka_unit_test(any_sculpt_makes_a_manifold_near_its_surface),
        cmocka_unit_test(a_box_keeps_its_corners_and_simplifies_to_them),
        cmocka_unit_test(thin_parts_stay_whole_and_flush_cuts_leave_no_skin),
        cmocka_unit_test(simplifying_keeps_within_the_tolerance_and_keeps_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
