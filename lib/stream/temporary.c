#include "stream/temporary.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

/* Static, so that the signal handler never meets freed memory. An empty path is a free slot. */
static char paths[4][PATH_MAX];

static void remove_all_and_die(int signal_number)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (*paths[i])
            unlink(paths[i]);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void catch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(fatal[i], &(struct sigaction){.sa_handler = remove_all_and_die}, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a size limit is a failed write */
}

int temporary_create(char **path, const char *final)
{
    size_t slot = 0;
    while (slot < COUNT_OF(paths) && *paths[slot])
        slot++;
    assert(slot < COUNT_OF(paths));
    catch_signals();

    const char *slash = strrchr(final, '/');
    const int folder = slash ? (int)(slash - final) + 1 : 0;
    int fd = -1;
    if (snprintf(paths[slot], PATH_MAX, "%.*s.impasto-XXXXXX", folder, final) < PATH_MAX)
        fd = mkostemp(paths[slot], O_CLOEXEC);
    else
        errno = ENAMETOOLONG;

    if (fd >= 0)
        *path = paths[slot];
    else
        *paths[slot] = 0;
    return fd;
}

void temporary_remove(char *path)
{
    if (path) {
        unlink(path);
        *path = 0;
    }
}
