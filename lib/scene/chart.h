/* From boxes of probes, which `probes` lines give, to the charts that fill them. */
#pragma once

#include "scene/scene.h"

/* A chart reaches at least this many spacings past its box, and fades out over them. */
#define CHART_MARGIN 1.5

/* In the user's coordinates. */
typedef struct ChartBox {
    Point centre, size;
} ChartBox;

/* The chart is within the limits, as one is at chart_spacing(). */
BakedChart chart_about(ChartBox box, double spacing);

/* About the least at which the box's chart has no more probes than this, nor too long a side. */
double chart_spacing(ChartBox box, double probes);

/* Writes a chart for each `probes` line, at most CHART_LIMIT, or fails at the line that passes a
 * limit. */
bool charts_of_lines(BakedChart *charts, uint32_t *count, const Scene *scene, Error *err);
