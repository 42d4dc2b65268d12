#include "stream/writer.h"

#include <assert.h>
#include <stdio.h>

#include "base/memory.h"
#include "stream/chunk.h"

/* Small enough to stay in cache between the checksum and the write. */
enum { ARRAY_CHUNK_BYTES = 512 << 10 };

/* A chunk that is ready to be written. */
typedef struct Packed {
    ChunkHeader header;
    const void *stored;
    void *buffer;
} Packed;

static bool pack(Packed *out, ChunkHeader header, const void *data, Error *err)
{
    *out = (Packed){.stored = data};
    header.stored = header.size;
    if (header.codec != CODEC_NONE) {
        out->buffer = memory_array(header.size, 1, err);
        if (!out->buffer)
            return false;
        const uint32_t packed = chunk_pack(out->buffer, data, header.size, (Codec)header.codec);
        if (packed) {
            out->stored = out->buffer;
            header.stored = packed;
        } else {
            header.codec = CODEC_NONE;
        }
    }
    header.crc = chunk_crc(&header, out->stored);
    out->header = header;
    return true;
}

/* Writes `size` bytes as `count` chunks of `step` bytes, the last of them shorter. */
static bool write_chunks(StreamWriter *writer, ChunkHeader header, const uint8_t *data, size_t size,
                         size_t step, size_t count, Error *err)
{
#pragma omp parallel for ordered schedule(dynamic) \
    firstprivate(header) if (count > 1 && header.codec)
    for (size_t i = 0; i < count; i++) {
        header.index = writer->index + (uint32_t)i;
        header.size = (uint32_t)LESSER(step, size - i * step);
        Packed chunk = {0};
        const bool ok = !err->failed && pack(&chunk, header, size ? data + i * step : NULL, err);
#pragma omp ordered
        if (ok && !err->failed && output_write(writer->output, &chunk.header, sizeof header, err))
            output_write(writer->output, chunk.stored, chunk.header.stored, err);
        free(chunk.buffer);
    }
    writer->index += (uint32_t)count;
    return !err->failed;
}

/* The container's own chunks are never compressed. */
static bool write_mark(StreamWriter *writer, uint32_t tag, const void *data, size_t size,
                       Error *err)
{
    return write_chunks(writer, (ChunkHeader){.tag = tag}, data, size, size, 1, err);
}

bool stream_write(StreamWriter *writer, uint32_t tag, const void *data, size_t size, Error *err)
{
    assert(size <= STREAM_CHUNK_LIMIT);
    const ChunkHeader header = {.tag = tag, .codec = writer->codec};
    return write_chunks(writer, header, data, size, size, 1, err);
}

bool stream_write_array(StreamWriter *writer, uint32_t tag, const void *items, size_t count,
                        size_t size, Error *err)
{
    const ChunkHeader header = {.tag = tag, .codec = writer->codec};
    const size_t run = DIVIDE_UP(ARRAY_CHUNK_BYTES, size);
    return write_chunks(writer, header, items, count * size, run * size, DIVIDE_UP(count, run),
                        err);
}

bool stream_begin(StreamWriter *writer, const StreamHead *head, const char *history, Error *err)
{
    history = history ? history : "";
    const size_t text_size = strlen(history) + strlen(writer->command) + 1;
    if (text_size > STREAM_COMMANDS_LIMIT)
        return fail(err, "the commands that made this stream pass the limit of %d bytes",
                    STREAM_COMMANDS_LIMIT);
    writer->head = *head;
    writer->head_size = (uint32_t)(sizeof *head + text_size);
    writer->head_chunk = memory_array(writer->head_size + 1, 1, err);
    if (!writer->head_chunk)
        return false;
    snprintf(writer->head_chunk + sizeof *head, text_size + 1, "%s%s\n", history, writer->command);
    return output_allow_binary(writer->output, err);
}

static bool write_head(StreamWriter *writer, Error *err)
{
    const struct {
        char magic[STREAM_MAGIC_SIZE];
        uint32_t version;
    } start = {STREAM_MAGIC, STREAM_VERSION};
    memcpy(writer->head_chunk, &writer->head, sizeof writer->head);
    return output_write(writer->output, &start, sizeof start, err)
           && write_mark(writer, TAG_HEAD, writer->head_chunk, writer->head_size, err);
}

bool stream_frame(StreamWriter *writer, int32_t number, Error *err)
{
    if (writer->output->numbered) {
        if (!stream_end(writer, err) || !output_frame(writer->output, number, err))
            return false;
        writer->head.first = writer->head.last = number;
    }
    return (writer->index > 0 || write_head(writer, err))
           && write_mark(writer, TAG_FRAME, &number, sizeof number, err);
}

bool stream_end(StreamWriter *writer, Error *err)
{
    const bool ok = writer->index == 0 || write_mark(writer, TAG_END, NULL, 0, err);
    writer->index = 0;
    return ok;
}

void stream_writer_free(StreamWriter *writer)
{
    free(writer->head_chunk);
    writer->head_chunk = NULL;
}
