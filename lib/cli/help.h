/* What a tool prints about itself. Private to this folder. */
#pragma once

#include "cli/cli.h"

void help_print(const Tool *tool, const Option *options, size_t count);

bool help_print_devices(Error *err);
