/* The portable float map: a header of text, then rows of floats from the bottom up. */
#include <ctype.h>

#include "base/memory.h"
#include "base/shared.h"
#include "image/codecs.h"

enum { HEADER_LIMIT = 128, BAND_BYTES = 256 << 10 };

typedef struct PfmHeader {
    ImageSize size;
    size_t channels;
    bool big_endian;
} PfmHeader;

bool image_write_pfm(Output *out, const float *pixels, ImageSize size, size_t stride, Error *err)
{
    const size_t width = size.width, band_rows = DIVIDE_UP(BAND_BYTES, width * sizeof(vec3));
    vec3 *band = memory_array(band_rows * width, sizeof *band, err);
    bool ok = band && output_print(out, err, "PF\n%u %u\n-1.0\n", size.width, size.height);
    for (size_t y = size.height; ok && y > 0;) {
        const size_t rows = LESSER(band_rows, y);
        for (size_t row = 0; row < rows; row++) {
            const float *source = pixels + --y * width * stride;
            for (size_t x = 0; x < width; x++)
                memcpy(&band[row * width + x], source + x * stride, sizeof *band);
        }
        ok = output_write(out, band, rows * width * sizeof *band, err);
    }
    free(band);
    return ok;
}

static uint32_t take_side(char **text)
{
    const long side = strtol(*text, text, 10);
    return (uint32_t)LESSER(GREATER(side, 0), INT32_MAX);
}

static bool read_header(PfmHeader *header, Input *in, Error *err)
{
    Bytes start = {0};
    if (!input_peek(&start, in, HEADER_LIMIT, err))
        return false;
    char text[HEADER_LIMIT] = {0}, *rest = text + 2;
    memcpy(text, start.data, LESSER(start.size, sizeof text - 1));

    header->channels = text[1] == 'F' ? 3 : 1;
    header->size.width = take_side(&rest);
    header->size.height = take_side(&rest);
    const double scale = strtod(rest, &rest);
    header->big_endian = scale > 0;
    if (image_area(header->size) == 0 || !isnormal(scale) || !isspace((unsigned char)*rest))
        return fail(err, "%s: the PFM header is damaged; make the file again", in->name);
    /* Just one character ends the header, unless its lines end as on Windows. */
    const bool crlf = strncmp(text + 2, "\r\n", 2) == 0 && strncmp(rest, "\r\n", 2) == 0;
    input_take(in, (size_t)(rest - text) + 1 + crlf);
    return true;
}

static void decode_row(Pixel *out, const uint32_t *words, const PfmHeader *header)
{
    for (size_t x = 0; x < header->size.width; x++) {
        float rgb[3];
        for (size_t c = 0; c < 3; c++) {
            const uint32_t word = header->channels == 3 ? words[3 * x + c] : words[x];
            rgb[c] = uintBitsToFloat(header->big_endian ? __builtin_bswap32(word) : word);
        }
        out[x] = (Pixel){rgb[0], rgb[1], rgb[2], 1};
    }
}

bool image_read_pfm(Image *image, Input *in, Error *err)
{
    PfmHeader header = {0};
    if (!read_header(&header, in, err) || !image_create(image, header.size, in->name, err))
        return false;
    const size_t width = header.size.width;
    uint32_t *row = memory_array(width * header.channels, sizeof *row, err);
    bool ok = row;
    for (size_t y = header.size.height; ok && y-- > 0;) {
        ok = input_read(row, width * header.channels * sizeof *row, in, err);
        if (ok)
            decode_row(image->pixels + y * width, row, &header);
    }
    free(row);
    return ok;
}
