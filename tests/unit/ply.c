/* Reading PLY point clouds, and writing them. */
#include "base/threads.h"
#include "clouds.h"
#include "formats/placement.h"
#include "formats/ply_write.h"

#define ASCII "ply\nformat ascii 1.0\n"
#define LITTLE "ply\nformat binary_little_endian 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define ONE_POINT "element vertex 1\n" XYZ

enum { ORANGE = 0x0080ff, ROWS = 300 };

typedef struct Type {
    const char *name;
    int size;
    bool is_real;
} Type;

static const Type types[] = {
    {"char", 1, false},   {"uint8", 1, false}, {"short", 2, false},
    {"ushort", 2, false}, {"int32", 4, false}, {"uint", 4, false},
    {"int64", 8, false},  {"float", 4, true},  {"float64", 8, true},
};
static const char *const encodings[] = {"ascii", "binary_little_endian", "binary_big_endian"};

static void put(FILE *file, size_t encoding, Type type, int number)
{
    union {
        uint8_t bytes[8];
        int64_t whole;
        float narrow;
        double wide;
    } value = {.whole = number};
    if (type.is_real && type.size == 4)
        value.narrow = (float)number;
    else if (type.is_real)
        value.wide = number;
    if (encoding == 0)
        fprintf(file, "%d ", number);
    for (int i = 0; encoding > 0 && i < type.size; i++)
        fputc(value.bytes[encoding == 1 ? i : type.size - 1 - i], file);
}

static void put_row(FILE *file, size_t encoding, Type type, const int *numbers, int count)
{
    for (int i = 0; i < count; i++)
        put(file, encoding, type, numbers[i]);
    if (encoding == 0)
        fputc('\n', file);
}

/* Every number has one type. Point i is at (i % 20, i / 20, -3 or 3), and its green is i % 100. */
static Blob awkward_file(size_t encoding, Type type, bool with_list)
{
    char *data = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&data, &size);
    const char *t = type.name, *length = type.is_real ? NULL : t;
    fprintf(file,
            "ply\nformat %s 1.0\nelement camera 2\nproperty %s zoom\nelement face 0\n"
            "property list uchar int vertex_indices\nelement vertex %d\n",
            encodings[encoding], t, ROWS);
    fprintf(file,
            with_list && length ? "property list %s %s views\n" : "property %s a\nproperty %s b\n",
            t, t);
    static const char *const names[] = {"Z", "blue", "unknown", "x", "green", "red", "y"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fprintf(file, "property %s %s\n", t, names[i]);
    fprintf(file, "element grid 1\nproperty list uchar %s cells\nend_header\n", t);

    put_row(file, encoding, type, (int[]){1}, 1);
    put_row(file, encoding, type, (int[]){2}, 1);
    for (int i = 0; i < ROWS; i++)
        put_row(file, encoding, type,
                (int[]){1, 9, *t == 'u' ? 3 : -3, 0, 9, i % 20, i % 100, 0, i / 20}, 9);
    put(file, encoding, types[1], 2);
    put_row(file, encoding, type, (int[]){5, 6}, 2);
    fclose(file);
    return (Blob){(uint8_t *)data, size};
}

static void any_encoding_type_and_order_gives_the_same_points(void **state)
{
    (void)state;
    for (size_t form = 0; form < COUNT_OF(types) * 6; form++) {
        const Type type = types[form / 6];
        const Blob file = awkward_file(form % 3, type, form % 2);
        Import import = imported(file.data, file.size);
        assert_int_equal(import.points.count, ROWS);
        for (int i = 0; i < ROWS; i++) {
            const Splat s = import.points.splats[i];
            const int row = i / 20;
            assert_that(s.position.x == (float)(i % 20) && s.position.y == (float)row
                            && s.position.z == (*type.name == 'u' ? 3 : -3)
                            && s.material.colour == (0xff000000 | (uint32_t)(i % 100) << 8),
                        "%s, %s: point %d", encodings[form % 3], type.name, i);
        }
        points_free(&import.points);
        free(file.data);
    }
}

