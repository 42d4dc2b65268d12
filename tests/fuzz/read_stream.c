/* Fuzzes streams of every kind, through the checks that guard the shaders. An input's checksums
 * and chunk numbers are mended first, since a checksum would stop nearly every mutation. */
#include "base/memory.h"
#include "frame/frame.h"
#include "fuzz.h"
#include "scene/scene.h"
#include "splat/cut.h"
#include "stream/chunk.h"

/* A chunk whose codec has this bit is packed by the harness, so that what a mutation changes is
 * its payload. Other packed chunks stay as they are, and try the decompressors. */
enum { PACK_HERE = 4 };

/* `out` has room for the stream. It returns the new size. */
static size_t mend(uint8_t *out, Bytes stream)
{
    size_t from = LESSER(stream.size, STREAM_MAGIC_SIZE + sizeof(uint32_t));
    uint8_t *to = mempcpy(out, stream.data, from);
    for (uint32_t index = 0; stream.size - from >= sizeof(ChunkHeader); index++) {
        ChunkHeader header;
        memcpy(&header, stream.data + from, sizeof header);
        const uint8_t *payload = stream.data + from + sizeof header;
        if (header.stored > stream.size - from - sizeof header)
            break;
        from += sizeof header + header.stored;

        uint8_t *stored = to + sizeof header;
        if (header.codec == CODEC_NONE || header.codec & PACK_HERE) {
            const Packed packed = stream_pack((Codec)(header.codec % PACK_HERE % (CODEC_ZLIB + 1)),
                                              header.tag, payload, header.stored, stored);
            header = packed.header;
            payload = packed.stored;
        }
        memmove(stored, payload, header.stored);
        header.index = index;
        header.crc = chunk_crc_end(&header, chunk_crc_begin(&header, stored));
        memcpy(to, &header, sizeof header);
        to = stored + header.stored;
    }
    return (size_t)((uint8_t *)mempcpy(to, stream.data + from, stream.size - from) - out);
}

static void read_points(StreamReader *reader, Error *err)
{
    Points points = {0};
    while (stream_next_frame(reader, err) && cut_read(&points, reader, 0, err))
        continue;
    points_free(&points);
}

static void read_pictures(StreamReader *reader, Error *err)
{
    Picture picture = {0};
    Image image = {0};
    uint8_t *bytes = NULL;
    size_t capacity = 0;
    while (stream_next_frame(reader, err))
        while (picture_next(&picture, reader, err) && RESERVE(bytes, capacity, picture.size, err)
               && picture_read(bytes, &picture, reader, err))
            picture_compose(&image, &picture, bytes, err);
    image_free(&image);
    free(bytes);
}

static void read_scene(StreamReader *reader, Error *err)
{
    Scene scene = {0};
    if (scene_from_stream(&scene, reader, &(SceneChanges){0}, err))
        fuzz_rehearse(&scene, err);
    scene_free(&scene);
}

bool fuzz_read(Input *in, Error *err)
{
    Bytes given = {0};
    uint8_t *bytes =
        input_peek(&given, in, SIZE_MAX, err) ? memory_array(given.size, 1, err) : NULL;
    if (!bytes)
        return false;
    Input mended;
    fuzz_open(&mended, (Bytes){bytes, mend(bytes, given)});
    free(bytes);

    StreamReader reader = {0};
    if (stream_open(&reader, &mended, STREAM_ANY, NULL, err))
        (reader.head.kind == STREAM_POINTS   ? read_points
         : reader.head.kind == STREAM_FRAMES ? read_pictures
                                             : read_scene)(&reader, err);
    stream_reader_free(&reader);
    input_close(&mended);
    return !err->failed;
}
