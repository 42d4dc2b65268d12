/* Reads PNG through libpng, which reports failure by a long jump. */
#include <png.h>

#include "base/colour.h"
#include "base/memory.h"
#include "image/codecs.h"

enum { LEVELS = 1 << 16 };

/* What libpng's callbacks need, and what must be freed after a jump. */
typedef struct Transfer {
    Input *in;
    Error *err;
    png_structp png;
    png_infop info;
    uint16_t *samples;
} Transfer;

static void on_error(png_structp png, png_const_charp message)
{
    const Transfer *transfer = png_get_error_ptr(png);
    error_record(transfer->err, "%s: the PNG is damaged (%s); make it again", transfer->in->name,
                 message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static void take_bytes(png_structp png, png_bytep data, size_t size)
{
    const Transfer *transfer = png_get_io_ptr(png);
    if (!input_read(data, size, transfer->in, transfer->err))
        png_longjmp(png, 1);
}

static bool add_info(Transfer *transfer)
{
    transfer->info = png_create_info_struct(transfer->png);
    return transfer->info || fail(transfer->err, "out of memory for a PNG");
}

/* Creates the image, and reads any kind of PNG as four 16-bit samples a pixel. */
static bool decode(Image *image, Transfer *transfer)
{
    png_structp png = transfer->png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, transfer, take_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* image_create() has ours */
    png_read_info(png, transfer->info);
    const ImageSize size = {png_get_image_width(png, transfer->info),
                            png_get_image_height(png, transfer->info)};
    if (!image_create(image, size, transfer->in->name, transfer->err))
        return false;
    transfer->samples = memory_array(image_area(size), 4 * sizeof(uint16_t), transfer->err);
    if (!transfer->samples)
        return false;

    png_set_expand_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, LEVELS - 1, PNG_FILLER_AFTER);
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, transfer->info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < size.height; y++)
            png_read_row(png, (png_bytep)(transfer->samples + y * size.width * 4), NULL);
    png_read_end(png, NULL);
    return true;
}

static bool linearise(Image *image, const uint16_t *samples, Error *err)
{
    float *linear = memory_array(LEVELS, sizeof *linear, err);
    if (!linear)
        return false;
    for (int level = 0; level < LEVELS; level++)
        linear[level] = srgb_to_linear((float)level / (LEVELS - 1));
    for (size_t i = 0; i < image_area(image->size); i++, samples += 4)
        image->pixels[i] = (Pixel){linear[samples[0]], linear[samples[1]], linear[samples[2]],
                                   (float)samples[3] / (LEVELS - 1)};
    free(linear);
    return true;
}

bool image_read_png(Image *image, Input *in, Error *err)
{
    Transfer transfer = {.in = in, .err = err};
    transfer.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &transfer, on_error, on_warning);
    const bool ok =
        add_info(&transfer) && decode(image, &transfer) && linearise(image, transfer.samples, err);
    png_destroy_read_struct(&transfer.png, &transfer.info, NULL);
    free(transfer.samples);
    return ok;
}
