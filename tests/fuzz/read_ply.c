/* Fuzzes PLY files: clouds, Gaussians and meshes, as far as finished splats. */
#include "formats/ply_mesh.h"
#include "fuzz.h"

static bool has_faces(Bytes bytes)
{
    Input copy;
    Ply ply;
    fuzz_open(&copy, bytes);
    const bool found = ply_open(&ply, &copy, &(Error){0}) && ply_faces(&ply);
    ply_free(&ply);
    input_close(&copy);
    return found;
}

bool fuzz_read(Input *in, Error *err)
{
    Bytes bytes = {0};
    return input_peek(&bytes, in, SIZE_MAX, err)
           && (!ply_recognise(bytes) || fuzz_import(in, has_faces(bytes), err));
}
