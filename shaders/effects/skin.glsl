/* The passes of opening.glsl, for membranes and ambers. They have been drawn like any instance, and
 * their inner view is the same world without them.
 *
 * MARK claims the pixels whose texels are theirs; or all, for an eye within one. It lists their
 * tiles, for the other passes. AIM wrinkles the texel, bends the ray, and unmasks the inner view
 * from the skin's depth on, both here and where the ray will look. COMPOSE gathers that light, dims
 * it by depth, and adds the skin's own. FINISH gives the pixel the skin's motion. */
#include "effects/skin.h"
#include "light/light.glsl"

#define OWN_MAIN
const bool RELAYS = false, CLEAR = false;
const uint SIDES = 1u;
#include "opening.glsl"

#include "coat.glsl"
#include "tissue.glsl"

#include "coat_aim.glsl"
#include "coat_fill.glsl"

Words listed_tiles()
{
    return Words(uint64_t(args.claims) + uint64_t(Work_bytes));
}

shared uint claimed;

void claim(Glance glance, bool inside)
{
    View view = glance.view;
    Skins skins = own_skins();
    const uint64_t old = view.target.at[glance.index];
    const bool around = skins.around != NO_SKIN;
    const uint high = around ? mark_high(1e-9, 0u) : uint(old >> 32);
    uint owner = skins.around;
    bool own = inside && around && uint(old >> 32) != MASKED;
    if (inside && !around && mark_is_model(old)) {
        owner = glance.record.texels.at[glance.index].owner;
        own = (glance.record.instances.at[owner & OWNER_INSTANCE].flags & skins.flag) != 0u;
    }
    if (gl_LocalInvocationIndex == 0u)
        claimed = 0u;
    barrier();
    if (own) {
        view.target.at[glance.index] =
            mark_of(high & ~0xffu | own_splat() >> 23, own_splat()) | (owner & TAG_MASK);
        atomicOr(claimed, 1u);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0u && claimed != 0u)
        list_tile(args.claims, listed_tiles(), group_index());
}

/* History follows the skin, and is trusted less where what is within slides by more than the blur
 * would hide. */
Texel followed(Glance glance, Coat coat, Texel texel, bool own)
{
    if (own)
        glance.record.texels.at[glance.index].owner = texel.owner & ~OWNER_OPENING;
    Track track = track_at(glance.record, glance.pixel, own, NEVER);
    Beyond beyond = beyond_side(glance, 0u, texel.hidden);
    const Track within = track_through(beyond, NEVER);
    const float shown = !has_side(0u)                                    ? 0.0
                        : within.depth < texel.depth + 2.0 * coat.radius ? 1.0
                                                                         : 0.2;
    const float slip = shown * distance(within.motion, track.motion)
                       / (1.0 + 0.5 * blur_of(glance, coat, texel.depth));
    track.trust = min(track.trust, mix(1.0, within.trust, shown)) / (1.0 + slip * slip);
    if (coat.around && has_side(0u))
        track = within;
    track.trust *= coat.hide.trust;
    if (own && coat.around)
        move_mark(glance, track.depth);
    return with_track(texel, track);
}

/* Where it is not `own`, a harmless stand-in. */
Texel texel_for(Glance glance, bool own)
{
    Skins skins = own_skins();
    const bool around = skins.around != NO_SKIN;
    Texel texel = texel_of(1e-9 / glance.view.depth_scale, -normalize(glance.ray.direction),
                           skins.colour, 0.0, 0u, around ? skins.around : 0u);
    if (own && !(around && OWN_PASS == OPENING_AIM))
        texel = load_texel(glance.record.texels, glance.index);
    return texel;
}

/* On lavapipe every pixel goes on, since loads cost less outside all branches. */
void main()
{
    bool inside;
    if (OWN_PASS == OPENING_MARK) {
        Glance glance = glance_in(group_index(), inside);
        claim(glance, inside);
        return;
    }
    const uint count = args.claims.at[0].count;
    Glance glance = glance_in(listed_tiles().at[min(group_index(), count - 1u)], inside);
    const bool own = is_own(glance.view, glance.index) && inside && group_index() < count;
    if (!ON_CPU && !own)
        return;
    Texel texel = texel_for(glance, own);
    const Coat coat = coat_of(glance, texel.owner);
    if (OWN_PASS == OPENING_AIM)
        texel = wrinkled(glance, coat, texel, own);
    else if (COMPOSES)
        texel = filled(glance, coat, texel, own);
    else
        texel = followed(glance, coat, texel, own);
    if (own)
        store_texel(glance.record.texels, glance.index, texel);
}
