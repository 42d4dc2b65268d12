/* A chunk's checksum and compression. Private to the reader and the writer. */
#pragma once

#include <stddef.h>

#include "stream/stream.h"

/* Threads share the checksums of this many chunks of an array. */
enum { CHUNKS_CHECKED_TOGETHER = 16 };

/* A chunk's `crc` comes in two steps: over the stored bytes, and then over the header. */
uint32_t chunk_crc_begin(const ChunkHeader *header, const void *stored);
uint32_t chunk_crc_end(const ChunkHeader *header, uint32_t begun);

/* Whether its checksum is right. */
bool chunk_is_whole(const ChunkHeader *header, const void *stored);

/* Packs `size` bytes into fewer at `out`, and returns how many; zero if they do not shrink. */
uint32_t chunk_pack(void *out, const void *data, uint32_t size, Codec codec);

/* Fills header->size bytes at `out`; false if the stored bytes do not give exactly that. */
bool chunk_unpack(void *out, const ChunkHeader *header, const void *stored);
