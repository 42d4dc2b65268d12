/* A stroke before it is packed into a sheet. Private to this folder. */
#pragma once

#include "brush/brush.h"

enum { DAUBS = SHEET_LENGTH * SHEET_WIDTH };

/* The paint at one point. */
typedef struct Daub {
    float cover;   /* from 0 to 1 */
    float height;  /* in the units of v */
    float tone;    /* multiplies the stroke's colour */
    float dragged; /* the share of a neighbouring colour */
} Daub;

/* Packs `sheet_count` arrays of DAUBS points into a brush whose `hand` is set. */
bool brush_pack(Brush *brush, const Daub *daubs, uint32_t sheet_count, Error *err);
