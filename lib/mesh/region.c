#include "mesh/region.h"

#include "base/memory.h"

#define NONE UINT32_MAX

#define COLOUR_TOLERANCE 8.0f
#define COLOUR_ROUNDING 1.0f /* a gap this small may be only that of bytes, and is not counted */
#define FIRST_STRIDE 0.02f   /* of a voxel: above the roughness that packed crossings leave */

enum { TARGETS_TRIED = 3 };

typedef struct Node {
    uint32_t vertex; /* in the mesh */
    uint32_t edge;   /* one that leaves it */
    uint32_t round;  /* the last in which a neighbour was merged */
    float needs;     /* the stride at which a merge is next worth trying */
    bool is_border;
} Node;

/* Edge 3f + i runs from corner i of face f to the next. Faces hold nodes' numbers meanwhile, and
 * one that is gone has NONE for its first. */
typedef struct Region {
    Face *faces;
    uint32_t *twins; /* the edge that runs the other way; NONE on the border */
    Node *nodes;
    Vertex *vertices; /* by node */
    uint32_t face_count, node_count;
    float tolerance, stride;
    uint32_t round;
} Region;

static inline uint32_t *start_of(const Region *region, uint32_t edge)
{
    return &region->faces[edge / 3].triangle.corners[edge % 3];
}

