#include "stream/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "stream/frames.h"
#include "stream/temporary.h"

enum { PIPE_BYTES = 1 << 20, LEAST_GIFT = 64 << 10 };

static bool cannot_write(const Output *out, Error *err)
{
    const bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    return fail(err, "%s: cannot write it: %s; %s", out->name, strerror(errno),
                full             ? "free some space or write elsewhere"
                : errno == EPIPE ? "check why its reader stopped"
                                 : "check the path and its permissions");
}

/* Opens out->name: a FIFO or a device in place, anything else as a temporary file. */
static bool open_file(Output *out, Error *err)
{
    struct stat old;
    const bool exists = stat(out->name, &old) == 0;
    if (!exists && (errno != ENOENT || !*out->name))
        return cannot_write(out, err);

    if (exists && !S_ISREG(old.st_mode)) {
        out->fd = open(out->name, O_WRONLY | O_CLOEXEC);
    } else {
        out->final = exists ? realpath(out->name, NULL) : strdup(out->name);
        const mode_t mode = exists ? old.st_mode & 0777 : 0666;
        out->fd = out->final ? temporary_create(&out->hidden, out->final, mode) : -1;
        if (out->fd >= 0 && exists)
            fchmod(out->fd, mode);
    }
    out->is_open = out->fd >= 0;
    out->written = 0;
    return out->is_open || cannot_write(out, err);
}

bool output_open(Output *out, const char *path, Error *err)
{
    *out = (Output){.name = "stdout", .fd = STDOUT_FILENO};
    if (!path || strcmp(path, "-") == 0) {
        out->is_open = true;
        /* Only a pipe has a size to set. */
        out->is_pipe = fcntl(out->fd, F_SETPIPE_SZ, PIPE_BYTES) > 0;
        return true;
    }
    out->pattern = path;
    out->first_frame = FRAME_NONE;
    out->numbered = frames_name(out->name, sizeof out->name, path, 1);
    if (!open_file(out, err))
        return false;
    if (out->numbered) /* that was only a trial of the folder */
        output_close(out);
    return true;
}

bool output_open_scratch(Output *out, Error *err)
{
    const char *setting = getenv("TMPDIR"), *folder = setting && *setting ? setting : "/tmp";
    *out = (Output){.pattern = folder};
    snprintf(out->name, sizeof out->name, "%s/(scratch file)", folder);
    char *hidden = NULL;
    out->fd = temporary_create(&hidden, out->name, 0600);
    out->is_open = out->fd >= 0;
    temporary_remove(hidden);
    return out->is_open
           || fail(err,
                   "%s: cannot make a temporary file: %s; set TMPDIR to a folder that can be "
                   "written",
                   folder, strerror(errno));
}

bool output_allow_binary(const Output *out, Error *err)
{
    return !(out->is_open && isatty(out->fd))
           || fail(err, "%s is a terminal, and the result is binary; pipe it on, or use -o FILE",
                   out->name);
}

bool output_frame(Output *out, int32_t frame, Error *err)
{
    if (!out->numbered)
        return true;
    if (!output_commit(out, err))
        return false;
    out->first_frame = LESSER(out->first_frame, frame);
    out->last_frame = frame;
    frames_name(out->name, sizeof out->name, out->pattern, frame);
    return open_file(out, err);
}

bool output_is_one_file(const Output *out)
{
    return !out->numbered && out->final;
}

void *output_room(Output *out, size_t size)
{
    return out->is_pipe && size >= LEAST_GIFT ? gift_room(&out->gift, size) : NULL;
}

static bool write_piece(Output *out, const uint8_t *data, size_t size, Error *err)
{
    void *room = gift_holds(&out->gift, data) ? NULL : output_room(out, size);
    if (room)
        data = memcpy(room, data, size);
    for (size_t done = 0; done < size;) {
        const bool gives = out->is_pipe && gift_holds(&out->gift, data);
        const ssize_t put = (gives ? gift_give : write)(out->fd, data + done, size - done);
        /* Some sandboxes forbid gifts; write() will say if anything else is wrong. */
        if (put >= 0)
            done += (size_t)put;
        else if (gives && errno != EINTR)
            out->is_pipe = false;
        else if (errno != EINTR)
            return cannot_write(out, err);
    }
    out->written += size;
    return true;
}

bool output_write(Output *out, const void *data, size_t size, Error *err)
{
    const size_t piece = out->is_pipe ? PIPE_BYTES / 2 : size;
    for (size_t done = 0; done < size; done += piece)
        if (!write_piece(out, (const uint8_t *)data + done, LESSER(piece, size - done), err))
            return false;
    return true;
}

bool output_print(Output *out, Error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int size = vdprintf(out->fd, format, arguments);
    va_end(arguments);
    if (size < 0)
        return cannot_write(out, err);
    out->written += (uint64_t)size;
    return true;
}

bool output_commit(Output *out, Error *err)
{
    if (!out->is_open)
        return true;
    out->is_open = false;
    const bool ok =
        (out->final ? temporary_publish(out->fd, &out->hidden, out->final) : close(out->fd) == 0)
        || cannot_write(out, err);
    output_close(out);
    return ok;
}

void output_close(Output *out)
{
    if (out->is_open && out->pattern)
        close(out->fd);
    gift_free(&out->gift);
    temporary_remove(out->hidden);
    free(out->final);
    out->is_open = false;
    out->hidden = out->final = NULL;
}