static void a_binary_file_cut_anywhere_or_too_long_is_refused(void **state)
{
    (void)state;
    for (int with_list = 0; with_list < 2; with_list++) {
        const Blob file = awkward_file(1, types[1], with_list);
        for (size_t size = 0; size < file.size;
             size += size < 400 || size + 40 > file.size ? 1 : 31)
            assert_that(!import_bytes(&(Import){0}, file.data, size, &(Error){0}), "size %zu",
                        size);
        Error err = {0};
        assert_false(import_bytes(&(Import){0}, file.data, file.size + 1, &err));
        assert_non_null(strstr(err.message, "more follows"));
        free(file.data);
    }
}

static void damage_never_gives_an_impossible_splat(void **state)
{
    (void)state;
    Random random = {1};
    for (size_t round = 0; round < 300; round++) {
        const Blob file =
            awkward_file(round % 3, types[random_next(&random) % COUNT_OF(types)], round % 2);
        for (int i = 0; i < 4; i++)
            file.data[random_next(&random) % (round % 5 ? file.size : 300)] =
                (uint8_t)random_next(&random);
        Import import;
        Error err = {0};
        assert_true(import_bytes(&import, file.data, file.size, &err) != err.failed);
        points_free(&import.points);
        free(file.data);
    }
}

static void line_ends_never_shift_binary_data(void **state)
{
    (void)state;
    static const char *const ends[][2] = {
        {"\n", "\n"}, {"\r\n", "\r\n"}, {"\r", "\r"}, {"\n", "\r\n"}, {"\r\n", " \n"}};
    for (size_t form = 0; form < COUNT_OF(ends) * 3; form++) {
        const char *end = ends[form / 3][0], first = "\n\r "[form % 3];
        char file[256];
        const int size =
            sprintf(file,
                    "ply%sformat binary_little_endian 1.0%selement vertex 1%sproperty uchar x%s"
                    "property uchar y%sproperty uchar z%send_header%s%c\2\3",
                    end, end, end, end, end, end, ends[form / 3][1], first);
        const vec3 p = first_splat(file, (size_t)size).position;
        assert_that(p.x == first && p.y == 2 && p.z == 3, "form %zu", form);
    }
}

static void orange_is_orange_by_any_name_and_type(void **state)
{
    (void)state;
    static const char *const names[][3] = {{"red", "green", "blue"},
                                           {"diffuse_red", "diffuse_green", "diffuse_blue"},
                                           {"R", "G", "B"}};
    static const char *const forms[][2] = {{"uchar", "255 128 0"}, {"ushort", "65535 32896 0"},
                                           {"float", "1 0.502 0"}, {"float", "255 128 0"},
                                           {"int", "255 128 0"},   {"double", "1.01 0,502 -0.01"}};
    for (size_t form = 0; form < COUNT_OF(forms) * 3; form++) {
        const char *const *name = names[form % 3], *type = forms[form / 3][0];
        char file[512];
        const int size = sprintf(file,
                                 ASCII ONE_POINT "property %s %s\nproperty %s %s\nproperty %s %s\n"
                                                 "property uchar alpha\nend_header\n0 0 0 %s 0\n",
                                 type, name[0], type, name[1], type, name[2], forms[form / 3][1]);
        assert_that(first_splat(file, (size_t)size).material.colour == (0xff000000 | ORANGE), "%s",
                    file);
    }
}

static void intensity_shows_as_grey(void **state)
{
    (void)state;
    static const char file[] =
        ASCII "element vertex 3\n" XYZ "property float scalar_Intensity\nend_header\n"
              "0 0 0 -2000\n1 0 0 0\n0 1 0 2000\n";
    Import import = imported(file, sizeof file - 1);
    uint32_t before = 0;
    for (int i = 0; i < 3; i++) {
        const uint32_t colour = import.points.splats[i].material.colour, grey = colour & 0xff;
        assert_true(colour == (0xff000000 | grey * 0x010101) && grey > before + 50);
        before = grey;
    }
    points_free(&import.points);
}

static void numbers_are_read_as_people_write_them(void **state)
{
    (void)state;
    static const char *const rows[] = {"1.5 -2.5 300", "1,5 -2,5 300",
                                       "\t+1.5\t-.25E1  3e+2 \r\n\r\n",
                                       "\n\n1.50000000000000000000000 -2.5 300.\n\x1a"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char file[256];
        const int size = sprintf(
            file, "\xef\xbb\xbfPLY\nFormat ASCII 1.0\n\n" ONE_POINT "end_header\n%s", rows[i]);
        const vec3 p = first_splat(file, (size_t)size).position;
        assert_that(p.x == 1.5f && p.y == -2.5f && p.z == 300, "%s", rows[i]);
    }
}

