/* Where results go: standard output, one file, or a file for each frame. A file appears whole,
 * on commit, or not at all, even if a signal ends the process. */
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "stream/gift.h"

typedef struct Output {
    const char *pattern;             /* the path as given; NULL for standard output */
    bool numbered;                   /* the pattern has a place for the frame number */
    int32_t first_frame, last_frame; /* that it has been given, if so */
    bool is_open;
    bool is_pipe;
    Gift gift;
    int fd;
    uint64_t written;    /* bytes in the current file */
    char name[PATH_MAX]; /* of the current file, for messages */
    char *final;         /* what the temporary file will replace; NULL if written in place */
    char *hidden;        /* its name until then, if it has one */
} Output;

/* NULL or "-" is standard output. A path that cannot be written fails here, before any work.
 * The path must outlive the Output. */
bool output_open(Output *out, const char *path, Error *err);

/* A file in $TMPDIR that never gets a name, to be read back through `fd` until output_close(). */
bool output_open_scratch(Output *out, Error *err);

/* Refuses a terminal. Call it before the work if the result will not be text. */
bool output_allow_binary(const Output *out, Error *err);

/* Call it before each frame's bytes. A numbered output commits the last file, and starts one. */
bool output_frame(Output *out, int32_t frame, Error *err);

/* Whether all frames would land in one regular file named by the user. */
bool output_is_one_file(const Output *out);

/* Not buffered: write in large pieces. */
bool output_write(Output *out, const void *data, size_t size, Error *err);

/* Memory that output_write() can pass on without a copy, for threads to fill; or NULL. Write all of
 * it before anything else that is large. */
void *output_room(Output *out, size_t size);

bool output_print(Output *out, Error *err, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Gives the current file its name. */
bool output_commit(Output *out, Error *err);

/* Drops whatever was not committed. Safe on a zeroed Output. */
void output_close(Output *out);
