/* Writing a stream: stream_begin(), then for each frame stream_frame() and its chunks, then
 * stream_end(). A numbered output gets a whole stream for each frame. */
#pragma once

#include "stream/output.h"
#include "stream/stream.h"

/* The caller sets the first three members, and zeroes the rest. */
typedef struct StreamWriter {
    Output *output;
    Codec codec;
    const char *command; /* this stage's line of the history */

    StreamHead head;
    char *head_chunk; /* room for the head, then the commands */
    uint32_t head_size;
    uint32_t index; /* of the next chunk; zero while nothing is written */
} StreamWriter;

/* `history` is the commands of the stream that was read, or NULL. Nothing is written until the
 * first frame, so a failure before it leaves the output empty. */
bool stream_begin(StreamWriter *writer, const StreamHead *head, const char *history, Error *err);

bool stream_frame(StreamWriter *writer, int32_t number, Error *err);

/* One chunk, of at most STREAM_CHUNK_LIMIT bytes. */
bool stream_write(StreamWriter *writer, uint32_t tag, const void *data, size_t size, Error *err);

/* An array of any length, as a run of chunks that each hold whole items, packed on all threads.
 * Where the chunks end depends only on `count` and `size`. */
bool stream_write_array(StreamWriter *writer, uint32_t tag, const void *items, size_t count,
                        size_t size, Error *err);

/* A chunk that lacks only its place in the stream. */
typedef struct Packed {
    ChunkHeader header;
    const void *stored;
} Packed;

/* stream_write() in two steps, of which the first is safe on any thread. The result points into
 * `data` or `room`, which is `size` bytes that only a codec needs. */
Packed stream_pack(Codec codec, uint32_t tag, const void *data, size_t size, void *room);
bool stream_put(StreamWriter *writer, Packed chunk, Error *err);

bool stream_end(StreamWriter *writer, Error *err);

/* Safe on a zeroed writer. */
void stream_writer_free(StreamWriter *writer);
