#include "splat/model.h"

#include <float.h>

#include "base/memory.h"
#include "base/relay.h"
#include "splat/planes.h"

/* Lengths stay below this, so that their squares are finite. */
static const float LENGTH_LIMIT = 1e18f;

static bool fields_fit(const Cluster *c)
{
    uint32_t bits[2] = {0};
    for (uint32_t field = 0; field < FIELDS; field++)
        bits[cluster_has(*c, CLUSTER_WIDE) && field >= FIELD_V] += cluster_width(*c, field);
    return bits[0] <= 32 && bits[1] <= 32;
}

static bool radii_are_possible(const Cluster *c)
{
    const uint32_t largest = c->radii & 0xffff, least_half = floatBitsToUint(0x1p-24f);
    const uint64_t drop =
        ((uint64_t)(c->radii >> 16) << 13) * ((1u << cluster_width(*c, FIELD_RADIUS)) - 1);
    return largest - 1 < float_to_half(FLT_MAX)
           && floatBitsToUint(cluster_largest_radius(*c)) >= least_half + drop;
}

bool cluster_is_possible(const Cluster *c)
{
    const float lengths[] = {absf(c->centre.x), absf(c->centre.y), absf(c->centre.z), c->radius,
                             c->step.x,         c->step.y,         c->step.z};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (!(lengths[i] >= 0 && lengths[i] < LENGTH_LIMIT))
            return false;
    return c->counts < 2 * CLUSTER_CHANNELS
           && !(cluster_has(*c, CLUSTER_CHANNELS) && cluster_width(*c, FIELD_ENTRY) > 0)
           && fields_fit(c) && radii_are_possible(c);
}

static Node cluster_node(const Cluster *c)
{
    return (Node){c->first_child, (uint16_t)cluster_splat_count(*c),
                  (uint8_t)cluster_child_count(*c), (uint8_t)cluster_level(*c)};
}

/* Any splat word decodes safely, but a glow in the palette could be infinite, or below -1. */
static bool palette_is_possible(const Cluster *c, const uint32_t *words)
{
    const uint32_t end = cluster_word_count(*c) - cluster_has(*c, CLUSTER_CHANNELS);
    const uint32_t finishes = cluster_has(*c, CLUSTER_FINISHES) ? cluster_palette_size(*c) : 1;
    for (uint32_t i = end - finishes; i < end; i++)
        if (!finish_is_possible(words[i]))
            return false;
    return true;
}

bool model_begin(Model *model, const Outline *outline, Error *err)
{
    model->outline = *outline;
    model->word_count = 0;
    const size_t usual_words = outline->stored_splats + outline->stored_splats / 8;
    return RESERVE(model->clusters, model->cluster_capacity, outline->clusters, err)
           && RESERVE(model->words, model->word_capacity, usual_words, err);
}

bool model_add_words(Model *model, const uint32_t *words, size_t count, Error *err)
{
    if (!RESERVE(model->words, model->word_capacity, model->word_count + count, err))
        return false;
    memcpy(model->words + model->word_count, words, count * sizeof *words);
    model->word_count += count;
    return true;
}

typedef struct Loader {
    Model *model;
    StreamReader *reader;
    size_t word_count; /* that the headers so far call for */
} Loader;

/* One batch. */
typedef struct Parcel {
    const Cluster *clusters;
    size_t count, word_count, planes_size;

    uint32_t words[BATCH_WORDS];
    uint8_t planes[PLANES_BYTES];
} Parcel;

static bool fetch_headers(Parcel *parcel, Loader *loader, Batch batch, Error *err)
{
    Cluster *clusters = loader->model->clusters + batch.first;
    if (!stream_expect(clusters, batch.count * sizeof *clusters, TAG_CLUSTERS, loader->reader, err))
        return false;
    for (const Cluster *c = clusters; c < clusters + batch.count; c++) {
        if (!cluster_is_possible(c) || c->words != loader->word_count
            || cluster_word_count(*c) > UINT32_MAX - c->words)
            return stream_invalid(loader->reader, "an impossible cluster", err);
        loader->word_count += cluster_word_count(*c);
    }
    parcel->clusters = clusters;
    parcel->count = batch.count;
    parcel->word_count = loader->word_count - clusters->words;
    return true;
}

