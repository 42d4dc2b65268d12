#include "cluster/cluster.h"

#include "base/memory.h"
#include "base/relay.h"
#include "base/threads.h"
#include "cluster/parts.h"
#include "splat/clusters.h"

enum { GRID_LEVELS_LIMIT = 36 };

/* Threads share a small frame badly, so up to this many such frames get a thread each. */
enum { SMALL_FRAME = 2000000, FRAMES_AT_ONCE = 12 };

/* One frame, from the points to the stream. */
typedef struct Job {
    Builder builder;
    Tree tree;
    Part *parts; /* in the order of the tree's nodes */
    StreamWriter *writer;
    Report *report;
    double clock;
    double done_before, done_after; /* the share of the whole stream */
} Job;

/* Ends a pass, after which this share of the frame is done. */
static void end_pass(Job *job, const char *pass, double done)
{
    if (!job->report)
        return;
    report_lap(job->report, pass, &job->clock);
    report_progress(job->report, job->done_before + (job->done_after - job->done_before) * done);
}

static Box bounds_of(const Points *points)
{
    Box box = BOX_EMPTY;
#pragma omp parallel for reduction(join : box)
    for (size_t i = 0; i < points->count; i++)
        box = box_with(box, points->splats[i].position);
    /* Which of two zeros wins depends on the order; adding zero leaves only the positive one. */
    return (Box){add3(box.min, vec3(0, 0, 0)), add3(box.max, vec3(0, 0, 0))};
}

static bool plan_grid(Grid *grid, Box box, const StreamHead *head, const char *name, Error *err)
{
    const Point corner = tree_grid_corner(box.min, head);
    const Point size = point_sub(point_scale(point_from(box.max), 1 / head->voxel), corner);
    const double reach = fmax(fmax(size.x, fmax(size.y, size.z)), point_length(corner));
    *grid = (Grid){corner, head->voxel, 1};
    while (ldexp(1, grid->levels) <= fmax(size.x, fmax(size.y, size.z)))
        grid->levels++;
    return reach < ldexp(1, GRID_LEVELS_LIMIT)
           || fail(err,
                   "%s: the points spread over %.3g voxels, past the limit of %.3g; leave out "
                   "those that lie far off",
                   name, reach, ldexp(1, GRID_LEVELS_LIMIT));
}

/* Numbers the parts breadth first. */
static bool make_tree(Job *job, Error *err)
{
    const Builder *builder = &job->builder;
    Outline *outline = &job->tree.outline;
    outline->clusters = (uint32_t)builder->closed.count + 1;
    job->parts = memory_array(outline->clusters, sizeof(Part), err);
    if (!job->parts || !RESERVE(job->tree.nodes, job->tree.capacity, outline->clusters, err))
        return false;

    uint64_t stored = 0;
    job->parts[0] = builder->open.at[0];
    for (uint32_t i = 0, next = 1; i < next; i++) {
        const Part *part = &job->parts[i];
        job->tree.nodes[i] =
            (Node){part->child_count ? next : 0, part->count, part->child_count, part->level};
        for (uint32_t child = 0; child < part->child_count; child++)
            job->parts[next++] = builder->closed.at[part->first_child + child];
        stored += part->count;
    }
    const Casing *casing = &builder->casing;
    outline->casing =
        (Axes){scale3(casing->axes.x, casing->halves.x), scale3(casing->axes.y, casing->halves.y),
               scale3(casing->axes.z, casing->halves.z)};
    outline->is_tile = builder->is_tile;
    outline->levels = job->parts[0].level + 1u;
    outline->splats = (uint32_t)builder->points->count;
    outline->stored_splats = (uint32_t)stored;
    return stored <= STORED_LIMIT
           || fail(err, "the levels pass the limit of %d splats in all; use a larger voxel",
                   STORED_LIMIT);
}

