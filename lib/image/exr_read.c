/* Reads through OpenEXR's RGBA interface, since OpenEXRCore 3.1 cannot read DWA. That opens files
 * only by name, so a picture is first cut out of its input, into a file in memory. */
#include <OpenEXR/ImfCRgbaFile.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/shared.h"
#include "image/exr.h"

enum { NAME_ROOM = 256, TILED = 1 << 9, DEEP_OR_MANY_PARTS = 3 << 11, HALF_INFINITY = 0x7c00 };

/* Looks through an input without taking from it. */
typedef struct Cursor {
    Input *in;
    size_t at;
    Error *err;
} Cursor;

static bool look(void *out, size_t size, Cursor *cursor)
{
    Bytes seen = {0};
    if (!input_peek(&seen, cursor->in, cursor->at + size, cursor->err))
        return false;
    if (seen.size < size || seen.size - size < cursor->at)
        return fail(cursor->err, "%s: the EXR is cut short or damaged; make it again",
                    cursor->in->name);
    memcpy(out, seen.data + cursor->at, size);
    cursor->at += size;
    return true;
}

static bool look_at_name(char name[NAME_ROOM], Cursor *cursor)
{
    for (size_t i = 0; i < NAME_ROOM && look(name + i, 1, cursor); i++)
        if (name[i] == 0)
            return true;
    return fail(cursor->err, "%s: the EXR header is damaged; make it again", cursor->in->name);
}

static uint32_t side_of(int32_t first, int32_t last)
{
    return (uint32_t)LESSER(GREATER((int64_t)last - first + 1, 0), INT32_MAX);
}

/* Creates the image on the way, so that the library never meets a size past the limits. */
static bool pass_header(Image *image, Cursor *cursor)
{
    char name[NAME_ROOM], type[NAME_ROOM];
    while (look_at_name(name, cursor) && *name) {
        uint32_t size = 0;
        int32_t box[4];
        if (!look_at_name(type, cursor) || !look(&size, sizeof size, cursor))
            return false;
        const size_t end = cursor->at + size;
        if (strcmp(name, "dataWindow") == 0
            && !(look(box, sizeof box, cursor)
                 && image_create(image,
                                 (ImageSize){side_of(box[0], box[2]), side_of(box[1], box[3])},
                                 cursor->in->name, cursor->err)))
            return false;
        cursor->at = end;
    }
    return !cursor->err->failed;
}

/* The table of chunks ends where the first chunk begins, and the file where the last one ends. */
static bool pass_chunks(Cursor *cursor, bool is_tiled)
{
    uint64_t first = UINT64_MAX, last = 0;
    for (uint64_t offset = 0; cursor->at < first && look(&offset, sizeof offset, cursor);) {
        first = LESSER(first, offset);
        last = GREATER(last, offset);
    }
    uint32_t size = 0;
    uint8_t final = 0;
    cursor->at = LESSER(last, INT64_MAX) + (is_tiled ? 4 : 1) * sizeof(int32_t);
    if (cursor->err->failed || !look(&size, sizeof size, cursor))
        return false;
    cursor->at += (size_t)size - 1;
    return look(&final, 1, cursor);
}

/* A file of several parts is taken to be the rest of the input. */
static bool find_file(Bytes *file, Image *image, Input *in, Error *err)
{
    Cursor cursor = {in, .err = err};
    uint32_t start[2];
    if (!look(start, sizeof start, &cursor) || !pass_header(image, &cursor))
        return false;
    if (start[1] & DEEP_OR_MANY_PARTS)
        cursor.at = SIZE_MAX;
    else if (!pass_chunks(&cursor, start[1] & TILED))
        return false;
    if (!input_peek(file, in, cursor.at, err))
        return false;
    file->size = LESSER(file->size, cursor.at);
    return true;
}

static float finite_from(ImfHalf half)
{
    const unsigned magnitude = half & 0x7fffu;
    return magnitude > HALF_INFINITY ? 0
                                     : half_to_float(magnitude == HALF_INFINITY ? half - 1u : half);
}

/* Where there is no alpha, the colour is light that is added, and stays as it is. */
static Pixel straighten(ImfRgba half)
{
    const float alpha = clampf(finite_from(half.a), 0, 1), gain = alpha > 0 ? 1 / alpha : 1;
    return (Pixel){finite_from(half.r) * gain, finite_from(half.g) * gain,
                   finite_from(half.b) * gain, alpha};
}

