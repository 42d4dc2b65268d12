#include "scene/store.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "image/exr.h"
#include "scene/language.h"
#include "vq/vq.h"

typedef struct AssetFile {
    dev_t device;
    ino_t inode;
    bool shines; /* it is read as a Radiance */
    Input input;
    StreamReader reader;
} AssetFile;

Asset *store_add(Store *store, const StreamHead *head, StreamReader *reader, Error *err)
{
    if (store->asset_count == STORE_ASSET_LIMIT)
        error_record(err, "the scene passes the limit of %d models and images", STORE_ASSET_LIMIT);
    if (err->failed || !RESERVE(store->assets, store->asset_capacity, store->asset_count + 1, err))
        return NULL;
    const size_t count = (size_t)(head->last - head->first) + 1;
    AssetFrame *frames = memory_array(count, sizeof *frames, err);
    if (!frames)
        return NULL;
    for (size_t i = 0; i < count; i++)
        frames[i] = (AssetFrame){STORE_UNUSED, STORE_NOT_HELD};
    Asset *asset = &store->assets[store->asset_count++];
    *asset = (Asset){.head = *head, .frames = frames, .unread = head->first, .reader = reader};
    asset->splats = head->kind == STREAM_BRICKS ? proxy_head(head) : *head;
    return asset;
}

bool store_add_stream(Store *store, StreamReader *reader, Error *err)
{
    return stream_next_frame(reader, err) && store_add(store, &reader->head, reader, err);
}

static bool add_file(Store *store, AssetFile *file, const char *path, Error *err)
{
    /* Each stream stays open until it is needed. */
    struct rlimit open_files;
    if (getrlimit(RLIMIT_NOFILE, &open_files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){open_files.rlim_max, open_files.rlim_max});

    Bytes start = {0};
    if (!input_open(&file->input, path, err)
        || !input_peek(&start, &file->input, STREAM_MAGIC_SIZE, err))
        return false;
    if (!file->shines && !image_recognise_any(start))
        return stream_open(&file->reader, &file->input, STORE_KINDS, NULL, err)
               && store_add_stream(store, &file->reader, err);
    Asset *asset = store_add(store, &(StreamHead){0}, NULL, err);
    return asset
           && (file->shines ? radiance_read(&asset->radiance, &file->input, err)
                            : image_read_any(&asset->image, &file->input, err));
}

static void close_file(AssetFile *file)
{
    if (file) {
        stream_reader_free(&file->reader);
        input_close(&file->input);
        free(file);
    }
}

bool store_open(uint32_t *asset, Store *store, const char *path, const Statement *line, Error *err)
{
    struct stat about = {0};
    const bool exists = stat(path, &about) == 0, shines = line_shines(line);
    for (*asset = 0; *asset < store->asset_count; ++*asset) {
        const AssetFile *file = store->assets[*asset].file;
        if (exists && file && file->device == about.st_dev && file->inode == about.st_ino
            && file->shines == shines)
            return true;
    }

    AssetFile *file = memory_zeroed(1, sizeof *file, err);
    if (!file)
        return false;
    *file = (AssetFile){.device = about.st_dev, .inode = about.st_ino, .shines = shines};
    Error why = {0};
    if (!add_file(store, file, path, &why)) {
        close_file(file);
        return text_fail(line, err, "%s", why.message);
    }
    store->assets[*asset].file = file;
    return true;
}

/* The last use of any of an asset's frames from `first` up to `until`. */
static int32_t last_use_among(const Asset *asset, int32_t first, int32_t until)
{
    int32_t last_use = STORE_UNUSED;
    for (int32_t frame = first; frame < until; frame++)
        last_use = GREATER(last_use, asset->frames[frame - asset->head.first].last_use);
    return last_use;
}

bool store_advance(Asset *asset, Error *err)
{
    asset->unread =
        stream_next_frame(asset->reader, err) ? asset->reader->frame : asset->head.last + 1;
    return !err->failed;
}

static void note_slot(Store *store, const Geometry *geometry, int32_t slot)
{
    const Asset *asset = &store->assets[geometry->asset];
    for (int32_t frame = geometry->first; frame < geometry->until; frame++)
        asset->frames[frame - asset->head.first].slot = slot;
}

/* One whose geometry is past its last use, or a new one. */
static Geometry *free_slot(Store *store, int32_t now, Error *err)
{
    for (Geometry *geometry = store->held; geometry && geometry < store->held + store->held_count;
         geometry++) {
        if (geometry->last_use < now) {
            note_slot(store, geometry, STORE_NOT_HELD);
            return geometry;
        }
    }
    if (!RESERVE(store->held, store->held_capacity, store->held_count + 1, err))
        return NULL;
    store->held[store->held_count] = (Geometry){0};
    return &store->held[store->held_count++];
}

