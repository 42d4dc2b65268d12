#include "stream/chunk.h"

#include <libdeflate.h>
#include <lz4.h>

enum { DEFLATE_LEVEL = 4 };

uint32_t chunk_crc_begin(const ChunkHeader *header, const void *stored)
{
    return header->stored ? libdeflate_crc32(0, stored, header->stored) : 0;
}

uint32_t chunk_crc_end(const ChunkHeader *header, uint32_t begun)
{
    return libdeflate_crc32(begun, header, offsetof(ChunkHeader, crc));
}

bool chunk_is_whole(const ChunkHeader *header, const void *stored)
{
    return chunk_crc_end(header, chunk_crc_begin(header, stored)) == header->crc;
}

uint32_t chunk_pack(void *out, const void *data, uint32_t size, Codec codec)
{
    if (codec == CODEC_NONE || size < 2)
        return 0;
    if (codec == CODEC_LZ4)
        return (uint32_t)LZ4_compress_default(data, out, (int)size, (int)size - 1);

    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    const size_t packed = packer ? libdeflate_zlib_compress(packer, data, size, out, size - 1) : 0;
    libdeflate_free_compressor(packer);
    return (uint32_t)packed;
}

bool chunk_unpack(void *out, const ChunkHeader *header, const void *stored)
{
    if (header->codec == CODEC_LZ4)
        return LZ4_decompress_safe(stored, out, (int)header->stored, (int)header->size)
               == (int)header->size;

    struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
    const bool ok =
        unpacker
        && libdeflate_zlib_decompress(unpacker, stored, header->stored, out, header->size, NULL)
               == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(unpacker);
    return ok;
}
