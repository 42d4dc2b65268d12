#include "image/image.h"
#include "base/colour.h"
#include "files.h"

enum { WIDTH = 37, HEIGHT = 11, AREA = WIDTH * HEIGHT, STRIDE = 5 };

static const ImageSize size = {WIDTH, HEIGHT};

static bool read_bytes(Image *image, const void *data, size_t count, Error *err)
{
    Input in = memory_input(data, count);
    const bool ok = image_read(image, &in, err);
    assert_true(!ok || in.offset == count);
    input_close(&in);
    return ok;
}

static Blob random_png(uint32_t pixels[AREA], bool with_alpha)
{
    Random random = {1};
    for (int i = 0; i < AREA; i++)
        pixels[i] = random_next(&random);
    Error err = {0};
    Output out = memory_output();
    assert_ok(image_write_png(&out, pixels, size, with_alpha, &err));
    return blob_from(&out);
}

static Blob random_pfm(float pixels[AREA * STRIDE])
{
    Random random = {2};
    for (int i = 0; i < AREA * STRIDE; i++)
        pixels[i] = random_between(&random, -10, 1000);
    Error err = {0};
    Output out = memory_output();
    assert_ok(image_write_pfm(&out, pixels, size, STRIDE, &err));
    return blob_from(&out);
}

static void a_png_comes_back_in_linear_light(void **state)
{
    (void)state;
    for (int with_alpha = 0; with_alpha < 2; with_alpha++) {
        uint32_t pixels[AREA];
        const Blob png = random_png(pixels, with_alpha);
        assert_non_null(memmem(png.data, png.size, "sRGB", 4));
        assert_null(memmem(png.data, png.size, "tIME", 4));

        Image image = {0};
        Error err = {0};
        assert_ok(read_bytes(&image, png.data, png.size, &err));
        assert_memory_equal(&image.size, &size, sizeof size);
        for (int i = 0; i < AREA; i++) {
            const Pixel p = image.pixels[i];
            assert_int_equal(
                quantise(linear_to_srgb(p.red), 255) | quantise(linear_to_srgb(p.green), 255) << 8
                    | quantise(linear_to_srgb(p.blue), 255) << 16 | quantise(p.alpha, 255) << 24,
                pixels[i] | (with_alpha ? 0 : 0xff000000));
        }
        image_free(&image);
        free(png.data);
    }
}

static void a_pfm_comes_back_exactly_and_stores_its_top_row_last(void **state)
{
    (void)state;
    float pixels[AREA * STRIDE];
    const Blob pfm = random_pfm(pixels);
    assert_memory_equal(pfm.data + pfm.size - WIDTH * sizeof(vec3), pixels, sizeof(vec3));

    Image image = {0};
    Error err = {0};
    assert_ok(read_bytes(&image, pfm.data, pfm.size, &err));
    for (int i = 0; i < AREA; i++)
        assert_memory_equal(&image.pixels[i], &pixels[i * STRIDE], sizeof(vec3));
    image_free(&image);
    free(pfm.data);
}

static void a_grey_big_endian_pfm_is_read(void **state)
{
    (void)state;
    static const char pfm[] = "Pf\n1 1\n1.0\n\x20\x00\x00\x00"; /* its first byte is a space */
    Image image = {0};
    Error err = {0};
    assert_ok(read_bytes(&image, pfm, sizeof pfm - 1, &err));
    assert_true(image.pixels->red == 0x1p-63f && image.pixels->blue == 0x1p-63f);
    image_free(&image);
}

static void a_picture_cut_short_is_refused(void **state)
{
    (void)state;
    uint32_t bytes[AREA];
    float floats[AREA * STRIDE];
    const Blob files[] = {random_png(bytes, true), random_pfm(floats)};
    for (const Blob *file = files; file < files + COUNT_OF(files); file++) {
        Image image = {0};
        for (size_t lost = 1; lost <= file->size; lost += 1 + lost / 16)
            assert_false(read_bytes(&image, file->data, file->size - lost, &(Error){0}));
        image_free(&image);
        free(file->data);
    }
}

static void a_vast_picture_is_past_the_limit(void **state)
{
    (void)state;
    static const char pfm[] = "PF\n60000 60000\n-1\n";
    Error err = {0};
    assert_false(read_bytes(&(Image){0}, pfm, sizeof pfm - 1, &err));
    assert_non_null(strstr(err.message, "limit"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_comes_back_in_linear_light),
        cmocka_unit_test(a_pfm_comes_back_exactly_and_stores_its_top_row_last),
        cmocka_unit_test(a_grey_big_endian_pfm_is_read),
        cmocka_unit_test(a_picture_cut_short_is_refused),
        cmocka_unit_test(a_vast_picture_is_past_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
