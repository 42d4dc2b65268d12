#include "post/delivery.h"

#include "base/memory.h"
#include "image/exr.h"
#include "image/y4m.h"

/* Closes the gaps that a pitch leaves between rows. */
static void *tighten(void *rows, ImageSize size, size_t pixel_bytes)
{
    const size_t tight = size.width * pixel_bytes, loose = plane_pitch(size.width) * pixel_bytes;
    for (size_t y = 1; tight < loose && y < size.height; y++)
        memmove((uint8_t *)rows + y * tight, (uint8_t *)rows + y * loose, tight);
    return rows;
}

static bool write_video(Delivery *delivery, const Print *print, Error *err)
{
    const ImageSize size = picture_size(&print->picture), half = y4m_chroma_size(size);
    if (delivery->out->written == 0) {
        delivery->video = size;
        if (!y4m_begin(delivery->out, size, delivery->head.fps, err))
            return false;
    }
    if (size.width != delivery->video.width || size.height != delivery->video.height)
        return fail(err, "%s: frame %d is of another size, which Y4M cannot hold; write images",
                    delivery->out->name, print->picture.frame);
    if (!RESERVE(delivery->scratch, delivery->scratch_capacity, 2 * image_area(half), err))
        return false;

    uint8_t *blue = delivery->scratch, *red = blue + image_area(half);
    for (size_t y = 0; y < half.height; y++) {
        const uint8_t *pairs =
            (uint8_t *)print->bytes.mapped + print->second + y * plane_pitch(size.width);
#pragma omp simd
        for (size_t x = 0; x < half.width; x++) {
            blue[y * half.width + x] = pairs[2 * x];
            red[y * half.width + x] = pairs[2 * x + 1];
        }
    }
    return y4m_write(delivery->out, tighten(print->bytes.mapped, size, 1), blue, size, err);
}

static bool write_exr(Delivery *delivery, const Print *print, Error *err)
{
    const PictureHeader *header = &print->picture.header;
    const ImageSize size = picture_size(&print->picture);
    if (!RESERVE(delivery->scratch, delivery->scratch_capacity, image_area(size) * sizeof(float),
                 err))
        return false;
    float *depths = (float *)delivery->scratch;
    const uint16_t *codes = tighten((uint8_t *)print->bytes.mapped + print->second, size, 2);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(size); i++)
        depths[i] = depth_unpack(codes[i], header->depth_scale);

    const ExrPicture picture = {size, tighten(print->bytes.mapped, size, sizeof(Pixel)), depths,
                                .exact = header->pass == PASS_DEPTH};
    return image_write_exr(delivery->out, &picture, err);
}

static bool write_image(Delivery *delivery, const Print *print, Error *err)
{
    const ImageSize size = picture_size(&print->picture);
    void *bytes = print->bytes.mapped;
    switch (delivery->format) {
    case POST_PNG:
        return image_write_png(delivery->out, tighten(bytes, size, 4), size, delivery->with_alpha,
                               err);
    case POST_EXR:
        return write_exr(delivery, print, err);
    case POST_PFM:
        return image_write_pfm(delivery->out, tighten(bytes, size, sizeof(Pixel)), size, 4, err);
    default:
        return write_video(delivery, print, err);
    }
}

/* An image with a file of its own appears at once, except the last, which cli_commit() holds back
 * until the input is known to be whole. */
static bool write_print(Delivery *delivery, const Print *print, Error *err)
{
    const int32_t frame = print->picture.frame;
    if (delivery->format == POST_FRAMES)
        return stream_frame(delivery->writer, frame, err)
               && picture_write(delivery->writer, &print->picture, print->bytes.mapped, err);
    return output_frame(delivery->out, frame, err) && write_image(delivery, print, err)
           && (!delivery->out->numbered || frame == delivery->head.last
               || output_commit(delivery->out, err));
}

static void write_all(void *context)
{
    Delivery *delivery = context;
    for (unsigned slot = 0; handover_receive(&slot, &delivery->handover);) {
        const double start = report_now();
        if (!write_print(delivery, &delivery->prints[slot], &delivery->trouble))
            return;
        delivery->milliseconds += report_now() - start;
        handover_release(&delivery->handover);
    }
}

bool delivery_start(Delivery *delivery, Cli *cli, const PostOptions *options, Error *err)
{
    *delivery = (Delivery){&cli->out, &cli->writer, cli->reader.head, (PostFormat)cli->format,
                           .with_alpha = options->alpha};
    return handover_start(&delivery->handover, write_all, delivery, err);
}

static bool is_well(const Delivery *delivery, Error *err)
{
    return !delivery->trouble.failed || fail(err, "%s", delivery->trouble.message);
}

Print *delivery_claim(Delivery *delivery, Error *err)
{
    unsigned slot = 0;
    if (handover_claim(&slot, &delivery->handover))
        return &delivery->prints[slot];
    is_well(delivery, err);
    return NULL;
}

void delivery_send(Delivery *delivery)
{
    handover_send(&delivery->handover);
}

bool delivery_stop(Delivery *delivery, Error *err)
{
    handover_stop(&delivery->handover);
    free(delivery->scratch);
    return is_well(delivery, err);
}
