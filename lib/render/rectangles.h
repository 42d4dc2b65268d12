/* A few rectangles of a picture that do not overlap, and that hold any number of others. */
#pragma once

#include "view/box.h"

enum { RECTANGLE_LIMIT = 4 };

/* Starts zeroed. Each is of whole pixels, both ends included. */
typedef struct Rectangles {
    Box boxes[RECTANGLE_LIMIT];
    size_t count;
} Rectangles;

/* Two become one if that takes in no more than `slack` other pixels. */
void rectangles_add(Rectangles *rectangles, Box pixels, float slack);
