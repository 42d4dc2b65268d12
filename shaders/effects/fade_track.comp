/* An invocation lowers the trust in its pixel's history, where a transition has changed what it
 * shows in a way that motion does not tell. Its texel then keeps its track as an opening's does. */
#version 460
#include "prelude.glsl"

#include "fade.glsl"

const int STEPS = 12;
/* In the model's radii: how far from a front its glow changes too quickly for history. */
const float GLOW_REACH = 0.1;
/* History is trusted by half where fog slides this many pixels over what is behind it. */
const float HALF_SLIDE = 1.0;

/* From 0 to 1: how much the fronts have changed a point since the picture before. */
float upheaval(Fading now, Fading before, vec3 point)
{
    const float radii = now.span / now.radius;
    const vec2 a = clamp(solidity_at(now, FADES, point), -9.0, 9.0) * radii,
               b = clamp(solidity_at(before, FADES, point), -9.0, 9.0) * radii;
    const vec2 moved = abs(a - b), away = max(abs(a + b) - moved, 0.0) * 0.5;
    const vec2 change = min(moved * 400.0, 1.0) * (1.0 - smoothstep(0.0, GLOW_REACH, away));
    return max(change.x, change.y);
}

void main()
{
    Record record = args.own.at[0];
    View view = record.views[VIEW_SAMPLE];
    Fading now = args.fadings.at[VIEW_NOW], before = args.fadings.at[VIEW_BEFORE];
    const Spot spot = own_spot(view, args.fadings.at[VIEW_SAMPLE]);
    if (!spot.wanted)
        return;
    const bool seen = was_seen(view, spot.index, record.sums.at[spot.index].a);
    Texel texel = sky_texel();
    if (seen)
        texel = load_texel(record.texels, spot.index);
    if ((texel.owner & OWNER_MOTE) == OWNER_MOTE)
        return;

    Track track = track_at(record, spot.pixel, seen, NEVER);
    float change = is_solid(texel) ? upheaval(now, before, point_on(spot.own, texel.depth)) : 0.0;
    const vec2 span = span_in(view, now.likeness, spot);
    const float step = max(span.y - span.x, 0.0) / STEPS;
    vec2 fog = vec2(0.0); /* its density, and that times its depth */
    for (int i = 0; i < STEPS && step > 0.0; i++) {
        const float depth = span.x + (float(i) + 0.5) * step;
        const vec3 point = point_on(spot.own, depth);
        const float density = density_at(now.likeness, point);
        change = max(change, min(10.0 * density, 1.0) * upheaval(now, before, point));
        fog += height_at(now, point) < now.cut ? density * vec2(1.0, depth) : vec2(0.0);
    }

    const float depth = fog.y / max(fog.x, 1e-9);
    const vec3 middle = point_on(spot.own, depth);
    const Track own = track_between(record, transform_apply(now.to_world, middle),
                                    transform_apply(before.to_world, middle), depth);
    const float opacity =
        min(now.haze * fog.x * step * length(spot.own.direction) / now.likeness.chord, 1.0);
    const float slide = opacity * min(distance(own.motion, track.motion), 1e4) / HALF_SLIDE;
    const float trust = (1.0 - change) / (1.0 + slide * slide);
    if (trust > 0.995)
        return;
    track.trust *= trust;
    track.approach -= record.shrinking;
    texel.owner |= OWNER_OPENING;
    store_texel(record.texels, spot.index, with_track(texel, track));
    if (!seen)
        view.target.at[spot.index] = mark_of(mark_high(NEVER, FADE_SPLAT), FADE_SPLAT);
}
