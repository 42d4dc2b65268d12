#include "paint/looks.h"

#include "base/memory.h"
#include "brush/noise.h"
#include "scene/manner.h"

/* The fineness at a looseness of 1. From there the spacing of strokes follows the looseness. */
static const float LOOSEST = 1.3f;
/* Past a model's finest layer, its strokes fade out over this much fineness. */
static const float LAST_FADE = 1.5f;

static bool make_brush(Brush *brush, const World *world, uint32_t number, int32_t now, Error *err)
{
    if (number < BRUSH_BUILT_IN)
        return brush_built_in(brush, (int)number, err);
    Store *store = world->scene->store;
    const uint32_t index = number - BRUSH_BUILT_IN;
    const Asset *asset = &store->assets[index];
    uint32_t slot = 0;
    return asset->reader ? store_fetch(&slot, store, index, asset->head.first, now, err)
                               && brush_from_model(brush, &store->held[slot].model,
                                                   (float)asset->splats.voxel, err)
                         : brush_from_image(brush, &asset->image, err);
}

static bool send_brush(HeldBrush *held, const Brush *brush, Gpu *gpu, Error *err)
{
    const bool solid = brush->sprig.points > 0;
    const size_t points = solid ? brush->sprig.points : (size_t)brush->sheet_count * SHEET_POINTS;
    const size_t head = sizeof brush->lattices;
    const size_t reliefs = points * (solid ? sizeof(Fleck) : sizeof(Relief)), covers = reliefs / 2;
    if (!gpu_reserve(&held->buffer, gpu, head + reliefs + covers, GPU_LOCAL, "a brush", err))
        return false;
    gpu_write(gpu, &held->buffer, 0, brush->lattices, head);
    gpu_write(gpu, &held->buffer, head, solid ? (void *)brush->flecks : brush->reliefs, reliefs);
    gpu_write(gpu, &held->buffer, head + reliefs, solid ? (void *)brush->cells : brush->covers,
              covers);
    held->look = (Look){
        .covers = held->buffer.address + head + reliefs,
        .reliefs = held->buffer.address + head,
        .hand = brush->hand,
        .sheet_mask = brush->sheet_count - 1,
        .lattices = held->buffer.address,
        .sprig = brush->sprig,
    };
    return true;
}

static bool hold_brush(HeldBrush *held, const World *world, const SceneInstance *instance,
                       int32_t now, Error *err)
{
    if (held->buffer.size > 0)
        return true;
    Brush brush = {0};
    Error why = {0};
    if (make_brush(&brush, world, instance->brush, now, &why))
        send_brush(held, &brush, world->gpu, err);
    else
        text_error(manner_brush_line(world->scene, instance), err, "%s", why.message);
    brush_free(&brush);
    return !err->failed;
}

static HeldCoat *hold_coat(LookBook *book, const Store *store, uint32_t slot, Error *err)
{
    if (!RESERVE(book->coats, book->coat_capacity, slot + 1, err))
        return NULL;
    while (book->coat_count <= slot)
        book->coats[book->coat_count++] = (HeldCoat){0};
    HeldCoat *held = &book->coats[slot];
    const Geometry *geometry = &store->held[slot];
    if (held->serial == geometry->serial)
        return held;
    held->serial = geometry->serial;
    held->layers_sent = 0;
    return coat_begin(&held->coat, &geometry->model, &store->assets[geometry->asset].splats, err)
               ? held
               : NULL;
}

static size_t stroke_bytes(const Coat *coat)
{
    return (size_t)coat->starts[coat->layer_count] * BUNCH_STROKES * sizeof(Stroke);
}

static bool send_coat(LookBook *book, HeldCoat *held, Gpu *gpu, Error *err)
{
    const Coat *coat = &held->coat;
    const size_t strokes = stroke_bytes(coat);
    const size_t bunches = coat->starts[coat->layer_count] * sizeof(Bunch);
    if (held->layers_sent == coat->layer_count)
        return true;
    if (!gpu_reserve(&held->buffer, gpu, strokes + bunches, GPU_LOCAL, "strokes", err))
        return false;
    gpu_write(gpu, &held->buffer, 0, coat->strokes, strokes);
    gpu_write(gpu, &held->buffer, strokes, coat->bunches, bunches);
    book->moved |= held->layers_sent > 0;
    held->layers_sent = coat->layer_count;
    return true;
}

static Look look_of(const Manner *manner, float fineness, const HeldCoat *held,
                    const HeldBrush *brush, const Outline *outline)
{
    const Coat *coat = &held->coat;
    Look look = brush->look;
    look.strokes = held->buffer.address;
    look.bunches = held->buffer.address + stroke_bytes(coat);
    look.first_bunch = coat->starts[(int)maxf(ceilf(fineness - STROKE_LATEST), 0)];
    look.end_bunch = coat->starts[coat_layers_at(coat, fineness)];
    look.fineness = fineness;
    look.spacing = coat->spacing * exp2f(-fineness);
    look.ruffle = (float)manner->ruffle;
    look.impasto = (float)manner->impasto;
    look.underlay = point_narrow(manner->underlay);
    look.underlaid = (float)manner->underlaid;
    look.centre = scale3(add3(outline->min, outline->max), 0.5f);
    look.radius = length(sub3(outline->max, outline->min)) / 2;
    return look;
}

