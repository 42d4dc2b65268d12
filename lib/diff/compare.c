#include "diff/compare.h"

#include <strings.h>

#include "base/memory.h"

static StreamHead head_for_both(const StreamHead *a, const StreamHead *b)
{
    const vec3 shift = origin_shift(b, a);
    StreamHead head = *a;
    head.kind = STREAM_POINTS;
    head.voxel = fmax(a->voxel, b->voxel);
    head.min = min3(a->min, add3(b->min, shift));
    head.max = max3(a->max, add3(b->max, shift));
    return head;
}

static bool begin(Comparison *comparison, const FrameList *wanted, Error *err)
{
    const Source *a = &comparison->sources[0], *b = &comparison->sources[1];
    StreamWriter *writer = comparison->heat_writer;
    if (a->has_splats != b->has_splats)
        return fail(
            err,
            "%s: splats cannot be compared with a picture; run them through splat-render first",
            (a->has_splats ? a : b)->in->name);
    if (wanted->run_count > 0 && !a->is_stream && !b->is_stream)
        return fail(err, "%s: images have no frame numbers; leave out --frames", a->in->name);
    if (!a->has_splats)
        return true;
    comparison->head = head_for_both(&a->reader.head, &b->reader.head);
    const char *dot =
        writer && writer->output->pattern ? strrchr(writer->output->pattern, '.') : NULL;
    if (dot && strcasecmp(dot, ".png") == 0)
        return fail(
            err,
            "%s: the heat map of splats is a points stream; give it another name, and render that",
            writer->output->pattern);
    return !writer || stream_begin(writer, &comparison->head, a->reader.commands, err);
}

static bool measure_splats(Finding *finding, Comparison *comparison, Error *err)
{
    Source *a = &comparison->sources[0], *b = &comparison->sources[1];
    StreamWriter *writer = comparison->heat_writer;
    if ((a->points.count > 0) != (b->points.count > 0))
        finding->mismatch = a->points.count ? MISMATCH_ONLY_FIRST : MISMATCH_ONLY_SECOND;
    Points heat = {0};
    const bool ok =
        source_restate(a, &comparison->head, err) && source_restate(b, &comparison->head, err)
        && (a->points.count == 0 || b->points.count == 0
            || diff_surfaces(&finding->difference, writer ? &heat : NULL, &a->points, &b->points,
                             (float)comparison->head.voxel, comparison->tolerance, err))
        && (!writer
            || (stream_frame(writer, finding->frame, err)
                && points_write(writer, heat.splats, heat.count, err)));
    points_free(&heat);
    return ok;
}

static bool write_heat(Output *out, const uint32_t *pixels, const Finding *finding, Error *err)
{
    if (out->written > 0 && output_is_one_file(out))
        return fail(err, "%s: there are several frames; give -o NAME.%%04d.png", out->name);
    return output_frame(out, finding->frame, err)
           && image_write_png(out, pixels, finding->sizes[0], false, err);
}

static bool measure_images(Finding *finding, const Comparison *comparison, Error *err)
{
    const Image *a = &comparison->sources[0].image, *b = &comparison->sources[1].image;
    const StreamWriter *writer = comparison->heat_writer;
    finding->sizes[0] = a->size;
    finding->sizes[1] = b->size;
    if (a->size.width != b->size.width || a->size.height != b->size.height) {
        finding->mismatch = MISMATCH_SIZE;
        return !writer
               || fail(err, "%s: pictures of different sizes have no heat map; leave out -o",
                       writer->output->name);
    }
    uint32_t *heat = writer ? memory_array(image_area(a->size), sizeof *heat, err) : NULL;
    const bool ok = !err->failed
                    && diff_images(&finding->difference, heat, a, b, comparison->tolerance, err)
                    && (!writer || write_heat(writer->output, heat, finding, err));
    free(heat);
    return ok;
}

static bool add_finding(Comparison *comparison, Mismatch mismatch, Error *err)
{
    const Source *a = &comparison->sources[0], *b = &comparison->sources[1];
    const bool second_numbers = mismatch == MISMATCH_ONLY_SECOND || (!mismatch && !a->is_stream);
    Finding finding = {.frame = (second_numbers ? b : a)->frame, .mismatch = mismatch};
    if ((!mismatch
         && !(a->has_splats ? measure_splats(&finding, comparison, err)
                            : measure_images(&finding, comparison, err)))
        || !RESERVE(comparison->findings, comparison->capacity, comparison->count + 1, err))
        return false;
    finding.alike =
        !finding.mismatch && finding.difference.distance <= comparison->tolerance
        && finding.difference.colour
               <= comparison->tolerance * (a->has_splats ? DIFF_SURFACE_COLOUR : DIFF_IMAGE_COLOUR);
    comparison->findings[comparison->count++] = finding;
    comparison->alike &= finding.alike;
    if (a->is_stream)
        report_progress(comparison->report, stream_progress(&a->reader, 1));
    return true;
}

static bool is_sequence(const Source *source)
{
    return source->reader.head.first != source->reader.head.last;
}

bool comparison_run(Comparison *comparison, Input inputs[2], const FrameList *wanted, Error *err)
{
    Source *a = &comparison->sources[0], *b = &comparison->sources[1];
    if (!source_open(a, &inputs[0], wanted, err) || !source_open(b, &inputs[1], wanted, err)
        || !begin(comparison, wanted, err))
        return false;
    const bool by_number = a->is_stream && b->is_stream && (is_sequence(a) || is_sequence(b));
    comparison->alike = true;
    bool has_a = source_next(a, err), has_b = source_next(b, err);
    while ((has_a || has_b) && !err->failed) {
        const Mismatch mismatch =
            !has_b || (has_a && by_number && a->frame < b->frame) ? MISMATCH_ONLY_FIRST
            : !has_a || (by_number && b->frame < a->frame)        ? MISMATCH_ONLY_SECOND
                                                                  : MISMATCH_NONE;
        add_finding(comparison, mismatch, err);
        if (mismatch != MISMATCH_ONLY_SECOND)
            has_a = source_next(a, err);
        if (mismatch != MISMATCH_ONLY_FIRST)
            has_b = source_next(b, err);
    }
    const StreamWriter *writer = comparison->heat_writer;
    if (!err->failed && writer && writer->output->written == 0)
        return fail(err, "%s: the two have no frame in common, and so no heat map; leave out -o",
                    writer->output->name);
    return !err->failed;
}

void comparison_free(Comparison *comparison)
{
    source_free(&comparison->sources[0]);
    source_free(&comparison->sources[1]);
    free(comparison->findings);
    *comparison = (Comparison){0};
}
