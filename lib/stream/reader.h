/* Reading a stream. The two loops end on failure too, so test `err->failed` after each:
 *
 *     while (stream_next_frame(reader, err))
 *         while (stream_next_chunk(reader, err))
 *             if (reader->chunk.tag == TAG_WANTED) stream_read(...);
 *
 * Chunks that are not read are still checked, and a stream is known to be whole only once
 * stream_next_frame() has reached its end. A checksum shows accidents, not lies: whoever reads
 * a payload must still check what it holds. */
#pragma once

#include "stream/claim.h"
#include "stream/frames.h"

typedef struct StreamReader {
    Input *input;
    StreamHead head; /* its range is narrowed to the wanted frames */
    char *commands;  /* a line each */
    int32_t frame;   /* the current one's number */
    ChunkHeader chunk;
    bool visits_all; /* set it to stop at unwanted frames too, which later ones may build on */

    const FrameList *wanted;
    int32_t first, last; /* the stream's own range */
    bool in_frame;       /* a frame has begun */
    bool unread;         /* the current chunk's payload is still in the input */
    bool held;           /* the current chunk is the mark that ended a frame */
    uint32_t index;      /* that the next chunk should have */
    uint8_t *payload;
    size_t payload_capacity;
} StreamReader;

/* Whether an input that starts with these bytes is a stream. */
bool stream_recognise(Bytes start);

/* Reads the head. Any kind but those in `kinds` is an error that names the missing stage.
 * Frames not in `wanted` will be passed over; NULL wants all. Both pointers are kept. */
bool stream_open(StreamReader *reader, Input *input, uint32_t kinds, const FrameList *wanted,
                 Error *err);

/* Moves to the next wanted frame. False at the end of the stream. */
bool stream_next_frame(StreamReader *reader, Error *err);

/* Moves to the frame's next chunk, whose tag and size are then in reader->chunk. False at the
 * end of the frame. */
bool stream_next_chunk(StreamReader *reader, Error *err);

/* Moves to the next mark that divides a frame, in this frame or a later one, and reads its `size`
 * bytes. To stream_next_chunk(), each part is a frame. False at the end of the stream. */
bool stream_next_part(void *out, size_t size, StreamReader *reader, Error *err);

/* At the start of a frame or part: the frame number in the mark that ends it, found by holding all
 * before it in memory. FRAME_NONE if there is none. It is not checked until the mark is read. */
int32_t stream_foresee(StreamReader *reader, Error *err);

/* Reads the current chunk's payload into reader->chunk.size bytes of the caller's. */
bool stream_read(void *out, StreamReader *reader, Error *err);

/* The same, so many bytes into an array, and complete only once the backlog is clear. */
bool stream_defer(Backlog *backlog, void *array, size_t offset, StreamReader *reader, Error *err);

/* The same, into the reader's own memory, which lasts until its next call. NULL on failure. */
const void *stream_load(StreamReader *reader, Error *err);

/* Reads the next chunk, which must have this tag and size. */
bool stream_expect(void *out, size_t size, uint32_t tag, StreamReader *reader, Error *err);

/* The same, but it leaves a claim to be redeemed. */
bool stream_expect_claim(Claim *claim, void *out, size_t size, uint32_t tag, StreamReader *reader,
                         Error *err);

/* Reads what stream_write_array() wrote: as many next chunks of this tag as fill `size` bytes. */
bool stream_expect_array(void *out, size_t size, uint32_t tag, StreamReader *reader, Error *err);

/* Fails, saying that the stream holds something impossible, such as "a radius of zero". */
bool stream_invalid(const StreamReader *reader, const char *what, Error *err);

/* The share of the head's range that lies before the current frame, plus `done` of that frame. */
double stream_progress(const StreamReader *reader, double done);

/* Safe on a zeroed reader. It leaves the Input open. */
void stream_reader_free(StreamReader *reader);
