/* A cluster's materials as a path through material space. Its knots are materials that the cluster
 * really has, so flat colours stay exact, and blends run along the segments between them. */
#pragma once

#include "splat/columns.h"

enum { KNOTS = 17 };

/* Errors are mean squares, in steps of one colour byte. */
typedef struct Survey {
    Column values[CHANNELS]; /* of the channels that vary */
    Column gaps[KNOTS];      /* each row's squared distance from each knot */

    int channel_count;
    uint32_t channels[CHANNELS];
    Range ranges[CHANNELS];
    float weights[CHANNELS]; /* turn values into steps */

    bool is_exact;   /* every material is a knot */
    int knot_count;  /* they are numbered as they were found, the most needed first */
    int rows[KNOTS]; /* where each knot's material is */
    int path[KNOTS]; /* the knots from one end to the other */
    /* The errors with the first so many knots alone, and with the path through them. */
    float off_knots[KNOTS + 1], off_path[KNOTS + 1];
} Survey;

typedef struct Ramp {
    int knots;
    uint32_t entry_bits, fraction_bits;
    float error;
} Ramp;

void palette_survey(Survey *survey, const Columns *splats);

/* The best use of at most `bits` for each splat. */
Ramp palette_ramp(const Survey *survey, uint32_t bits);

/* These set the cluster's palette size, flags and material widths, give each row's material code,
 * and write the palette. The second spends bits[i] on survey->channels[i] alone. */
void palette_encode_ramp(Cluster *cluster, uint32_t *codes, uint32_t *palette, const Survey *survey,
                         const Columns *splats, Ramp ramp);
void palette_encode_channels(Cluster *cluster, uint32_t *codes, uint32_t *palette,
                             const Survey *survey, const Columns *splats, const uint32_t *bits);
