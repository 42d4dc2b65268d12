/* Saying what a comparison found. */
#include "diff/compare.h"

enum { DIGITS = 4, PLACE_SIZE = 96 };

static bool has_splats(const Comparison *comparison)
{
    return comparison->sources[0].has_splats;
}

static void name_place(char text[PLACE_SIZE], vec3 at, const Comparison *comparison)
{
    const double *origin = comparison->head.origin;
    const int digits = facts_place_digits(origin);
    if (has_splats(comparison))
        snprintf(text, PLACE_SIZE, "%.*g,%.*g,%.*g", digits, origin[0] + at.x, digits,
                 origin[1] + at.y, digits, origin[2] + at.z);
    else
        snprintf(text, PLACE_SIZE, "pixel %.0f,%.0f", at.x, at.y);
}

static bool print_reason(Output *out, const Finding *finding, const Comparison *comparison,
                         Error *err)
{
    const Difference *difference = &finding->difference;
    const ImageSize *sizes = finding->sizes;
    if (finding->mismatch == MISMATCH_SIZE)
        return output_print(out, err, "%ux%u pixels against %ux%u\n", sizes[0].width,
                            sizes[0].height, sizes[1].width, sizes[1].height);
    if (finding->mismatch)
        return output_print(
            out, err, "only %s has it\n",
            comparison->sources[finding->mismatch == MISMATCH_ONLY_SECOND].in->name);

    char place[PLACE_SIZE];
    const bool is_far = difference->distance > comparison->tolerance;
    name_place(place, is_far ? difference->distance_at : difference->colour_at, comparison);
    return is_far ? output_print(out, err, "the surfaces lie %.*g voxels apart at %s\n", DIGITS,
                                 difference->distance, place)
                  : output_print(out, err, "the colours lie %.*g%% apart at %s\n", DIGITS,
                                 100 * difference->colour, place);
}

bool comparison_print(Output *out, const Comparison *comparison, Error *err)
{
    for (const Finding *f = comparison->findings; f < comparison->findings + comparison->count; f++)
        if (!f->alike
            && !(output_print(out, err, "%s %s differ", comparison->sources[0].in->name,
                              comparison->sources[1].in->name)
                 && (comparison->count == 1 ? output_print(out, err, ": ")
                                            : output_print(out, err, " in frame %d: ", f->frame))
                 && print_reason(out, f, comparison, err)))
            return false;
    return true;
}

static void describe_finding(Facts *facts, const Finding *finding, const Comparison *comparison)
{
    static const char *const mismatches[] = {[MISMATCH_ONLY_FIRST] = "only_first",
                                             [MISMATCH_ONLY_SECOND] = "only_second",
                                             [MISMATCH_SIZE] = "size"};
    const Difference *difference = &finding->difference;
    facts_count(facts, "frame", (uint64_t)finding->frame);
    facts_truth(facts, "alike", finding->alike);
    if (finding->mismatch) {
        facts_text(facts, "mismatch", mismatches[finding->mismatch]);
        return;
    }
    facts_numbers(facts, "colour", &(double){difference->colour}, 1, DIGITS);
    if (!has_splats(comparison)) {
        facts_numbers(facts, "colour_at",
                      (double[]){difference->colour_at.x, difference->colour_at.y}, 2, 2 * DIGITS);
        return;
    }
    facts_place(facts, "colour_at", comparison->head.origin, difference->colour_at);
    facts_numbers(facts, "distance", &(double){difference->distance}, 1, DIGITS);
    facts_place(facts, "distance_at", comparison->head.origin, difference->distance_at);
    facts_numbers(facts, "mean_distance", &(double){difference->mean_distance}, 1, DIGITS);
}

void comparison_describe(Facts *facts, const Comparison *comparison)
{
    const Finding *end = comparison->findings + comparison->count;
    double distance = 0, colour = 0;
    for (const Finding *finding = comparison->findings; finding < end; finding++) {
        distance = fmax(distance, finding->difference.distance);
        colour = fmax(colour, finding->difference.colour);
    }
    facts_truth(facts, "alike", comparison->alike);
    facts_numbers(facts, "tolerance", &(double){comparison->tolerance}, 1, 6);
    facts_numbers(facts, "colour", &colour, 1, DIGITS);
    if (has_splats(comparison)) {
        facts_numbers(facts, "distance", &distance, 1, DIGITS);
        facts_numbers(facts, "voxel", &comparison->head.voxel, 1, 15);
    }
    facts_open(facts, "frames");
    for (const Finding *finding = comparison->findings; finding < end; finding++) {
        facts_open(facts, NULL);
        describe_finding(facts, finding, comparison);
        facts_close(facts);
    }
    facts_close(facts);
}
