/* Gives instances their guises. */
#pragma once

#include "view/world.h"

/* Whether an instance's line has it wear a guise, at any frame. */
bool dress_is_wanted(const Statement *line);

/* Fills in a zeroed guise, and adds its flags to an instance that has been placed and is shown. */
void dress(Guise *guise, Instance *instance, const World *world, const Pose *pose,
           const SceneInstance *source);
