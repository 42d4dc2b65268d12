/* Reading XYZ, PTS and CSV, and writing CSV. */
#include "formats/xyz.h"

#include "base/decimal.h"
#include "base/threads.h"
#include "clouds.h"
#include "formats/csv_write.h"

enum { MANY = 60000 };

static const uint32_t orange = 0xff0080ff, grey = 0xffcccccc;

static bool is_at(Splat splat, float x, float y, float z)
{
    return length(sub3(splat.position, vec3(x, y, z))) < 1e-3f;
}

static void one_cloud_is_the_same_however_it_is_written(void **state)
{
    (void)state;
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): some files take several lines
    static const char *const files[] = {
        "1234.5 -2.5 300 255 128 0\n0 0 0 1 2 3",
        "  1234.5\t -2.5  3e2 255 128 0  \r\r0 0 0 1 2 3\r\x1a",
        "1234,5 -2,5 300 255 128 0\n0 0 0 1 2 3\n",
        "1234.5 , -2.5 , +300 , 255,128,0,,\n,,,,,,,\n0,0,0,1,2,3,,\n",
        "1234.5|-2.5|300|1|0.502|0\n0|0|0|0.1|0.2|0.3\n",
        "\xef\xbb\xbfsep=;\r\nX;Y;Z;R;G;B\r\n1.234,5;-2,5;300;255;128;0\r\n0;0;0;1;2;3\r\n",
        "1\xc2\xa0"
        "234,5;\xe2\x88\x92"
        "2,5;300;255;128;0\n0;0;0;1;2;3\n",
        "\"1234,5\",\"-2,5\",300,255,128,0\n0,0,0,1,2,3\n",
        "\"1,234.5\",-2.5,300,65535,32896,0\n0,0,0,1,2,3\n",
        "North wall, 2 May\n\n# by 3 4 5\nx,y,z,r,g,b\nm,m,m,,,\n1234.5,-2.5,300,255,128,0\n"
        "# again\nx,y,z,r,g,b\n0,0,0,1,2,3\n",
        "//X\tY\tZ\tR\tG\tB\tScan angle\n1234.5\t-2.5\t300\t255\t128\t0\t\n0\t0\t0\t1\t2\t3\t4\n",
        "# x y z blue green red\n1234.5,-2.5,300,0,128,255\n0,0,0,1,2,3\n",
        "X (m) Y (m) Z (m) Red Green Blue\n1234.5 -2.5 300 255 128 0\n0 0 0 1 2 3\n",
        ",Blue,Note,Northing,\"Easting [m]\",Elevation,Red,Green\n"
        "0,0,\"a \"\"b\"\", c\",-2.5,1234.5,300,255,128\n1,3,,0,0,0,1,2\n",
        "P1 1234.5 -2.5 300 255 128 0 kerb\nP2 0 0 0 1 2 3 top of wall\n",
        "0,1,2,3,4,5\n1234.5,-2.5,300,255,128,0\n0.0,0.0,0.0,1,2,3\n",
        "1234.5 -2.5 300 255 128 0 255\n0 0 0 1 2 3 255\n",
        "1234.5 -2.5 300 0.25 255 128 0\n0 0 0 -7 1 2 3\n",
        "1\n1234.5 -2.5 300 9 255 128 0\n0\n1\n0 0 0 7 1 2 3\n",
    };
    // NOLINTEND(bugprone-suspicious-missing-comma)
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Import import = imported(files[i], strlen(files[i]));
        const Splat first = first_splat(files[i], strlen(files[i]));
        assert_that(import.points.count == 2 && is_at(first, 1234.5f, -2.5f, 300)
                        && first.material.colour == orange
                        && import.up == (i == COUNT_OF(files) - 1 ? UP_Z : UP_Y),
                    "%s", files[i]);
        points_free(&import.points);
    }
}

static void utf16_is_refused_with_advice(void **state)
{
    (void)state;
    static const char file[] = "\xff\xfe"
                               "1\0\t\0002\0\t\0003\0\r\0\n";
    Import import;
    Error err = {0};
    assert_false(import_bytes(&import, file, sizeof file, &err));
    assert_non_null(strstr(err.message, "UTF-8"));
}

