#include "scene/pack.h"

#include "base/memory.h"
#include "scene/worlds.h"

enum {
    TAG_CONTENTS = TAG('S', 'C', 'E', 'N'),
    TAG_WORLD = TAG('W', 'R', 'L', 'D'),
    TAG_TEXT = TAG('T', 'E', 'X', 'T'),
    TAG_ASSET = TAG('A', 'S', 'E', 'T'),
    TAG_IMAGE = TAG('I', 'M', 'A', 'G'),
    TAG_RADIANCE = TAG('R', 'A', 'D', 'I'),
    TAG_PIXELS = TAG('P', 'I', 'X', 'L'),
};

typedef struct Contents {
    uint32_t text_size, assets, instances;
} Contents;

static bool write_text(StreamWriter *writer, const Scene *scene, Error *err)
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    /* The first line is the automatic camera, which a reader has already. */
    const Statement *lines = scene->text.statements;
    for (size_t i = scene->shots->camera == lines && lines->values ? 0 : 1;
         memory && i < scene->text.count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s%u",
                 line_kind(&lines[i]) == LINE_WORLD ? WORLD_NAME : PACK_NAME, scene->assets[i]);
        text_print(memory, &lines[i], name);
    }
    if (!memory || fclose(memory) != 0)
        error_record(err, "out of memory for the scene's text");
    else if (size > TEXT_BYTES_LIMIT)
        error_record(err, "the scene's text passes the limit of %d bytes", TEXT_BYTES_LIMIT);

    const Contents contents = {(uint32_t)size, (uint32_t)scene->store->asset_count,
                               (uint32_t)scene->instance_count};
    const bool ok = !err->failed
                    && stream_write(writer, scene->number ? TAG_WORLD : TAG_CONTENTS, &contents,
                                    sizeof contents, err)
                    && stream_write_array(writer, TAG_TEXT, text, size, 1, err);
    free(text);
    return ok;
}

static bool write_asset(StreamWriter *writer, const Asset *asset, Error *err)
{
    const Image *image = &asset->image;
    const Radiance *radiance = &asset->radiance;
    if (!stream_write(writer, TAG_ASSET, &asset->head, sizeof asset->head, err))
        return false;
    if (radiance->texels)
        return stream_write(writer, TAG_RADIANCE, &radiance->size, sizeof radiance->size, err)
               && stream_write_array(writer, TAG_PIXELS, radiance->texels,
                                     image_area(radiance->size), sizeof(uint32_t), err);
    return asset->reader
           || (stream_write(writer, TAG_IMAGE, &image->size, sizeof image->size, err)
               && stream_write_array(writer, TAG_PIXELS, image->pixels, image_area(image->size),
                                     sizeof(Pixel), err));
}

/* Up to the next mark. */
static bool copy_chunks(StreamWriter *writer, StreamReader *reader, Error *err)
{
    while (stream_next_chunk(reader, err)) {
        const void *payload = stream_load(reader, err);
        if (payload)
            stream_write(writer, reader->chunk.tag, payload, reader->chunk.size, err);
    }
    return !err->failed;
}

/* Copies an asset's stored frames, up to the one that stands for `frame`; and from a pack, those of
 * others that come before it. */
static bool write_parts(StreamWriter *writer, Store *store, uint32_t index, int32_t frame,
                        Error *err)
{
    Asset *asset = &store->assets[index];
    const bool packed = index < store->packed_count;
    while (asset->reader && asset->unread <= frame && !err->failed) {
        PartMark mark = {index, asset->unread};
        if (packed && !store_begin_part(&mark, store, err))
            return stream_invalid(store->pack, "a model that lacks one of its frames", err);
        if (stream_write(writer, TAG_PART, &mark, sizeof mark, err)
            && copy_chunks(writer, asset->reader, err)
            && (packed ? store_end_part(mark, store, err) : store_advance(asset, err)))
            stream_write(writer, TAG_PART,
                         &(PartMark){mark.asset, store->assets[mark.asset].unread}, sizeof mark,
                         err);
    }
    return !err->failed;
}

/* Writes what one world needs for a frame, which is begun unless it is `*begun`. False if there is
 * nothing left that the world could need. */
