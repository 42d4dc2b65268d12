/* Reading chunks on many threads. A payload is claimed in its turn, and then redeemed on any
 * thread: checked, unpacked, and if the input is a file, only then read. */
#pragma once

#include <sys/types.h>

#include "stream/input.h"
#include "stream/stream.h"

typedef struct Claim {
    ChunkHeader header;
    Input input;  /* as it stood after the chunk, for messages */
    off_t place;  /* in the file, of the bytes that are still to be read; negative if none are */
    void *packed; /* room for the stored bytes, unless they are the payload */
} Claim;

/* Claims the payload that follows a header; it may go to `out` at once, and does unless it is for
 * later. After a success it must be redeemed. */
bool claim_take(Claim *claim, void *out, const ChunkHeader *header, Input *in, bool is_for_later,
                Error *err);

/* Completes the payload. `out` may have moved since the claim, with what it held. */
bool claim_redeem(Claim *claim, void *out, Error *err);

/* These fail, saying that what has been taken of a stream was changed by accident; or that it holds
 * something impossible. */
bool input_damaged(const Input *in, Error *err);
bool input_invalid(const Input *in, const char *what, Error *err);

enum { BACKLOG_CLAIMS = 256 };

/* Claims on parts of one array, which may move between calls. Starts zeroed. */
typedef struct Backlog {
    size_t count, bytes_read;
    Claim claims[BACKLOG_CLAIMS];
    size_t offsets[BACKLOG_CLAIMS];
} Backlog;

/* Adds a claim that lies so many bytes into the array, and now and then redeems all. */
bool backlog_add(Backlog *backlog, const Claim *claim, void *array, size_t offset, Error *err);

/* Redeems all, on all threads. Call it even after a failure; it is false if there has been any. */
bool backlog_clear(Backlog *backlog, void *array, Error *err);
