/* stopwatch RUNS PATIENCE COMMAND...: runs bash pipelines by turns, with their output thrown away,
 * each that many times or until it has taken PATIENCE seconds. Prints a line for each: the median
 * seconds of wall time and of processor time, and the most megabytes that one process held. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/report.h"

enum { RUNS_LIMIT = 99, COMMANDS_LIMIT = 16 };

typedef struct Record {
    double wall[RUNS_LIMIT], processor[RUNS_LIMIT];
    double spent;
    size_t runs;
    long peak_kibibytes;
} Record;

static bool run(struct rusage *usage, const char *command)
{
    const pid_t child = fork();
    if (child == 0) {
        const int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (sink >= 0 && dup2(sink, STDOUT_FILENO) >= 0)
            execlp("bash", "bash", "-o", "pipefail", "-c", command, NULL);
        _exit(127);
    }
    int status = 0;
    return child > 0 && wait4(child, &status, 0, usage) == child && status == 0;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static int ascending(const void *a, const void *b)
{
    const double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool time_once(Record *record, const char *command)
{
    struct rusage usage = {0};
    const double start = report_now();
    if (!run(&usage, command))
        return false;
    record->wall[record->runs] = (report_now() - start) / 1e3;
    record->processor[record->runs] = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    record->peak_kibibytes = GREATER(record->peak_kibibytes, usage.ru_maxrss);
    record->spent += record->wall[record->runs++];
    return true;
}

int main(int argc, char **argv)
{
    const int count = argc - 3;
    const size_t runs = count > 0 ? strtoul(argv[1], NULL, 10) : 0;
    if (runs < 1 || runs > RUNS_LIMIT || count > COMMANDS_LIMIT) {
        fprintf(stderr, "usage: stopwatch RUNS PATIENCE COMMAND..., up to %d runs of %d commands\n",
                RUNS_LIMIT, COMMANDS_LIMIT);
        return 2;
    }
    const double patience = strtod(argv[2], NULL);

    Record records[COMMANDS_LIMIT] = {0};
    for (size_t turn = 0; turn < runs; turn++)
        for (int i = 0; i < count; i++)
            if ((turn == 0 || records[i].spent < patience) && !time_once(&records[i], argv[3 + i]))
                return 1;
    for (Record *r = records; r < records + count; r++)
        printf("%.3f %.3f %.0f\n", median(r->wall, r->runs), median(r->processor, r->runs),
               (double)r->peak_kibibytes * 1024 / 1e6);
    return 0;
}
