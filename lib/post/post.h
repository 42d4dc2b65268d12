/* From a frames stream to images: resolve, blur, bloom, tone map and encode. */
#pragma once

#include "cli/cli.h"

#define POST_FORMATS "png|exr|pfm|y4m|frames"

typedef enum PostFormat { POST_PNG, POST_EXR, POST_PFM, POST_Y4M, POST_FRAMES } PostFormat;

typedef struct PostOptions {
    double exposure; /* in stops */
    int tonemap;     /* a TONEMAP_ number */
    bool bloom, alpha;
    double shutter; /* the share of a frame to blur over; zero for no blur */
} PostOptions;

/* The rows of the options that splat-taa and splat-blur share. */
// clang-format off
#define POST_OPTIONS(options)                                                                      \
    {0, "exposure", "STOPS", "brighten by this much (0)", option_number, &(options).exposure,      \
     .min = -64, .max = 64},                                                                       \
    {0, "tonemap", "neutral|filmic|none", "how png and y4m fit highlights (neutral)", option_word, \
     .target = &(options).tonemap},                                                                \
    {0, "bloom", NULL, "let bright light spill", option_flag, .target = &(options).bloom},         \
    {0, "alpha", NULL, "hide the sky, and keep its light", option_flag, .target = &(options).alpha}
// clang-format on

/* All of a tool after cli_parse(); returns its exit status. */
int post_main(Cli *cli, const PostOptions *options);
