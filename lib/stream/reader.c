#include "stream/reader.h"

#include <inttypes.h>

#include "base/memory.h"

bool stream_recognise(Bytes start)
{
    return start.size > 0
           && memcmp(start.data, STREAM_MAGIC, LESSER(start.size, STREAM_MAGIC_SIZE)) == 0;
}

bool stream_invalid(const StreamReader *reader, const char *what, Error *err)
{
    return input_invalid(reader->input, what, err);
}

static bool stream_claim(Claim *claim, void *out, StreamReader *reader, bool is_for_later,
                         Error *err)
{
    reader->unread = false;
    return claim_take(claim, out, &reader->chunk, reader->input, is_for_later, err);
}

bool stream_read(void *out, StreamReader *reader, Error *err)
{
    Claim claim;
    return stream_claim(&claim, out, reader, false, err) && claim_redeem(&claim, out, err);
}

bool stream_defer(Backlog *backlog, void *array, size_t offset, StreamReader *reader, Error *err)
{
    Claim claim;
    return stream_claim(&claim, (uint8_t *)array + offset, reader, true, err)
           && backlog_add(backlog, &claim, array, offset, err);
}

const void *stream_load(StreamReader *reader, Error *err)
{
    return RESERVE(reader->payload, reader->payload_capacity, reader->chunk.size + 1, err)
                   && stream_read(reader->payload, reader, err)
               ? reader->payload
               : NULL;
}

/* Checks what is left of the current chunk, and reads the next one's header. */
static bool advance(StreamReader *reader, Error *err)
{
    ChunkHeader *chunk = &reader->chunk;
    if ((reader->unread && !stream_load(reader, err))
        || !input_read(chunk, sizeof *chunk, reader->input, err))
        return false;
    reader->unread = true;
    return (chunk->index == reader->index++ && chunk->codec <= CODEC_ZLIB
            && chunk->size <= STREAM_CHUNK_LIMIT && chunk->stored <= STREAM_CHUNK_LIMIT
            && (chunk->codec != CODEC_NONE || chunk->stored == chunk->size))
           || input_damaged(reader->input, err);
}

/* A chunk that is out of place may be one that is damaged, which is the better thing to say. */
static bool misplaced(StreamReader *reader, Error *err)
{
    return !err->failed && (!reader->unread || stream_load(reader, err))
           && stream_invalid(reader, "a chunk that is missing, misplaced or of the wrong size",
                             err);
}

static bool wrong_kind(const Input *input, uint32_t kind, uint32_t wanted, Error *err)
{
    char stages[128];
    stream_stages_between(stages, sizeof stages, kind, wanted);
    if (kind == 0 && wanted == STREAM_BRICKS)
        return fail(err, "%s: not a stream; run a sculpt through sdf-eval --emit bricks first",
                    input->name);
    if (kind == 0 && wanted & STREAM_SCENE)
        return fail(
            err, "%s: not a stream; run a scene through splat-scene first, or a sculpt through %s",
            input->name, stages);
    if (kind == 0)
        return fail(err,
                    "%s: not a stream; run a sculpt through %s first (for a scan, "
                    "splat-convert in place of sdf-eval)",
                    input->name, stages);
    if (*stages)
        return fail(err, "%s: a %s stream; run it through %s first", input->name,
                    stream_kind_name(kind), stages);
    char kinds[128];
    stream_list_kinds(kinds, sizeof kinds, wanted);
    return fail(err, "%s: a %s stream, but this stage reads %s; %s", input->name,
                stream_kind_name(kind), kinds,
                wanted == STREAM_BRICKS ? "make them with sdf-eval --emit bricks"
                : kind == STREAM_BRICKS ? "run sdf-eval without --emit bricks"
                                        : "it is already past this stage");
}

static bool read_head(StreamReader *reader, Error *err)
{
    if (!advance(reader, err))
        return false;
    if (reader->chunk.tag != TAG_HEAD || reader->chunk.size < sizeof reader->head)
        return misplaced(reader, err);
    const char *payload = stream_load(reader, err);
    if (!payload)
        return false;
    memcpy(&reader->head, payload, sizeof reader->head);
    const size_t text_size = reader->chunk.size - sizeof reader->head;
    reader->commands = memory_zeroed(text_size + 1, 1, err);
    if (!reader->commands)
        return false;
    memcpy(reader->commands, payload + sizeof reader->head, text_size);
    reader->first = reader->head.first;
    reader->last = reader->head.last;
    return stream_head_is_possible(&reader->head)
           || stream_invalid(reader, "an impossible head", err);
}

bool stream_open(StreamReader *reader, Input *input, uint32_t kinds, const FrameList *wanted,
                 Error *err)
{
    static const FrameList all = {0};
    *reader = (StreamReader){.input = input, .wanted = wanted ? wanted : &all};

    Bytes start = {0};
    if (!input_peek(&start, input, STREAM_MAGIC_SIZE, err))
        return false;
    if (start.size == 0)
        return fail(err, "%s: it is empty; check that the stage before succeeded", input->name);
    if (!stream_recognise(start))
        return wrong_kind(input, 0, kinds, err);

    uint32_t words[3] = {0};
    if (!input_read(words, sizeof words, input, err))
        return false;
    if (words[2] > STREAM_VERSION)
        return fail(err,
                    "%s: a stream of format %" PRIu32 ", but this release reads format %d; "
                    "use a newer Impasto",
                    input->name, words[2], STREAM_VERSION);
    if (words[2] == 0)
        return input_damaged(reader->input, err);

    return read_head(reader, err)
           && (reader->head.kind & kinds || wrong_kind(input, reader->head.kind, kinds, err))
           && frames_narrow(&reader->head.first, &reader->head.last, reader->wanted, input->name,
                            err);
}