static bool write_needs(StreamWriter *writer, int32_t *begun, const Scene *scene, int32_t frame,
                        Error *err)
{
    bool unread = false;
    for (const SceneInstance *instance = scene->instances;
         instance < scene->instances + scene->changing_count && !err->failed; instance++) {
        const Asset *asset = &scene->store->assets[instance->asset];
        if (asset->unread > asset->head.last)
            continue;
        unread = true;
        const int32_t shown = scene_model_frame(scene, instance, frame);
        if (shown >= asset->unread
            && (*begun == frame || stream_frame(writer, *begun = frame, err)))
            write_parts(writer, scene->store, instance->asset, shown, err);
    }
    return unread;
}

static bool write_sequences(StreamWriter *writer, const Scene *scene, Error *err)
{
    int32_t begun = scene->first;
    bool unread = true;
    for (int32_t frame = scene->first; frame <= scene->last && unread && !err->failed; frame++) {
        unread = false;
        for (uint32_t i = 0; i < scene->worlds->count; i++)
            unread |= write_needs(writer, &begun, scene->worlds->scenes[i], frame, err);
    }
    return !err->failed;
}

bool pack_begin(StreamWriter *writer, const Scene *scene, const char *history, Error *err)
{
    if (writer->output->numbered)
        return fail(err,
                    "%s: a scene is one file for all its frames; leave the frame number out of -o",
                    writer->output->pattern);
    const StreamHead head = {STREAM_SCENE, scene->first, scene->last,
                             .fps = (float)scene->text.fps};
    return stream_begin(writer, &head, history, err);
}

bool pack_write(StreamWriter *writer, Scene *scene, Error *err)
{
    Store *store = scene->store;
    bool ok = pack_begin(writer, scene, NULL, err) && stream_frame(writer, scene->first, err);
    for (uint32_t i = 1; ok && i <= scene->worlds->count; i++) /* its own comes last */
        ok = write_text(writer, scene->worlds->scenes[i % scene->worlds->count], err);
    for (uint32_t i = 0; ok && i < store->asset_count; i++)
        ok = write_asset(writer, &store->assets[i], err);
    for (uint32_t i = 0; ok && i < store->asset_count; i++)
        if (store->assets[i].head.first == store->assets[i].head.last)
            ok = write_parts(writer, store, i, store->assets[i].head.first, err);
    ok = ok && write_sequences(writer, scene, err);
    /* The scene shows no more frames, but a change to it may. */
    for (uint32_t i = 0; ok && i < store->asset_count; i++)
        ok = write_parts(writer, store, i, store->assets[i].head.last, err);
    return ok && store_drain(store, err);
}

