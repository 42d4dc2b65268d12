#include "cli/cli.h"
#include "formats/csv_write.h"
#include "formats/gaussian_write.h"
#include "formats/import.h"
#include "formats/placement.h"
#include "formats/ply_write.h"
#include "splat/cut.h"

enum { FORMAT_POINTS, FORMAT_PLY, FORMAT_CSV, FORMAT_3DGS };

enum { UP_BY_HABIT = -1 };

typedef bool TableWriter(Output *out, const Points *points, const StreamHead *head, Error *err);

static TableWriter *const writers[] = {
    [FORMAT_PLY] = ply_write, [FORMAT_CSV] = csv_write, [FORMAT_3DGS] = gaussians_write};

static int lod;
static int up = UP_BY_HABIT;
static double scale = 1;
static ImportOptions reading;

static const Tool tool = {
    .name = "splat-convert",
    .summary = "Turns point clouds (PLY, XYZ, PTS, CSV), meshes (PLY, OBJ, STL, glTF) and Gaussian "
               "splats\n"
               "into points; or points, clusters or a model into PLY, CSV or Gaussians.",
    .example = "splat-convert scan.ply | splat-cluster | splat-vq -o scan.vq",
    .formats = "points|ply|csv|3dgs",
    .shared = CLI_COMPRESS | CLI_FRAMES | CLI_DEPS,
    .options =
        (const Option[]){
            {0, "lod", "N", "level of detail; each doubles the spacing (0)", option_integer, &lod,
             0, .max = 63},
            {0, "up", UP_WORDS, "a file's up axis, in and out (by its format)", option_word,
             .target = &up},
            {0, "scale", "F", "multiply all lengths (1)", option_number, &scale, 1e-12,
             .max = 1e12},
            {0, "normals", NORMALS_WORDS, "a file's own normals (auto: keep, unless plainly wrong)",
             option_word, .target = &reading.normals},
            {0, "columns", "NAMES", "of a text cloud, as in _,x,y,z,r,g,b (by header or values)",
             option_text, .target = &reading.columns},
            {'r', "resolution", "N", "a mesh's voxels along its longest side (1000)",
             option_integer, &reading.fineness.resolution, 1, .max = VOXELISE_GRID_LIMIT},
            {0, "voxel", "SIZE", "a mesh's voxel instead, after --scale", option_number,
             &reading.fineness.voxel, 1e-15, .max = 1e15},
            {0},
        },
};

/* Splats on their way out. */
typedef struct Job {
    Cli *cli;
    Placement placement;
    const StreamHead *source;
    StreamHead head; /* placed */
} Job;

static Up up_or(Up habit)
{
    return up == UP_BY_HABIT ? habit : (Up)up;
}

static Up up_written(const Cli *cli)
{
    return cli->format == FORMAT_POINTS ? UP_Y
                                        : up_or(cli->format == FORMAT_3DGS ? UP_MINUS_Y : UP_Y);
}

static bool begin(Job *job, Error *err)
{
    Cli *cli = job->cli;
    StreamHead *head = &job->head;
    *head = *job->source;
    head->kind = STREAM_POINTS;
    if (!place_head(head, &job->placement, cli->in->name, err))
        return false;
    if (cli->format == FORMAT_POINTS)
        return stream_begin(&cli->writer, head, cli->reader.commands, err);
    return head->first == head->last || cli->out.numbered
           || fail(err,
                   "%s: a PLY or CSV holds one frame, and there are frames %d-%d; give --frames N, "
                   "or -o "
                   "NAME.%%04d.ply",
                   cli->in->name, head->first, head->last);
}

static bool write_frame(const Job *job, Points *points, int32_t frame, Error *err)
{
    Cli *cli = job->cli;
    double since = report_now();
    place_points(points, job->source, &job->placement);
    const bool ok = cli->format != FORMAT_POINTS
                        ? output_frame(&cli->out, frame, err)
                              && writers[cli->format](&cli->out, points, &job->head, err)
                        : stream_frame(&cli->writer, frame, err)
                              && points_write(&cli->writer, points->splats, points->count, err);
    report_count(&cli->report, "splats", (double)points->count);
    report_lap(&cli->report, "write", &since);
    return ok;
}

