/* stopwatch RUNS COMMAND: runs a bash pipeline that many times, with its output thrown away. Prints
 * the median seconds of wall time and of processor time, and the megabytes that its largest process
 * held at most. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/report.h"

enum { RUNS_LIMIT = 99 };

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

int main(int argc, char **argv)
{
    const size_t runs = argc == 3 ? strtoul(argv[1], NULL, 10) : 0;
    if (runs < 1 || runs > RUNS_LIMIT) {
        fprintf(stderr, "usage: stopwatch RUNS COMMAND, with 1 to %d runs\n", RUNS_LIMIT);
        return 2;
    }

    double wall[RUNS_LIMIT], processor[RUNS_LIMIT];
    long peak_kibibytes = 0;
    for (size_t i = 0; i < runs; i++) {
        struct rusage usage = {0};
        const double start = report_now();
        if (!run(&usage, argv[2]))
            return 1;
        wall[i] = (report_now() - start) / 1e3;
        processor[i] = seconds(usage.ru_utime) + seconds(usage.ru_stime);
        peak_kibibytes = GREATER(peak_kibibytes, usage.ru_maxrss);
    }
    printf("%.3f %.3f %.0f\n", median(wall, runs), median(processor, runs),
           (double)peak_kibibytes * 1024 / 1e6);
    return 0;
}