static inline uint32_t next_edge(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t previous_edge(uint32_t edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

/* The next edge that leaves the same node, anticlockwise. */
static inline uint32_t turned(const Region *region, uint32_t edge)
{
    return region->twins[previous_edge(edge)];
}

/* Numbers the vertices through a hash table, and chains the edges that leave each. */
static void find_nodes(Region *region, const Vertex *vertices, uint32_t *table, uint32_t mask,
                       uint32_t *chain)
{
    for (uint32_t edge = 0; edge < 3 * region->face_count; edge++) {
        const uint32_t vertex = *start_of(region, edge);
        uint32_t slot = (uint32_t)(vertex * 0x9e3779b97f4a7c15u >> 32) & mask;
        while (table[slot] && region->nodes[table[slot] - 1].vertex != vertex)
            slot = (slot + 1) & mask;
        if (!table[slot]) {
            region->nodes[region->node_count] = (Node){vertex, .edge = NONE};
            region->vertices[region->node_count] = vertices[vertex];
            table[slot] = ++region->node_count;
        }
        Node *node = &region->nodes[*start_of(region, edge) = table[slot] - 1];
        chain[edge] = node->edge;
        node->edge = edge;
    }
}

static void find_twins(Region *region, const uint32_t *chain)
{
    for (uint32_t edge = 0; edge < 3 * region->face_count; edge++) {
        const uint32_t from = *start_of(region, edge);
        uint32_t twin = region->nodes[*start_of(region, next_edge(edge))].edge;
        while (twin != NONE && *start_of(region, next_edge(twin)) != from)
            twin = chain[twin];
        region->twins[edge] = twin;
        region->nodes[from].is_border |= twin == NONE;
    }
}

static bool connect(Region *region, const Vertex *vertices, Error *err)
{
    const size_t edges = 3 * (size_t)region->face_count;
    const size_t slots = (size_t)2 << (63 - __builtin_clzll(edges));
    uint32_t *table = memory_zeroed(slots, sizeof *table, err);
    uint32_t *chain = memory_array(edges, sizeof *chain, err);
    region->twins = memory_array(edges, sizeof *region->twins, err);
    region->nodes = memory_array(edges, sizeof *region->nodes, err);
    region->vertices = memory_array(edges, sizeof *region->vertices, err);
    const bool ok = table && chain && region->twins && region->nodes && region->vertices;
    if (ok) {
        find_nodes(region, vertices, table, (uint32_t)(slots - 1), chain);
        find_twins(region, chain);
    }
    free(table);
    free(chain);
    return ok;
}

/* A node that is not on the border, with what lies round it. */
typedef struct Hub {
    uint32_t node, count;
    uint32_t edges[RIM_LIMIT], rim[RIM_LIMIT];
    Drift drift; /* the most of its faces' */
} Hub;

/* False if it has too many neighbours. */
static bool find_hub(Hub *hub, const Region *region, uint32_t node)
{
    hub->node = node;
    hub->count = 0;
    hub->drift = (Drift){0};
    const uint32_t first = region->nodes[node].edge;
    uint32_t edge = first;
    do {
        const Drift drift = region->faces[edge / 3].drift;
        hub->drift = (Drift){maxf(hub->drift.distance, drift.distance),
                             maxf(hub->drift.colour, drift.colour)};
        hub->edges[hub->count] = edge;
        hub->rim[hub->count++] = *start_of(region, next_edge(edge));
        edge = turned(region, edge);
    } while (edge != first && hub->count < RIM_LIMIT);
    return edge == first;
}

/* Two nodes on the border may have an edge in another region. */
static bool may_be_joined(const Region *region, uint32_t a, uint32_t b)
{
    if (region->nodes[a].is_border)
        return region->nodes[b].is_border || may_be_joined(region, b, a);
    const uint32_t first = region->nodes[a].edge;
    uint32_t edge = first;
    do {
        if (*start_of(region, next_edge(edge)) == b)
            return true;
        edge = turned(region, edge);
    } while (edge != first);
    return false;
}

/* No edge may come about twice, and a tetrahedron must not be flattened. */
static bool stays_manifold(const Region *region, const Hub *hub, uint32_t target)
{
    if (hub->count == 3) {
        const uint32_t outer = region->twins[next_edge(hub->edges[0])];
        return outer == NONE ? !region->nodes[hub->rim[2]].is_border
                             : *start_of(region, previous_edge(outer)) != hub->rim[2];
    }
    for (uint32_t i = 2; i + 1 < hub->count; i++)
        if (may_be_joined(region, hub->rim[(target + i) % hub->count], hub->rim[target]))
            return false;
    return true;
}

/* Drops the face of an edge, whose other two edges become one. */
static void close_face(Region *region, uint32_t edge)
{
    const uint32_t a = region->twins[next_edge(edge)], b = region->twins[previous_edge(edge)];
    if (a != NONE)
        region->twins[a] = b;
    if (b != NONE)
        region->twins[b] = a;
    region->faces[edge / 3].triangle.corners[0] = NONE;
}

static void merge(Region *region, const Hub *hub, uint32_t target, Drift drift)
{
    const uint32_t spoke = hub->edges[target], back = region->twins[spoke];
    for (uint32_t i = 0; i < hub->count; i++) {
        const uint32_t edge = hub->edges[i];
        Node *neighbour = &region->nodes[hub->rim[i]];
        neighbour->round = region->round;
        neighbour->needs = 0;
        *start_of(region, edge) = hub->rim[target];
        region->faces[edge / 3].drift = drift;
    }
    /* Three nodes may have lost their edges with the two faces. */
    const uint32_t after = (target + 1) % hub->count,
                   before = (target + hub->count - 1) % hub->count;
    region->nodes[hub->rim[target]].edge = hub->edges[after];
    region->nodes[hub->rim[after]].edge = next_edge(hub->edges[after]);
    region->nodes[hub->rim[before]].edge = region->twins[hub->edges[before]];
    close_face(region, spoke);
    close_face(region, back);
    region->nodes[hub->node].needs = INFINITY;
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

/* A merge may use half of the tolerance that is left, so that some always is. */
static void try_merge(Region *region, uint32_t node)
{
    float *needs = &region->nodes[node].needs, ranks[RIM_LIMIT];
    *needs = INFINITY;
    Hub hub;
    if (!find_hub(&hub, region, node))
        return;
    Fan fan;
    fan_set(&fan, region->vertices, node, hub.rim, hub.count);
    for (uint32_t i = 0; i < hub.count; i++)
        ranks[i] = fan_rank(&fan, i);

    uint32_t tried = 0, target = NONE;
    while (tried < TARGETS_TRIED && (target = next_target(ranks, hub.count)) != NONE) {
        if (!fan_is_sound(&fan, target))
            continue;
        tried++;
        const Drift step = fan_drift(&fan, target);
        const Drift total = {hub.drift.distance + step.distance,
                             hub.drift.colour + maxf(step.colour - COLOUR_ROUNDING, 0)};
        if (!(total.distance + step.distance <= region->tolerance
              && total.colour <= COLOUR_TOLERANCE))
            continue;
        if (step.distance > region->stride) {
            *needs = minf(*needs, step.distance);
        } else if (stays_manifold(region, &hub, target)) {
            merge(region, &hub, target, total);
            return;
        }
    }
}

/* The neighbours of a merge wait for the next round, which keeps the triangles even. */
static bool run_round(Region *region)
{
    bool has_tried = false;
    region->round++;
    for (uint32_t i = 0; i < region->node_count; i++) {
        const Node *node = &region->nodes[i];
        if (node->needs <= region->stride && !node->is_border && node->round != region->round) {
            try_merge(region, i);
            has_tried = true;
        }
    }
    return has_tried;
}

static size_t gather_faces(const Region *region)
{
    size_t count = 0;
    for (const Face *face = region->faces; face < region->faces + region->face_count; face++) {
        if (face->triangle.corners[0] == NONE)
            continue;
        Face *kept = &region->faces[count++];
        kept->drift = face->drift;
        for (uint32_t i = 0; i < 3; i++)
            kept->triangle.corners[i] = region->nodes[face->triangle.corners[i]].vertex;
    }
    return count;
}

/* Small strides come first. Once the flat parts have merged, a corner's neighbours are far away,
 * and it is too costly to cut off. */
bool region_simplify(Face *faces, size_t *count, const Vertex *vertices, float tolerance,
                     float stride, Error *err)
{
    if (*count == 0)
        return true;
    Region region = {faces, .face_count = (uint32_t)*count, .tolerance = tolerance};
    const bool ok = connect(&region, vertices, err);
    while (ok && region.stride < stride) {
        region.stride = minf(maxf(4 * region.stride, FIRST_STRIDE), stride);
        while (run_round(&region))
            continue;
    }
    if (ok)
        *count = gather_faces(&region);
    free(region.twins);
    free(region.nodes);
    free(region.vertices);
    return ok;
}
