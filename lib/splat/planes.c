#include "splat/planes.h"

#include "base/memory.h"

static size_t splat_words(const Cluster *c)
{
    return (size_t)cluster_splat_count(*c) * cluster_stride(*c);
}

static size_t palette_words(const Cluster *c)
{
    return cluster_word_count(*c) - splat_words(c);
}

static size_t count_palette_words(const Model *model)
{
    size_t count = 0;
    for (uint32_t i = 0; i < model->outline.clusters; i++)
        count += palette_words(&model->clusters[i]);
    return count;
}

/* A plane for each byte of a header, without what follows from the counts. */
static bool write_headers(StreamWriter *writer, const Model *model, Error *err)
{
    const size_t count = model->outline.clusters;
    uint8_t *planes = memory_array(count, sizeof(Cluster), err);
    for (size_t i = 0; planes && i < count; i++) {
        Cluster c = model->clusters[i];
        c.first_child = c.words = 0;
        for (size_t byte = 0; byte < sizeof c; byte++)
            planes[byte * count + i] = ((const uint8_t *)&c)[byte];
    }
    const bool ok =
        planes && stream_write_array(writer, TAG_PLANES, planes, count * sizeof(Cluster), 1, err);
    free(planes);
    return ok;
}

static bool read_headers(Model *model, StreamReader *reader, Error *err)
{
    const size_t count = model->outline.clusters;
    uint8_t *planes = memory_array(count, sizeof(Cluster), err);
    bool ok =
        planes && stream_expect_array(planes, count * sizeof(Cluster), TAG_PLANES, reader, err);
    for (uint32_t i = 0, next_child = 1; ok && i < count; i++) {
        Cluster *c = &model->clusters[i];
        for (size_t byte = 0; byte < sizeof *c; byte++)
            ((uint8_t *)c)[byte] = planes[byte * count + i];
        c->first_child = cluster_child_count(*c) ? next_child : 0;
        next_child += cluster_child_count(*c);
    }
    free(planes);
    ok = ok && model_check_tree(model, reader, err);
    for (size_t turn = 0; ok && turn < batch_count(&model->outline); turn++)
        ok = model_place_batch(model, batch_at(&model->outline, turn), reader, err);
    return ok;
}

static bool write_palettes(StreamWriter *writer, const Model *model, Error *err)
{
    const size_t count = count_palette_words(model);
    uint32_t *words = memory_array(count, sizeof *words, err), *at = words;
    for (uint32_t i = 0; words && i < model->outline.clusters; i++) {
        const Cluster *c = &model->clusters[i];
        at = mempcpy(at, model->words + c->words + splat_words(c), palette_words(c) * sizeof *at);
    }
    const bool ok =
        words && stream_write_array(writer, TAG_PALETTES, words, count, sizeof *words, err);
    free(words);
    return ok;
}

static bool read_palettes(Model *model, StreamReader *reader, Error *err)
{
    const size_t count = count_palette_words(model);
    uint32_t *words = memory_array(count, sizeof *words, err), *at = words;
    const bool ok =
        words && stream_expect_array(words, count * sizeof *words, TAG_PALETTES, reader, err);
    for (uint32_t i = 0; ok && i < model->outline.clusters; i++) {
        const Cluster *c = &model->clusters[i];
        memcpy(model->words + c->words + splat_words(c), at, palette_words(c) * sizeof *at);
        at += palette_words(c);
    }
    free(words);
    return ok;
}

bool planes_write(StreamWriter *writer, const Model *model, Error *err)
{
    return write_headers(writer, model, err) && write_palettes(writer, model, err);
}

bool planes_read(Model *model, StreamReader *reader, Error *err)
{
    return read_headers(model, reader, err) && read_palettes(model, reader, err);
}
