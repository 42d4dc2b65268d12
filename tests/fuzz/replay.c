/* Stands in for libFuzzer, with any compiler: gives a target each of the files that are named. */
#include <stdio.h>

#include "fuzz.h"

bool __real_input_open(Input *in, const char *path, Error *err);

int main(int argc, char **argv)
{
    Error err = {0};
    for (int i = 1; i < argc && !err.failed; i++) {
        Input in;
        Bytes bytes = {0};
        puts(argv[i]);
        fflush(stdout);
        if (__real_input_open(&in, argv[i], &err) && input_peek(&bytes, &in, SIZE_MAX, &err))
            LLVMFuzzerTestOneInput(bytes.data, bytes.size);
        input_close(&in);
    }
    if (err.failed)
        fprintf(stderr, "%s\n", err.message);
    return err.failed;
}
