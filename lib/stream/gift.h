/* Writing to a pipe by giving it pages. write() copies under the lock that the reader needs too, so
 * the two ends take turns; this way they copy at the same time, and this end on many threads. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { GIFT_BYTES = 16 << 20 };

/* Starts zeroed. */
typedef struct Gift {
    uint8_t *pages;
    size_t used;
} Gift;

/* Room for up to GIFT_BYTES, which lasts until the next call. NULL if there is none. */
void *gift_room(Gift *gift, size_t size);

/* Whether that lies in such room. */
bool gift_holds(const Gift *gift, const void *data);

/* As write(), for a pipe and for bytes in that room, which must not change afterwards. */
ssize_t gift_give(int pipe, const void *data, size_t size);

void gift_free(Gift *gift);
