#include "stream/stream.h"

#include <stdio.h>

#include "base/memory.h"
#include "stream/frames.h"

const char *stream_kind_name(uint32_t kind)
{
    static const char *const names[] = {"bricks", "points", "clusters", "model", "scene", "frames"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (kind == 1u << i)
            return names[i];
    return NULL;
}

void stream_list_kinds(char *out, size_t size, uint32_t kinds)
{
    *out = 0;
    for (size_t used = 0; kinds && used < size;) {
        const char *name = stream_kind_name(kinds & -kinds);
        kinds &= kinds - 1;
        used += (size_t)snprintf(out + used, size - used, "%s%s",
                                 used == 0 ? ""
                                 : kinds   ? ", "
                                           : " or ",
                                 name);
    }
}

bool stream_head_is_possible(const StreamHead *head)
{
    if (!stream_kind_name(head->kind) || head->first < 0 || head->first > head->last
        || head->last > FRAME_LIMIT || !(head->fps > 0 && isfinite(head->fps)))
        return false;
    const vec3 size = sub3(head->max, head->min);
    return !(head->kind & STREAM_GEOMETRY)
           || (isfinite(head->origin[0] + head->origin[1] + head->origin[2])
               && isnormal((float)head->voxel) && head->voxel > 0 && size.x >= 0 && size.y >= 0
               && size.z >= 0 && head->site <= SITE_Z_UP && head->traits <= TRAITS_ALL
               && isfinite(size.x + size.y + size.z));
}

void stream_stages_between(char *out, size_t size, uint32_t kind, uint32_t wanted)
{
    /* In the order of the pipe, so that one walk finds the way. */
    static const struct {
        uint32_t from, to;
        const char *command;
    } stages[] = {
        {0, STREAM_POINTS, "sdf-eval"},
        {STREAM_POINTS, STREAM_CLUSTERS, "splat-cluster"},
        {STREAM_CLUSTERS, STREAM_MODEL, "splat-vq"},
        {STREAM_MODEL, STREAM_FRAMES, "splat-render"},
        {STREAM_BRICKS, STREAM_FRAMES, "splat-render"},
        {STREAM_SCENE, STREAM_FRAMES, "splat-render"},
    };
    size_t used = 0;
    for (size_t i = 0; i < COUNT_OF(stages) && !(kind & wanted) && used < size; i++) {
        if (stages[i].from == kind) {
            used += (size_t)snprintf(out + used, size - used, "%s%s", used ? " | " : "",
                                     stages[i].command);
            kind = stages[i].to;
        }
    }
    if (!(kind & wanted) || used == 0)
        *out = 0;
}
