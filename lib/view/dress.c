#include "view/dress.h"

#include "scene/material.h"
#include "view/bulk.h"
#include "view/fade.h"

/* In degrees. No plane of the lattice then lies along a flat face, where rows would show. */
static const Point LATTICE_TURN = {31, 19, 47};

static Front front_of(const Sweep *sweep, const Affine *turn)
{
    return (Front){point_narrow(affine_turn(turn, sweep->centre)),
                   (float)fmin(sweep->reveal, NEVER), (float)fmax(sweep->erode, -NEVER)};
}

static Druse druse_of(const Crystal *crystal)
{
    const Affine turn = affine_place((Point){0, 0, 0}, LATTICE_TURN, (Point){1, 1, 1});
    const Affine map = affine_place((Point){0, 0, 0}, LATTICE_TURN, crystal->density);
    return (Druse){
        .to_cells = {point_narrow(map.x), point_narrow(map.y), point_narrow(map.z)},
        .now = front_of(&crystal->now, &turn),
        .earlier = front_of(&crystal->earlier, &turn),
    };
}

bool dress_is_wanted(const Statement *line)
{
    return substance_of(line) == SUBSTANCE_CRYSTAL || transition_is_given(line);
}

static bool dress_in_crystal(Druse *druse, Instance *instance, World *world, size_t number,
                             const Pose *pose, Error *err)
{
    const uint32_t slot = world->geometries[number];
    Resident *resident = &world->residents->slots[slot];
    *druse = druse_of(&pose->crystal);
    instance->flags |= INSTANCE_CRYSTAL;
    if (!crystal_is_swept(world->scene->instances[number].line))
        return true;
    if (!resident->bulk.words
        && !bulk_send(&resident->bulk, &resident->bulk_words, world->gpu,
                      &world->scene->store->held[slot].model, instance->voxel, err))
        return false;
    instance->flags |= INSTANCE_SWEPT;
    druse->bulk = resident->bulk;
    return true;
}

bool dress(Guise *guise, Instance *instance, World *world, size_t number, const Pose *pose,
           Error *err)
{
    return (substance_of(world->scene->instances[number].line) != SUBSTANCE_CRYSTAL
            || dress_in_crystal(&guise->druse, instance, world, number, pose, err))
           && fade_dress(guise, instance, world, world->geometries[number], pose, err);
}
