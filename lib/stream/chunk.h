/* A chunk's checksum and compression. Private to the reader and the writer. */
#pragma once

#include <stddef.h>

#include "stream/stream.h"

/* What a chunk's `crc` should be. */
uint32_t chunk_crc(const ChunkHeader *header, const void *stored);

/* Packs `size` bytes into fewer at `out`, and returns how many; zero if they do not shrink. */
uint32_t chunk_pack(void *out, const void *data, uint32_t size, Codec codec);

/* Fills header->size bytes at `out`; false if the stored bytes do not give exactly that. */
bool chunk_unpack(void *out, const ChunkHeader *header, const void *stored);
