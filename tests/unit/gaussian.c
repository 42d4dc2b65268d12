/* Reading Gaussian splats, and writing them. */
#include "formats/gaussian.h"

#include "clouds.h"
#include "formats/gaussian_write.h"

#define FLOATS(a, b, c) "property float " #a "\nproperty float " #b "\nproperty float " #c "\n"
#define STANDARD(count)                                                                     \
    "ply\nformat ascii 1.0\nelement vertex " #count "\n" FLOATS(x, y, z) FLOATS(nx, ny, nz) \
        FLOATS(f_dc_0, f_dc_1, f_dc_2) FLOATS(f_rest_0, opacity, rot_0)                     \
            FLOATS(rot_1, rot_2, rot_3)
#define SCALES FLOATS(scale_0, scale_1, scale_2) "end_header\n"
#define CHUNKS(count)                                                               \
    "ply\nformat ascii 1.0\nelement chunk " #count "\n" FLOATS(min_x, min_y, min_z) \
        FLOATS(max_x, max_y, max_z) FLOATS(min_scale_x, min_scale_y, min_scale_z)   \
            FLOATS(max_scale_x, max_scale_y, max_scale_z)
#define PACKED                                                                           \
    "element vertex 257\nproperty uint packed_position\nproperty uint packed_rotation\n" \
    "property uint packed_scale\nproperty uint packed_color\nend_header\n"

static float radius_of(const Import *import, size_t i)
{
    return shape_radius(import->points.splats[i].shape) * (float)import->head.voxel;
}

static bool faces(Splat splat, vec3 axis)
{
    return absf(dot(normal_unpack(splat.normal), axis)) > 0.9999f;
}

static void a_gaussian_is_a_disc_across_its_flattest_axis(void **state)
{
    (void)state;
    /* A third of a turn takes X to Y, Y to Z and Z to X. The quaternion is not of unit length. */
    static const char file[] = STANDARD(3) SCALES "0 0 0 0 0 0 9 0.007 -9 5 0 2 2 2 2 -5 1 -1\n"
                                                  "1 0 0 0 0 0 9 0.007 -9 5 0 2 2 2 2 1 -5 -1\n"
                                                  "0 1 0 0 0 0 9 0.007 -9 5 0 2 2 2 2 -1 1 -5\n";
    Import import = imported(file, sizeof file - 1);
    assert_int_equal(import.up, UP_MINUS_Y);
    for (size_t i = 0; i < 3; i++) {
        assert_true(faces(import.points.splats[i], vec3(i == 2, i == 0, i == 1)));
        assert_int_equal(import.points.splats[i].material.colour, 0x800080ff);
        assert_float_equal(radius_of(&import, i), GAUSSIAN_RADIUS, 0.002);
    }
    points_free(&import.points);

    static const char flat[] =
        STANDARD(1) "property float scale_0\nproperty float scale_1\nend_header\n"
                    "0 0 0 0 0 0 0 0 0 0 0 1 1 0 0 -3 -4\n";
    assert_true(faces(first_splat(flat, sizeof flat - 1), vec3(0, 1, 0)));
}

static void infinite_opacities_and_scales_do_not_lose_a_gaussian(void **state)
{
    (void)state;
    static const char file[] = STANDARD(6) SCALES "0 0 0 0 0 0 0 0 0 0 inf 1 0 0 0 0 0 -1\n"
                                                  "1 0 0 0 0 0 0 0 0 0 -inf 1 0 0 0 0 0 -1\n"
                                                  "0 1 0 0 0 0 0 0 0 0 9 1 0 0 0 0 -inf 0\n"
                                                  "1 1 0 0 0 0 0 0 0 0 9 1 0 0 0 inf 0 -1\n"
                                                  "nan 0 0 0 0 0 0 0 0 0 9 1 0 0 0 0 0 -1\n"
                                                  "2 1 0 0 0 0 nan 0 0 0 nan 0 0 0 0 nan nan nan\n";
    Import import = imported(file, sizeof file - 1);
    const Splat *splats = import.points.splats;
    assert_true(import.points.count == 5 && import.dropped == 1 && import.head.max.x == 2);
    assert_true(material_opacity(splats[0].material) == 1
                && material_opacity(splats[1].material) == 0);
    assert_true(faces(splats[2], vec3(0, 1, 0)) && radius_of(&import, 3) < 10);
    assert_float_equal(radius_of(&import, 2), GAUSSIAN_RADIUS, 0.002);
    points_free(&import.points);
}

