/* Fuzzes OBJ and STL files, as far as finished splats. */
#include "formats/foreign.h"
#include "fuzz.h"

bool fuzz_read(Input *in, Error *err)
{
    Bytes bytes = {0};
    return input_peek(&bytes, in, SIZE_MAX, err)
           && (gltf_recognise(bytes) || !(obj_recognise(bytes) || stl_recognise(bytes))
               || fuzz_import(in, true, err));
}
