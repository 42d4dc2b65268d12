/* The readers of meshes other than PLY. */
#pragma once

#include "formats/rows.h"
#include "soup/soup.h"

/* Each is given the start of an input. A binary STL has no mark, and is known by its numbers. */
bool gltf_recognise(Bytes start);
bool obj_recognise(Bytes start);
bool stl_recognise(Bytes start);

/* Each reads a whole input into a soup that has only its name and path. */
bool gltf_read(Soup *soup, Input *in, Error *err);
bool obj_read(Soup *soup, Input *in, Error *err);
bool stl_read(Soup *soup, Input *in, Error *err);
