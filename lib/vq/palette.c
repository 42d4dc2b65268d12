#include "vq/palette.h"

#include "base/memory.h"

enum { EXACT_KNOTS = 8, USUAL_KNOTS = 9 };

/* A path is done when its mean and its worst error are down to the first two, which is little more
 * than a blend has from being rounded to bytes. Past USUAL_KNOTS, the third is enough. */
static const float FINE_ERROR = 0.3f, FINE_WORST = 2.5f, FAIR_ERROR = 1.5f;

/* What a palette entry's bytes, and the loss of exactness, are worth as errors. */
static const float KNOT_PRICE = 0.03f, INEXACT_PRICE = 0.3f;

static Material material_at(const Columns *splats, int row)
{
    return (Material){splats->colour[row], splats->finish[row]};
}

static void find_channels(Survey *survey, const Columns *splats)
{
    Material changes = {0};
    for (int i = 0; i < ROWS; i++) {
        changes.colour |= splats->colour[i] ^ splats->colour[0];
        changes.finish |= splats->finish[i] ^ splats->finish[0];
    }
    changes.finish |= changes.finish >> 31 << 16; /* a glow may differ by its sign alone */
    int count = 0;
    UNROLL
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        if (material_channel(changes, channel) == 0)
            continue;
        float *values = survey->values[count];
        FOR_EACH_ROW (i)
            values[i] = material_channel(material_at(splats, i), channel);
        survey->ranges[count] = column_range(values);
        survey->weights[count] =
            channel < CHANNELS - 1 ? 1 : 255 / maxf(survey->ranges[count].high, 1);
        survey->channels[count++] = channel;
    }
    survey->channel_count = count;
}

/* Returns a row of the most common of the first few materials, and says if there are no others. */
static int find_common(bool *are_all, const Columns *splats)
{
    Column unseen;
    FOR_EACH_ROW (i)
        unseen[i] = 1;
    int left = ROWS, common = 0, most = 0;
    for (int k = 0; k < EXACT_KNOTS && left > 0; k++) {
        const int row = column_peak(unseen);
        const Material m = material_at(splats, row);
        int count = 0;
        for (int i = 0; i < ROWS; i++) {
            const bool same = (splats->colour[i] == m.colour) & (splats->finish[i] == m.finish);
            unseen[i] = same ? 0 : unseen[i];
            count += same;
        }
        common = count > most ? row : common;
        most = GREATER(most, count);
        left -= count;
    }
    *are_all = left == 0;
    return common;
}

static float knot_gap(const Survey *survey, int a, int b)
{
    return survey->gaps[a][survey->rows[b]];
}

/* Puts a row's material into the path, where that lengthens it least, and returns the place. */
static int add_knot(Survey *survey, int row)
{
    const int knot = survey->knot_count++;
    float *gaps = survey->gaps[knot];
    survey->rows[knot] = row;
    memset(gaps, 0, sizeof(Column));
    for (int c = 0; c < survey->channel_count; c++) {
        const float *values = survey->values[c], own = values[row], weight = survey->weights[c];
        FOR_EACH_ROW (i) {
            const float gap = (values[i] - own) * weight;
            gaps[i] += gap * gap * (1.0f / 3);
        }
    }

    int *path = survey->path, best = 0;
    float least = FLT_MAX;
    for (int at = 0; at <= knot; at++) {
        const float before = at > 0 ? sqrtf(knot_gap(survey, knot, path[at - 1])) : 0;
        const float after = at < knot ? sqrtf(knot_gap(survey, knot, path[at])) : 0;
        const float old = at > 0 && at < knot ? sqrtf(knot_gap(survey, path[at - 1], path[at])) : 0;
        best = before + after - old < least ? at : best;
        least = minf(before + after - old, least);
    }
    memmove(path + best + 1, path + best, (size_t)(knot - best) * sizeof *path);
    path[best] = knot;
    return best;
}

/* A segment of the path. Where a row lies beside it follows from its gaps to the two ends. */
typedef struct Segment {
    const float *from, *to;
    float span, inverse; /* its squared length, and one over that */
} Segment;

static Segment segment_of(const Survey *survey, int from, int to)
{
    const float span = knot_gap(survey, from, to);
    return (Segment){survey->gaps[from], survey->gaps[to], span, span > 0 ? 1 / span : 0};
}

static float segment_nearest(Segment s, int row)
{
    return clampf(0.5f + 0.5f * (s.from[row] - s.to[row]) * s.inverse, 0, 1);
}

static float segment_gap(Segment s, int row, float fraction)
{
    return mixf(s.from[row], s.to[row], fraction) - fraction * (1 - fraction) * s.span;
}

/* `beside` keeps each row's gap from the segment that starts at each knot, since a new knot, at
 * `place` in the path, changes only two. */
static void measure_path(float *off_path, Column *beside, const Survey *survey, int place)
{
    const int *path = survey->path, last = survey->knot_count - 1;
    for (int k = GREATER(place - 1, 0); k <= place; k++) {
        const Segment s = segment_of(survey, path[k], path[LESSER(k + 1, last)]);
        float *gaps = beside[path[k]];
        FOR_EACH_ROW (i)
            gaps[i] = absf(segment_gap(s, i, segment_nearest(s, i)));
    }
    memcpy(off_path, beside[0], sizeof(Column));
    for (int k = 1; k <= last; k++) {
        UNROLL
        for (int row = 0; row < ROWS; row += LANES)
#pragma omp simd
            for (int i = row; i < row + LANES; i++)
                off_path[i] = minf(off_path[i], beside[k][i]);
    }
}

