/* How a dispatch numbers its workgroups. Shared by C and GLSL. */
#ifndef IMPASTO_GROUPS_H
#define IMPASTO_GROUPS_H

#include "base/shared.h"

/* Vulkan promises only 65,535 workgroups along an axis, so a dispatch is rows of them. */
#define GROUPS_IN_ROW 65535u

/* The arguments of a dispatch, as gpu_run_indirect() reads them. */
STRUCT(Groups)
{
    uint x;
    uint y;
    uint z;
};

/* At least `count` workgroups: a shader must let those past its work do nothing. */
SHARED Groups groups_for(uint count)
{
    Groups groups;
    groups.y = count / GROUPS_IN_ROW + 1u;
    groups.x = (count + groups.y - 1u) / groups.y;
    groups.z = 1u;
    return groups;
}

#ifdef VULKAN
/* Whether the device is a software driver. */
layout(constant_id = 1) const bool ON_CPU = false;

/* Lavapipe gives each thread one stretch of the workgroups. So there, a stretch takes runs of 16
 * from all over the dispatch, and the threads get like shares of the work. */
uint group_index()
{
    const uint index = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    const uint rows = gl_NumWorkGroups.x * gl_NumWorkGroups.y >> 10, run = index >> 4;
    const uint column = run / max(rows, 1u), row = run - column * rows;
    return ON_CPU && index >> 10 < rows ? row << 10 | column << 4 | index & 15u : index;
}
#endif

#endif
