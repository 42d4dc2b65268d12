#include "splat/packed.h"

#include "base/relay.h"
#include "splat/planes.h"
#include "splat/predict.h"

enum {
    BATCH_NOTES = BATCH_SPLATS * SPLAT_NOTES,
    BATCH_CODES = BATCH_NOTES / 2 + 3, /* words */
    TRAINING_BATCHES = 128,            /* at most */
};

/* A batch's notes, kept from training until they are written. */
typedef struct Notebook {
    Note *notes;
    size_t count;
} Notebook;

typedef struct Tables {
    uint32_t counts[CONTEXTS][RANS_SYMBOLS];
    uint8_t weights[CONTEXTS][RANS_SYMBOLS];
    Odds odds[CONTEXTS];
} Tables;

/* One frame. Turn t of a relay is the batch that comes after first + t * stride others. */
typedef struct Job {
    const Model *model;
    Lattice lattice;
    Tables *tables;
    size_t first, stride;

    StreamReader *reader;
    StreamWriter *writer;
    const StreamReader *source;
    Report *report;
    Notebook *notebooks; /* one for each batch; most are empty */
} Job;

/* A batch that is being read. */
typedef struct Codewords {
    size_t count;
    uint32_t words[BATCH_CODES];
} Codewords;

/* One that is being written. */
typedef struct Parcel {
    Note notes[BATCH_NOTES];
    uint32_t words[BATCH_CODES];
    Packed chunk;
} Parcel;

/* Leaves first, and then parents from the last, since a child may be in its parent's batch. */
static void code_batch(Coder *coder, const Job *job, size_t turn)
{
    const Batch batch = batch_at(&job->model->outline, job->first + turn * job->stride);
    const Cluster *clusters = job->model->clusters + batch.first, *leaves[BATCH_CLUSTERS];
    size_t count = 0;
    for (uint32_t i = 0; i < batch.count; i++)
        if (cluster_level(clusters[i]) == 0)
            leaves[count++] = &clusters[i];
    for (size_t i = 0; i < count; i += LEAVES_ABREAST)
        predict_leaves(coder, job->model, leaves + i, LESSER(count - i, LEAVES_ABREAST),
                       &job->lattice);
    for (uint32_t i = batch.count; i-- > 0;)
        if (cluster_level(clusters[i]) > 0)
            predict_parent(coder, job->model, &clusters[i], &job->lattice);
}

/* A small frame leaves most contexts unused, and so alike. */
static void set_odds(Tables *tables)
{
    for (size_t c = 0; c < CONTEXTS; c++) {
        if (c > 0 && SAME_BYTES(tables->weights[c], tables->weights[c - 1], RANS_SYMBOLS))
            tables->odds[c] = tables->odds[c - 1];
        else
            rans_odds(&tables->odds[c], tables->weights[c]);
    }
}

static Notebook take_notes(Parcel *parcel, const Job *job, size_t turn)
{
    Coder coder = {.notes = parcel->notes};
    code_batch(&coder, job, turn);
    return (Notebook){parcel->notes, (size_t)(coder.notes - parcel->notes)};
}

static bool keep_notes(void *context, void *scratch, size_t turn, Error *err)
{
    const Job *job = context;
    const Notebook taken = take_notes(scratch, job, turn);
    Note *kept = memory_array(taken.count, sizeof *kept, err);
    if (kept)
        job->notebooks[job->first + turn * job->stride] =
            (Notebook){memcpy(kept, taken.notes, taken.count * sizeof *kept), taken.count};
    return kept;
}

static bool tally(void *context, void *scratch, size_t turn, Error *err)
{
    (void)scratch, (void)err;
    const Job *job = context;
    const Notebook book = job->notebooks[job->first + turn * job->stride];
    for (const Note *note = book.notes; note < book.notes + book.count; note++)
        if (note->width == 0)
            job->tables->counts[note->context][note->value]++;
    return true;
}

/* Takes the odds from batches spread evenly over the frame, down to the root's. */
static bool train(Job job, Error *err)
{
    const size_t batches = batch_count(&job.model->outline);
    job.stride = DIVIDE_UP(batches, TRAINING_BATCHES);
    job.first = (batches - 1) % job.stride;
    if (!relay_run(&(Relay){&job, DIVIDE_UP(batches, job.stride), sizeof(Parcel),
                            .work = keep_notes, .deliver = tally},
                   err))
        return false;
    for (size_t c = 0; c < CONTEXTS; c++)
        for (size_t s = 0; s < RANS_SYMBOLS; s++)
            job.tables->weights[c][s] = rans_weight(job.tables->counts[c][s]);
    set_odds(job.tables);
    return true;
}

