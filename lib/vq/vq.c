#include "vq/vq.h"

#include "base/affine.h"
#include "base/memory.h"
#include "base/relay.h"
#include "splat/clusters.h"
#include "splat/packed.h"
#include "vq/encode.h"

/* So many of the coarsest splats always get a second word; and so many have been fitted to the
 * model's silhouettes, which larger discs would spoil. */
enum { FAVOURED_SPLATS = 100, FITTED_SPLATS = 3000 };

/* One frame. Its words go to the writer; or into the model, if there is none or to be packed. */
typedef struct Job {
    StreamReader *reader;
    StreamWriter *writer;
    Report *report;
    Model *model;
    Tree tree;
    const char *name;
    float voxel;
    uint32_t favoured;      /* the first so many clusters have a second word */
    uint32_t fitted;        /* and so many keep their area, above level 1 */
    const Splat *unfetched; /* with no reader: the end of the splats that are yet to be taken */
    Box *boxes;             /* about the discs of each cluster and its descendants */
} Job;

/* One batch. */
typedef struct Parcel {
    BatchSplats in;
    uint32_t words[BATCH_WORDS];
    uint32_t room[BATCH_WORDS];
    size_t word_count;
    Packed chunk;
} Parcel;

static bool fetch(void *context, void *scratch, size_t turn, Error *err)
{
    Job *job = context;
    return batch_claim(&((Parcel *)scratch)->in, &job->tree, turn, job->reader, err);
}

static bool fetch_stored(void *context, void *scratch, size_t turn, Error *err)
{
    (void)err;
    Job *job = context;
    const size_t count = batch_splat_count(&job->tree, batch_at(&job->tree.outline, turn));
    memcpy(((Parcel *)scratch)->in.splats, job->unfetched -= count, count * sizeof(Splat));
    return true;
}

static bool keeps_words(const Job *job)
{
    return !job->writer || job->writer->codec == CODEC_ZLIB;
}

static bool encode(void *context, void *scratch, size_t turn, Error *err)
{
    const Job *job = context;
    Parcel *parcel = scratch;
    if (job->reader && !batch_redeem(&parcel->in, err))
        return false;
    const Batch batch = batch_at(&job->tree.outline, turn);
    const Splat *splats = parcel->in.splats;
    parcel->word_count = 0;
    for (uint32_t i = batch.first; i < batch.first + batch.count; i++) {
        Cluster *cluster = &job->model->clusters[i];
        const Node node = job->tree.nodes[i];
        const Favours favours = {i < job->favoured, i < job->fitted && node.level > 1,
                                 i == 0 && node.level > 0 ? &job->tree.outline : NULL};
        encode_cluster(cluster, parcel->words + parcel->word_count, &job->boxes[i], splats, node,
                       job->voxel, favours);
        parcel->word_count += cluster_word_count(*cluster);
        splats += cluster_splat_count(*cluster);
    }
    if (!keeps_words(job))
        parcel->chunk = stream_pack(job->writer->codec, TAG_WORDS, parcel->words,
                                    parcel->word_count * sizeof(uint32_t), parcel->room);
    return true;
}

static double distance(vec3 a, vec3 b)
{
    return point_length(point_sub(point_from(a), point_from(b)));
}

/* A child lies within both its sphere and its box; either may be the nearer bound. The margin is
 * for the rounding of positions as they are decoded. */
static void enclose_children(Cluster *clusters, Box *boxes, uint32_t parent)
{
    Cluster *c = &clusters[parent];
    double radius = c->radius;
    for (uint32_t i = c->first_child; i < c->first_child + cluster_child_count(*c); i++) {
        const vec3 corner = max3(sub3(boxes[i].max, c->centre), sub3(c->centre, boxes[i].min));
        radius = fmax(radius, fmin(distance(c->centre, clusters[i].centre) + clusters[i].radius,
                                   point_length(point_from(corner))));
        boxes[parent] = box_join(boxes[parent], boxes[i]);
    }
    c->radius = (float)(radius + (radius + point_length(point_from(c->centre))) * 0x1p-21);
}

