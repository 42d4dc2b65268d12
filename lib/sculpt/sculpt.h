/* A sculpt as impasto-sculpt(5) gives it: text that has been read and checked. pose.h turns it
 * into the edits of one frame. */
#pragma once

#include "text/text.h"

enum {
    SCULPT_EDITS_LIMIT = 1000000, /* the copies that `mirror` and `around` make included */
    SCULPT_POINTS_LIMIT = 4096,   /* in one stroke or outline */
    SCULPT_FRAMES_LIMIT = 100000,
};

typedef struct Sculpt {
    Text text;
    const char *name;  /* of its input, for messages */
    size_t line_count; /* how many of the text's statements apply */
    double voxel;      /* from its `grid` line; zero if it has none */
    bool moves;        /* whether an edit that applies is keyed */
} Sculpt;

/* Only the first `edit_lines` edits will apply; zero means all. Call sculpt_free() even after a
 * failure. */
bool sculpt_read(Sculpt *sculpt, Input *input, size_t edit_lines, Error *err);

void sculpt_free(Sculpt *sculpt);