static bool encode(void *context, void *scratch, size_t turn, Error *err)
{
    (void)err;
    const Job *job = context;
    Parcel *parcel = scratch;
    const Notebook book =
        job->notebooks[turn].notes ? job->notebooks[turn] : take_notes(parcel, job, turn);
    uint32_t *end = parcel->words + BATCH_CODES;
    const uint32_t *first = rans_write(end, book.notes, book.count, job->tables->odds);
    parcel->chunk =
        stream_pack(CODEC_NONE, TAG_CODES, first, (size_t)(end - first) * sizeof *first, NULL);
    return true;
}

static bool put(void *context, void *scratch, size_t turn, Error *err)
{
    const Job *job = context;
    const double done = (double)turn / (double)batch_count(&job->model->outline);
    report_progress(job->report, stream_progress(job->source, done));
    return stream_put(job->writer, ((Parcel *)scratch)->chunk, err);
}

bool packed_write(StreamWriter *writer, const Model *model, const StreamReader *source,
                  Report *report, Error *err)
{
    if (model->outline.clusters == 0)
        return true;
    Job job = {model,
               {tree_grid_corner(model->outline.min, &source->head), source->head.voxel},
               memory_zeroed(1, sizeof(Tables), err),
               .stride = 1,
               .writer = writer,
               .source = source,
               .report = report,
               .notebooks = memory_zeroed(batch_count(&model->outline), sizeof(Notebook), err)};
    const bool ok =
        job.tables && job.notebooks && train(job, err)
        && stream_write(writer, TAG_LATTICE, &job.lattice, sizeof job.lattice, err)
        && planes_write(writer, model, err)
        && stream_write(writer, TAG_ODDS, job.tables->weights, sizeof job.tables->weights, err)
        && relay_run(&(Relay){&job, batch_count(&model->outline), sizeof(Parcel), .work = encode,
                              .deliver = put},
                     err);
    for (size_t i = 0; job.notebooks && i < batch_count(&model->outline); i++)
        free(job.notebooks[i].notes);
    free(job.notebooks);
    free(job.tables);
    return ok;
}

static bool fetch(void *job, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    StreamReader *reader = ((Job *)job)->reader;
    const ChunkHeader *chunk = &reader->chunk;
    Codewords *codes = scratch;
    if (!stream_next_chunk(reader, err) || chunk->tag != TAG_CODES || chunk->size % 4 != 0
        || chunk->size < 8 || chunk->size > sizeof codes->words)
        return stream_invalid(reader, "a batch without its codes", err);
    codes->count = chunk->size / 4;
    return stream_read(codes->words, reader, err);
}

static bool decode(void *context, void *scratch, size_t turn, Error *err)
{
    const Job *job = context;
    const Codewords *codes = scratch;
    Coder coder = rans_reader(codes->words, codes->count, job->tables->odds);
    code_batch(&coder, job, turn);
    return rans_is_finished(&coder)
           || fail(err,
                   "%s: the stream holds codes that do not fit its clusters; mend what wrote it",
                   job->reader->input->name);
}

/* How many batches, from turn `first` on, have no child in another of them. A leaf's first
 * child, less 1, wraps round to more than any. */
static size_t count_independent(const Model *model, size_t first)
{
    const Batch top = batch_at(&model->outline, first);
    uint32_t parent = top.first;
    while (parent > 0 && model->clusters[parent - 1].first_child - 1 >= top.first + top.count - 1)
        parent--;
    return 1 + (top.first - parent) / BATCH_CLUSTERS;
}

bool packed_read(Model *model, StreamReader *reader, Error *err)
{
    Job job = {model, .tables = memory_array(1, sizeof(Tables), err), .stride = 1,
               .reader = reader};
    bool ok =
        job.tables
        && (reader->chunk.size == sizeof job.lattice
            || stream_invalid(reader, "an impossible lattice", err))
        && stream_read(&job.lattice, reader, err) && planes_read(model, reader, err)
        && stream_expect(job.tables->weights, sizeof job.tables->weights, TAG_ODDS, reader, err);
    if (ok)
        set_odds(job.tables);
    while (ok && job.first < batch_count(&model->outline)) {
        const size_t wave = count_independent(model, job.first);
        ok = relay_run(&(Relay){&job, wave, sizeof(Codewords), fetch, .work = decode}, err);
        job.first += wave;
    }
    free(job.tables);
    return ok;
}