static bool is_mark(uint32_t tag)
{
    return tag == TAG_FRAME || tag == TAG_PART || tag == TAG_END;
}

bool stream_next_chunk(StreamReader *reader, Error *err)
{
    if (err->failed || reader->held || !advance(reader, err))
        return false;
    reader->held = is_mark(reader->chunk.tag);
    return !reader->held;
}

/* Nothing may follow the end mark: two streams joined with cat are not one. */
static void check_end(StreamReader *reader, Error *err)
{
    Bytes rest = {0};
    if (!reader->unread || !stream_load(reader, err) || !input_peek(&rest, reader->input, 1, err))
        return;
    if (rest.size > 0)
        error_record(
            err, "%s: more follows the stream's end at byte %" PRIu64 "; give one stream at a time",
            reader->input->name, reader->input->offset);
    else if (!reader->in_frame)
        stream_invalid(reader, "no frame", err);
}

/* A frame that was asked for by number must not be skipped by the stream. */
static bool check_none_skipped(const StreamReader *reader, int32_t next, Error *err)
{
    const int32_t due = frames_next(reader->wanted, reader->in_frame ? reader->frame + 1 : 0);
    return reader->wanted->run_count == 0 || due >= next
           || fail(err, "%s: there is no frame %d; leave it out of --frames", reader->input->name,
                   due);
}

static bool enter_frame(StreamReader *reader, Error *err)
{
    int32_t number = 0;
    if (reader->chunk.size != sizeof number)
        return misplaced(reader, err);
    if (!stream_read(&number, reader, err))
        return false;
    if (number < (reader->in_frame ? reader->frame + 1 : reader->first) || number > reader->last)
        return stream_invalid(reader, "a frame that is out of order or of range", err);
    if (!check_none_skipped(reader, number, err))
        return false;
    reader->in_frame = true;
    reader->frame = number;
    return true;
}

/* Passes over chunks up to a mark, and enters the frame if it begins one. False at the end. */
static bool next_mark(StreamReader *reader, Error *err)
{
    while (stream_next_chunk(reader, err))
        continue;
    if (err->failed)
        return false;
    if (reader->chunk.tag == TAG_END) {
        check_end(reader, err);
        check_none_skipped(reader, FRAME_NONE, err);
        return false;
    }
    reader->held = false;
    return reader->chunk.tag != TAG_FRAME || enter_frame(reader, err);
}

bool stream_next_frame(StreamReader *reader, Error *err)
{
    while (next_mark(reader, err))
        if (reader->chunk.tag == TAG_FRAME
            && (reader->visits_all || frames_next(reader->wanted, reader->frame) == reader->frame))
            return true;
    return false;
}

bool stream_next_part(void *out, size_t size, StreamReader *reader, Error *err)
{
    while (next_mark(reader, err))
        if (reader->chunk.tag == TAG_PART)
            return reader->chunk.size == size ? stream_read(out, reader, err)
                                              : misplaced(reader, err);
    return false;
}

int32_t stream_foresee(StreamReader *reader, Error *err)
{
    ChunkHeader chunk = {0};
    Bytes ahead = {0};
    size_t end = 0;
    while (!is_mark(chunk.tag)) {
        if (!input_peek(&ahead, reader->input, end + sizeof chunk, err)
            || ahead.size < end + sizeof chunk)
            return FRAME_NONE;
        memcpy(&chunk, ahead.data + end, sizeof chunk);
        if (chunk.stored > STREAM_CHUNK_LIMIT)
            return FRAME_NONE;
        end += sizeof chunk + chunk.stored;
    }
    int32_t frame = FRAME_NONE;
    if (chunk.tag != TAG_END && chunk.codec == CODEC_NONE && chunk.stored >= sizeof frame
        && input_peek(&ahead, reader->input, end, err) && ahead.size >= end)
        memcpy(&frame, ahead.data + end - sizeof frame, sizeof frame);
    return frame;
}

static bool move_to(size_t size, uint32_t tag, StreamReader *reader, Error *err)
{
    return (stream_next_chunk(reader, err) && reader->chunk.tag == tag
            && reader->chunk.size == size)
           || misplaced(reader, err);
}

bool stream_expect(void *out, size_t size, uint32_t tag, StreamReader *reader, Error *err)
{
    return move_to(size, tag, reader, err) && stream_read(out, reader, err);
}

bool stream_expect_claim(Claim *claim, void *out, size_t size, uint32_t tag, StreamReader *reader,
                         Error *err)
{
    return move_to(size, tag, reader, err) && stream_claim(claim, out, reader, true, err);
}

bool stream_expect_array(void *out, size_t size, uint32_t tag, StreamReader *reader, Error *err)
{
    Backlog backlog = {0};
    size_t done = 0;
    while (done < size && stream_next_chunk(reader, err) && reader->chunk.tag == tag
           && reader->chunk.size <= size - done && stream_defer(&backlog, out, done, reader, err))
        done += reader->chunk.size;
    return backlog_clear(&backlog, out, err) && (done == size || misplaced(reader, err));
}

double stream_progress(const StreamReader *reader, double done)
{
    const StreamHead *head = &reader->head;
    return (reader->frame - head->first + done) / (head->last - head->first + 1);
}

void stream_reader_free(StreamReader *reader)
{
    free(reader->commands);
    free(reader->payload);
    *reader = (StreamReader){0};
}
