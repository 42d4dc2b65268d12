/* Lists the tiles in which any pixel shows anything. */
#version 460
#include "prelude.glsl"

#include "listing.glsl"

uint list_for(View view, uint index)
{
    return mark_is_shown(mark_high_at(view.target, index)) ? TILES_LIT : NO_LIST;
}
