/* The room that an edit's shape takes. Private to this folder. */
#pragma once

#include "base/affine.h"
#include "sculpt/edit.h"
#include "sculpt/extent.h"

/* About the edit's centre. `map` leads from the core's space to the world. */
Extent core_extent(const Edit *edit, const Piece *pieces, const Affine *map);
