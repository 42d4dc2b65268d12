/* The field of each of edit.h's cores that has no pieces. Shared by C and GLSL. */
#ifndef IMPASTO_CORES_H
#define IMPASTO_CORES_H

#include "eval/list.h"
#include "eval/sample.h"

#define ELLIPSOID_STEPS 6
#define ELLIPSOID_SETTLED                                                   \
    0.003f /* a step of a smaller share leaves an error of about its square \
            */

LANED Sample between_planes(real coordinate, vec3 axis, float reach)
{
    return slab(sample_of(coordinate, spread3(axis), spread(FAR)), reach);
}

LANED Sample extruded(Sample outline, real3 p, float reach)
{
    return corner(outline, between_planes(p.y, vec3(0.0f, 1.0f, 0.0f), reach));
}

LANED Sample segment(real3 p, vec3 along, float span)
{
    return radial(stepped(p, spread3(along), -between(inner(p, spread3(along)), 0.0f, span)));
}

LANED Sample box(real3 p, vec3 size)
{
    return extruded(corner(between_planes(p.x, vec3(1.0f, 0.0f, 0.0f), size.x),
                           between_planes(p.z, vec3(0.0f, 0.0f, 1.0f), size.z)),
                    p, size.y);
}

/* An endless cylinder about Y. */
LANED Sample column(real3 p, float radius)
{
    Sample s = radial(real3(p.x, 0.0f, p.z));
    s.distance -= radius;
    return s;
}

/* Turns a field of the distance from Y (as its X) and of the height (as its Z) about that axis. */
LANED Sample revolved(Sample profile, Sample axis)
{
    const real3 outwards = times(axis.gradient, profile.gradient.x);
    return sample_of(
        profile.distance, real3(outwards.x, profile.gradient.z, outwards.z),
        lesser(profile.margin, axis.margin + 4.0f * (1.0f - magnitude(profile.gradient.x))));
}

LANED Sample ring(real3 p, float radius)
{
    const Sample axis = column(p, radius);
    return revolved(radial(real3(axis.distance, 0.0f, p.y)), axis);
}

/* The nearest point has the normal p / (size² + t), for the t that puts it on the surface (Eberly,
 * "Distance from a point to an ellipse, an ellipsoid, or a hyperellipsoid"). Newton's method finds
 * t in few steps on the reciprocal of that condition, as Moré and Sorensen's does for trust
 * regions. The distance is then that to the tangent plane, which small errors in t hardly move. */
LANED Sample ellipsoid(real3 p, vec3 size)
{
    const float least = minf(size.x, minf(size.y, size.z));
    const vec3 ball = vec3(least, least, least);
    const vec3 excess = mul3(sub3(size, ball), add3(size, ball)); /* exactly 0 on the least axis */
    const real3 q = real3(greater(magnitude(p.x), 1e-4f), greater(magnitude(p.y), 1e-4f),
                          greater(magnitude(p.z), 1e-4f));
    const real3 lever = real3(q.x * size.x, q.y * size.y, q.z * size.z);
    real shift = greater(lever.x - excess.x, greater(lever.y - excess.y, lever.z - excess.z));
    flag goes_on = below(0.0f, shift);
    for (int i = 0; i < ELLIPSOID_STEPS && any_lane(goes_on); i++) {
        const real3 r =
            real3(1.0f / (shift + excess.x), 1.0f / (shift + excess.y), 1.0f / (shift + excess.z));
        const real3 w = real3(lever.x * r.x, lever.y * r.y, lever.z * r.z);
        const real3 squares = real3(w.x * w.x, w.y * w.y, w.z * w.z);
        const real sum = squares.x + squares.y + squares.z;
        const real gain = greater(root(sum) - 1.0f, 0.0f) * sum / inner(squares, r);
        shift += pick(goes_on, gain, 0.0f); /* so that no lane depends on the others */
        goes_on = both(goes_on, below(ELLIPSOID_SETTLED * shift, gain));
    }
    const real3 away = real3(q.x * (shift / (shift + excess.x)), q.y * (shift / (shift + excess.y)),
                             q.z * (shift / (shift + excess.z))); /* from the medial disc */
    const Sample s = radial(away);
    const real3 n = s.gradient;
    return sample_of(inner(n, q) - norm(real3(n.x * size.x, n.y * size.y, n.z * size.z)),
                     real3(n.x * sign_of(p.x), n.y * sign_of(p.y), n.z * sign_of(p.z)), s.margin);
}

