/* Frame numbers: lists of them, and their place in file names. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Frame numbers run from 0 to FRAME_LIMIT. */
enum { FRAME_LIMIT = 9999999, FRAME_LIST_LIMIT = 1024, FRAME_NONE = INT32_MAX };

typedef struct FrameRun {
    int32_t first, last, step;
} FrameRun;

/* A set of frames. Zeroed, it stands for all that there are. */
typedef struct FrameList {
    int run_count;
    FrameRun runs[FRAME_LIST_LIMIT];
} FrameList;

/* Reads "7", "1-96", "1-96x4", or several with commas. */
bool frames_parse(FrameList *list, const char *text, Error *err);

/* The least frame of the list that is `from` or later, or FRAME_NONE. */
int32_t frames_next(const FrameList *list, int32_t from);

/* Narrows the range that the input called `name` has to the first and last frame of the list.
 * It is an error for the list to go outside that range. */
bool frames_narrow(int32_t *first, int32_t *last, const FrameList *list, const char *name,
                   Error *err);

/* How many frames of the list lie from `first` to `last`. */
int32_t frames_count(const FrameList *list, int32_t first, int32_t last);

/* Copies a pattern, with the frame number in place of the last `%d`, `%04d` or `####` in the
 * file's name. Returns whether there was such a place. */
bool frames_name(char *out, size_t size, const char *pattern, int32_t frame);
