/* Probes are too far apart to show where one thing touches another, and know nothing of what moves.
 * A short ray across the view's depths makes up for both. */

/* Its longest reach, in the picture's heights. */
const float CONTACT_REACH = 0.08;

/* 1 if the ray gets away, or else 0. A splat that has a baked occlusion has already paid for its
 * own model. */
float contact_clear(View view, Texel texel, Surface surface, float spacing, uint serial)
{
    const vec2 jitter = sequence_pair(serial, STRIDES_STEP);
    const float most = CONTACT_REACH * float(int(view.height)) * texel.depth / view.focal;
    const vec3 direction =
        about_normal(surface.normal, in_disc(sequence_pair(serial, STRIDES_SKY)));
    const uint blocker = depths_blocker(view, surface, direction,
                                        min(spacing, most) * (0.1 + 0.9 * jitter.y), jitter.x);
    if (blocker == NO_BLOCKER)
        return 1.0;
    const uint others = args.texels.at[blocker].owner ^ texel.owner;
    const bool own = bits_of(others, 0u, OWNER_INSTANCE_BITS) + (others & OWNER_GROUND) == 0u;
    return own && texel.hidden != 0u ? 1.0 : 0.0;
}
