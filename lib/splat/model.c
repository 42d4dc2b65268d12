#include "splat/model.h"

#include <float.h>

#include "base/memory.h"
#include "splat/packed.h"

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
    return c->counts < 2 * CLUSTER_TILE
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

bool model_place_batch(Model *model, Batch batch, const StreamReader *reader, Error *err)
{
    for (uint32_t i = batch.first; i < batch.first + batch.count; i++) {
        Cluster *c = &model->clusters[i];
        if (!cluster_is_possible(c) || cluster_word_count(*c) > UINT32_MAX - model->word_count)
            return stream_invalid(reader, "an impossible cluster", err);
        c->words = (uint32_t)model->word_count;
        model->word_count += cluster_word_count(*c);
    }
    return RESERVE(model->words, model->word_capacity, model->word_count, err);
}

Node *model_nodes(const Model *model, Error *err)
{
    Node *nodes = memory_array(model->outline.clusters, sizeof *nodes, err);
    for (uint32_t i = 0; nodes && i < model->outline.clusters; i++)
        nodes[i] = cluster_node(&model->clusters[i]);
    return nodes;
}

bool model_check_tree(const Model *model, const StreamReader *reader, Error *err)
{
    Node *nodes = model_nodes(model, err);
    const bool ok = nodes && tree_check(nodes, &model->outline, reader, err);
    free(nodes);
    return ok;
}

/* The reader is at the batch's first chunk. */
static bool read_batch(Model *model, Batch batch, StreamReader *reader, Error *err)
{
    Cluster *clusters = model->clusters + batch.first, stated[BATCH_CLUSTERS];
    const size_t first = model->word_count;
    if (reader->chunk.tag != TAG_CLUSTERS || reader->chunk.size != batch.count * sizeof *clusters)
        return stream_invalid(reader, "a batch without its headers", err);
    return stream_read(stated, reader, err) && memcpy(clusters, stated, reader->chunk.size)
           && model_place_batch(model, batch, reader, err)
           && (SAME_BYTES(clusters, stated, batch.count)
               || stream_invalid(reader, "a cluster whose words are out of place", err))
           && stream_expect(model->words + first, (model->word_count - first) * sizeof(uint32_t),
                            TAG_WORDS, reader, err);
}

static bool read_batches(Model *model, StreamReader *reader, Error *err)
{
    for (size_t turn = 0; turn < batch_count(&model->outline); turn++) {
        if (!stream_next_chunk(reader, err))
            return stream_invalid(reader, "too few clusters", err);
        if (turn == 0 && reader->chunk.tag == TAG_LATTICE)
            return packed_read(model, reader, err);
        if (!read_batch(model, batch_at(&model->outline, turn), reader, err))
            return false;
    }
    return model_check_tree(model, reader, err);
}

bool model_read(Model *model, StreamReader *reader, Error *err)
{
    Outline outline = {0};
    if (!outline_read(&outline, reader, err) || !model_begin(model, &outline, err)
        || !read_batches(model, reader, err))
        return false;
    for (const Cluster *c = model->clusters; c < model->clusters + outline.clusters; c++)
        if (!palette_is_possible(c, model->words + c->words))
            return stream_invalid(reader, "an impossible material", err);
    return true;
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

bool model_cluster_glows(const Model *model, uint32_t index)
{
    const Cluster cluster = model->clusters[index];
    const uint32_t size = cluster_palette_size(cluster);
    const uint32_t *finishes = model->words + cluster.words
                               + cluster_splat_count(cluster) * cluster_stride(cluster) + size;
    bool glows = false;
    for (uint32_t i = 0; i < (cluster_has(cluster, CLUSTER_FINISHES) ? size : 1); i++)
        glows |= material_glow((Material){.finish = finishes[i]}) > 0;
    return glows;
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
