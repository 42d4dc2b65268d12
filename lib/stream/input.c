#include "stream/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { READ_AHEAD = 64 << 10 };

bool input_open(Input *in, const char *path, Error *err)
{
    *in = (Input){.name = "stdin", .fd = STDIN_FILENO};
    if (!path || strcmp(path, "-") == 0)
        return true;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(err, "%s: cannot open it: %s; check the path", path, strerror(errno));
    *in = (Input){.name = path, .path = path, .fd = fd};
    return true;
}

size_t input_known_size(const Input *in)
{
    struct stat about;
    return in->path && fstat(in->fd, &about) == 0 && S_ISREG(about.st_mode) ? (size_t)about.st_size
                                                                            : 0;
}

/* One read; `*got` is zero at the end of the input. */
static bool read_some(size_t *got, void *out, size_t size, const Input *in, Error *err)
{
    ssize_t result = 0;
    do
        result = read(in->fd, out, size);
    while (result < 0 && errno == EINTR);
    if (result < 0)
        return fail(err, "%s: cannot read it: %s", in->name, strerror(errno));
    *got = (size_t)result;
    return true;
}

bool input_peek(Bytes *out, Input *in, size_t want, Error *err)
{
    if (in->start > 0 && in->end - in->start < want) {
        memmove(in->buffer, in->buffer + in->start, in->end - in->start);
        in->end -= in->start;
        in->start = 0;
    }
    for (size_t got = 1; got > 0 && (!in->buffer || in->end - in->start < want); in->end += got)
        if (!RESERVE(in->buffer, in->capacity, in->end + READ_AHEAD + 1, err)
            || !read_some(&got, in->buffer + in->end, in->capacity - in->end - 1, in, err))
            return false;
    in->buffer[in->end] = 0;
    *out = (Bytes){in->buffer + in->start, in->end - in->start};
    return true;
}

void input_take(Input *in, size_t size)
{
    in->start += size;
    in->offset += size;
}

bool input_read(void *out, size_t size, Input *in, Error *err)
{
    size_t done = LESSER(size, in->end - in->start);
    if (done > 0)
        memcpy(out, in->buffer + in->start, done);
    input_take(in, done);

    for (size_t got = 0; done < size; done += got, in->offset += got) {
        if (!read_some(&got, (uint8_t *)out + done, size - done, in, err))
            return false;
        if (got == 0)
            return fail(err,
                        "%s: cut short at byte %" PRIu64 "; make it again, and check that "
                        "what wrote it succeeded",
                        in->name, in->offset);
    }
    return true;
}

void input_close(Input *in)
{
    if (in->path)
        close(in->fd);
    free(in->buffer);
    *in = (Input){0};
}
