/* What a fuzz target and the harness give each other. A target is a file that defines
 * fuzz_read(); it is linked with libFuzzer for `make fuzz`, and with replay.c for `make test`. */
#pragma once

#include "stream/input.h"

struct Scene;

/* Reads one input as the tools would, and aborts if what is accepted breaks a promise. */
bool fuzz_read(Input *in, Error *err);

/* libFuzzer's entry point, which harness.c defines. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Opens a file in memory that holds these bytes. */
void fuzz_open(Input *in, Bytes bytes);

/* Aborts, naming the promise, unless it is kept. */
void fuzz_expect(bool kept, const char *promise);

/* Imports another tool's file, as splat-convert does; a mesh, coarsely. */
bool fuzz_import(Input *in, bool is_mesh, Error *err);

/* Does all that the renderer does with a scene's first frames before it needs a device. */
bool fuzz_rehearse(struct Scene *scene, Error *err);
