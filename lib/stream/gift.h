/* Writing to a pipe by giving it pages. write() copies under the lock that the reader needs too, so
 * the two ends take turns; this way they copy at the same time. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Starts zeroed. */
typedef struct Gift {
    uint8_t *page; /* a huge one */
    size_t used;
} Gift;

/* As write(), for a pipe alone. */
ssize_t gift_write(Gift *gift, int pipe, const void *data, size_t size);

void gift_free(Gift *gift);
