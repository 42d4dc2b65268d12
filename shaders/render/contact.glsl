/* Probes are too far apart to show where one thing touches another, and know nothing of what moves.
 * Short rays across the view's depths make up for both. */

/* Their longest reach, in the picture's heights. */
const float CONTACT_REACH = 0.2;

/* What a ray meets: an instance, OWNER_GROUND, or NO_BLOCKER. A splat that has a baked occlusion
 * has already paid for its own model. */
uint contact_met(View view, Texel texel, Surface surface, vec3 direction, float reach, vec2 jitter)
{
    const uint mask = OWNER_INSTANCE | OWNER_GROUND;
    const uint pixel =
        depths_blocker(view, surface, direction, reach * (0.2 + 0.8 * jitter.y), jitter.x);
    uint met = NO_BLOCKER;
    if (pixel != NO_BLOCKER)
        met = args.texels.at[pixel].owner & mask;
    return met == (texel.owner & mask) && texel.hidden != 0u ? NO_BLOCKER : met;
}

/* 1 if the rays get away, or else 0. What stands still is sought only as far as the probes'
 * spacing. */
float contact_clear(View view, Texel texel, Surface surface, float spacing, uint serial)
{
    const vec2 jitter = sequence_pair(serial, STRIDES_STEP);
    const float most = CONTACT_REACH * float(int(view.height)) * texel.depth / view.focal;
    const vec3 direction =
        about_normal(surface.normal, in_disc(sequence_pair(serial, STRIDES_SKY)));
    const bool touched =
        contact_met(view, texel, surface, direction, min(spacing, most), jitter) != NO_BLOCKER;
    const bool passed =
        args.changing_count > 0u
        && contact_met(view, texel, surface, direction, most, jitter) < args.changing_count;
    return touched || passed ? 0.0 : 1.0;
}