static void unnamed_columns_are_told_by_their_values(void **state)
{
    (void)state;
    static const struct {
        const char *file;
        bool has_normal, has_colour;
    } cases[] = {
        {"1 2 3 0.6 0 0.8\n4 5 7 0 0.6 0.8\n", true, false},
        {"1 2 3 3 0 4\n4 5 7 -3 0 4\n", true, false},
        {"1 2 3 255 128 0 0.6 0 0.8\n4 5 7 1 2 3 0 0 1\n", true, true},
        {"1 2 3 0.6 0 0.8 1 0.502 0\n4 5 7 0 0 1 0 0 0\n", true, true},
        {"1 2 3 -9 255 128 0 0.6 0 0.8\n4 5 7 1 2 3 4 0 0 -1\n", true, true},
        {"7,1,2,3\n8,4,5,7\n9,0,1,0\n", false, false},
        {",0,1,2\n0,1,2,3\n1,4,5,7\n2,0,1,0\n", false, false},
        {"101,1,2,3,tree\n105,4.5,5.5,7.5,kerb\n103,0,1,0,kerb\n", false, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Splat s = first_splat(cases[i].file, strlen(cases[i].file));
        assert_that(is_at(s, 1, 2, 3) && s.material.colour == (cases[i].has_colour ? orange : grey)
                        && (s.normal == normal_pack(vec3(0.6f, 0, 0.8f))) == cases[i].has_normal,
                    "%s", cases[i].file);
    }
    assert_refused("1 2 3 0 0 1\n4 5 6 0 1 0\n",
                   "--columns x,y,z,nx,ny,nz or --columns x,y,z,r,g,b");
    assert_refused("1 2 3 9 8 7 6\n4 5 6 5 4 3 2\n", "--columns x,y,z,intensity,r,g,b or");
    assert_refused("1 2 3 4 5\n", "--columns");
}

/* Rows of "x y 0" and a tail, and then a last line. The caller frees it. */
static char *long_file(const char *tail, const char *last)
{
    char *file = malloc((size_t)MANY * 32), *end = file;
    for (int i = 0; i < MANY; i++)
        end += sprintf(end, "%d %d 0 %s\r\n", i % 300, i / 300, tail);
    stpcpy(end, last);
    return file;
}

static void late_rows_settle_a_doubt_or_show_a_guess_wrong(void **state)
{
    (void)state;
    char *file = long_file("0 0 1", "0 0 1 0 0 -1\n");
    Import import = imported(file, strlen(file));
    assert_int_equal(import.points.count, MANY + 1);
    for (int i = 0; i < MANY; i++) {
        const int row = i / 300;
        assert_true(is_at(import.points.splats[i], (float)(i % 300), (float)row, 0));
    }
    assert_true(import.points.splats->material.colour == grey);
    points_free(&import.points);
    free(file);
    assert_refused(file = long_file("0 0 5", "0 0 1 0 0 -5\n"),
                   "memory:60001: column 6 seemed a colour");
    free(file);
}

static void the_user_may_name_the_columns(void **state)
{
    (void)state;
    static const char file[] = "x,y,z,a,b\n9,3,2,1,7\n";
    static const char *const wrong[][2] = {{"x,y", "give x, y and z"},
                                           {"x,y,z,x", "twice"},
                                           {"x,y,z,gren", "'gren' is unknown"},
                                           {"x,y,z,r", "all three"},
                                           {"x,y,z,r,g,b", "5 columns"}};
    Import import;
    Error err = {0};
    assert_ok(
        import_with(&import, &(ImportOptions){.columns = "_,z,y,x"}, file, sizeof file - 1, &err));
    assert_true(import.head.origin[0] == 1 && import.head.origin[2] == 3);
    points_free(&import.points);
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        err = (Error){0};
        import_with(&import, &(ImportOptions){.columns = wrong[i][0]}, file, sizeof file - 1, &err);
        assert_that(strstr(err.message, wrong[i][1]), "%s: %s", wrong[i][0], err.message);
    }
}

static void missing_positions_are_left_out_and_counted(void **state)
{
    (void)state;
    static const char file[] = "#N/A,1,2\n1,2,3\n4,,6\nNA,1,1\n7,8,inf\n#DIV/0!,2,2\n5,5,5\n";
    Import import = imported(file, sizeof file - 1);
    assert_true(import.dropped == 5 && import.points.count == 2);
    points_free(&import.points);
}

