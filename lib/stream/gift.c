#include "stream/gift.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "base/memory.h"

enum { HUGE_PAGE = 2 << 20, PIECE = 256 << 10 };

/* What a pipe was given may be held for long, by whatever splices it onwards. So it is never
 * written again: the page is dropped, and the next touch brings a fresh one. */
static bool turn_page(Gift *gift)
{
    gift->used = 0;
    if (gift->page)
        return madvise(gift->page, HUGE_PAGE, MADV_DONTNEED) == 0;
    gift->page = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
    if (gift->page)
        madvise(gift->page, HUGE_PAGE, MADV_HUGEPAGE);
    return gift->page;
}

ssize_t gift_write(Gift *gift, int pipe, const void *data, size_t size)
{
    if ((!gift->page || gift->used == HUGE_PAGE) && !turn_page(gift))
        return -1;
    const struct iovec piece = {gift->page + gift->used,
                                LESSER(size, LESSER(PIECE, HUGE_PAGE - gift->used))};
    memcpy(piece.iov_base, data, piece.iov_len);
    const ssize_t given = vmsplice(pipe, &piece, 1, 0);
    gift->used += (size_t)GREATER(given, 0);
    return given;
}

void gift_free(Gift *gift)
{
    if (gift->page && turn_page(gift))
        free(gift->page);
    *gift = (Gift){0};
}
