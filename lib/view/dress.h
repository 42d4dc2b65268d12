/* Gives instances their guises. */
#pragma once

#include "view/world.h"

/* Whether an instance's line has it wear a guise, at any frame. */
bool dress_is_wanted(const Statement *line);

/* Fills in a zeroed guise, and adds its flags to an instance that has been placed and is shown. */
bool dress(Guise *guise, Instance *instance, World *world, size_t number, const Pose *pose,
           Error *err);
