/* Quantising a clusters stream, frame by frame. The result is the same for any thread count. */
#pragma once

#include "splat/model.h"
#include "stream/writer.h"

/* Replaces what `model` holds with the current frame of a clusters stream, quantised; or of a
 * model stream, as it is. */
bool vq_read(Model *model, StreamReader *reader, Error *err);