/* The library's message begins with the name of the file in memory, which would only puzzle. */
static bool refuse(const char *name, Error *err)
{
    const char *message = ImfErrorMessage(), *rest = strstr(message, "\". ");
    rest = rest ? rest + 3 : message;
    return fail(err, "%s: cannot read the EXR (%.*s); make it again", name,
                (int)strcspn(rest, "\r\n"), rest);
}

/* Fills a band that starts at the pixel `left`, `top`, by way of as many halves. */
static bool decode_band(const Image *band, ImfRgba *halves, ImfInputFile *file, int left, int top)
{
    /* The library wants the address of pixel 0,0, which may lie outside the window. */
    const size_t before = ((size_t)top * band->size.width + (size_t)left) * sizeof *halves;
    ImfRgba *origin = (ImfRgba *)((uintptr_t)halves - before); // NOLINT(performance-no-int-to-ptr)
    if (!ImfInputSetFrameBuffer(file, origin, 1, band->size.width)
        || !ImfInputReadPixels(file, top, top + (int)(band->size.height - 1)))
        return false;
#pragma omp parallel for
    for (size_t i = 0; i < image_area(band->size); i++)
        band->pixels[i] = straighten(halves[i]);
    return true;
}

/* If there are `bands`, each in turn lies at the top of the image. */
static bool decode(Image *image, const ImageBands *bands, ImfInputFile *file, const char *name,
                   Error *err)
{
    if (!(ImfInputChannels(file) & (IMF_WRITE_RGB | IMF_WRITE_Y)))
        return fail(err, "%s: the EXR has no channel R, G, B or Y; export its colours alone", name);
    int left = 0, top = 0, right = 0, bottom = 0;
    ImfHeaderDataWindow(ImfInputHeader(file), &left, &top, &right, &bottom);
    const ImageSize size = {side_of(left, right), side_of(top, bottom)};
    ImfRgba *halves = image_create(image, size, name, err)
                          ? memory_array((size_t)size.width * IMAGE_BAND, sizeof *halves, err)
                          : NULL;
    bool ok = halves;
    for (uint32_t row = 0; ok && row < size.height; row += IMAGE_BAND) {
        const Image band = {{size.width, LESSER(size.height - row, IMAGE_BAND)},
                            image->pixels + (bands ? 0 : (size_t)row * size.width)};
        ok = (decode_band(&band, halves, file, left, top + (int)row) || refuse(name, err))
             && (!bands || bands->take(bands->context, &band, row, size.height, err));
    }
    free(halves);
    return ok;
}

static bool read_exr(Image *image, const ImageBands *bands, Input *in, Error *err)
{
    Bytes bytes = {0};
    if (!find_file(&bytes, image, in, err))
        return false;
    Output copy = {.name = "the copy of an EXR in memory", .fd = memfd_create("exr", MFD_CLOEXEC)};
    if (copy.fd < 0)
        return fail(err, "%s: cannot hold the EXR in memory: %s", in->name, strerror(errno));
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", copy.fd);

    ImfInputFile *file =
        output_write(&copy, bytes.data, bytes.size, err) ? ImfOpenInputFile(path) : NULL;
    const bool ok = file ? decode(image, bands, file, in->name, err) : refuse(in->name, err);
    if (file)
        ImfCloseInputFile(file);
    close(copy.fd);
    input_take(in, bytes.size);
    return ok;
}

static bool is_exr(Bytes start)
{
    return start.size >= 4 && memcmp(start.data, EXR_MAGIC, 4) == 0;
}

bool image_recognise_any(Bytes start)
{
    return is_exr(start) || image_recognise(start);
}

bool image_read_any(Image *image, Input *in, Error *err)
{
    Bytes start = {0};
    if (!input_peek(&start, in, 4, err))
        return false;
    if (!image_recognise_any(start))
        return fail(err, "%s: no picture starts at byte %" PRIu64 "; give an EXR, a PNG or a PFM",
                    in->name, in->offset);
    return is_exr(start) ? read_exr(image, NULL, in, err) : image_read(image, in, err);
}

bool image_read_bands(const ImageBands *bands, Input *in, Error *err)
{
    Image image = {0};
    Bytes start = {0};
    const bool ok =
        input_peek(&start, in, 4, err)
        && (is_exr(start) ? read_exr(&image, bands, in, err)
                          : image_read_any(&image, in, err)
                                && bands->take(bands->context, &image, 0, image.size.height, err));
    image_free(&image);
    return ok;
}
