#include "cli/cli.h"
#include "formats/mesh_file.h"

static double tolerance;
static int up = -1;
static double scale = 1;

static const Tool tool = {
    .name = "sdf-mesh",
    .summary = "Reads bricks, and writes their surface as a closed mesh with sharp edges.",
    .example = "sdf-eval --emit bricks mug.sdf | sdf-mesh --tolerance 0.1 -o mug.stl",
    .formats = MESH_FORMAT_WORDS,
    .shared = CLI_FRAMES,
    .options =
        (const Option[]){
            {0, "tolerance", "T", "merge triangles, moving the surface up to T voxels (0)",
             option_number, &tolerance, 0, .max = 1000},
            {0, "up", UP_WORDS, "the file's up axis (z for STL, else y)", option_word,
             .target = &up},
            {0, "scale", "F", "multiply all lengths (1)", option_number, &scale, 1e-12,
             .max = 1e12},
            {0},
        },
};

static bool plan(MeshFile *file, const Cli *cli, Error *err)
{
    const StreamHead *head = &cli->reader.head;
    if (head->first != head->last && !cli->out.numbered)
        return fail(err,
                    "%s: a mesh holds one frame, and there are frames %d-%d; give --frames N, or "
                    "put %%04d in the name after -o",
                    cli->in->name, head->first, head->last);
    const Up usual = cli->format == MESH_STL ? UP_Z : UP_Y;
    const Placement placement = {UP_Y, up < 0 ? usual : (Up)up, .scale = scale};
    return mesh_file_plan(file, (MeshFormat)cli->format, head, &placement, cli->in->name, err);
}

static bool mesh_frame(Mesh *mesh, Cli *cli, const MeshFile *file, Error *err)
{
    StreamReader *reader = &cli->reader;
    const int32_t frame = reader->frame;
    double since = report_now();
    Bricks bricks = {0};
    bool ok = bricks_read(&bricks, reader, err);
    report_lap(&cli->report, "read", &since);
    report_progress(&cli->report, stream_progress(reader, 0.3));
    ok = ok && mesh_contour(mesh, &bricks, file->reach, reader, err);
    bricks_free(&bricks);
    report_lap(&cli->report, "contour", &since);
    if (ok && mesh->triangle_count == 0)
        return fail(err, "%s: frame %d has no surface; use a smaller voxel, or other --frames",
                    cli->in->name, frame);
    report_progress(&cli->report, stream_progress(reader, 0.5));
    if (ok && tolerance > 0) {
        ok = mesh_simplify(mesh, (float)tolerance, err);
        report_lap(&cli->report, "simplify", &since);
    }

    /* A mesh has no end mark, so its stream must be known to be whole before it is written. */
    ok = ok && (frame < reader->head.last || stream_next_frame(reader, err) || !err->failed)
         && output_frame(&cli->out, frame, err) && mesh_file_write(&cli->out, file, mesh, err);
    report_lap(&cli->report, "write", &since);
    report_count(&cli->report, "vertices", (double)mesh->vertex_count);
    report_count(&cli->report, "triangles", (double)mesh->triangle_count);
    return ok;
}

int main(int argc, char **argv)
{
    Cli cli;
    cli_parse(&cli, &tool, argc, argv);

    Error err = {0};
    MeshFile file = {0};
    Mesh mesh = {0};
    bool ok = cli_open(&cli, &err)
              && (cli.format == MESH_OBJ || output_allow_binary(&cli.out, &err))
              && cli_read(&cli, STREAM_BRICKS, &err) && plan(&file, &cli, &err);
    while (ok && stream_next_frame(&cli.reader, &err))
        ok = mesh_frame(&mesh, &cli, &file, &err);
    ok = !err.failed && cli_commit(&cli, &err);

    mesh_free(&mesh);
    return cli_finish(&cli, ok, &err);
}
