/* A frame of a model in its smallest form, which -z zlib writes. It loses nothing. Headers and
 * palettes are laid out for deflate; splats are predicted, and what is left is entropy coded. */
#pragma once

#include "base/report.h"
#include "splat/model.h"
#include "stream/writer.h"

/* The outline, the lattice, the planes, the odds, and then codes for each batch. */
enum {
    TAG_LATTICE = TAG('L', 'A', 'T', 'T'),
    TAG_ODDS = TAG('O', 'D', 'D', 'S'),
    TAG_CODES = TAG('C', 'O', 'D', 'E'),
};

/* Writes all that follows the outline. The model was made from the current frame of `source`. */
bool packed_write(StreamWriter *writer, const Model *model, const StreamReader *source,
                  Report *report, Error *err);

/* The reader is at the lattice, and the model has been begun. It checks headers and the tree. */
bool packed_read(Model *model, StreamReader *reader, Error *err);