static bool fetch(void *context, void *scratch, size_t turn, Error *err)
{
    Loader *loader = context;
    Parcel *parcel = scratch;
    StreamReader *reader = loader->reader;
    const ChunkHeader *chunk = &reader->chunk;
    if (!fetch_headers(parcel, loader, batch_at(&loader->model->outline, turn), err))
        return false;
    const bool follows = stream_next_chunk(reader, err);
    parcel->planes_size =
        follows && chunk->tag == TAG_PLANES && chunk->size <= PLANES_BYTES ? chunk->size : 0;
    if (parcel->planes_size > 0)
        return stream_read(parcel->planes, reader, err);
    if (follows && chunk->tag == TAG_WORDS && chunk->size == parcel->word_count * sizeof(uint32_t))
        return stream_read(parcel->words, reader, err);
    return stream_invalid(reader, "clusters without their words", err);
}

static bool unpack(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    Parcel *parcel = scratch;
    const Cluster *clusters = parcel->clusters;
    bool sound = parcel->planes_size == 0
                 || planes_unpack(parcel->words, clusters, parcel->count, parcel->planes,
                                  parcel->planes_size);
    for (const Cluster *c = clusters; sound && c < clusters + parcel->count; c++)
        sound = palette_is_possible(c, parcel->words + (c->words - clusters->words));
    return sound
           || fail(err, "%s: the stream holds impossible splats or materials; mend what wrote it",
                   ((Loader *)context)->reader->input->name);
}

static bool deliver(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    const Parcel *parcel = scratch;
    return model_add_words(((Loader *)context)->model, parcel->words, parcel->word_count, err);
}

Node *model_nodes(const Model *model, Error *err)
{
    Node *nodes = memory_array(model->outline.clusters, sizeof *nodes, err);
    for (uint32_t i = 0; nodes && i < model->outline.clusters; i++)
        nodes[i] = cluster_node(&model->clusters[i]);
    return nodes;
}

bool model_read(Model *model, StreamReader *reader, Error *err)
{
    Outline outline = {0};
    Loader loader = {model, reader, 0};
    bool ok = outline_read(&outline, reader, err) && model_begin(model, &outline, err)
              && relay_run(&(Relay){&loader, batch_count(&outline), sizeof(Parcel), fetch, unpack,
                                    .deliver = deliver},
                           err);

    Node *nodes = ok ? model_nodes(model, err) : NULL;
    ok = nodes && tree_check(nodes, &outline, reader, err);
    free(nodes);
    return ok;
}

void model_decode(Splat *out, const Model *model, uint32_t cluster)
{
    const Cluster c = model->clusters[cluster];
    const Decoder d = cluster_decoder(c);
    const uint32_t *words = model->words;
    for (uint32_t i = 0; i < cluster_splat_count(c); i++) {
        const uint32_t first = words[c.words + i * d.stride];
        const uint32_t last = words[c.words + (i + 1) * d.stride - 1];
        const PaletteWords at = palette_places(c, d, last);
        const PaletteWords palette = {{words[at.from.colour], words[at.from.finish]},
                                      {words[at.to.colour], words[at.to.finish]},
                                      words[at.widths]};
        out[i] = (Splat){
            .position = decode_position(d, first),
            .normal = normal_pack(decode_normal(d, first, last)),
            .material = decode_material(c, d, last, palette),
            .shape = shape_pack(decode_radius(d, last), i >= cluster_one_sided_count(c)),
        };
    }
}

size_t model_resident_bytes(const Model *model)
{
    return model->outline.clusters * sizeof(Cluster) + model->word_count * sizeof(uint32_t);
}

void model_free(Model *model)
{
    free(model->clusters);
    free(model->words);
    *model = (Model){0};
}
