#include "scene/chart.h"

/* For a line that gives no spacing. */
static const double USUAL_PROBES = 32768;
/* What each later line is sure to find room for. */
static const double FEWEST_PROBES = 320;

static Point counts_for(Point size, double spacing)
{
    const double extra = 2 * CHART_MARGIN + 1 - 1e-6;
    return (Point){BLOCK_SIDE * ceil((size.x / spacing + extra) / BLOCK_SIDE),
                   ceil(size.y / spacing + extra),
                   BLOCK_SIDE * ceil((size.z / spacing + extra) / BLOCK_SIDE)};
}

static bool fits(Point size, double spacing, double probes)
{
    const Point counts = counts_for(size, spacing);
    return counts.x * counts.y * counts.z <= probes
           && fmax(counts.x, fmax(counts.y, counts.z)) <= CHART_SIDE_LIMIT;
}

BakedChart chart_about(ChartBox box, double spacing)
{
    const Point counts = counts_for(box.size, spacing);
    const Point half = point_scale(point_sub(counts, (Point){1, 1, 1}), spacing / 2);
    return (BakedChart){point_sub(box.centre, half), spacing,
                        (uint32_t)counts.x,          (uint32_t)counts.y,
                        (uint32_t)counts.z,          1};
}

/* It has three digits, so that a message can give it exactly. */
double chart_spacing(ChartBox box, double probes)
{
    for (double unit = pow(10, floor(log10(point_length(box.size))) - 6);; unit *= 10)
        for (int digits = 100; digits < 1000; digits++)
            if (fits(box.size, digits * unit, fmax(probes, FEWEST_PROBES)))
                return digits * unit;
}

static Point magnitudes(Point p)
{
    return (Point){fabs(p.x), fabs(p.y), fabs(p.z)};
}

/* One that its groups turn gives the level box about it. */
static ChartBox box_of(const Statement *line, double time)
{
    const Affine groups = text_group_placement(line, time);
    const Affine spread = {
        magnitudes(groups.x), magnitudes(groups.y), magnitudes(groups.z), {0, 0, 0}};
    return (ChartBox){affine_apply(&groups, text_vector(line, &key_at, time)),
                      affine_turn(&spread, text_vector(line, &scene_key_box, time))};
}

static bool add_chart(BakedChart *chart, const Statement *line, double time, double room,
                      Error *err)
{
    const ChartBox box = box_of(line, time);
    const double across = point_length(box.size);
    if (!(across > 1 / TEXT_NUMBER_LIMIT
          && across + point_length(box.centre) < 1e3 * TEXT_NUMBER_LIMIT))
        return text_fail(line, err,
                         "the box is past the limit of 1e-12 to 1e15; give another size or scale");
    const double spacing = text_has(line, &scene_key_spacing)
                               ? text_number(line, &scene_key_spacing, time)
                               : chart_spacing(box, fmin(USUAL_PROBES, room));
    if (!fits(box.size, spacing, room))
        return text_fail(line, err,
                         "the scene passes the limit of %d probes, or %d along a side; "
                         "spacing=%.3g would fit",
                         PROBE_LIMIT, CHART_SIDE_LIMIT, chart_spacing(box, room));
    *chart = chart_about(box, spacing);
    return true;
}

bool charts_of_lines(BakedChart *charts, uint32_t *count, const Scene *scene, Error *err)
{
    if (scene->probe_box_count > CHART_LIMIT)
        return text_fail(scene->probe_boxes[CHART_LIMIT], err,
                         "the scene passes the limit of %d boxes of probes", CHART_LIMIT);
    double room = PROBE_LIMIT - FEWEST_PROBES * (double)scene->probe_box_count;
    for (*count = 0; *count < scene->probe_box_count; ++*count) {
        room += FEWEST_PROBES;
        if (!add_chart(&charts[*count], scene->probe_boxes[*count], scene->first, room, err))
            return false;
        room -= (double)chart_probes(&charts[*count]);
    }
    return true;
}
