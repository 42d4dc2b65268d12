/* An instance's guise: what its material and its transitions need to know of it. Guises follow the
 * instances in their buffer, one for each whose line asks for one. Shared by C and GLSL. */
#ifndef IMPASTO_GUISE_H
#define IMPASTO_GUISE_H

#include "view/druse.h"
#include "view/fading.h"

/* Parts of these instances are missing; see guise.glsl. They are drawn apart from the rest. */
#define INSTANCE_CUT (INSTANCE_SWEPT | INSTANCE_CLOAK | INSTANCE_DISSOLVE)

/* Features of any pass that draws them. */
#define DRAW_CRYSTAL 256u
#define DRAW_CLOAK 1024u
#define DRAW_DISSOLVE 2048u
#define DRAW_CUT (DRAW_CRYSTAL | DRAW_CLOAK | DRAW_DISSOLVE)

/* For instances that have these flags among them. */
SHARED uint cut_features(uint flags)
{
    return ((flags & INSTANCE_SWEPT) != 0u ? DRAW_CRYSTAL : 0u)
           | ((flags & INSTANCE_CLOAK) != 0u ? DRAW_CLOAK : 0u)
           | ((flags & INSTANCE_DISSOLVE) != 0u ? DRAW_DISSOLVE : 0u);
}

/* A member means something only if the instance has its flag. Each is a multiple of 16 bytes. */
STRUCT(Guise)
{
    Druse druse;
    Fading fading;
};

#define GUISE_UNIT 16u /* bytes, of Instance.guise */

#ifdef VULKAN
BUFFER_ALIGNED(Guises, Guise, 16);
#else
_Static_assert(sizeof(Guise) % GUISE_UNIT == 0, "guises must stay aligned");
#endif

#endif
