#include "stream/temporary.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/memory.h"

#define OPEN_FILES "/proc/self/fd"

/* Static, so that a signal handler never meets freed memory. An empty name is a free slot. */
static char names[4][PATH_MAX];

/* Held while a name is made, and for good once all have been removed. Its holder takes no signals,
 * so a handler only ever waits for another thread. */
static atomic_flag names_busy = ATOMIC_FLAG_INIT;

static sigset_t lock_names(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    while (atomic_flag_test_and_set(&names_busy))
        continue;
    return before;
}

static void unlock_names(const sigset_t *before)
{
    atomic_flag_clear(&names_busy);
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static void remove_all(void)
{
    lock_names();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (*names[i])
            unlink(names[i]);
}

static void remove_all_and_die(int signal_number)
{
    remove_all();
    signal(signal_number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    raise(signal_number);
    _exit(128 + signal_number); /* a container's first process outlives its own signals */
}

static void catch_deaths(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM,
                                SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT, SIGSEGV, SIGBUS};
    static atomic_flag done = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&done))
        return;
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(fatal[i], &(struct sigaction){.sa_handler = remove_all_and_die}, NULL);
    }
    atexit(remove_all); /* the OpenMP runtime exits when it cannot start a thread */
}

/* The path of `name` in the folder of `final`, in PATH_MAX bytes. */
static bool beside(char *path, const char *final, const char *name)
{
    const char *slash = strrchr(final, '/');
    const int folder = slash ? (int)(slash - final) + 1 : 0;
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%.*s%s", folder, final, name) < PATH_MAX;
}

static bool link_open_file(int fd, const char *path)
{
    char open_file[sizeof OPEN_FILES + 16];
    snprintf(open_file, sizeof open_file, OPEN_FILES "/%d", fd);
    return linkat(AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Gives a hidden name to the file `fd`, or if that is -1 to a new one. Returns the file, or -1. The
 * name is random, since jobs on other hosts may share the folder. */
static int hide(char **hidden, int fd, const char *final, mode_t mode)
{
    uint64_t number = 0;
    char name[32], path[PATH_MAX];
    if (getrandom(&number, sizeof number, 0) < 0)
        return -1;
    snprintf(name, sizeof name, ".impasto-%016" PRIx64, number);
    if (!beside(path, final, name))
        return -1;

    catch_deaths();
    const sigset_t before = lock_names();
    size_t slot = 0;
    while (slot < COUNT_OF(names) && *names[slot])
        slot++;
    assert(slot < COUNT_OF(names));
    if (fd < 0)
        fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    else if (!link_open_file(fd, path))
        fd = -1;
    if (fd >= 0)
        *hidden = memcpy(names[slot], path, PATH_MAX);
    unlock_names(&before);
    return fd;
}

int temporary_create(char **hidden, const char *final, mode_t mode)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a size limit is a failed write */
    char folder[PATH_MAX];
    const int fd = beside(folder, final, ".") && access(OPEN_FILES, X_OK) == 0
                       ? open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, mode)
                       : -1;
    return fd >= 0 ? fd : hide(hidden, -1, final, mode);
}

/* A link cannot replace a file, so one that has to goes by way of a hidden name. */
static bool give_name(int fd, char **hidden, const char *final)
{
    return link_open_file(fd, final) || (errno == EEXIST && hide(hidden, fd, final, 0) >= 0);
}

bool temporary_publish(int fd, char **hidden, const char *final)
{
    /* Closing may report a failed write, so it comes first; but it would end a nameless file. */
    const int kept = *hidden ? -1 : dup(fd);
    const bool ok = close(fd) == 0 && (*hidden || (kept >= 0 && give_name(kept, hidden, final)))
                    && (!*hidden || rename(*hidden, final) == 0);
    const int cause = errno;
    if (kept >= 0)
        close(kept);
    errno = cause;
    return ok;
}

void temporary_remove(char *hidden)
{
    if (hidden) {
        unlink(hidden);
        *hidden = 0;
    }
}
