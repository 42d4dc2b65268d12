#include "mesh/net.h"

#include "base/memory.h"
#include "base/random.h"

/* Numbers the vertices, through a hash table with room for them all. */
static void find_nodes(Net *net, const Vertex *vertices, uint32_t *table, size_t slots)
{
    for (uint32_t edge = 0; edge < 3 * net->face_count; edge++) {
        uint32_t *start = start_of(net, edge);
        /* Vertices with near numbers share a cache line. */
        size_t slot = (*start + (random_hash(*start / 8) & ~7u)) & (slots - 1);
        while (table[slot] && net->nodes[table[slot] - 1].vertex != *start)
            slot = (slot + 9) & (slots - 1);
        if (!table[slot]) {
            net->nodes[net->node_count] = (Node){*start, .edge = NONE};
            net->vertices[net->node_count] = vertices[*start];
            table[slot] = ++net->node_count;
        }
        *start = table[slot] - 1;
    }
}

/* An edge that waits for its twin, in a chain from the lower of its two nodes. */
typedef struct Waiting {
    uint32_t higher_node, next;
} Waiting;

static void find_twins(Net *net, Waiting *waiting)
{
    const uint32_t edges = 3 * net->face_count;
    for (uint32_t edge = 0; edge < edges; edge++) {
        const uint32_t from = *start_of(net, edge), to = *start_of(net, next_edge(edge));
        uint32_t *link = &net->nodes[LESSER(from, to)].edge;
        while (*link != NONE && waiting[*link].higher_node != GREATER(from, to))
            link = &waiting[*link].next;
        const uint32_t twin = net->twins[edge] = *link;
        waiting[edge] = (Waiting){GREATER(from, to), NONE};
        *link = twin == NONE ? edge : waiting[twin].next;
        if (twin != NONE)
            net->twins[twin] = edge;
    }
    for (uint32_t edge = 0; edge < edges; edge++) {
        Node *node = &net->nodes[*start_of(net, edge)];
        node->edge = edge;
        node->is_border |= net->twins[edge] == NONE;
    }
}

bool net_connect(Net *net, const Vertex *vertices, Error *err)
{
    const size_t edges = 3 * (size_t)net->face_count;
    const size_t slots = (size_t)2 << (63 - __builtin_clzll(edges));
    uint32_t *table = memory_zeroed(slots, sizeof *table, err);
    Waiting *waiting = memory_array(edges, sizeof *waiting, err);
    net->twins = memory_array(edges, sizeof *net->twins, err);
    net->nodes = memory_array(edges, sizeof *net->nodes, err);
    net->vertices = memory_array(edges, sizeof *net->vertices, err);
    const bool ok = table && waiting && net->twins && net->nodes && net->vertices;
    if (ok) {
        find_nodes(net, vertices, table, slots);
        find_twins(net, waiting);
    }
    free(table);
    free(waiting);
    return ok;
}

size_t net_gather(const Net *net)
{
    size_t count = 0;
    for (const Face *face = net->faces; face < net->faces + net->face_count; face++) {
        if (face->triangle.corners[0] == NONE)
            continue;
        Face *kept = &net->faces[count++];
        kept->drift = face->drift;
        for (uint32_t i = 0; i < 3; i++)
            kept->triangle.corners[i] = net->nodes[face->triangle.corners[i]].vertex;
    }
    return count;
}

void net_free(Net *net)
{
    free(net->twins);
    free(net->nodes);
    free(net->vertices);
}
