/* All of a model but its splats, laid out so that it deflates well. */
#pragma once

#include "splat/model.h"
#include "stream/writer.h"

enum { TAG_PLANES = TAG('P', 'L', 'A', 'N'), TAG_PALETTES = TAG('P', 'A', 'L', 'S') };

bool planes_write(StreamWriter *writer, const Model *model, Error *err);

/* Into a model that has been begun. It checks the headers and the tree. */
bool planes_read(Model *model, StreamReader *reader, Error *err);
