/* Hands each input to a target as a file, and checks how the target fails. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/threads.h"
#include "fuzz.h"

/* The linker's --wrap puts the second in the place of input_open(). */
bool __real_input_open(Input *in, const char *path, Error *err);
bool __wrap_input_open(Input *in, const char *path, Error *err);

/* An input may name other files, and is allowed only those in the current folder. */
bool __wrap_input_open(Input *in, const char *path, Error *err)
{
    *in = (Input){0};
    path += path && strncmp(path, "./", 2) == 0 ? 2 : 0;
    return path && !strchr(path, '/') && strcmp(path, "-") != 0
               ? __real_input_open(in, path, err)
               : fail(err, "it is outside the fuzzer's folder");
}

void fuzz_expect(bool kept, const char *promise)
{
    if (!kept) {
        fprintf(stderr, "a broken promise: %s\n", promise);
        abort();
    }
}

void fuzz_open(Input *in, Bytes bytes)
{
    const int fd = memfd_create("input", 0);
    fuzz_expect(pwrite(fd, bytes.data, bytes.size, 0) == (ssize_t)bytes.size, "there is memory");
    *in = (Input){.name = "input", .path = "input", .fd = fd};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    threads_set(1);
    Input in;
    Error err = {0};
    fuzz_open(&in, (Bytes){data, size});
    const bool ok = fuzz_read(&in, &err);
    fuzz_expect(ok == !err.failed, "a failure, and only a failure, leaves a message");
    fuzz_expect(ok || (*err.message && !strchr(err.message, '\n')), "a message is one line");
    input_close(&in);
    return 0;
}