static void each_compressed_gaussian_has_the_ranges_of_its_chunk(void **state)
{
    (void)state;
    /* The far end of X and Z; a quarter turn about X, with w left out; flat along Z; half opaque.
     */
    const uint32_t position = 0xffe007ff, turn = 1023u << 20 | 512 << 10 | 512, scale = 0xfffff800;
    for (int has_colours = 0; has_colours < 2; has_colours++) {
        char file[16384];
        char *end = stpcpy(file, has_colours ? CHUNKS(2) FLOATS(min_r, min_g, min_b)
                                         FLOATS(max_r, max_g, max_b) PACKED
                                             : CHUNKS(2) PACKED);
        for (int chunk = 0; chunk < 2; chunk++)
            end += sprintf(end, "-1 -2 -3 %d 5 6 -9 -9 -9 0 0 0 %s\n", 4 + chunk,
                           has_colours ? "0 0.2 0 0.4 1 1" : "");
        for (int i = 0; i < 257; i++)
            end += sprintf(end, "%u %u %u %u\n", i ? position : 0, turn, scale, 0xff000080);
        Import import = imported(file, (size_t)(end - file));
        const Splat last = import.points.splats[256];
        assert_true(import.head.origin[0] + import.points.splats[255].position.x == 4);
        assert_true(import.head.origin[0] + last.position.x == 5
                    && import.head.origin[1] + last.position.y == -2
                    && import.head.origin[2] + last.position.z == 6);
        assert_true(faces(last, vec3(0, 1, 0)));
        assert_int_equal(last.material.colour, has_colours ? 0x80003366 : 0x800000ff);
        assert_float_equal(radius_of(&import, 256), GAUSSIAN_RADIUS, 0.002);
        points_free(&import.points);
    }
}

static void an_incomplete_layout_is_refused(void **state)
{
    (void)state;
    assert_refused(STANDARD(1) "end_header\n", "no property scale_0");
    assert_refused(CHUNKS(1) PACKED, "need 'element chunk 2'");
    assert_refused("ply\nformat ascii 1.0\n" PACKED, "need 'element chunk 2'");
    assert_refused(CHUNKS(2) PACKED, "cut short");
}

static void discs_come_back_from_being_gaussians(void **state)
{
    (void)state;
    enum { COUNT = 500 };
    Splat splats[COUNT];
    random_splats(splats, COUNT, 4);
    splats[0].normal = normal_pack(vec3(0, 0, -1));
    const Points points = {splats, COUNT, COUNT};
    Output out = memory_output();
    Error err = {0};
    assert_ok(gaussians_write(&out, &points, &(StreamHead){.voxel = 0.25}, &err));
    assert_false(
        gaussians_write(&out, &points, &(StreamHead){.origin = {5e6}, .voxel = 0.25}, &err));
    const Blob file = blob_from(&out);
    Import back = imported(file.data, file.size);
    for (size_t i = 0; i < COUNT; i++) {
        const Splat got = back.points.splats[i];
        assert_memory_equal(&got.position, &splats[i].position, sizeof got.position);
        assert_int_equal(got.material.colour, splats[i].material.colour);
        assert_true(dot(normal_unpack(got.normal), normal_unpack(splats[i].normal)) > 0.9999f);
        assert_float_equal(radius_of(&back, i) / shape_radius(splats[i].shape), 0.25, 0.001);
    }
    points_free(&back.points);
    free(file.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gaussian_is_a_disc_across_its_flattest_axis),
        cmocka_unit_test(infinite_opacities_and_scales_do_not_lose_a_gaussian),
        cmocka_unit_test(each_compressed_gaussian_has_the_ranges_of_its_chunk),
        cmocka_unit_test(an_incomplete_layout_is_refused),
        cmocka_unit_test(discs_come_back_from_being_gaussians),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
