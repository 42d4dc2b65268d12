/* Where a ray passes through a box that lies along the axes. */
#ifndef SLABS_GLSL
#define SLABS_GLSL

/* One over a direction, as if no part of that were smaller than `least`. */
vec3 pace_of(vec3 direction, float least)
{
    return (2.0 * step(0.0, direction) - 1.0) / max(abs(direction), least);
}

/* From where it enters and leaves each of the three slabs. */
vec2 slabs_span(vec3 enter, vec3 leave)
{
    return vec2(max(max(enter.x, enter.y), enter.z), min(min(leave.x, leave.y), leave.z));
}

/* Where it enters and leaves; the first is the greater if it misses. */
vec2 box_span(vec3 origin, vec3 pace, vec3 low, vec3 high)
{
    const vec3 a = (low - origin) * pace, b = (high - origin) * pace;
    return slabs_span(min(a, b), max(a, b));
}

#endif
