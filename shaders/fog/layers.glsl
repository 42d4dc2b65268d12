/* The colour of fogs that lie along one ray, each by the share of the light that it stops. */
#include "light/bodies.glsl"

/* One or more bodies, taken as even between two places. */
struct Layer {
    Crossing crossing;
    vec3 albedo, glow;
};

/* Exact for two even layers: they stop light before their overlap, in it, and behind it. */
Layer merged(Layer a, Layer b)
{
    const vec2 from = vec2(a.crossing.from, b.crossing.from),
               to = vec2(a.crossing.to, b.crossing.to);
    const vec2 depths = min(vec2(a.crossing.depth, b.crossing.depth), THICK),
               runs = max(to - from, 1e-30);
    const float start = max(from.x, from.y), end = max(min(to.x, to.y), start);
    const vec2 before = depths * min((start - from) / runs, 1.0),
               within = depths * min((end - start) / runs, 1.0),
               behind = max(depths - before - within, 0.0);

    const vec2 first = vec2(opacity_of(before.x), opacity_of(before.y)),
               last = vec2(opacity_of(behind.x), opacity_of(behind.y));
    const float both = max(within.x + within.y, 1e-30), second = opacity_of(both);
    const vec2 stopped =
        first + (1.0 - first.x - first.y) * (second * within / both + (1.0 - second) * last);
    const vec2 shares = stopped / max(stopped.x + stopped.y, 1e-30);
    return Layer(Crossing(dot(shares, from), dot(shares, to), depths.x + depths.y),
                 shares.x * a.albedo + shares.y * b.albedo, shares.x * a.glow + shares.y * b.glow);
}

Layer layer_of(FogBody body, Ray ray, vec2 limits, float thickened)
{
    body.density *= body.noise > 0.0 ? max(thickened, 1e-3) : 1.0;
    return Layer(cross_body(body, own_ray(body, ray), length(ray.direction), limits), body.albedo,
                 body.glow * body.albedo);
}

Layer layers_along(FogBodies bodies, uvec2 which, Ray ray, vec2 limits, float thickened)
{
    Layer all = Layer(Crossing(0.0, 0.0, 0.0), vec3(0.0), vec3(0.0));
    FOR_EACH_BODY(body, bodies, which, all = merged(all, layer_of(body, ray, limits, thickened)));
    return all;
}
