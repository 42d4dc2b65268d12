/* Follows "OpenEXR File Layout". The library's own writer cannot write to a pipe, and deflates
 * with zlib, which is several times slower. */
#include <libdeflate.h>

#include "base/memory.h"
#include "base/room.h"
#include "base/shared.h"
#include "image/exr.h"

enum { BLOCK_ROWS = 16, HEADER_ROOM = 512, TYPE_HALF = 1, TYPE_FLOAT = 2, COMPRESSION_ZIP = 3 };

/* Files hold channels in the order of their names. */
static const char channels[] = "ABGRZ";
enum { CHANNELS = sizeof channels - 1 };

typedef struct Header {
    uint8_t bytes[HEADER_ROOM];
    size_t size;
} Header;

typedef struct Block {
    int32_t row, size;
    uint8_t bytes[];
} Block;

static bool is_float(const ExrPicture *picture, char channel)
{
    return channel == 'Z' || (picture->exact && channel != 'A');
}

static void put(Header *header, const void *data, size_t size)
{
    memcpy(header->bytes + header->size, data, size);
    header->size += size;
}

static void put_attribute(Header *header, const char *name, const char *type, const void *value,
                          size_t size)
{
    put(header, name, strlen(name) + 1);
    put(header, type, strlen(type) + 1);
    put(header, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    put(header, value, size);
}

static Header header_for(const ExrPicture *picture)
{
    Header list = {0};
    for (const char *channel = channels; *channel; channel++) {
        const int32_t about[] = {is_float(picture, *channel) ? TYPE_FLOAT : TYPE_HALF, 0, 1, 1};
        put(&list, (char[]){*channel, 0}, 2);
        put(&list, about, sizeof about);
    }
    put(&list, "", 1);

    const uint32_t window[] = {0, 0, picture->size.width - 1, picture->size.height - 1};
    Header header = {0};
    put(&header, EXR_MAGIC "\2\0\0\0", 8);
    put_attribute(&header, "channels", "chlist", list.bytes, list.size);
    put_attribute(&header, "compression", "compression", &(uint8_t){COMPRESSION_ZIP}, 1);
    put_attribute(&header, "dataWindow", "box2i", window, sizeof window);
    put_attribute(&header, "displayWindow", "box2i", window, sizeof window);
    put_attribute(&header, "lineOrder", "lineOrder", "", 1);
    put_attribute(&header, "pixelAspectRatio", "float", &(float){1}, sizeof(float));
    put_attribute(&header, "screenWindowCenter", "v2f", &vec2(0, 0), sizeof(vec2));
    put_attribute(&header, "screenWindowWidth", "float", &(float){1}, sizeof(float));
    put(&header, "", 1);
    return header;
}

/* Appends one row of one channel, and returns its end. */
static uint16_t *lay_row(uint16_t *out, const ExrPicture *picture, size_t row, size_t channel)
{
    const size_t width = picture->size.width, stride = channels[channel] == 'Z' ? 1 : 4;
    const float *values = channels[channel] == 'Z'
                              ? picture->depths + row * width
                              : (const float *)(picture->pixels + row * width) + (3 - channel);
    if (is_float(picture, channels[channel])) {
        for (size_t x = 0; x < width; x++)
            memcpy(out + 2 * x, values + x * stride, sizeof(float));
        return out + 2 * width;
    }
#pragma omp simd
    for (size_t x = 0; x < width; x++)
        out[x] = (uint16_t)float_to_half(values[4 * x]);
    return out + width;
}

/* Even bytes, then odd ones, each as its difference from the one before. */
static void predict(uint8_t *out, const uint16_t *pairs, size_t count)
{
    out[0] = (uint8_t)pairs[0];
    out[count] = (uint8_t)((pairs[0] >> 8) - pairs[count - 1] + 128);
#pragma omp simd
    for (size_t i = 1; i < count; i++) {
        out[i] = (uint8_t)(pairs[i] - pairs[i - 1] + 128);
        out[count + i] = (uint8_t)((pairs[i] >> 8) - (pairs[i - 1] >> 8) + 128);
    }
}

/* `scratch` is twice as large as the block's bytes. A block that does not shrink stays plain. */
static void pack_block(Block *block, uint32_t row, const ExrPicture *picture, uint16_t *scratch,
                       struct libdeflate_compressor *packer)
{
    uint16_t *end = scratch;
    for (size_t y = row; y < LESSER(row + BLOCK_ROWS, picture->size.height); y++)
        for (size_t channel = 0; channel < CHANNELS; channel++)
            end = lay_row(end, picture, y, channel);
    const size_t count = (size_t)(end - scratch), plain = count * sizeof *end;
    predict((uint8_t *)end, scratch, count);
    const size_t packed = libdeflate_zlib_compress(packer, end, plain, block->bytes, plain - 1);
    if (!packed)
        memcpy(block->bytes, scratch, plain);
    *block = (Block){(int32_t)row, (int32_t)(packed ? packed : plain)};
}

static bool pack_blocks(uint8_t *blocks, size_t count, size_t room, const ExrPicture *picture,
                        Error *err)
{
#pragma omp parallel
    {
        uint16_t *scratch = memory_array(2, room, err);
        struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
        if (!packer)
            room_lacks(0x1p18, " for an EXR", err);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < count; i++)
            if (scratch && packer)
                pack_block((Block *)(blocks + i * room), (uint32_t)i * BLOCK_ROWS, picture, scratch,
                           packer);
        libdeflate_free_compressor(packer);
        free(scratch);
    }
    return !err->failed;
}

bool image_write_exr(Output *out, const ExrPicture *picture, Error *err)
{
    const Header header = header_for(picture);
    const size_t count = DIVIDE_UP(picture->size.height, BLOCK_ROWS);
    const size_t room = sizeof(Block) + sizeof(float) * CHANNELS * BLOCK_ROWS * picture->size.width;
    uint8_t *blocks = memory_array(count, room, err);
    uint64_t *offsets = memory_array(count + 1, sizeof *offsets, err);
    bool ok = blocks && offsets && pack_blocks(blocks, count, room, picture, err);
    if (ok) {
        offsets[0] = header.size + count * sizeof *offsets;
        for (size_t i = 0; i < count; i++)
            offsets[i + 1] =
                offsets[i] + sizeof(Block) + (size_t)((Block *)(blocks + i * room))->size;
    }
    ok = ok && output_write(out, header.bytes, header.size, err)
         && output_write(out, offsets, count * sizeof *offsets, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = output_write(out, blocks + i * room, offsets[i + 1] - offsets[i], err);
    free(offsets);
    free(blocks);
    return ok;
}
