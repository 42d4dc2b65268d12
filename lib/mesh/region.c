#include "mesh/region.h"

#include <assert.h>

#define COLOUR_TOLERANCE 8.0f
#define COLOUR_ROUNDING 1.0f /* a gap this small may be only that of bytes, and is not counted */
#define FIRST_STRIDE 0.02f   /* of a voxel: above the roughness that packed crossings leave */

#define HOPELESS                                                                    \
    1.5f /* after a target that needs so many times what is left, no other is tried \
          */

enum { TARGETS_TRIED = 3 };

typedef struct Region {
    Net net;
    float tolerance, stride;
    uint32_t round;
} Region;

/* A node that is not on the border, with what lies round it. */
typedef struct Hub {
    uint32_t node, count;
    uint32_t edges[RIM_LIMIT], rim[RIM_LIMIT];
    Drift drift; /* the most of its faces' */
} Hub;

/* False if it has too many neighbours. */
static bool find_hub(Hub *hub, const Net *net, uint32_t node)
{
    hub->node = node;
    hub->count = 0;
    hub->drift = (Drift){0};
    const uint32_t first = net->nodes[node].edge;
    uint32_t edge = first;
    do {
        const Drift drift = net->faces[edge / 3].drift;
        hub->drift = (Drift){maxf(hub->drift.distance, drift.distance),
                             maxf(hub->drift.colour, drift.colour)};
        hub->edges[hub->count] = edge;
        hub->rim[hub->count++] = *start_of(net, next_edge(edge));
        edge = turned(net, edge);
    } while (edge != first && hub->count < RIM_LIMIT);
    return edge == first;
}

/* Two nodes on the border may have an edge in another region. */
static bool may_be_joined(const Net *net, uint32_t a, uint32_t b)
{
    if (net->nodes[a].is_border)
        return net->nodes[b].is_border || may_be_joined(net, b, a);
    const uint32_t first = net->nodes[a].edge;
    uint32_t edge = first;
    do {
        if (*start_of(net, next_edge(edge)) == b)
            return true;
        edge = turned(net, edge);
    } while (edge != first);
    return false;
}

/* No edge may come about twice, and a tetrahedron must not be flattened. */
static bool stays_manifold(const Net *net, const Hub *hub, uint32_t target)
{
    if (hub->count == 3) {
        const uint32_t outer = net->twins[next_edge(hub->edges[0])];
        return outer == NONE ? !net->nodes[hub->rim[2]].is_border
                             : *start_of(net, previous_edge(outer)) != hub->rim[2];
    }
    for (uint32_t i = 2; i + 1 < hub->count; i++)
        if (may_be_joined(net, hub->rim[(target + i) % hub->count], hub->rim[target]))
            return false;
    return true;
}

/* Drops the face of an edge, whose other two edges become one. */
static void close_face(Net *net, uint32_t edge)
{
    const uint32_t a = net->twins[next_edge(edge)], b = net->twins[previous_edge(edge)];
    if (a != NONE)
        net->twins[a] = b;
    if (b != NONE)
        net->twins[b] = a;
    net->faces[edge / 3].triangle.corners[0] = NONE;
}

static void merge(Region *region, const Hub *hub, uint32_t target, Drift drift)
{
    const uint32_t spoke = hub->edges[target], back = region->net.twins[spoke];
    for (uint32_t i = 0; i < hub->count; i++) {
        const uint32_t edge = hub->edges[i];
        Node *neighbour = &region->net.nodes[hub->rim[i]];
        neighbour->round = region->round;
        neighbour->needs = neighbour->is_border ? INFINITY : 0;
        *start_of(&region->net, edge) = hub->rim[target];
        region->net.faces[edge / 3].drift = drift;
    }
    /* Three nodes may have lost their edges with the two faces. */
    const uint32_t after = target + 1 < hub->count ? target + 1 : 0;
    const uint32_t before = (target > 0 ? target : hub->count) - 1;
    region->net.nodes[hub->rim[target]].edge = hub->edges[after];
    region->net.nodes[hub->rim[after]].edge = next_edge(hub->edges[after]);
    region->net.nodes[hub->rim[before]].edge = region->net.twins[hub->edges[before]];
    close_face(&region->net, spoke);
    close_face(&region->net, back);
    region->net.nodes[hub->node].needs = INFINITY;
}

