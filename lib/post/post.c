/* Three threads work at once: one reads, this one drives the device, and one writes. */
#include "post/post.h"

#include "post/bloom.h"
#include "post/blur.h"
#include "post/delivery.h"
#include "post/develop.h"
#include "post/intake.h"
#include "post/resolve.h"

typedef struct Post {
    Cli *cli;
    const PostOptions *options;
    StreamHead head;
    Gpu *gpu;
    Intake intake;
    Window window;
    Resolver resolver;
    Blur blur;
    GpuBuffer pyramid;
    Delivery delivery;
} Post;

static bool check_room(const Post *post, Error *err)
{
    const Cli *cli = post->cli;
    const bool holds_many = cli->format == POST_Y4M || cli->format == POST_FRAMES;
    return holds_many || !output_is_one_file(&cli->out)
           || frames_count(&cli->frames, post->head.first, post->head.last) == 1
           || fail(err,
                   "%s: frames %d to %d cannot share one image; put %%04d in its name, or pick "
                   "one with --frames",
                   cli->out.name, post->head.first, post->head.last);
}

/* The device starts first, while the stages before are still at work. */
static bool start(Post *post, Error *err)
{
    Cli *cli = post->cli;
    if (!cli_open(cli, err) || !output_allow_binary(&cli->out, err)
        || !gpu_open(&post->gpu, &cli->device, &cli->report, err))
        return false;
    resolve_prepare(post->gpu);
    develop_prepare(post->gpu, (PostFormat)cli->format);
    if (!cli_read(cli, STREAM_FRAMES, err))
        return false;
    post->head = cli->reader.head;
    return check_room(post, err)
           && (cli->format != POST_FRAMES || cli_pass_on(cli, STREAM_FRAMES, err))
           && delivery_start(&post->delivery, cli, post->options, err)
           && intake_start(&post->intake, &cli->reader, err);
}

static bool print_frame(Post *post, Error *err)
{
    const PostOptions *options = post->options;
    const PostFormat format = (PostFormat)post->cli->format;
    const bool blooms = options->bloom && post->window.picture.header.pass == PASS_BEAUTY;
    Gpu *gpu = post->gpu;
    Canvas canvas = {0};
    if (!resolve(&canvas, &post->resolver, &post->window, gpu, err)
        || !blur(&canvas, &post->blur, &post->window, (float)options->shutter, gpu, err)
        || (blooms
            && !bloom(&canvas, &post->pyramid, options, options->alpha && format == POST_PNG, gpu,
                      err)))
        return false;

    Print *print = delivery_claim(&post->delivery, err);
    if (!print || !develop(print, &canvas, format, options, gpu, err) || !gpu_finish(gpu, err))
        return false;
    delivery_send(&post->delivery);
    return true;
}

static bool take_picture(Post *post, const Arrival *arrival, Error *err)
{
    Report *report = &post->cli->report;
    const int32_t frame = arrival->picture.frame;
    const bool is_wanted = !(arrival->picture.header.flags & PICTURE_LEAD_IN)
                           && frames_next(&post->cli->frames, frame) == frame;
    const bool ok = window_add(&post->window, &arrival->picture, arrival->bytes, post->gpu, err);
    intake_release(&post->intake);
    report_count(report, "pictures", 1);
    if (!ok || !is_wanted)
        return ok;
    report_count(report, "frames", 1);
    report_progress(report,
                    (double)(frame - post->head.first) / (post->head.last - post->head.first + 1));
    return print_frame(post, err);
}

int post_main(Cli *cli, const PostOptions *options)
{
    if (cli->format == POST_FRAMES
        && (options->exposure != 0 || options->tonemap || options->bloom || options->alpha))
        cli_misuse(cli, "give --exposure, --tonemap, --bloom and --alpha to the stage that "
                        "writes images, not with -f frames");
    if (cli->format != POST_FRAMES && cli->writer.codec != CODEC_NONE)
        cli_misuse(cli, "-z compresses only streams; give -f frames, or leave it out");

    Error err = {0};
    Post post = {.cli = cli, .options = options};
    bool ok = start(&post, &err);
    for (const Arrival *arrival; ok && (arrival = intake_next(&post.intake, &err));)
        ok = take_picture(&post, arrival, &err);

    delivery_stop(&post.delivery, &err);
    intake_stop(&post.intake);
    gpu_close(post.gpu);
    report_time(&cli->report, "read", post.intake.milliseconds);
    report_time(&cli->report, "write", post.delivery.milliseconds);
    return cli_finish(cli, cli_commit(cli, &err), &err);
}
