#include "view/dress.h"

#include "scene/material.h"
#include "view/walls.h"

bool dress_is_wanted(const Statement *line)
{
    return substance_of(line) == SUBSTANCE_CRYSTAL || transition_is_given(line);
}

void dress(Guise *guise, Instance *instance, const World *world, const Pose *pose,
           const SceneInstance *source)
{
    (void)world;
    if (substance_of(source->line) == SUBSTANCE_CRYSTAL) {
        instance->flags |= INSTANCE_CRYSTAL | (crystal_is_swept(source->line) ? INSTANCE_SWEPT : 0);
        guise->druse = walls_druse(&pose->crystal);
    }
}