static bool build(Job *job, const StreamHead *head, const char *name, Error *err)
{
    Builder *builder = &job->builder;
    const Points *points = builder->points;
    const Box box = bounds_of(points);
    job->tree.outline = (Outline){.min = box.min, .max = box.max};
    builder->order = memory_array(points->count, sizeof *builder->order, err);
    builder->rifts = memory_array(points->count, sizeof *builder->rifts, err);

    bool ok = builder->order && builder->rifts && plan_grid(&builder->grid, box, head, name, err)
              && hilbert_sort(builder->order, builder->rifts, points, &builder->grid, err);
    end_pass(job, "sort", 0.3);
    ok = ok && leaves_cut(builder, err);
    end_pass(job, "cut", 0.4);
    ok = ok && levels_build(builder, err) && make_tree(job, err);
    end_pass(job, "filter", 0.7);
    return ok;
}

typedef struct Parcel {
    Packed chunk;
    Splat splats[BATCH_SPLATS], room[BATCH_SPLATS];
} Parcel;

/* A model keeps the sides of each splat only if the two-sided ones come last. */
static void put_two_sided_last(Splat *splats, size_t count)
{
    Splat last[CLUSTER_SPLATS];
    size_t kept = 0, moved = 0;
    while (kept < count && !(splats[kept].shape & SPLAT_TWO_SIDED))
        kept++;
    for (size_t i = kept; i < count; i++)
        *(splats[i].shape & SPLAT_TWO_SIDED ? &last[moved++] : &splats[kept++]) = splats[i];
    memcpy(splats + kept, last, moved * sizeof *last);
}

/* Returns how many splats the batch's clusters have. */
static size_t gather(Splat *out, const Job *job, Batch batch)
{
    size_t count = 0;
    for (uint32_t i = batch.first; i < batch.first + batch.count; count += job->parts[i++].count) {
        part_splats(out + count, &job->parts[i], &job->builder);
        put_two_sided_last(out + count, job->parts[i].count);
    }
    return count;
}

static bool gather_batch(void *context, void *scratch, size_t turn, Error *err)
{
    (void)err;
    const Job *job = context;
    Parcel *parcel = scratch;
    const size_t count = gather(parcel->splats, job, batch_at(&job->tree.outline, turn));
    parcel->chunk = stream_pack(job->writer->codec, TAG_SPLATS, parcel->splats,
                                count * sizeof(Splat), parcel->room);
    return true;
}

static bool put_batch(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    return stream_put(((Job *)context)->writer, ((Parcel *)scratch)->chunk, err);
}

static bool write_gathering(Job *job, Error *err)
{
    const Relay relay = {job, batch_count(&job->tree.outline), sizeof(Parcel), .work = gather_batch,
                         .deliver = put_batch};
    return relay_run(&relay, err);
}

static void job_free(Job *job)
{
    free(job->builder.order);
    free(job->builder.rifts);
    free(job->builder.open.at);
    free(job->builder.closed.at);
    arena_free(&job->builder.arena);
    tree_free(&job->tree);
    free(job->parts);
}

bool cluster_points(Tree *tree, Points *stored, const Points *points, const StreamHead *head,
                    const char *name, Error *err)
{
    Job job = {.builder.points = points};
    const Outline *outline = &job.tree.outline;
    const bool ok = (points->count == 0 || build(&job, head, name, err))
                    && RESERVE(stored->splats, stored->capacity, outline->stored_splats + 1, err);
    if (ok) {
        stored->count = gather(stored->splats, &job, (Batch){0, outline->clusters});
        *tree = job.tree;
        job.tree = (Tree){0};
    }
    job_free(&job);
    return ok;
}

/* A frame on its way through. */
typedef struct Passage {
    Points points;
    Job job;
    Splat *gathered; /* all its clusters' splats, if they were gathered ahead of its turn */
    int32_t frame;
} Passage;

typedef struct Sequence {
    StreamWriter *writer;
    StreamReader *reader;
    Report *report;
    Error read_err; /* apart, so that the frames before a fault are always written */
    bool ended;
    bool small; /* the frame last read was */
} Sequence;