/* Whether the stored frame that is next to be read has had its last use, as have most of those
 * before a chunk of a film. */
static bool is_past(const Asset *asset, int32_t first, int32_t now, Error *err)
{
    if (last_use_among(asset, first, first + 1) >= now)
        return false;
    const int32_t until = stream_foresee(asset->reader, err);
    return until > first && until <= asset->head.last && last_use_among(asset, first, until) < now;
}

/* Decodes the frame that `asset` and `first` name, unless it is past. */
static bool read_geometry(Geometry *geometry, Store *store, int32_t now, Error *err)
{
    const Asset *asset = &store->assets[geometry->asset];
    StreamReader *reader = asset->reader;
    if (is_past(asset, geometry->first, now, err) || err->failed)
        return !err->failed;
    geometry->serial = ++store->serial;
    if (reader->head.kind == STREAM_BRICKS)
        return pyramid_read(&geometry->pyramid, &geometry->model, reader, err);
    pyramid_free(&geometry->pyramid);
    return vq_read(&geometry->model, reader, err);
}

static bool read_own(Geometry *geometry, Store *store, uint32_t index, int32_t now, Error *err)
{
    Asset *asset = &store->assets[index];
    geometry->asset = index;
    geometry->first = asset->unread;
    const bool ok = read_geometry(geometry, store, now, err) && store_advance(asset, err);
    geometry->until = asset->unread;
    return ok;
}

bool store_begin_part(PartMark *mark, Store *store, Error *err)
{
    if (!stream_next_part(mark, sizeof *mark, store->pack, err))
        return false;
    const Asset *asset = mark->asset < store->packed_count ? &store->assets[mark->asset] : NULL;
    return (asset && asset->reader && mark->frame >= asset->unread
            && mark->frame <= asset->head.last)
           || stream_invalid(store->pack, "a model out of place", err);
}

bool store_end_part(PartMark before, Store *store, Error *err)
{
    Asset *asset = &store->assets[before.asset];
    PartMark after = {0};
    if (!stream_next_part(&after, sizeof after, store->pack, err) || after.frame <= before.frame
        || after.frame > asset->head.last + 1)
        return stream_invalid(store->pack, "a model with no end", err);
    asset->unread = after.frame;
    return true;
}

/* The pack's next part, whichever asset it belongs to. */
static bool read_packed(Geometry *geometry, Store *store, int32_t now, Error *err)
{
    StreamReader *pack = store->pack;
    PartMark before = {0};
    if (!store_begin_part(&before, store, err))
        return false;
    const Asset *asset = &store->assets[before.asset];
    geometry->asset = before.asset;
    geometry->first = before.frame;
    const StreamHead own = pack->head;
    pack->head = asset->head;
    const bool ok = read_geometry(geometry, store, now, err);
    pack->head = own;
    if (!ok || !store_end_part(before, store, err))
        return false;
    geometry->until = asset->unread;
    return true;
}

bool store_fetch(uint32_t *slot, Store *store, uint32_t index, int32_t frame, int32_t now,
                 Error *err)
{
    const Asset *asset = &store->assets[index];
    while (asset->unread <= frame) {
        Geometry *geometry = free_slot(store, now, err);
        if (!geometry
            || !(index < store->packed_count ? read_packed(geometry, store, now, err)
                                             : read_own(geometry, store, index, now, err)))
            break;
        geometry->last_use =
            last_use_among(&store->assets[geometry->asset], geometry->first, geometry->until);
        note_slot(store, geometry, (int32_t)(geometry - store->held));
    }
    const int32_t found = asset->frames[frame - asset->head.first].slot;
    *slot = (uint32_t)found;
    return !err->failed
           && (found != STORE_NOT_HELD
               || stream_invalid(asset->reader, "a model that lacks one of its frames", err));
}

bool store_drain(Store *store, Error *err)
{
    while (store->pack && stream_next_frame(store->pack, err))
        continue;
    for (size_t i = store->packed_count; i < store->asset_count; i++)
        while (store->assets[i].reader && stream_next_frame(store->assets[i].reader, err))
            continue;
    return !err->failed;
}

void store_free(Store *store)
{
    for (size_t i = 0; i < store->asset_count; i++) {
        image_free(&store->assets[i].image);
        free(store->assets[i].radiance.texels);
        free(store->assets[i].frames);
        close_file(store->assets[i].file);
    }
    for (size_t i = 0; i < store->held_count; i++) {
        model_free(&store->held[i].model);
        pyramid_free(&store->held[i].pyramid);
    }
    free(store->assets);
    free(store->held);
    *store = (Store){0};
}