/* Takes the best target that is left; NONE if there is none. */
static uint32_t next_target(float *ranks, uint32_t count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = ranks[i] < ranks[best] ? i : best;
    const bool is_left = ranks[best] < INFINITY;
    ranks[best] = INFINITY;
    return is_left ? best : NONE;
}

/* The share that a step needs of what the hub has left, which is over 1 if it does not fit. A merge
 * leaves some of the tolerance, for those that tidy up after it. */
static float share_needed(Drift step, Drift so_far, float tolerance)
{
    const float distance = 1.25f * step.distance / maxf(tolerance - so_far.distance, 1e-30f);
    return maxf(step.colour / maxf(COLOUR_TOLERANCE - so_far.colour, 1e-30f), distance);
}

static void try_merge(Region *region, uint32_t node)
{
    float *needs = &region->net.nodes[node].needs, ranks[RIM_LIMIT];
    *needs = INFINITY;
    Hub hub;
    if (!find_hub(&hub, &region->net, node))
        return;
    assert(hub.count >= 3);
    Fan fan;
    fan_set(&fan, region->net.vertices, node, hub.rim, hub.count);
    for (uint32_t i = 0; i < hub.count; i++)
        ranks[i] = fan_rank(&fan, i);

    uint32_t tried = 0, target = NONE;
    while (tried < TARGETS_TRIED && (target = next_target(ranks, hub.count)) != NONE) {
        if (!fan_is_sound(&fan, target))
            continue;
        tried++;
        Drift step = fan_drift(&fan, target);
        step.colour = maxf(step.colour - COLOUR_ROUNDING, 0);
        const float share = share_needed(step, hub.drift, region->tolerance);
        if (share > HOPELESS)
            return;
        if (!(share <= 1))
            continue;
        if (step.distance > region->stride) {
            *needs = step.distance;
            return;
        }
        if (stays_manifold(&region->net, &hub, target)) {
            merge(region, &hub, target,
                  (Drift){hub.drift.distance + step.distance, hub.drift.colour + step.colour});
            return;
        }
    }
}

/* The neighbours of a merge wait for the next round, which keeps the triangles even. */
static bool run_round(Region *region)
{
    bool has_tried = false;
    region->round++;
    for (uint32_t i = 0; i < region->net.node_count; i++) {
        const Node *node = &region->net.nodes[i];
        if (node->needs <= region->stride && node->round != region->round) {
            try_merge(region, i);
            has_tried = true;
        }
    }
    return has_tried;
}

/* Small strides come first. Once the flat parts have merged, a corner's neighbours are far away,
 * and it is too costly to cut off. */
bool region_simplify(Face *faces, size_t *count, const Merging *merging, Error *err)
{
    if (*count == 0)
        return true;
    Region region = {{faces, .face_count = (uint32_t)*count}, .tolerance = merging->tolerance};
    if (net_connect(&region.net, merging->vertices, err)) {
        Node *const end = region.net.nodes + region.net.node_count;
        for (Node *node = region.net.nodes; node < end; node++)
            node->needs = node->is_border ? INFINITY : merging->needs[node->vertex];
        while (region.stride < merging->stride) {
            region.stride = minf(maxf(4 * region.stride, FIRST_STRIDE), merging->stride);
            while (run_round(&region))
                continue;
        }
        for (const Node *node = region.net.nodes; node < end; node++) {
#pragma omp atomic write
            merging->needs[node->vertex] = node->is_border ? 0 : node->needs;
        }
        *count = net_gather(&region.net);
    }
    net_free(&region.net);
    return !err->failed;
}