VECTORISED void palette_survey(Survey *survey, const Columns *splats)
{
    find_channels(survey, splats);
    survey->knot_count = 0;
    Column off_knots, off_path, beside[KNOTS];
    FOR_EACH_ROW (i)
        off_knots[i] = FLT_MAX;

    for (int row = find_common(&survey->is_exact, splats), k = 1;; k++) {
        const int place = add_knot(survey, row);
        FOR_EACH_ROW (i)
            off_knots[i] = minf(off_knots[i], survey->gaps[k - 1][i]);
        measure_path(off_path, beside, survey, place);
        survey->off_knots[k] = column_mean(off_knots);
        const float error = survey->off_path[k] = column_mean(off_path);

        row = column_peak(survey->is_exact ? off_knots : off_path);
        if (survey->is_exact ? off_knots[row] == 0
                             : k == KNOTS || (k >= USUAL_KNOTS && error < FAIR_ERROR)
                                   || (k > 1 && error < FINE_ERROR && off_path[row] < FINE_WORST))
            return;
    }
}

Ramp palette_ramp(const Survey *survey, uint32_t bits)
{
    Ramp best = {.error = FLT_MAX};
    for (uint32_t entry_bits = 0; entry_bits <= LESSER(bits, 4); entry_bits++) {
        const uint32_t fraction_bits = bits - entry_bits > 1 ? bits - entry_bits : 0;
        const int knots = LESSER((1 << entry_bits) + (fraction_bits > 0), survey->knot_count);
        const float steps = maxf((float)(1 << fraction_bits) - 1, 1);
        const float off_path = survey->off_path[knots], off_knots = survey->off_knots[knots];
        const float error = off_path + (off_knots - off_path) / (steps * steps)
                            + KNOT_PRICE * (float)knots + (off_knots > 0 ? INEXACT_PRICE : 0);
        if (off_knots == 0 && knots <= 1 << entry_bits)
            return (Ramp){knots, entry_bits, 0, 0};
        if (error < best.error)
            best = (Ramp){knots, entry_bits, fraction_bits, error};
    }
    return best;
}

static void write_palette(Cluster *cluster, uint32_t *palette, const Material *entries, int count)
{
    cluster->counts |= (uint32_t)(count - 1) << 18;
    for (int i = 0; i < count; i++) {
        palette[i] = entries[i].colour;
        palette[count + i] = entries[i].finish;
        cluster->counts |= entries[i].finish == entries[0].finish ? 0 : CLUSTER_FINISHES;
    }
}

VECTORISED void palette_encode_ramp(Cluster *cluster, uint32_t *codes, uint32_t *palette,
                                    const Survey *survey, const Columns *splats, Ramp ramp)
{
    int path[KNOTS], count = 0;
    Material entries[KNOTS];
    for (int k = 0; k < survey->knot_count; k++) {
        if (survey->path[k] < ramp.knots) {
            entries[count] = material_at(splats, survey->rows[survey->path[k]]);
            path[count++] = survey->path[k];
        }
    }
    write_palette(cluster, palette, entries, count);
    cluster->widths |=
        ramp.entry_bits << 4 * FIELD_ENTRY | ramp.fraction_bits << 4 * FIELD_FRACTION;

    Column least;
    FOR_EACH_ROW (i) {
        least[i] = FLT_MAX;
        codes[i] = 0;
    }
    const float top = (float)(1 << ramp.fraction_bits) - 1, step = 1 / maxf(top, 1);
    for (int entry = 0; entry < LESSER(count, 1 << ramp.entry_bits); entry++) {
        const Segment s = segment_of(survey, path[entry], path[LESSER(entry + 1, count - 1)]);
        FOR_EACH_ROW (i) {
            const int fraction = (int)(segment_nearest(s, i) * top + 0.5f);
            const float gap = segment_gap(s, i, (float)fraction * step);
            codes[i] = gap < least[i] ? (uint32_t)(entry | fraction << ramp.entry_bits) : codes[i];
            least[i] = minf(gap, least[i]);
        }
    }
}

VECTORISED void palette_encode_channels(Cluster *cluster, uint32_t *codes, uint32_t *palette,
                                        const Survey *survey, const Columns *splats,
                                        const uint32_t *bits)
{
    Material ends[2] = {{0}};
    uint32_t widths = 0, shift = 0;
    memset(codes, 0, sizeof(WordColumn));
    for (uint32_t channel = 0, c = 0; channel < CHANNELS; channel++) {
        const float first = material_channel(material_at(splats, 0), channel);
        Range range = {first, first};
        if ((int)c < survey->channel_count && survey->channels[c] == channel) {
            const float *values = survey->values[c], top = (float)(1 << bits[c]) - 1;
            range = survey->ranges[c];
            const float scale = 1 / (range.high - range.low);
            FOR_EACH_ROW (i)
                codes[i] |= quantise((values[i] - range.low) * scale, top) << (shift & 31);
            widths |= bits[c] << 4 * channel;
            shift += bits[c++];
        }
        ends[0] = material_with_channel(ends[0], channel, range.low);
        ends[1] = material_with_channel(ends[1], channel, range.high);
    }
    cluster->counts |= CLUSTER_CHANNELS;
    write_palette(cluster, palette, ends, 2);
    palette[cluster_has(*cluster, CLUSTER_FINISHES) ? 4 : 3] = widths;
}
