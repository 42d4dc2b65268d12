/* What the automatic camera needs to know of a scan: where its bulk is, and whether it is a site
 * that stands on the ground. */
#pragma once

#include "formats/placement.h"

/* Narrows the head's box, which holds all the points, to leave strays out; and sets its site, and
 * whether it is sideways. The splats are finished, and `up` is theirs. Unless it `is_sure`, a Y-up
 * site may prove Z-up. */
void framing_find(StreamHead *head, const Points *points, Up up, bool is_sure);