bool pack_write_baked(StreamWriter *writer, const Baked *bakes, size_t count, StreamReader *reader,
                      Error *err)
{
    bool ok = stream_next_frame(reader, err) && stream_frame(writer, reader->frame, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = baked_write(writer, &bakes[i], err);
    ok = ok && copy_chunks(writer, reader, err);
    PartMark mark;
    for (int32_t frame = reader->frame; ok && stream_next_part(&mark, sizeof mark, reader, err);
         frame = reader->frame)
        ok = (reader->frame == frame || stream_frame(writer, reader->frame, err))
             && stream_write(writer, TAG_PART, &mark, sizeof mark, err)
             && copy_chunks(writer, reader, err);
    return !err->failed;
}

static bool read_radiance(Radiance *radiance, ImageSize size, StreamReader *reader, Error *err)
{
    if (image_area(size) == 0 || GREATER(size.width, size.height) > RADIANCE_SIDE)
        return stream_invalid(reader, "an image of an impossible size", err);
    *radiance = (Radiance){size, memory_array(image_area(size), sizeof(uint32_t), err)};
    return radiance->texels
           && stream_expect_array(radiance->texels, image_area(size) * sizeof(uint32_t), TAG_PIXELS,
                                  reader, err);
}

static bool read_image(Asset *asset, StreamReader *reader, Error *err)
{
    ImageSize size = {0};
    Image *image = &asset->image;
    if (!stream_next_chunk(reader, err) || reader->chunk.size != sizeof size
        || (reader->chunk.tag != TAG_IMAGE && reader->chunk.tag != TAG_RADIANCE))
        return stream_invalid(reader, "an image with no size", err);
    const bool shines = reader->chunk.tag == TAG_RADIANCE;
    if (!stream_read(&size, reader, err))
        return false;
    if (shines)
        return read_radiance(&asset->radiance, size, reader, err);
    return image_create(image, size, reader->input->name, err)
           && stream_expect_array(image->pixels, image_area(size) * sizeof(Pixel), TAG_PIXELS,
                                  reader, err);
}

static bool read_asset(Store *store, StreamReader *reader, Error *err)
{
    StreamHead head = {0};
    if (!stream_expect(&head, sizeof head, TAG_ASSET, reader, err))
        return false;
    if (head.kind == 0) {
        Asset *asset = store_add(store, &(StreamHead){0}, NULL, err);
        return asset && read_image(asset, reader, err);
    }
    if (!stream_head_is_possible(&head) || !(head.kind & STORE_KINDS))
        return stream_invalid(reader, "an impossible model", err);
    return store_add(store, &head, reader, err);
}

/* The world that a bake or a text is the next to belong to. */
static Scene *next_world(Worlds *worlds, uint32_t *count, Error *err)
{
    return (*count)++ < worlds->count ? worlds->scenes[*count - 1] : worlds_add(worlds, err);
}

/* The reader is at a chunk of Contents. */
static bool read_text(Contents *contents, Scene *scene, StreamReader *reader, Error *err)
{
    if (!stream_read(contents, reader, err))
        return false;
    if (contents->text_size > TEXT_BYTES_LIMIT)
        return stream_invalid(reader, "more text than the limit", err);
    char *text = memory_zeroed(contents->text_size + 1, 1, err);
    const bool ok = text && stream_expect_array(text, contents->text_size, TAG_TEXT, reader, err)
                    && text_add(&scene->text, reader->input->name, 1, text, err);
    free(text);
    return ok;
}

/* Bakes come first, in the order of their worlds; then the other worlds' texts; then its own. */
static bool read_worlds(Contents *contents, Worlds *worlds, StreamReader *reader, Error *err)
{
    uint32_t bakes = 0, texts = 1;
    while (stream_next_chunk(reader, err)) {
        const uint32_t tag = reader->chunk.tag;
        const bool fits = reader->chunk.size == sizeof *contents;
        if (tag == TAG_CONTENTS && fits)
            return read_text(contents, worlds->scenes[0], reader, err)
                   && (bakes <= texts || stream_invalid(reader, "a bake of no world", err));
        if (tag != TAG_BAKE && !(tag == TAG_WORLD && fits)) {
            stream_load(reader, err);
            break;
        }
        Scene *scene = next_world(worlds, tag == TAG_BAKE ? &bakes : &texts, err);
        if (!scene
            || !(tag == TAG_BAKE ? baked_read(&scene->baked, reader, err)
                                 : read_text(contents, scene, reader, err)))
            break;
    }
    return !err->failed && stream_invalid(reader, "a scene with no contents", err);
}

static bool keeps_within(const Scene *scene, uint32_t assets, StreamReader *reader, Error *err)
{
    const Baked *baked = &scene->baked;
    if (baked->occlusion_count > 0 && baked->occlusions[baked->occlusion_count - 1].asset >= assets)
        return stream_invalid(reader, "an occlusion of no model", err);
    size_t named = 0;
    for (size_t i = 0; i < scene->text.count; i++) {
        const Statement *line = &scene->text.statements[i];
        const bool world = line_kind(line) == LINE_WORLD;
        named += text_path(line)
                 && pack_parse_name(&(uint32_t){0}, world ? WORLD_NAME : PACK_NAME, text_path(line),
                                    world ? scene->worlds->count : assets);
    }
    return named == scene->text.file_count
           || stream_invalid(reader, "the name of a file outside it", err);
}

bool pack_read(Scene *scene, StreamReader *reader, Error *err)
{
    Worlds *worlds = scene->worlds;
    Contents contents = {0};
    bool ok = stream_next_frame(reader, err) && read_worlds(&contents, worlds, reader, err);
    for (uint32_t i = 0; ok && i < worlds->count; i++)
        ok = keeps_within(worlds->scenes[i], contents.assets, reader, err);
    for (uint32_t i = 0; ok && i < contents.assets; i++)
        ok = read_asset(scene->store, reader, err);
    scene->store->pack = reader;
    scene->store->packed_count = scene->store->asset_count;
    worlds->packed_count = worlds->count;
    return ok;
}

bool pack_parse_name(uint32_t *number, const char *form, const char *path, size_t count)
{
    const char *colon = strchr(path, ':');
    char name[32];
    *number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    snprintf(name, sizeof name, "%s%u", form, *number);
    return *number < count && strcmp(name, path) == 0;
}
