/* Writes PNG on all threads: bands of rows are deflated apart, each to a whole byte, and joined as
 * the chunks of one zlib stream. */
#include <arpa/inet.h>
#include <libdeflate.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"
#include "base/room.h"
#include "image/image.h"

enum { BAND_BYTES = 128 << 10, CHUNK_OVERHEAD = 12, FILTER_UP = 2, TYPE_RGB = 2, TYPE_RGBA = 6 };

typedef struct Source {
    const uint8_t *pixels;
    ImageSize size;
    size_t channels;
} Source;

typedef struct Band {
    uint8_t *chunk;
    size_t size, plain_size;
    uint32_t adler;
} Band;

/* Puts the length, the type and the checksum around a payload that lies 8 bytes in. */
static size_t seal(uint8_t *chunk, const char *type, size_t size)
{
    memcpy(chunk, &(uint32_t){htonl((uint32_t)size)}, 4);
    memcpy(chunk + 4, type, 4);
    memcpy(chunk + 8 + size, &(uint32_t){htonl(libdeflate_crc32(0, chunk + 4, size + 4))}, 4);
    return size + CHUNK_OVERHEAD;
}

static bool write_small(Output *out, const char *type, const void *data, size_t size, Error *err)
{
    uint8_t chunk[CHUNK_OVERHEAD + 16];
    memcpy(chunk + 8, data, size);
    return output_write(out, chunk, seal(chunk, type, size), err);
}

/* Each pixel stores four bytes, so one byte after the row must be there to spoil. */
static void filter_row(uint8_t *out, const Source *source, size_t y)
{
    const uint8_t *row = source->pixels + y * source->size.width * 4;
    *out++ = FILTER_UP;
    for (size_t x = 0; x < source->size.width; x++) {
        uint8_t __attribute__((vector_size(4))) pixel, above = {0};
        memcpy(&pixel, row + 4 * x, 4);
        if (y > 0)
            memcpy(&above, row + 4 * x - (size_t)4 * source->size.width, 4);
        pixel -= above;
        memcpy(out + x * source->channels, &pixel, 4);
    }
}

/* Renders are smooth under a little noise, where searching for matches gains almost nothing over
 * runs and a Huffman code. */
static void pack_band(Band *band, const Source *source, size_t top, size_t rows, Error *err)
{
    const size_t row_size = 1 + source->size.width * source->channels;
    const size_t size = rows * row_size, room = size + size / 4 + 64;
    uint8_t *plain = memory_array(size + 1, 1, err);
    *band = (Band){memory_array(room + CHUNK_OVERHEAD, 1, err), .plain_size = size};
    z_stream packer = {0};
    if (plain && band->chunk
        && deflateInit2(&packer, 1, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) == Z_OK) {
        for (size_t y = 0; y < rows; y++)
            filter_row(plain + y * row_size, source, top + y);
        band->adler = libdeflate_adler32(1, plain, size);
        packer.next_in = plain, packer.avail_in = (uInt)size;
        packer.next_out = band->chunk + 8, packer.avail_out = (uInt)room;
        deflate(&packer, top + rows == source->size.height ? Z_FINISH : Z_SYNC_FLUSH);
        band->size = seal(band->chunk, "IDAT", packer.total_out);
        deflateEnd(&packer);
    } else {
        room_lacks(0x1p18, " for a PNG", err); /* as zconf.h reckons it */
    }
    free(plain);
}

static bool write_start(Output *out, ImageSize size, bool with_alpha, Error *err)
{
    const struct {
        uint32_t width, height;
        uint8_t depth, type, methods[3];
    } header = {htonl(size.width), htonl(size.height), 8, with_alpha ? TYPE_RGBA : TYPE_RGB, {0}};
    return output_write(out, "\x89PNG\r\n\x1a\n", 8, err)
           && write_small(out, "IHDR", &header, 13, err) && write_small(out, "sRGB", "", 1, err)
           && write_small(out, "IDAT", "\x78\x01", 2, err);
}

bool image_write_png(Output *out, const void *pixels, ImageSize size, bool with_alpha, Error *err)
{
    const Source source = {pixels, size, with_alpha ? 4 : 3};
    const size_t rows = DIVIDE_UP(BAND_BYTES, size.width * source.channels);
    const size_t count = DIVIDE_UP(size.height, rows);
    Band *bands = memory_array(count, sizeof *bands, err);
    if (!bands)
        return false;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++)
        pack_band(&bands[i], &source, i * rows, LESSER(rows, size.height - i * rows), err);

    bool ok = !err->failed && write_start(out, size, with_alpha, err);
    uLong adler = 1;
    for (const Band *band = bands; band < bands + count; band++) {
        ok = ok && output_write(out, band->chunk, band->size, err);
        adler = adler32_combine(adler, band->adler, (z_off_t)band->plain_size);
        free(band->chunk);
    }
    free(bands);
    return ok && write_small(out, "IDAT", &(uint32_t){htonl((uint32_t)adler)}, 4, err)
           && write_small(out, "IEND", "", 0, err);
}