/* A p-norm, scaled so that it is the true distance along the shortest axis, or else less. */
LANED Sample superellipsoid(real3 p, vec3 size, float power)
{
    const float least = minf(size.x, minf(size.y, size.z));
    const float scale = least / (1.0f + 0.7321f * maxf(2.0f / power - 1.0f, 0.0f));
    const real3 q = real3(magnitude(p.x) / size.x + 1e-9f, magnitude(p.y) / size.y + 1e-9f,
                          magnitude(p.z) / size.z + 1e-9f);
    const real most = greater(q.x, greater(q.y, q.z));
    const real3 u = times(q, 1.0f / most);
    const real less_one = spread(power - 1.0f);
    const real3 w =
        real3(power_of(u.x, less_one), power_of(u.y, less_one), power_of(u.z, less_one));
    const real sum = inner(w, u);
    const real spare = power_of(sum, spread(1.0f / power));
    const real3 g = times(w, scale * spare / sum);

    /* High powers curve tightly where two of `u` are alike, and low ones where one is zero. */
    const real level = most * least;
    const real low = lesser(u.x, lesser(u.y, u.z));
    const real middle = u.x + u.y + u.z - 1.0f - low;
    real room = greater(1.0f - middle, 1.0f / power);
    if (power < 2.0f)
        room = low + (power - 1.0f);
    return sample_of(scale * (most * spare - 1.0f),
                     real3(g.x * sign_of(p.x) / size.x, g.y * sign_of(p.y) / size.y,
                           g.z * sign_of(p.z) / size.z),
                     level * room - 1.0f);
}

LANED Sample edge(real3 p, vec3 from, vec3 to)
{
    const float span = length(sub3(to, from));
    return segment(minus(p, spread3(from)), scale3(sub3(to, from), 1.0f / maxf(span, 1e-12f)),
                   span);
}

LANED Sample nearer(Sample a, Sample b)
{
    return sample_of(lesser(a.distance, b.distance),
                     pick3(below(b.distance, a.distance), b.gradient, a.gradient), a.margin);
}

/* The highest of a pyramid's planes, for a point whose X and Z are not negative. */
LANED Sample pyramid_planes(real3 q, vec3 size, vec2 ridge)
{
    const vec3 nx = normalize(vec3(2.0f * size.y, size.x - ridge.x, 0.0f));
    const vec3 nz = normalize(vec3(0.0f, size.z - ridge.y, 2.0f * size.y));
    Sample x = plane(q, nx, nx.x * size.x - nx.y * size.y);
    Sample z = plane(q, nz, nz.z * size.z - nz.y * size.y);
    x.margin = 2.0f * q.x - 1.1f;
    z.margin = 2.0f * q.z - 1.1f;
    return hard_intersection(hard_intersection(x, z), plane(q, vec3(0.0f, -1.0f, 0.0f), size.y));
}

/* The highest plane is the nearest face, unless the point's foot on it is off the pyramid. */
LANED Sample pyramid(real3 p, vec3 size, vec2 ridge)
{
    const real3 q = real3(magnitude(p.x), p.y, magnitude(p.z));
    Sample s = pyramid_planes(q, size, ridge);
    const real3 foot = stepped(q, s.gradient, -s.distance);
    const real off =
        pyramid_planes(real3(magnitude(foot.x), foot.y, magnitude(foot.z)), size, ridge).distance;
    const flag past_edge =
        both(below(0.0f, s.distance), below(1e-6f * (s.distance + size.x + size.y + size.z), off));
    if (any_lane(past_edge)) {
        const vec3 base = vec3(size.x, -size.y, size.z);
        const vec3 top = vec3(ridge.x, size.y, ridge.y);
        const Sample e = nearer(nearer(edge(q, base, top), edge(q, top, vec3(0.0f, size.y, 0.0f))),
                                nearer(edge(q, base, vec3(0.0f, -size.y, size.z)),
                                       edge(q, base, vec3(size.x, -size.y, 0.0f))));
        s.distance = pick(past_edge, e.distance, s.distance);
        s.gradient = pick3(past_edge, e.gradient, s.gradient);
        s.margin = pick(past_edge, s.distance - TIGHT_RADIUS, s.margin);
    }
    return sample_of(s.distance,
                     real3(s.gradient.x * sign_of(p.x), s.gradient.y, s.gradient.z * sign_of(p.z)),
                     greater(s.margin, s.distance - TIGHT_RADIUS));
}

#endif
