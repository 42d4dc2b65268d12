/* What the name of an output says of its format. */
#pragma once

#include "cli/cli.h"

/* The place in tool->formats of the path's extension; 0 if that means nothing to us, or the path is
 * NULL. A name that promises a picture or a video which the tool does not write is refused. */
bool extension_format(int *format, const Tool *tool, const char *path, Error *err);