static bool receive(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn, (void)err;
    Sequence *sequence = context;
    StreamReader *reader = sequence->reader;
    Passage *passage = scratch;
    *passage = (Passage){0};
    sequence->ended = sequence->ended || !stream_next_frame(reader, &sequence->read_err)
                      || !points_read(&passage->points, reader, &sequence->read_err);
    if (sequence->ended) {
        points_free(&passage->points);
        return false;
    }

    sequence->small = passage->points.count <= SMALL_FRAME;
    passage->frame = reader->frame;
    passage->job = (Job){.builder.points = &passage->points,
                         .writer = sequence->writer,
                         .clock = report_now(),
                         .done_before = stream_progress(reader, 0),
                         .done_after = stream_progress(reader, 1)};
    return true;
}

/* After a large frame, the next goes back to having all threads, and memory, to itself. */
static bool receive_while_small(void *context, void *scratch, size_t turn, Error *err)
{
    return ((const Sequence *)context)->small && receive(context, scratch, turn, err);
}

/* Of the reader it uses only what never changes. */
static bool build_passage(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    const StreamReader *reader = ((const Sequence *)context)->reader;
    Passage *passage = scratch;
    return passage->points.count == 0
           || build(&passage->job, &reader->head, reader->input->name, err);
}

/* Gathering ahead leaves only the writing to be done in turn. */
static bool prepare_passage(void *context, void *scratch, size_t turn, Error *err)
{
    Passage *passage = scratch;
    const Outline *outline = &passage->job.tree.outline;
    if (!build_passage(context, scratch, turn, err)
        || !(passage->gathered = memory_array(outline->stored_splats, sizeof(Splat), err)))
        return false;
    gather(passage->gathered, &passage->job, (Batch){0, outline->clusters});
    return true;
}

/* Batches run from the last clusters to the first. */
static bool write_gathered(const Job *job, const Splat *splats, Error *err)
{
    const Splat *end = splats + job->tree.outline.stored_splats;
    for (size_t turn = 0; turn < batch_count(&job->tree.outline) && !err->failed; turn++) {
        const size_t count = batch_splat_count(&job->tree, batch_at(&job->tree.outline, turn));
        end -= count;
        stream_write(job->writer, TAG_SPLATS, end, count * sizeof *end, err);
    }
    return !err->failed;
}

static bool send_passage(void *context, void *scratch, size_t turn, Error *err)
{
    (void)turn;
    Report *report = ((const Sequence *)context)->report;
    Passage *passage = scratch;
    Job *job = &passage->job;
    job->report = report;
    job->clock = report_now();
    const bool ok = stream_frame(job->writer, passage->frame, err)
                    && tree_write(job->writer, &job->tree, err)
                    && (passage->gathered ? write_gathered(job, passage->gathered, err)
                                          : write_gathering(job, err));
    end_pass(job, "write", 1);
    report_count(report, "splats", job->tree.outline.splats);
    report_count(report, "stored_splats", job->tree.outline.stored_splats);
    report_count(report, "clusters", job->tree.outline.clusters);
    return ok;
}

static void end_passage(void *scratch)
{
    Passage *passage = scratch;
    job_free(&passage->job);
    points_free(&passage->points);
    free(passage->gathered);
}

bool cluster_stream(StreamWriter *writer, StreamReader *reader, Report *report, Error *err)
{
    Sequence sequence = {writer, reader, .report = report};
    const Relay small_frames = {
        &sequence,       SIZE_MAX,     sizeof(Passage), receive_while_small,
        prepare_passage, send_passage, end_passage,     LESSER(threads_count(), FRAMES_AT_ONCE)};
    Passage passage;
    for (double clock = report_now(); !err->failed && receive(&sequence, &passage, 0, err);
         clock = report_now()) {
        report_lap(report, "read", &clock);
        passage.job.report = report;
        if (build_passage(&sequence, &passage, 0, err))
            send_passage(&sequence, &passage, 0, err);
        end_passage(&passage);
        /* Compression would be left to one thread at a time. */
        if (writer->codec == CODEC_NONE && reader->frame < reader->head.last)
            relay_run(&small_frames, err);
    }
    return sequence.read_err.failed ? fail(err, "%s", sequence.read_err.message) : !err->failed;
}
