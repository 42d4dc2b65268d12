/* Preloaded, it counts the steps by which a tool makes its files: each creation, write, close, link
 * and rename. After $FAULT_DELAY of them it raises the signal numbered $FILE_FAULT, or if that is 0
 * the disk is full. With $FILE_SYSTEM=nfs, there are no files without names. */
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved

enum { WATCHED = 1024 };

static enum { OTHER, MADE, WRITTEN } files[WATCHED];

static bool step_fails(void)
{
    static _Atomic long steps;
    const char *delay = getenv("FAULT_DELAY"), *fault = getenv("FILE_FAULT");
    if (!delay || !fault || steps++ != strtol(delay, NULL, 10))
        return false;
    const int signal_number = (int)strtol(fault, NULL, 10);
    raise(signal_number);
    errno = ENOSPC;
    return signal_number == 0;
}

static bool is_watched(int fd)
{
    return fd >= 0 && fd < WATCHED && files[fd] != OTHER;
}

int open(const char *path, int flags, ...)
{
    const bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    const bool makes = is_nameless || strstr(path, ".impasto-");
    const char *system = getenv("FILE_SYSTEM");
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = is_nameless || flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);

    errno = EOPNOTSUPP;
    if (is_nameless ? system && strcmp(system, "nfs") == 0 : makes && step_fails())
        return -1;
    const int fd = (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (fd >= 0 && fd < WATCHED)
        files[fd] = makes ? MADE : OTHER;
    return fd;
}

ssize_t write(int fd, const void *data, size_t size)
{
    if (is_watched(fd))
        files[fd] = WRITTEN;
    return is_watched(fd) && step_fails() ? -1 : syscall(SYS_write, fd, data, size);
}

int close(int fd)
{
    const bool flushes = is_watched(fd) && files[fd] == WRITTEN;
    if (is_watched(fd))
        files[fd] = OTHER;
    return syscall(SYS_close, fd) != 0 || (flushes && step_fails()) ? -1 : 0;
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return step_fails() ? -1 : (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int rename(const char *from, const char *to)
{
    return strstr(from, ".impasto-") && step_fails() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
