#include "stream/claim.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "stream/chunk.h"

enum {
    BACKLOG_BYTES = 8 << 20, /* that were read, and so are still in cache */
    SHARED_BYTES = 1 << 20,  /* that repay waking the threads */
};

bool input_damaged(const Input *in, Error *err)
{
    return fail(err, "%s: the stream is damaged before byte %" PRIu64 "; make it again", in->name,
                in->offset);
}

bool input_invalid(const Input *in, const char *what, Error *err)
{
    return fail(err, "%s: the stream holds %s, before byte %" PRIu64 "; mend what wrote it",
                in->name, what, in->offset);
}

/* Passes over bytes that a file holds, and says where they are; or else returns -1. */
static off_t leave_in_file(Input *in, size_t size)
{
    struct stat about;
    if (in->end > in->start || fstat(in->fd, &about) != 0 || !S_ISREG(about.st_mode))
        return -1;
    const off_t end = lseek(in->fd, (off_t)size, SEEK_CUR);
    if (end > about.st_size) /* reading will say where it is cut short */
        lseek(in->fd, -(off_t)size, SEEK_CUR);
    if (end < 0 || end > about.st_size)
        return -1;
    in->offset += size;
    return end - (off_t)size;
}

bool claim_take(Claim *claim, void *out, const ChunkHeader *header, Input *in, bool is_for_later,
                Error *err)
{
    *claim = (Claim){.header = *header};
    if (header->codec != CODEC_NONE
        && !(out = claim->packed = memory_array(header->stored, 1, err)))
        return false;
    claim->place = is_for_later ? leave_in_file(in, header->stored) : -1;
    if (claim->place < 0 && !input_read(out, header->stored, in, err)) {
        free(claim->packed);
        return false;
    }
    claim->input = *in;
    return true;
}

/* A file that has shrunk since the claim is left to fail its checksum. */
static bool read_what_was_left(uint8_t *out, const Claim *claim, Error *err)
{
    const size_t size = claim->place < 0 ? 0 : claim->header.stored;
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(claim->input.fd, out + done, size - done, claim->place + (off_t)done);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail(err, "%s: cannot read it: %s", claim->input.name, strerror(errno));
        done += (size_t)GREATER(got, 0);
    }
    return true;
}

bool claim_redeem(Claim *claim, void *out, Error *err)
{
    void *stored = claim->packed ? claim->packed : out;
    const bool ok = read_what_was_left(stored, claim, err)
                    && ((chunk_is_whole(&claim->header, stored)
                         && (!claim->packed || chunk_unpack(out, &claim->header, stored)))
                        || input_damaged(&claim->input, err));
    free(claim->packed);
    return ok;
}

bool backlog_add(Backlog *backlog, const Claim *claim, void *array, size_t offset, Error *err)
{
    backlog->claims[backlog->count] = *claim;
    backlog->offsets[backlog->count++] = offset;
    backlog->bytes_read += claim->place < 0 ? claim->header.stored : 0;
    return (backlog->count < BACKLOG_CLAIMS && backlog->bytes_read < BACKLOG_BYTES)
           || backlog_clear(backlog, array, err);
}

/* Each thread takes one stretch, so that no two fault in the same huge page. */
bool backlog_clear(Backlog *backlog, void *array, Error *err)
{
    const size_t count = backlog->count, *offsets = backlog->offsets;
#pragma omp parallel for schedule(static) if (count > 1 \
                                              && offsets[count - 1] - offsets[0] >= SHARED_BYTES)
    for (size_t i = 0; i < count; i++)
        claim_redeem(&backlog->claims[i], (uint8_t *)array + offsets[i], err);
    backlog->count = backlog->bytes_read = 0;
    return !err->failed;
}
