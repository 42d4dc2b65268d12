/* What a scene's own suns share with those that shine through portals. */
#pragma once

#include "light/lighting.h"
#include "scene/stage.h"

/* It has no maps yet. */
static inline Sun sun_of(const Light *light)
{
    const vec3 way = scale3(point_narrow(light->direction), -1);
    const Tangents across = tangents_of(way);
    return (Sun){.axes = {across.u, across.v, way},
                 .colour = point_narrow(light->colour),
                 .spread = (float)tan(light->size * (M_PI / 360)),
                 .depth = 1};
}

/* A parallel view of square cells from a corner, which is along the axes, to `depth` beyond it. */
static inline View view_along(Axes axes, vec3 corner, vec3 cells, float cell, float depth,
                              float detail)
{
    return (View){
        .axes = axes,
        .eye = axes_apply(axes, corner),
        .parallel = 1,
        .focal = 1 / cell,
        .centre = {-0.5f, -0.5f},
        .width = (uint)cells.x,
        .height = (uint)cells.y,
        .far = depth,
        .depth_scale = 1 / depth,
        .detail = detail,
    };
}

/* Gives a sun, whose depths are set, one more map. Its marks are not yet known. */
static inline View sun_add_map(Sun *sun, vec3 corner, vec3 cells, float cell)
{
    View view =
        view_along(sun->axes, vec3(corner.x, corner.y, sun->top), cells, cell, sun->depth, 2);
    view.facing = 1;
    sun->maps[sun->map_count++] =
        (ShadowMap){.offset = {-corner.x * view.focal, -corner.y * view.focal},
                    .focal = view.focal,
                    .size = view.height << 16 | view.width};
    return view;
}