static bool deliver(void *context, void *scratch, size_t turn, Error *err)
{
    const Job *job = context;
    const Parcel *parcel = scratch;
    Model *model = job->model;
    const Batch batch = batch_at(&model->outline, turn);
    Cluster *clusters = model->clusters + batch.first;
    for (uint32_t i = batch.count; i-- > 0;)
        enclose_children(model->clusters, job->boxes, batch.first + i);
    size_t words = model->word_count;
    for (Cluster *c = clusters; c < clusters + batch.count; c++) {
        c->words = (uint32_t)words;
        words += cluster_word_count(*c);
        if (!cluster_is_possible(c) || words > UINT32_MAX)
            return fail(err,
                        "%s: the model passes the limit of 1e18 units across, or of 16 GiB; scale "
                        "it down, or use a larger voxel",
                        job->name);
    }
    if (keeps_words(job))
        return model_add_words(model, parcel->words, parcel->word_count, err);
    model->word_count = words;

    report_progress(
        job->report,
        stream_progress(job->reader, (double)turn / (double)batch_count(&model->outline)));
    return stream_write(job->writer, TAG_CLUSTERS, clusters, batch.count * sizeof *clusters, err)
           && stream_put(job->writer, parcel->chunk, err);
}

/* How many clusters above level 0, from the root on, hold no more than so many splats. */
static uint32_t count_coarsest(const Tree *tree, double splats)
{
    uint32_t count = 0;
    while (count < tree->outline.clusters && tree->nodes[count].level > 0
           && (splats -= tree->nodes[count].splat_count) >= 0)
        count++;
    return count;
}

/* The coarsest clusters are a small part of a model, yet may be all that shows of it. The very
 * first always get a second word, and more as far as the model stays within 4.5 bytes a splat. */
static uint32_t count_favoured(const Tree *tree)
{
    const double usual_palette = 38, stored = tree->outline.stored_splats;
    const double spare = 0.5 * stored - (sizeof(Cluster) + usual_palette) * tree->outline.clusters;
    const double least = fmax(FAVOURED_SPLATS, stored / 1024),
                 most = fmax(FITTED_SPLATS, stored / 512);
    return count_coarsest(tree, fmin(fmax(spare / sizeof(uint32_t), least), most));
}

static bool quantise_tree(Job job, RelayStep *source, Error *err)
{
    const Outline *outline = &job.tree.outline;
    if (!model_begin(job.model, outline, err))
        return false;
    job.favoured = count_favoured(&job.tree);
    job.fitted = outline->is_tile ? 0 : count_coarsest(&job.tree, FITTED_SPLATS);
    job.boxes = memory_array(outline->clusters, sizeof *job.boxes, err);
    const Relay relay = {&job,   batch_count(outline), sizeof(Parcel), source,
                         encode, .deliver = deliver};
    const bool ok =
        job.boxes
        && (!job.writer
            || (stream_frame(job.writer, job.reader->frame, err)
                && stream_write(job.writer, TAG_OUTLINE, outline, sizeof *outline, err)))
        && relay_run(&relay, err)
        && (!job.writer || !keeps_words(&job)
            || packed_write(job.writer, job.model, job.reader, job.report, err));
    free(job.boxes);
    return ok;
}

static bool quantise_frame(Job job, Error *err)
{
    job.name = job.reader->input->name;
    job.voxel = (float)job.reader->head.voxel;
    const bool ok = tree_read(&job.tree, job.reader, err) && quantise_tree(job, fetch, err);
    tree_free(&job.tree);
    return ok;
}

bool vq_quantise(Model *model, const Tree *tree, const Points *stored, float voxel,
                 const char *name, Error *err)
{
    const Job job = {.model = model,
                     .tree = *tree,
                     .name = name,
                     .voxel = voxel,
                     .unfetched = stored->splats + stored->count};
    return quantise_tree(job, fetch_stored, err);
}

bool vq_read(Model *model, StreamReader *reader, Error *err)
{
    return reader->head.kind == STREAM_MODEL
               ? model_read(model, reader, err)
               : quantise_frame((Job){.reader = reader, .model = model}, err);
}

bool vq_stream(StreamWriter *writer, StreamReader *reader, Report *report, Error *err)
{
    Model model = {0};
    double clock = report_now();
    while (stream_next_frame(reader, err)) {
        report_lap(report, "wait", &clock);
        if (!quantise_frame(
                (Job){.reader = reader, .writer = writer, .report = report, .model = &model}, err))
            break;
        report_lap(report, "quantise", &clock);
        report_count(report, "stored_splats", model.outline.stored_splats);
        report_count(report, "clusters", model.outline.clusters);
        report_count(report, "resident_bytes", (double)model_resident_bytes(&model));
    }
    model_free(&model);
    return !err->failed;
}
