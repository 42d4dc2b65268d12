/* Where what a pixel shows was in the picture before. */
#include "texel.glsl"

const float RESTLESS_TRUST = 0.3;

/* A mote has its true motion, but it changes as it goes. */
const float MOTE_TRUST = 0.5;

struct Track {
    vec2 motion;    /* in pixels */
    float approach; /* log2 of its depth then over its depth now */
    float trust;    /* in its history */
    float depth;    /* NEVER for the sky */
};

/* A point in world space in each picture; for the sky, a direction. */
Track track_between(Record record, vec3 now, vec3 before, float depth)
{
    View view = record.views[VIEW_NOW], earlier = record.views[VIEW_BEFORE];
    const bool sky = depth == NEVER;
    now = axes_project(view.axes, sky ? now : now - view.eye);
    before = axes_project(earlier.axes, sky ? before : before - earlier.eye);
    const bool ahead = now.z > 0.0 && before.z > 0.0;
    const bool moved = now != before || view.focal != earlier.focal;
    const vec2 shift = view_project(earlier, before).xy - view_project(view, now).xy;
    return Track(!moved  ? vec2(0.0)
                 : ahead ? shift
                         : vec2(MOTION_TOP),
                 ahead && !sky ? log2(before.z / now.z) + record.shrinking : 0.0, record.trust,
                 depth);
}

/* Of its texel, if it was `seen`. What lies past `farthest` is taken to lie there, and stand still.
 */
Track track_at(Record record, uvec2 pixel, bool seen, float farthest)
{
    View view = record.views[VIEW_SAMPLE];
    const uint index = pixel.y * view.width + pixel.x;
    const Ray ray = world_ray(view, pixel);
    float depth = NEVER;
    uint owner = OWNER_GROUND;
    if (seen) {
        depth = record.texels.at[index].depth;
        owner = record.texels.at[index].owner;
    }
    /* An opening has a track only where the last sample saw it. */
    const bool stale = (owner & OWNER_OPENING) != 0u && mark_high_at(view.target, index) == NO_MARK;
    owner = depth > farthest || stale ? OWNER_GROUND : owner;
    depth = min(depth, farthest);

    vec3 now = depth == NEVER ? ray.direction : ray.origin + depth * ray.direction, before = now;
    float trust = 1.0;
    const uint number = bits_of(owner, 0u, OWNER_INSTANCE_BITS);
    if ((owner & (OWNER_GROUND | OWNER_OPENING)) == 0u && number < record.trail_count) {
        const vec3 own = axes_apply(record.instances.at[number].to_model,
                                    now - record.instances.at[number].to_world.at);
        const Trail trail = record.trails.at[number];
        now = transform_apply(trail.now, own);
        before = transform_apply(trail.before, own);
        trust = (owner & OWNER_FORMING) == OWNER_FORMING ? 0.0 : trail.trust;
    }
    Track track = track_between(record, now, before, depth);
    if ((owner & OWNER_OPENING) != 0u) {
        const vec2 halves = (owner & OWNER_MOTE) == OWNER_MOTE
                                ? vec2(0.0, MOTE_TRUST * record.trust)
                                : unpackHalf2x16(record.texels.at[index].aside);
        track = Track(unpackHalf2x16(record.texels.at[index].hidden), halves.x + record.shrinking,
                      halves.y, depth);
    }
    track.trust *= (owner & OWNER_RESTLESS) != 0u ? RESTLESS_TRUST * trust : trust;
    return track;
}

/* How the texel of an opening keeps a track, once it is lit. */
Texel with_track(Texel texel, Track track)
{
    texel.depth = track.depth;
    texel.hidden = motion_pack(track.motion);
    texel.aside = packHalf2x16(vec2(track.approach, track.trust));
    return texel;
}
