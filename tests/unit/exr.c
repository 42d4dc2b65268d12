#include "image/exr.h"

#include <OpenEXR/ImfCRgbaFile.h>
#include <stdio.h>

#include "files.h"

enum { WIDTH = 37, HEIGHT = 41, AREA = WIDTH * HEIGHT };

static void assert_near(float found, float due, float share)
{
    assert_that(fabsf(found - due) <= share * fabsf(due) + 1e-6f, "%g is not %g", (double)found,
                (double)due);
}

/* The upper rows are smooth and the lower ones noise, so that blocks both pack and do not. */
static void paint(Pixel pixels[AREA], float depths[AREA])
{
    Random random = {1};
    for (size_t i = 0; i < AREA; i++) {
        float values[4] = {0.25f, 2, (float)i, 0.5f};
        for (size_t c = 0; i > AREA / 2 && c < 4; c++)
            values[c] =
                c < 3 ? exp2f(random_between(&random, -9, 9)) : random_between(&random, 0.1f, 1);
        pixels[i] = (Pixel){values[0], -values[1], values[2], values[3]};
        depths[i] = values[0];
    }
}

static Blob written(const Pixel *pixels, const float *depths)
{
    Error err = {0};
    Output out = memory_output();
    for (int exact = 0; exact < 2; exact++)
        assert_ok(
            image_write_exr(&out, &(ExrPicture){{WIDTH, HEIGHT}, pixels, depths, exact}, &err));
    return blob_from(&out);
}

static void the_library_reads_a_run_of_what_we_write(void **state)
{
    (void)state;
    Pixel pixels[AREA];
    float depths[AREA];
    paint(pixels, depths);
    const Blob blob = written(pixels, depths);
    Input in = memory_input(blob.data, blob.size);
    Image image = {0};
    Error err = {0};
    for (int turn = 0; turn < 2; turn++) {
        assert_ok(image_read_any(&image, &in, &err));
        assert_true(image.size.width == WIDTH && image.size.height == HEIGHT);
        for (size_t i = 0; i < AREA; i++) {
            const Pixel found = image.pixels[i];
            assert_near(found.red * found.alpha, pixels[i].red, 1e-3f);
            assert_near(found.green * found.alpha, pixels[i].green, 1e-3f);
            assert_near(found.blue * found.alpha, pixels[i].blue, 1e-3f);
            assert_near(found.alpha, pixels[i].alpha, 1e-3f);
        }
    }
    assert_int_equal(in.offset, blob.size);
    image_free(&image);
    input_close(&in);
    free(blob.data);
}

/* A grey ramp whose window is off the origin. Its first red is infinite, and the green NaN. */
static Input library_file(int compression)
{
    Input in = memory_input("", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", in.fd);
    ImfRgba halves[WIDTH + AREA] = {0};
    for (size_t i = 0; i < AREA; i++) {
        const ImfHalf grey = (ImfHalf)float_to_half(1 + (float)(i % WIDTH) / 8);
        halves[WIDTH + i] = (ImfRgba){grey, grey, grey, 0};
    }
    if (compression != IMF_DWAA_COMPRESSION)
        halves[WIDTH] = (ImfRgba){.r = 0x7c00, .g = 0x7e00};

    ImfHeader *header = ImfNewHeader();
    ImfHeaderSetDataWindow(header, 0, 1, WIDTH - 1, HEIGHT);
    ImfHeaderSetCompression(header, compression);
    ImfOutputFile *file = ImfOpenOutputFile(path, header, IMF_WRITE_RGB);
    assert_true(file && ImfOutputSetFrameBuffer(file, halves, 1, WIDTH)
                && ImfOutputWritePixels(file, HEIGHT) && ImfCloseOutputFile(file));
    ImfDeleteHeader(header);
    return in;
}

static void piz_and_dwaa_are_read_and_are_finite(void **state)
{
    (void)state;
    const int compressions[] = {IMF_PIZ_COMPRESSION, IMF_DWAA_COMPRESSION};
    for (size_t k = 0; k < COUNT_OF(compressions); k++) {
        Input in = library_file(compressions[k]);
        Image image = {0};
        Error err = {0};
        assert_ok(image_read_any(&image, &in, &err));
        assert_true(k > 0 || (image.pixels->red == 65504 && image.pixels->green == 0));
        for (size_t i = 1; i < AREA; i++) {
            assert_near(image.pixels[i].green, 1 + (float)(i % WIDTH) / 8, 0.03f);
            assert_true(image.pixels[i].alpha == 1);
        }
        image_free(&image);
        input_close(&in);
    }
}

static void a_cut_file_is_refused(void **state)
{
    (void)state;
    Input whole = library_file(IMF_PIZ_COMPRESSION);
    Bytes bytes = {0};
    Error err = {0};
    assert_ok(input_peek(&bytes, &whole, SIZE_MAX, &err));
    for (size_t size = 4; size < bytes.size; size += 7) {
        Input in = memory_input(bytes.data, size);
        Image image = {0};
        Error why = {0};
        assert_false(image_read_any(&image, &in, &why));
        assert_non_null(strstr(why.message, "cut short"));
        image_free(&image);
        input_close(&in);
    }
    input_close(&whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_library_reads_a_run_of_what_we_write),
        cmocka_unit_test(piz_and_dwaa_are_read_and_are_finite),
        cmocka_unit_test(a_cut_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
