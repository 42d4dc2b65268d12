/* What work says of itself: progress as it goes, and counts and times for --stats at the end.
 * A zeroed Report prints nothing. Use one from one thread at a time. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { REPORT_FIGURES = 64 };

typedef struct Figure {
    const char *name; /* a literal */
    double value;
    bool is_time;
} Figure;

typedef enum ProgressStyle { PROGRESS_NONE, PROGRESS_LINES, PROGRESS_BAR } ProgressStyle;

typedef struct Report {
    const char *tool;
    bool wants_stats; /* work may skip measurements that cost something, unless this is set */
    char device[256];
    Figure figures[REPORT_FIGURES];
    int figure_count;

    ProgressStyle style;
    double start;
    double before, after; /* the shares of the whole job that lie outside the part in hand */
    int percent;          /* the last one shown */
    bool bar_shown;
} Report;

/* Milliseconds on a clock that never goes back. */
double report_now(void);

/* Adds to the count of that name. */
void report_count(Report *report, const char *name, double count);

/* Adds to the milliseconds of that pass. */
void report_time(Report *report, const char *pass, double milliseconds);

/* Adds the time since `*since` to a pass, and moves `*since` to now. */
void report_lap(Report *report, const char *pass, double *since);

/* Makes progress count within a part of the job, which runs between these shares of it. */
void report_part(Report *report, double from, double to);

/* Says what share of the job, or of that part, is done, from 0 to 1. */
void report_progress(Report *report, double done);

/* Takes the progress bar, if there is one, off the terminal. */
void report_clear(Report *report);

/* The figures, as one line of JSON. */
void report_print(const Report *report, FILE *out);
