/* Fuzzes text clouds (XYZ, PTS and CSV), as far as finished splats. */
#include "formats/foreign.h"
#include "formats/ply.h"
#include "fuzz.h"

bool fuzz_read(Input *in, Error *err)
{
    Bytes bytes = {0};
    return input_peek(&bytes, in, SIZE_MAX, err)
           && (ply_recognise(bytes) || gltf_recognise(bytes) || stl_recognise(bytes)
               || obj_recognise(bytes) || fuzz_import(in, false, err));
}
