#include "eval/native.h"

#include "base/threads.h"
#include "brick/bricks.h"
#include "splat/points.h"

/* Tiles differ widely in cost, so a thread must be able to run ahead of a slow one. */
enum { PARCELS_PER_THREAD = 4 };

/* Counts a leaf, and returns where its bytes go; NULL on failure. */
static void *make_room(Parcel *parcel, const Cell *leaf, size_t size, Error *err)
{
    const size_t room = parcel->size + size;
    if (room > parcel->capacity && !RESERVE(parcel->bytes, parcel->capacity, room, err))
        return NULL;
    parcel->tally.leaves++;
    parcel->tally.entries += leaf->list.count;
    return parcel->bytes + parcel->size;
}

static bool add_splats(void *context, const Cell *leaf, Error *err)
{
    Parcel *parcel = context;
    void *end = make_room(parcel, leaf, LEAF_SPLATS_LIMIT * sizeof(Splat), err);
    const uint32_t count =
        end ? parcel->volume->kernels->splats(end, leaf, &parcel->volume->style) : 0;
    parcel->size += count * sizeof(Splat);
    parcel->tally.splats += count;
    return end;
}

static bool add_brick(void *context, const Cell *leaf, Error *err)
{
    Parcel *parcel = context;
    void *end = make_room(parcel, leaf, BRICK_WORDS_LIMIT * sizeof(uint32_t), err);
    const uint32_t words =
        end ? parcel->volume->kernels->brick(end, leaf, &parcel->volume->style) : 0;
    parcel->size += words * sizeof(uint32_t);
    parcel->tally.bricks += words > 0;
    return end;
}

static void fill_parcel(Parcel *parcel, const Cell *tile, Codec codec, Error *err)
{
    LeafSink *sink = parcel->volume->for_bricks ? add_brick : add_splats;
    const uint32_t tag = parcel->volume->for_bricks ? TAG_BRICKS : TAG_POINTS;
    parcel->size = 0;
    parcel->tally = (Tally){0};
    if (!err->failed && refine_to_leaves(&parcel->walk, parcel->volume, tile, sink, parcel, err)
        && RESERVE(parcel->packed_bytes, parcel->packed_capacity, codec ? parcel->size : 0, err))
        parcel->chunk = stream_pack(codec, tag, parcel->bytes, parcel->size, parcel->packed_bytes);
}

static void send_parcel(Native *native, const Parcel *parcel, Error *err)
{
    native->tally->splats += parcel->tally.splats;
    native->tally->bricks += parcel->tally.bricks;
    native->tally->bytes += parcel->size;
    native->tally->leaves += parcel->tally.leaves;
    native->tally->entries += parcel->tally.entries;
    if (!err->failed && parcel->size > 0)
        stream_put(native->writer, parcel->chunk, err);
}

bool native_write(Native *native, const Volume *volume, const Cell *tiles, size_t count, Error *err)
{
    if (!native->parcels) {
        const size_t parcels = PARCELS_PER_THREAD * (size_t)threads_count();
        if (!(native->parcels = memory_zeroed(parcels, sizeof *native->parcels, err)))
            return false;
        native->parcel_count = parcels;
    }
#pragma omp parallel if (count > 1)
#pragma omp master /* on another thread, the table of dependences may outlive the process */
    for (size_t i = 0; i < count; i++) {
        Parcel *parcel = &native->parcels[i % native->parcel_count];
#pragma omp task depend(inout : *parcel)
        {
            parcel->volume = volume;
            fill_parcel(parcel, &tiles[i], native->writer->codec, err);
        }
#pragma omp task depend(inout : *parcel, *native)
        send_parcel(native, parcel, err);
    }
    return !err->failed;
}

void native_free(Native *native)
{
    for (Parcel *p = native->parcels; p && p < native->parcels + native->parcel_count; p++) {
        walk_free(&p->walk);
        free(p->bytes);
        free(p->packed_bytes);
    }
    free(native->parcels);
    *native = (Native){0};
}
