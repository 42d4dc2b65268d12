#include "base/report.h"

#include <assert.h>
#include <string.h>
#include <time.h>

#include "base/json.h"

enum { BAR_WIDTH = 40, BAR_DELAY_MS = 2000 };

double report_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void add(Report *report, const char *name, double value, bool is_time)
{
    Figure *figure = report->figures;
    const Figure *end = figure + report->figure_count;
    while (figure < end && (figure->is_time != is_time || strcmp(figure->name, name) != 0))
        figure++;
    if (figure == end) {
        assert(report->figure_count < REPORT_FIGURES);
        report->figure_count++;
        *figure = (Figure){.name = name, .is_time = is_time};
    }
    figure->value += value;
}

void report_count(Report *report, const char *name, double count)
{
    add(report, name, count, false);
}

void report_time(Report *report, const char *pass, double milliseconds)
{
    add(report, pass, milliseconds, true);
}

void report_lap(Report *report, const char *pass, double *since)
{
    const double now = report_now();
    report_time(report, pass, now - *since);
    *since = now;
}

void report_part(Report *report, double from, double to)
{
    report->before = from;
    report->after = 1 - to;
}

void report_progress(Report *report, double done)
{
    const int percent = (int)((report->before + done * (1 - report->before - report->after)) * 100);
    if (percent <= report->percent)
        return;
    report->percent = percent;

    if (report->style == PROGRESS_LINES) {
        fprintf(stderr, "Progress: %d%%\n", percent);
    } else if (report->style == PROGRESS_BAR && report_now() - report->start > BAR_DELAY_MS) {
        char bar[BAR_WIDTH + 1] = {0};
        for (int i = 0; i < BAR_WIDTH; i++)
            bar[i] = i * 100 < percent * BAR_WIDTH ? '#' : '.';
        fprintf(stderr, "\r%-14s[%s] %3d%%\r", report->tool, bar, percent);
        report->bar_shown = true;
    }
}

void report_clear(Report *report)
{
    if (report->bar_shown)
        fputs("\033[K", stderr);
    report->bar_shown = false;
}

void report_print(const Report *report, FILE *out)
{
    const char *device = *report->device ? report->device : "cpu";
    fprintf(out, "{\"tool\": \"%s\", \"device\": ", report->tool);
    json_string(out, device, strlen(device));
    for (int i = 0; i < report->figure_count; i++)
        if (!report->figures[i].is_time)
            fprintf(out, ", \"%s\": %.15g", report->figures[i].name, report->figures[i].value);
    fputs(", \"ms\": {", out);
    for (int i = 0; i < report->figure_count; i++)
        if (report->figures[i].is_time)
            fprintf(out, "\"%s\": %.3f, ", report->figures[i].name, report->figures[i].value);
    fprintf(out, "\"total\": %.3f}}\n", report_now() - report->start);
}
