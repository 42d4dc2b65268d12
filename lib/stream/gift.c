#include "stream/gift.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/uio.h>

enum { HUGE_PAGE = 2 << 20 };

/* What a pipe was given may be held for long, by whatever splices it onwards. So it is never
 * written again: the pages are dropped, and the next touch brings fresh ones. */
static bool renew(Gift *gift)
{
    if (gift->pages && madvise(gift->pages, GIFT_BYTES, MADV_DONTNEED) != 0)
        return false;
    if (!gift->pages && (gift->pages = aligned_alloc(HUGE_PAGE, GIFT_BYTES)))
        madvise(gift->pages, GIFT_BYTES, MADV_HUGEPAGE);
    gift->used = 0;
    return gift->pages;
}

void *gift_room(Gift *gift, size_t size)
{
    if (size > GIFT_BYTES || ((!gift->pages || gift->used + size > GIFT_BYTES) && !renew(gift)))
        return NULL;
    gift->used += size;
    return gift->pages + gift->used - size;
}

bool gift_holds(const Gift *gift, const void *data)
{
    return (uintptr_t)data - (uintptr_t)gift->pages < gift->used;
}

ssize_t gift_give(int pipe, const void *data, size_t size)
{
    const union {
        const void *given;
        void *base;
    } bytes = {data};
    return vmsplice(pipe, &(struct iovec){bytes.base, size}, 1, 0);
}

void gift_free(Gift *gift)
{
    if (gift->pages && renew(gift))
        free(gift->pages);
    *gift = (Gift){0};
}
