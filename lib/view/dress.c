#include "view/dress.h"

#include "scene/material.h"

bool dress_is_wanted(const Statement *line)
{
    return substance_of(line) != SUBSTANCE_PLAIN;
}

void dress(Guise *guise, Instance *instance, const World *world, const Pose *pose,
           const SceneInstance *source)
{
    (void)guise, (void)instance, (void)world, (void)pose, (void)source;
}
