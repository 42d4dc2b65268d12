/* What the passes that draw a cluster into a lamp's view share. */
#include "draw.glsl"
#include "paraboloid.glsl"

/* How much light a disc stops. */
struct Cover {
    float opacity;
    bool veil;
};

/* In a model that stands around the lamp, what glows is taken to be its bulb or its shade, and lets
 * all light by. */
Cover cover_of(Job job, Disc disc)
{
    const float opacity = opacity_of(job, disc);
    const bool glows =
        HAS(DRAW_GLOW) && job.around && material_glow(disc_material(job.source, disc)) > 0.0;
    return Cover(glows ? 0.0 : opacity, job.around && opacity < 1.0);
}

/* The texels, both ends included, that could see a disc whose centre is here in the view's space.
 * They lie in the circle of its ball; from far enough off, they follow its own outline. */
ivec4 texels_near(Job job, Disc disc, vec3 centre)
{
    View view = job.view;
    const float radius = disc.radius * max(job.reach.x, max(job.reach.y, job.reach.z));
    const float grazing = grazing_length(centre, radius), divisor = centre.z + grazing;
    const float scale = view.focal / max(divisor, 1e-6 * radius);

    const vec2 place = centre.xy * (scale / view.focal);
    const vec3 outwards =
        axes_apply(job.sight.rows, centre / max(grazing, radius)) + job.sight.rows.z;
    const vec3 x = job.sight.rows.x - place.x * outwards, y = job.sight.rows.y - place.y * outwards;
    const vec2 edge_on = vec2(dot(x, disc.normal), dot(y, disc.normal));
    const vec2 outline =
        disc.radius
        * sqrt(max(vec2(dot(x, x), dot(y, y))
                       - edge_on * edge_on * (disc.flatness / (disc.flatness + 1.0)),
                   0.0));
    const vec2 reach = grazing > 0.0 && divisor > 0.0
                           ? scale * min(outline + 2.0 * radius * radius / grazing, radius)
                           : vec2(1e30);

    const vec2 middle = view.centre + centre.xy * scale, size = vec2(int(view.width));
    return ivec4(ceil(clamp(middle - reach, vec2(0.0), size)),
                 floor(clamp(middle + reach, vec2(-1.0), size - 1.0)));
}

/* A disc's cover at one point of it, in the model: none where that is missing, and a veil where it
 * has turned to fog. */
Cover cover_at(Job job, Disc disc, Cover cover, vec3 point)
{
    if (!CUTS(DRAW_CUT))
        return cover;
    const bool solid = is_unreached(job.guise, job.flags, point);
    const float fog =
        fog_opacity(job.guise, job.flags, dot(disc.normal, normalize(point - job.sight.eye)));
    const float opacity = cover.opacity * (solid ? 1.0 : fog);
    return Cover(is_formed(job.guise, job.flags, point, opacity > 0.0) ? opacity : 0.0,
                 cover.veil || !solid);
}

/* What lies within the lamp's radius casts no shadow. */
void shadow_texel(Job job, Disc disc, Cover cover, float away, ivec2 texel)
{
    View view = job.view;
    const vec3 own = paraboloid_direction((vec2(texel) - view.centre) / view.focal);
    const Ray ray = Ray(vec3(0.0), own / (2.0 - own.z));
    const vec3 way = axes_apply(job.sight.axes, ray.direction);
    const vec2 meeting = disc_meet(disc, Ray(job.sight.eye, way), away);
    cover = cover_at(job, disc, cover, job.sight.eye + meeting.x * way);
    const bool cased = clip_passes(job.clip, disc, ray, meeting.x);
    const uint index = 2u * (uint(texel.y) * view.width + uint(texel.x)) + uint(cover.veil);
    /* The mask changes nothing, but on arm64 lavapipe 22.3 aborts at an atomic on a bare float. */
    const uint nearness = floatBitsToUint(1.0 / max(meeting.x, 1e-20)) & 0x7fffffffu;
    const uint word = cover.veil ? nearness & ~0xffu | quantise(cover.opacity, 255.0) : nearness;
    const bool passes = !cover.veil && lets_through(job, uvec2(texel), cover.opacity);
    if (meeting.y <= 1.0 && meeting.x * view.focal > view.blur && cased && !passes
        && cover.opacity > 0.0)
        if (ON_CPU || word > Words(view.target).at[index])
            atomicMax(Words(view.target).at[index], word);
}