static void a_damaged_table_is_never_read_in_part(void **state)
{
    (void)state;
    assert_refused("add sphere radius=1\n", "sdf-eval");
    assert_refused("1 2 3\n4 5 6\n7 8", "memory:3: the row has fewer");
    assert_refused("1 2\n4 5 6\n7 8 9\n", "memory:1: the row has fewer");
    assert_refused("1 2 3\n4 5 6\n7\n", "memory:3: the row has fewer");
    assert_refused("1,2,3\n4,5,6,7\n1,1,1\n", "memory:2: the row has more");
    assert_refused("1m 2 3\n4 5 6\n7 8 9\n", "memory:1: column 1 is '1m'");
    assert_refused("1.5;2.5;3.5\n4,5;5;6\n", "memory:2: column 1 is '4,5'");
    assert_refused("\"1,234\",5,6\n", "decimals or thousands");
    assert_refused("3\n1 2 3\n4 5 6\n", "memory:1: the count is 3, but 2");
    assert_refused("1\n1 2 3\n4 5 6\n1\n7 8 9\n", "memory:1: the count is 1, but 2");
    assert_refused("id,x,y,z\n1,1,2,3\nTotal,1,2,3\n", "memory:3: the row 'Total'");
    assert_refused("lon,lat,height\n1,2,3\n", "memory:1: the header does not name");
    assert_refused("OFF\n3 0 0\n0 0 0\n1 0 0\n0 1 0\n", "OFF");
    assert_refused("x,y,z,x\n1,2,3,4\n", "a name twice");
    assert_refused("x y z\n\"1\" 2 3 4\n", "one name for each");

    char *file = long_file("", "");
    memset(strstr(file, "\n0 100 0") + 1, 'x', 1);
    memset(strstr(file, "\n0 190 0") + 1, 'x', 1);
    assert_refused(file, "memory:30001: column 1 is 'x'");
    memset(strchr(file + 9000, '\n') + 1, '1', XYZ_LINE_LIMIT + 1);
    assert_refused(file, "limit");
    free(file);
}

static void noise_never_gives_an_impossible_splat(void **state)
{
    (void)state;
    static const char noise[] = "0159 \t,;.\"\n\r#e-x\xc2";
    Random random = {2};
    for (int round = 0; round < 1500; round++) {
        char file[] =
            "3\nx,y,z,r,g,b,sides,voxel\n1.5,2,3,4,5,6,1,2\n\"7\",8e1,9,1,2,3,2,2\n0,1,0,0,0,1,1,2";
        const size_t skipped = round % 2 ? 0 : 26;
        for (int i = 0; i <= round % 7; i++) {
            const size_t place = random_next(&random) % (sizeof file - 1);
            file[place] = noise[random_next(&random) % sizeof noise];
        }
        Import import;
        Error err = {0};
        assert_true(import_bytes(&import, file + skipped, sizeof file - 1 - skipped, &err)
                    != err.failed);
        points_free(&import.points);
    }
}

static void numbers_agree_with_the_c_library(void **state)
{
    (void)state;
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        const float x =
            ldexpf(random_between(&random, -1, 1), (int)(random_next(&random) % 90) - 45);
        char text[2 * DECIMAL_BYTES];
        *decimal_print(text, x, 9) = 0;
        assert_that(strtof(text, NULL) == x, "%a became %s", x, text);
        snprintf(text, sizeof text, i % 2 ? "%.*e" : "%.*f", i % 19, x * 1.1);
        double got = 0;
        assert_that(span_take_number(&got, &(Span){text, strchr(text, 0)})
                        && fabs(got - strtod(text, NULL)) <= fabs(got) * 0x1p-52,
                    "%s", text);
    }
}

static void csv_comes_back_with_nothing_lost(void **state)
{
    (void)state;
    enum { COUNT = 2000 };
    static Splat splats[COUNT];
    random_splats(splats, COUNT, 3);
    for (int i = 0; i < COUNT; i++) {
        splats[i].shape &= i % 3 ? ~SPLAT_TWO_SIDED : ~0u;
        splats[i].material.finish &= ~0xfeu; /* a gloss of 1 is not a full one */
    }
    const StreamHead head = {.voxel = 0.1 / 3};
    Output out = memory_output();
    Error err = {0};
    assert_ok(csv_write(&out, &(Points){splats, COUNT, COUNT}, &head, &err));
    const Blob file = blob_from(&out);
    Import back = imported(file.data, file.size);
    assert_true(back.head.voxel == head.voxel);
    assert_memory_equal(back.points.splats, splats, sizeof splats);
    points_free(&back.points);
    free(file.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_cloud_is_the_same_however_it_is_written),
        cmocka_unit_test(utf16_is_refused_with_advice),
        cmocka_unit_test(unnamed_columns_are_told_by_their_values),
        cmocka_unit_test(late_rows_settle_a_doubt_or_show_a_guess_wrong),
        cmocka_unit_test(the_user_may_name_the_columns),
        cmocka_unit_test(missing_positions_are_left_out_and_counted),
        cmocka_unit_test(a_damaged_table_is_never_read_in_part),
        cmocka_unit_test(noise_never_gives_an_impossible_splat),
        cmocka_unit_test(numbers_agree_with_the_c_library),
        cmocka_unit_test(csv_comes_back_with_nothing_lost),
    };
    threads_set(3);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
