/* Make depfiles, as a compiler's -MD -MP writes them. Private to this folder. */
#pragma once

#include "cli/cli.h"

/* Whether a depfile's own name says what its target is, as mug.vq.d does. */
bool depfile_names_target(const char *path);

/* Writes a rule by which the tool's results depend on cli->sources, and an empty rule for each. */
bool depfile_write(Cli *cli, Error *err);
