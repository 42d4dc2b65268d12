/* The meshes that assimp reads. It passes over much that is wrong in a file, and has only floats,
 * so each file is first checked here, and a text is copied out in its plainest form. */
#pragma once

#include "formats/rows.h"
#include "soup/assimp.h"

/* Each is given the start of an input. A binary STL has no mark, and is known by its numbers. */
bool gltf_recognise(Bytes start);
bool obj_recognise(Bytes start);
bool stl_recognise(Bytes start);

/* Each reads a whole input into a soup that has only its name and path. */
bool gltf_read(Soup *soup, Input *in, Error *err);
bool obj_read(Soup *soup, Input *in, Error *err);
bool stl_read(Soup *soup, Input *in, Error *err);