static void points_that_are_not_finite_are_left_out_and_counted(void **state)
{
    (void)state;
    static const char file[] =
        ASCII "element vertex 5\n" XYZ
              "property float nx\nproperty float ny\nproperty float nz\nend_header\n"
              "nan 0 0 0 0 1\n1 0 0 nan nan nan\n0 -inf 0 0 0 1\n0 0 1.#QNAN 0 0 1\n-1 0 0 0 0 0\n";
    Import import = imported(file, sizeof file - 1);
    assert_int_equal(import.dropped, 3);
    assert_int_equal(import.points.count, 2);
    assert_true(import.head.max.x - import.head.min.x == 2 && import.head.min.y == 0);
    points_free(&import.points);
}

static void a_far_stray_is_kept_but_does_not_stretch_the_box(void **state)
{
    (void)state;
    char file[4096];
    char *end = stpcpy(file, ASCII "element vertex 301\n" XYZ "end_header\n0 900 0\n");
    for (int i = 0; i < ROWS; i++)
        end += sprintf(end, "%d %d 0\n", i % 20, i / 20);
    Import import = imported(file, (size_t)(end - file));
    assert_true(import.points.splats->position.y == 900);
    assert_true(import.head.max.x == 19 && import.head.max.y == 14);
    points_free(&import.points);
}

static void a_bad_file_is_told_where_and_why(void **state)
{
    (void)state;
    assert_refused("", "empty");
    assert_refused("ply\nformat binary 1.0\n", "memory:2: the header has 'binary'");
    assert_refused(ASCII "element vertex -1\n", "memory:3: the header has '-1'");
    assert_refused(ASCII "property float x\n", "memory:3: the header has 'property'");
    assert_refused(ASCII ONE_POINT "property flaot w\n", "memory:7: the header has 'flaot'");
    assert_refused(ASCII ONE_POINT, "before end_header");
    assert_refused(ASCII "element vertex 1\nproperty float x\nend_header\n1\n", "no property y");
    assert_refused(ASCII "element vertex 0\n" XYZ "end_header\n", "no points");
    assert_refused(ASCII ONE_POINT "end_header\nnan 0 0\n", "no finite points");
    assert_refused(ASCII ONE_POINT "end_header\n\n1 2\n", "memory:9: the row ends before its z");
    assert_refused(ASCII ONE_POINT "end_header\n1 2 3 4\n", "memory:8: the row has more");
    assert_refused(ASCII ONE_POINT "end_header\n1,2,3\n", "memory:8: x is '1,2,3'");
    assert_refused(ASCII ONE_POINT "end_header\n1 2 3m\n", "memory:8: z is '3m'");
    assert_refused(ASCII ONE_POINT "property uchar red\nend_header\n1 2 3 0.5\n",
                   "its type cannot hold");
    assert_refused(ASCII ONE_POINT "end_header\n1 2 3\n4 5 6\n", "more follows");
    assert_refused(ASCII ONE_POINT "end_header\n1 2 1e300\n", "limit");
    assert_refused(ASCII "element vertex 900000000\n" XYZ "end_header\n1 2 3\n",
                   "with 1 of the 900000000");
    assert_refused(LITTLE "element vertex 900000000\n" XYZ "end_header\n",
                   "with 0 of the 900000000");
    assert_refused(LITTLE "element vertex 99999999999999999999999\n" XYZ "end_header\n", "limit");
    assert_refused(LITTLE ONE_POINT
                   "property list int float l\nend_header\naaaabbbbcccc\xff\xff\xff\xff",
                   "a list has -1 items");
}

static Blob exported(const Import *import)
{
    Output out = memory_output();
    Error err = {0};
    assert_ok(ply_write(&out, &import->points, &import->head, &err));
    return blob_from(&out);
}

