/* Between a view's pixels and the world. */
#ifndef RAYS_GLSL
#define RAYS_GLSL

#include "sequence.glsl"
#include "view/view.h"

/* Its point at depth t is origin + t * direction. */
struct Ray {
    vec3 origin;
    vec3 direction;
};

/* How far a pixel's eye strays from the view's, times `focal`. The samples of a frame stand at
 * different places on the lens, and this fills the gaps between them. */
vec2 eye_stray(View view, uvec2 pixel)
{
    return vec2(ivec2(dithered_bits(pixel, view.serial, STRIDES_STRAY)))
           * (view.blur / 2147483648.0);
}

/* In the view's own space. */
Ray view_ray(View view, vec2 pixel, vec2 stray)
{
    const vec2 across = (pixel - view.centre) / view.focal, moved = stray / view.focal;
    return Ray(vec3(across * view.parallel + moved, 0.0),
               vec3(across * (1.0 - view.parallel) - moved * view.defocus, 1.0));
}

Ray pixel_ray(View view, uvec2 pixel)
{
    return view_ray(view, vec2(ivec2(pixel)), eye_stray(view, pixel));
}

Ray world_ray(View view, uvec2 pixel)
{
    const Ray own = pixel_ray(view, pixel);
    return Ray(view.eye + axes_apply(view.axes, own.origin), axes_apply(view.axes, own.direction));
}

float pixel_start(View view, uvec2 pixel)
{
    float start = 0.0;
    if (uint64_t(view.starts) != 0ul)
        start = view.starts.at[min(pixel.y * view.width + pixel.x, view.width * view.height - 1u)];
    return start;
}

/* The least depth that is drawn at a pixel. */
float view_start(View view, uvec2 pixel)
{
    const Ray own = pixel_ray(view, pixel);
    return max(clip_start(view, own.origin, own.direction), pixel_start(view, pixel));
}

/* Whether what a pixel's ray meets at a depth is drawn. */
bool view_keeps(View view, uvec2 pixel, float depth)
{
    const Ray own = pixel_ray(view, pixel);
    return dot(view.clip, own.origin + depth * own.direction) >= view.clip_offset
           && depth >= pixel_start(view, pixel);
}

/* What a view's x and y are divided by. */
float divisor(View view, float depth)
{
    return mix(depth, 1.0, view.parallel);
}

/* The pixel and depth of a point in the view's own space. */
vec3 view_project(View view, vec3 own)
{
    return vec3(view.centre + own.xy * (view.focal / divisor(view, own.z)), own.z);
}

#endif
