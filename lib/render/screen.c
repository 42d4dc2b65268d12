#include "render/screen.h"

#include "base/memory.h"
#include "render/camera.h"

static bool fills(Screen *screen, const Opening *portal, const Camera *camera, const View *view)
{
    const Affine own = affine_inverse(&portal->place);
    const Affine axes = {camera->right, point_scale(camera->up, -1), camera->forward, camera->at};
    const Box window = box_grown(view_window(view), CAMERA_JITTER / view->focal);
    const Point eye = affine_apply(&own, camera->at);
    *screen = (Screen){portal, {camera->at}};
    for (int i = 0; i < 4; i++) {
        const vec3 corner = box_corner(window, i);
        const Point way = affine_turn(&axes, (Point){corner.x, corner.y, 1});
        const double depth = -eye.z / affine_turn(&own, way).z;
        screen->corners[i + 1] = point_add(camera->at, point_scale(way, depth));
        const Point met = affine_apply(&own, screen->corners[i + 1]);
        if (!(eye.z > 0 && depth > 0 && fabs(met.x) < 1 && fabs(met.y) < 1))
            return false;
    }
    return true;
}

Screen screen_find(const Stage *stage, const Camera *camera, const View *view)
{
    Screen screen;
    const bool steady = camera->aperture == 0 && camera->shutter == 0 && !view_is_clipped(view);
    for (size_t i = 0; steady && i < stage->opening_count; i++)
        if (stage->openings[i].kind == OPENING_PORTAL
            && fills(&screen, &stage->openings[i], camera, view))
            return screen;
    return (Screen){0};
}

bool screen_hides(const Screen *screen, const Affine *cube)
{
    const Point axes[] = {cube->x, cube->y, cube->z};
    for (size_t i = 0; screen->portal && i < COUNT_OF(axes); i++) {
        const Point normal = point_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        const double half = fabs(point_dot(normal, axes[i]));
        double low = INFINITY, high = -INFINITY;
        for (size_t k = 0; k < COUNT_OF(screen->corners); k++) {
            const double height = point_dot(normal, point_sub(screen->corners[k], cube->at));
            low = fmin(low, height);
            high = fmax(high, height);
        }
        if (low > half || high < -half)
            return true;
    }
    return false;
}