/* Sheets lie mostly along the surface, and seldom stand out by more than a spacing or two. */
static void summarise(LookSummary *summary, const Look *look, const Instance *instance,
                      const Outline *outline)
{
    const bool solid = look->sprig.points > 0;
    const Box own = box_grown((Box){outline->min, outline->max},
                              look->spacing * (solid ? overhang_of(*look) : 2));
    summary->box = box_join(summary->box, box_moved(own, instance->to_world));
    summary->sprigs |= solid;
    summary->sheets |= !solid;
    summary->underlaid |= look->underlaid > 0;
}

/* A tight instance's look is all zero. */
static bool dress(Look *look, LookSummary *summary, LookBook *book, const World *world,
                  size_t number, const Moment *moment, Error *err)
{
    Scene *scene = world->scene;
    const SceneInstance *instance = &scene->instances[number];
    const Manner manner = manner_of(instance, moment->time);
    HeldBrush *brush = &book->brushes[instance->brush];
    uint32_t slot = 0;
    *look = (Look){0};
    if (manner.looseness <= 0)
        return true;
    if (!hold_brush(brush, world, instance, moment->frame, err)
        || !store_fetch(&slot, scene->store, instance->asset,
                        scene_model_frame(scene, instance, moment->frame), moment->frame, err))
        return false;
    HeldCoat *held = hold_coat(book, scene->store, slot, err);
    if (!held)
        return false;

    const Model *model = &scene->store->held[slot].model;
    const float wanted = LOOSEST - (float)log2(manner.looseness);
    const float finest = (float)held->coat.layer_limit - 1, fineness = minf(wanted, finest);
    const float presence = ramp(finest + LAST_FADE, finest, wanted);
    if (finest < 0 || presence == 0)
        return true;
    if (!coat_extend(&held->coat, model, fineness, err) || !send_coat(book, held, world->gpu, err))
        return false;
    *look = look_of(&manner, fineness, held, brush, &model->outline);
    look->presence = presence;
    summarise(summary, look, &world->instances[number], &model->outline);
    return true;
}

/* Dresses instances `first` up to `end`, and sends their looks to the device if any differs. */
static bool dress_all(LookSummary *summary, LookBook *book, World *world, size_t first, size_t end,
                      const Moment *moment, Error *err)
{
    bool changed = false;
    for (size_t i = first; i < end; i++) {
        Look look;
        if (!dress(&look, summary, book, world, i, moment, err))
            return false;
        changed |= !SAME_BYTES(&look, &book->looks[i], 1);
        book->looks[i] = look;
    }
    if (changed)
        gpu_write(world->gpu, &book->buffer, first * sizeof(Look), book->looks + first,
                  (end - first) * sizeof(Look));
    world->version += changed;
    return true;
}

static bool begin(LookBook *book, const World *world, Error *err)
{
    const Scene *scene = world->scene;
    const size_t size = scene->instance_count * sizeof(Look);
    book->looks = memory_zeroed(scene->instance_count, sizeof(Look), err);
    book->brushes =
        memory_zeroed(BRUSH_BUILT_IN + scene->store->asset_count, sizeof(HeldBrush), err);
    if (!book->looks || !book->brushes
        || !gpu_reserve(&book->buffer, world->gpu, size, GPU_LOCAL, "looks", err))
        return false;
    gpu_fill(world->gpu, &book->buffer, 0, size, 0);
    return true;
}

bool looks_set(LookBook *book, World *world, const Moment *moment, Error *err)
{
    const size_t count = world->scene->instance_count, changing = world->scene->changing_count;
    bool all = !book->looks;
    if (all && !begin(book, world, err))
        return false;
    /* A coat that gains layers moves, and the looks that already point to it must follow. */
    do {
        book->moved = false;
        if (all)
            book->constant = (LookSummary){.box = BOX_EMPTY};
        if (all && !dress_all(&book->constant, book, world, changing, count, moment, err))
            return false;
        book->all = book->constant;
        if (!dress_all(&book->all, book, world, 0, changing, moment, err))
            return false;
        all = true;
    } while (book->moved);
    if (!box_is_empty(book->all.box))
        world->all.box = box_with(box_with(world->all.box, book->all.box.min), book->all.box.max);
    return true;
}

void looks_free(LookBook *book)
{
    for (size_t i = 0; i < book->coat_count; i++)
        coat_free(&book->coats[i].coat);
    free(book->coats);
    free(book->brushes);
    free(book->looks);
    *book = (LookBook){0};
}
