/* One view of one world in a picture: the camera's own, or one that is seen through an opening of
 * another. Each is drawn and lit alike, into buffers of its own. Private to this folder. */
#pragma once

#include "render/camera.h"
#include "render/realm.h"
#include "render/rectangles.h"
#include "render/screen.h"
#include "render/veil.h"

typedef struct Outlook Outlook;

/* An opening that an outlook sees. */
typedef struct Gap {
    uint32_t opening;             /* its number on the stage */
    Box pixels;                   /* both ends included */
    Outlook *inner[EFFECT_SIDES]; /* NULL where there is no room for one */
    size_t claims; /* where its list of tiles starts in Outlook.claims, if it has pieces */
    bool drawn;    /* see Effect.is_drawn */
} Gap;

typedef struct Fade Fade;

/* The transitions that a sample of an outlook sees, the farthest first. */
typedef struct Fades {
    Fade *list;
    size_t count, capacity;
    Box fog; /* the pixels that may see theirs */
    GpuBuffer fadings, stash, work;
} Fades;

/* What an outlook is to show in a picture. */
typedef struct OutlookPlan {
    Realm *realm;
    const Outlook *outer; /* NULL for the camera's own */
    uint32_t opening;     /* the outer one's, which shows this as one of its sides */
    uint32_t side, depth;
    bool dives; /* `dive` carries its camera */
    Framing framing;
    Prospect prospects[WHENS];
    Crop crop;
} OutlookPlan;

/* Starts zeroed, and serves picture after picture. */
struct Outlook {
    OutlookPlan plan;
    Screen screen;
    bool cuts;           /* it may show the inside of a solid */
    View camera, sample; /* the picture's view, and this sample's */
    Gap gaps[SCENE_OPENING_LIMIT + 1 + SKIN_RANKS * RECTANGLE_LIMIT]; /* one is a way back */
    size_t gap_count;

    Veil veil;
    Fades fades;
    ImageSize backdrop_size;
    GpuBuffer record, marks, starts, texels, sums, tiles, tile_work, horizon, backdrop, effects,
        claims;
};

static inline size_t gap_tiles(const Gap *gap)
{
    const vec3 size = box_size(gap->pixels);
    return ((size_t)size.x / TILE_SIDE + 1) * ((size_t)size.y / TILE_SIDE + 1);
}

static inline const Lights *outlook_lights(const Outlook *outlook)
{
    const Realm *realm = outlook->plan.realm;
    return outlook->plan.framing.omitted ? &realm->bare_lights : &realm->lights;
}

/* As it is drawn there. */
static inline World outlook_world(const Outlook *outlook)
{
    return world_without(&outlook->plan.realm->world, outlook->plan.framing.omitted);
}

/* Whether it keeps one for the shaders of openings. The picture's own goes straight to its plane.
 */
static inline bool outlook_has_backdrop(const Outlook *outlook)
{
    return outlook->plan.outer || outlook->gap_count > 0;
}
