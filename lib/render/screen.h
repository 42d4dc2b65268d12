/* When one portal fills a view, all that can be seen of its own world lies in a small pyramid.
 * Private to this folder. */
#pragma once

#include "effects/effect.h"

typedef struct Screen {
    const Opening *portal; /* NULL if none fills the view */
    Point corners[5];      /* the eye, and where the rays of the view's corners meet the portal */
} Screen;

/* `view` is the camera's. There is none for a camera whose samples stray from it. */
Screen screen_find(const Stage *stage, const Camera *camera, const View *view);

/* Whether the cube from -1 to 1 of a map lies outside that pyramid. */
bool screen_hides(const Screen *screen, const Affine *cube);
