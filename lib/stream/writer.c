#include "stream/writer.h"

#include <assert.h>
#include <stdio.h>

#include "base/memory.h"
#include "stream/chunk.h"

/* Small enough to stay in cache between the checksum and the write. */
enum { ARRAY_CHUNK_BYTES = 512 << 10 };

Packed stream_pack(Codec codec, uint32_t tag, const void *data, size_t size, void *room)
{
    assert(size <= STREAM_CHUNK_LIMIT);
    const uint32_t packed = chunk_pack(room, data, (uint32_t)size, codec);
    Packed chunk = {
        .header = {.tag = tag,
                   .codec = packed ? codec : CODEC_NONE,
                   .size = (uint32_t)size,
                   .stored = packed ? packed : (uint32_t)size},
        .stored = packed ? room : data,
    };
    chunk.header.crc = chunk_crc_begin(&chunk.header, chunk.stored);
    return chunk;
}

bool stream_put(StreamWriter *writer, Packed chunk, Error *err)
{
    chunk.header.index = writer->index++;
    chunk.header.crc = chunk_crc_end(&chunk.header, chunk.header.crc);
    return output_write(writer->output, &chunk.header, sizeof chunk.header, err)
           && output_write(writer->output, chunk.stored, chunk.header.stored, err);
}

/* Not compressed, as the container's own chunks never are. */
static bool write_plain(StreamWriter *writer, uint32_t tag, const void *data, size_t size,
                        Error *err)
{
    return stream_put(writer, stream_pack(CODEC_NONE, tag, data, size, NULL), err);
}

static bool write_plain_chunks(StreamWriter *writer, uint32_t tag, const uint8_t *data, size_t size,
                               size_t step, size_t count, Error *err)
{
    for (size_t first = 0; first < count && !err->failed; first += CHUNKS_CHECKED_TOGETHER) {
        Packed chunks[CHUNKS_CHECKED_TOGETHER];
        const size_t end = LESSER(first + CHUNKS_CHECKED_TOGETHER, count);
        uint8_t *room = output_room(writer->output, LESSER(end * step, size) - first * step);
#pragma omp parallel for if (end - first > 2)
        for (size_t i = first; i < end; i++) {
            const size_t part = LESSER(step, size - i * step);
            const void *bytes = size ? data + i * step : NULL;
            if (room && bytes)
                bytes = memcpy(room + (i - first) * step, bytes, part);
            chunks[i - first] = stream_pack(CODEC_NONE, tag, bytes, part, NULL);
        }
        for (size_t i = first; i < end && !err->failed; i++)
            stream_put(writer, chunks[i - first], err);
    }
    return !err->failed;
}

/* Writes `size` bytes as `count` chunks of `step` bytes, the last of them shorter. */
static bool write_chunks(StreamWriter *writer, uint32_t tag, const uint8_t *data, size_t size,
                         size_t step, size_t count, Error *err)
{
    if (writer->codec == CODEC_NONE)
        return write_plain_chunks(writer, tag, data, size, step, count, err);
#pragma omp parallel for ordered schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        const size_t part = LESSER(step, size - i * step);
        void *room = memory_array(part, 1, err);
        Packed chunk = {0};
        if (!err->failed)
            chunk = stream_pack(writer->codec, tag, size ? data + i * step : NULL, part, room);
#pragma omp ordered
        if (!err->failed)
            stream_put(writer, chunk, err);
        free(room);
    }
    return !err->failed;
}

bool stream_write(StreamWriter *writer, uint32_t tag, const void *data, size_t size, Error *err)
{
    return write_chunks(writer, tag, data, size, size, 1, err);
}

bool stream_write_array(StreamWriter *writer, uint32_t tag, const void *items, size_t count,
                        size_t size, Error *err)
{
    const size_t run = DIVIDE_UP(ARRAY_CHUNK_BYTES, size);
    return write_chunks(writer, tag, items, count * size, run * size, DIVIDE_UP(count, run), err);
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
           && write_plain(writer, TAG_HEAD, writer->head_chunk, writer->head_size, err);
}

bool stream_frame(StreamWriter *writer, int32_t number, Error *err)
{
    if (writer->output->numbered) {
        if (!stream_end(writer, err) || !output_frame(writer->output, number, err))
            return false;
        writer->head.first = writer->head.last = number;
    }
    return (writer->index > 0 || write_head(writer, err))
           && write_plain(writer, TAG_FRAME, &number, sizeof number, err);
}

bool stream_end(StreamWriter *writer, Error *err)
{
    const bool ok = writer->index == 0 || write_plain(writer, TAG_END, NULL, 0, err);
    writer->index = 0;
    return ok;
}

void stream_writer_free(StreamWriter *writer)
{
    free(writer->head_chunk);
    writer->head_chunk = NULL;
}
