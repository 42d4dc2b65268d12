/* What a scene's lines name: models, sequences of them, and images. Streams are read once, from
 * start to end, and a frame of a sequence is held only until the last use of it. */
#pragma once

#include "march/pyramid.h"
#include "scene/radiance.h"
#include "text/text.h"

enum { STORE_ASSET_LIMIT = 4000, STORE_NOT_HELD = -1, STORE_UNUSED = -1 };

/* The streams that a `model` line may name. */
enum { STORE_KINDS = STREAM_BRICKS | STREAM_CLUSTERS | STREAM_MODEL };

/* One frame of an asset's range. */
typedef struct AssetFrame {
    int32_t last_use; /* the scene's last frame that shows it, or STORE_UNUSED */
    int32_t slot;     /* in Store.held, or STORE_NOT_HELD */
} AssetFrame;

typedef struct Asset {
    StreamHead head;   /* of kind zero for an image */
    StreamHead splats; /* that of its Models, whose voxel is larger if they are proxies */
    Image image;
    Radiance radiance; /* in its place, for a line that gives light */
    AssetFrame *frames;
    int32_t unread; /* the first frame that the stream has yet to reach */

    StreamReader *reader;   /* its own, a bare model's, or the pack's */
    struct AssetFile *file; /* NULL unless it has its own */
} Asset;

/* One stored frame of a model. A sequence that skips numbers holds each until the next. */
typedef struct Geometry {
    uint32_t asset;
    int32_t first, until; /* it stands for these frames, `until` not among them */
    int32_t last_use;
    uint64_t serial; /* differs for everything that is ever put in a slot */
    Model model;     /* for bricks, their proxy */
    Pyramid pyramid; /* it has levels only for bricks */
} Geometry;

/* Starts zeroed. */
typedef struct Store {
    Asset *assets;
    size_t asset_count, asset_capacity;
    Geometry *held;
    size_t held_count, held_capacity;
    uint64_t serial;     /* frames of models decoded so far */
    StreamReader *pack;  /* the packed scene that some assets come from, if any */
    size_t packed_count; /* those are the first so many */
    size_t given_count;  /* and those that came with the text, which may name them by number */
} Store;

/* The marks before and after a frame of a model in a packed scene. */
typedef struct PartMark {
    uint32_t asset;
    int32_t frame; /* Geometry.first before, and Geometry.until after */
} PartMark;

/* Adds an asset whose frames will come from `reader`, or an image if that is NULL. The result
 * lasts until the next is added. */
Asset *store_add(Store *store, const StreamHead *head, StreamReader *reader, Error *err);

/* Adds a stream that has just been opened, and moves to its first frame. */
bool store_add_stream(Store *store, StreamReader *reader, Error *err);

/* Finds or adds the asset in a file, reading only the head of a stream. Failures are at `line`. */
bool store_open(uint32_t *asset, Store *store, const char *path, const Statement *line, Error *err);

/* Finishes the current frame of an asset that is not packed, and sets `unread` to the next. */
bool store_advance(Asset *asset, Error *err);

/* Moves to the pack's next part, whichever asset it belongs to. False at the end of the stream. */
bool store_begin_part(PartMark *mark, Store *store, Error *err);

/* Finishes that part, and sets its asset's `unread` to the next frame. */
bool store_end_part(PartMark before, Store *store, Error *err);

/* The slot that holds an asset's frame at the scene's frame `now`, which never goes back. */
bool store_fetch(uint32_t *slot, Store *store, uint32_t asset, int32_t frame, int32_t now,
                 Error *err);

/* Reads every stream to its end, which shows whether it was whole. */
bool store_drain(Store *store, Error *err);

void store_free(Store *store);
