/* The passes of opening.glsl, for membranes and ambers. They have been drawn like any instance, and
 * their inner view is the same world without them.
 *
 * MARK claims the pixels whose texels are theirs; or all, for an eye within one. AIM wrinkles the
 * texel, bends the ray, and unmasks the inner view from the skin's depth on, both here and where
 * the ray will look. COMPOSE gathers that light, dims it by depth, and adds the skin's own. FINISH
 * gives the pixel the skin's motion. */
#version 460
#include "prelude.glsl"

#include "effects/skin.h"
#include "light/light.glsl"

#define OWN_MAIN
const bool RELAYS = false, CLEAR = false;
#include "opening.glsl"

#include "coat.glsl"
#include "tissue.glsl"

#include "coat_aim.glsl"
#include "coat_fill.glsl"

void claim(Glance glance)
{
    View view = glance.view;
    Skins skins = own_skins();
    const uint64_t old = view.target.at[glance.index];
    uint high = uint(old >> 32), owner = skins.around;
    bool own = owner != NO_SKIN && high != MASKED;
    if (owner != NO_SKIN) {
        high = mark_high(1e-9, 0u);
    } else if (mark_is_shown(high) && mark_splat(old) >> 8 != SLOT_OPENING) {
        owner = glance.record.texels.at[glance.index].owner;
        if ((owner & OWNER_GROUND) == 0u)
            own = (glance.record.instances.at[owner & INSTANCE_MASK].flags & skins.flag) != 0u;
    }
    if (own)
        view.target.at[glance.index] =
            mark_of(high & ~0xffu | own_splat() >> 23, own_splat()) | (owner & TAG_MASK);
}

/* History follows the skin, and is trusted less where what is within slides by more than the blur
 * would hide. */
void follow(Glance glance)
{
    const Texel texel = load_texel(glance.record.texels, glance.index);
    const Coat coat = coat_of(glance, texel.owner);
    glance.record.texels.at[glance.index].owner = texel.owner & ~OWNER_OPENING;
    Track track = track_at(glance.record, glance.pixel, true, NEVER);
    if (has_side(0u)) {
        const Track within =
            track_through(beyond_at(args.inner[0].at[0], texel.hidden, glance.chance), NEVER);
        const float shown = within.depth < texel.depth + 2.0 * coat.radius ? 1.0 : 0.2;
        const float slip = shown * distance(within.motion, track.motion)
                           / (1.0 + 0.5 * blur_of(glance, coat, texel.depth));
        track.trust = min(track.trust, mix(1.0, within.trust, shown)) / (1.0 + slip * slip);
        if (coat.around)
            track = within;
    }
    track.trust *= coat.hide.trust;
    store_texel(glance.record.texels, glance.index, with_track(texel, track));
    if (coat.around)
        Words(glance.view.target).at[2u * glance.index + 1u] =
            mark_high(min(track.depth, 0.99 * NEVER) * glance.view.depth_scale, own_splat());
}

void main()
{
    bool inside;
    Glance glance = own_glance(inside);
    if (!inside)
        return;
    if (OWN_PASS == OPENING_MARK)
        claim(glance);
    else if (!is_own(glance.view, glance.index))
        return;
    else if (OWN_PASS == OPENING_AIM)
        wrinkle(glance);
    else if (OWN_PASS == OPENING_COMPOSE)
        fill(glance);
    else
        follow(glance);
}