static void map_coordinates_keep_a_tenth_of_a_millimetre(void **state)
{
    (void)state;
    static const double places[][3] = {{0, 0, 0}, /* a scanner's empty return */
                                       {500000.001, 5400000.002, 300.003},
                                       {500000.002, 5400000.002, 300.003},
                                       {500000.001, 5400000.003, 300.003},
                                       {500090.001, 5400000.003, 300.004}};
    char file[512];
    char *end = stpcpy(
        file, LITTLE
        "element vertex 5\nproperty double x\nproperty double y\nproperty double z\nend_header\n");
    end = mempcpy(end, places, sizeof places);
    Import import = imported(file, (size_t)(end - file));
    const Blob out = exported(&import);
    const uint8_t *rows = (const uint8_t *)memmem(out.data, out.size, "end_header\n", 11) + 11;
    const size_t stride = (size_t)(out.data + out.size - rows) / COUNT_OF(places);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        double place[3];
        memcpy(place, rows + i * stride, sizeof place);
        for (int axis = 0; axis < 3; axis++)
            assert_that(fabs(place[axis] - places[i][axis]) < 1e-4, "point %zu: %.5f", i,
                        place[axis]);
    }
    points_free(&import.points);
    free(out.data);
}

static void an_export_comes_back_with_nothing_lost(void **state)
{
    (void)state;
    Splat splats[ROWS];
    random_splats(splats, ROWS, 2);
    const Blob file = exported(&(Import){.head.voxel = 0.25, .points = {splats, ROWS, ROWS}});
    assert_null(memmem(file.data, file.size, "double", 6));
    Import back = imported(file.data, file.size);
    assert_true(back.head.voxel == 0.25);
    assert_memory_equal(back.points.splats, splats, sizeof splats);
    points_free(&back.points);
    free(file.data);
}

static void any_up_axis_comes_upright_and_unmirrored(void **state)
{
    (void)state;
    const vec3 ups[] = {[UP_Y] = {0, 1, 0},
                        [UP_Z] = {0, 0, 1},
                        [UP_MINUS_Y] = {0, -1, 0},
                        [UP_MINUS_Z] = {0, 0, -1}};
    for (Up up = UP_Y; up <= UP_MINUS_Z; up++) {
        /* The top of a letter F, whose arms point along +X, and the way that it faces. */
        const vec3 top = add3(scale3(ups[up], 2), vec3(1, 0, 0));
        Splat splat = {top, normal_pack(cross(vec3(1, 0, 0), ups[up])),
                       .shape = shape_pack(1, true)};
        const Splat before = splat;
        StreamHead head = {.kind = STREAM_POINTS,
                           .fps = 24,
                           .origin = {top.x, top.y, top.z},
                           .voxel = 1,
                           .min = top,
                           .max = top};
        const Placement in = {up, UP_Y, 4, 0}, out = {UP_Y, up, 0.25, 0};
        Error err = {0};
        place_points(&(Points){&splat, 1, 1}, &head, &in);
        assert_ok(place_head(&head, &in, "test", &err));
        assert_true(splat.position.x == 4 && splat.position.y == 8 && splat.position.z == 0);
        assert_true(normal_unpack(splat.normal).z == 1);
        assert_true(head.origin[1] == 8 && head.max.y == 8 && head.voxel == 4);
        place_points(&(Points){&splat, 1, 1}, &head, &out);
        assert_true(length(sub3(splat.position, top)) == 0
                    && dot(normal_unpack(splat.normal), normal_unpack(before.normal)) == 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_encoding_type_and_order_gives_the_same_points),
        cmocka_unit_test(a_binary_file_cut_anywhere_or_too_long_is_refused),
        cmocka_unit_test(damage_never_gives_an_impossible_splat),
        cmocka_unit_test(line_ends_never_shift_binary_data),
        cmocka_unit_test(orange_is_orange_by_any_name_and_type),
        cmocka_unit_test(intensity_shows_as_grey),
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(points_that_are_not_finite_are_left_out_and_counted),
        cmocka_unit_test(a_far_stray_is_kept_but_does_not_stretch_the_box),
        cmocka_unit_test(a_bad_file_is_told_where_and_why),
        cmocka_unit_test(map_coordinates_keep_a_tenth_of_a_millimetre),
        cmocka_unit_test(an_export_comes_back_with_nothing_lost),
        cmocka_unit_test(any_up_axis_comes_upright_and_unmirrored),
    };
    threads_set(2);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
