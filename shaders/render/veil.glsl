/* What the passes over all of a sample's pixels share. A workgroup takes a run of one row. */
#include "fog/cell.glsl"
#include "render/veiling.h"
#include "texel.glsl"

layout(local_size_x = PASS_GROUP) in;
ARGUMENTS(VeilArguments, args);

uvec2 own_pixel(View view)
{
    const uint runs = (view.width + PASS_GROUP - 1u) / PASS_GROUP, row = group_index() / runs;
    return uvec2((group_index() - row * runs) * PASS_GROUP + gl_LocalInvocationIndex, row);
}
