/* Inputs and Outputs on files in memory, for tests of readers and writers. */
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "stream/input.h"
#include "stream/output.h"
#include "unit.h"

/* The caller frees `data`. */
typedef struct Blob {
    uint8_t *data;
    size_t size;
} Blob;

static inline Output memory_output(void)
{
    return (Output){.name = "memory", .is_open = true, .fd = memfd_create("output", 0)};
}

/* Closes a memory_output(), and gives what was written. */
static inline Blob blob_from(Output *out)
{
    const Blob blob = {malloc(out->written + 1), out->written};
    assert_int_equal(pread(out->fd, blob.data, blob.size, 0), blob.size);
    close(out->fd);
    return blob;
}

/* input_close() releases it. */
static inline Input memory_input(const void *data, size_t size)
{
    const int fd = memfd_create("input", 0);
    assert_int_equal(pwrite(fd, data, size, 0), size);
    return (Input){.name = "memory", .path = "memory", .fd = fd};
}