static bool convert_stream(Cli *cli, Error *err)
{
    if (cli->format == FORMAT_POINTS && up_or(UP_Y) != UP_Y)
        return fail(err, "%s: a stream is always Y-up; give --up only with a file, in or out",
                    cli->in->name);
    if (reading.normals == NORMALS_ESTIMATE)
        return fail(err, "%s: a stream has its normals; run it through splat-convert -f ply first",
                    cli->in->name);
    if (reading.columns || fineness_is_given(reading.fineness))
        return fail(err, "%s: it is a stream; leave out --columns, -r and --voxel", cli->in->name);
    if (!cli_read(cli, STREAM_SPLATS, err))
        return false;
    Job job = {cli, {UP_Y, up_written(cli), scale, lod}, .source = &cli->reader.head};
    Points points = {0};
    bool ok = begin(&job, err);
    while (ok && stream_next_frame(&cli->reader, err)) {
        const int32_t frame = cli->reader.frame;
        /* A PLY has no end mark, so its stream must be known to be whole before it is written. */
        ok = cut_read(&points, &cli->reader, lod, err)
             && (frame < job.head.last || stream_next_frame(&cli->reader, err) || !err->failed)
             && write_frame(&job, &points, frame, err);
        report_progress(&cli->report, stream_progress(&cli->reader, 0));
    }
    points_free(&points);
    return !err->failed;
}

static bool convert_file(Cli *cli, Error *err)
{
    const char *name = cli->in->name;
    if (lod > 0)
        return fail(
            err,
            "%s: it has no levels of detail; run it through splat-convert | splat-cluster first",
            name);
    reading.has_up = up != UP_BY_HABIT;
    reading.up = up_or(UP_Y);
    Import import = {&reading, .report = &cli->report, .companions = &cli->sources};
    bool ok = frames_narrow(&(int32_t){1}, &(int32_t){1}, &cli->frames, name, err)
              && import_file(&import, cli->in, err);
    Job job = {cli, {up_or(import.up), up_written(cli), scale, 0}, .source = &import.head};
    ok = ok && begin(&job, err) && write_frame(&job, &import.points, 1, err);
    if (ok && import.dropped > 0)
        fprintf(stderr, "%s: %s: left out %zu of %zu %s, which are not finite\n", tool.name, name,
                import.dropped,
                import.triangles ? import.triangles : import.dropped + import.points.count,
                import.triangles ? "triangles" : "points");
    if (ok && *import.missing)
        fprintf(stderr, "%s: %s: went on without %s; put what is missing beside it\n", tool.name,
                name, import.missing);
    if (ok && import.normals_wrong)
        fprintf(stderr,
                "%s: %s: its normals do not fit its points, so new ones were estimated; --normals "
                "keep leaves them\n",
                tool.name, name);
    points_free(&import.points);
    return ok;
}

int main(int argc, char **argv)
{
    Cli cli;
    cli_parse(&cli, &tool, argc, argv);
    if (cli.format != FORMAT_POINTS && cli.writer.codec != CODEC_NONE)
        cli_misuse(&cli, "-z compresses only streams; pipe other files through gzip");
    if (reading.fineness.resolution && reading.fineness.voxel > 0)
        cli_misuse(&cli, "-r and --voxel both set the voxel's size; give one");
    reading.fineness.voxel /= scale;

    Error err = {0};
    Bytes start = {0};
    const bool ok =
        cli_open(&cli, &err) && (cli.format == FORMAT_CSV || output_allow_binary(&cli.out, &err))
        && input_peek(&start, cli.in, STREAM_MAGIC_SIZE, &err)
        && (stream_recognise(start) ? convert_stream(&cli, &err) : convert_file(&cli, &err))
        && (!cli.in->path || paths_add(&cli.sources, cli.in->path, &err)) && cli_commit(&cli, &err);
    return cli_finish(&cli, ok, &err);
}
