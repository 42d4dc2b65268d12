/* A workgroup draws one visible cluster. An invocation draws one small disc after another, and
 * then leaves its large ones on the list of patches. The shader defines these two. */

/* False, with nothing drawn, if it is large and could show. */
bool draw_if_small(Job job, Disc disc, uint splat);

/* The pixels, both ends included, that could see it. */
ivec4 box_of(Job job, Disc disc);

/* Lanes wait for the one with the widest disc, so discs of a size are drawn together. These shares
 * of a cluster's largest radius part three sizes. */
const vec2 SIZES = vec2(0.7, 0.42);

/* For each size, a bit for each of the invocation's turns, of which there are at most 32, whose
 * splat may face the eye. In a lumpy cluster only half do. */
uvec3 facing_turns(Job job, uint count)
{
    const Cluster cluster = job.source.cluster;
    const vec3 from_eye = sight_towards(job.sight, job.view, cluster.centre),
               way = normalize(from_eye);
    const float spread = 1.6 * (1.0 - job.view.parallel) * cluster.radius / length(from_eye);
    Source source = job.source;
    const Axes axes = source.decoder.axes;
    const vec3 cosines = axes_project(axes, way);
    source.decoder.axes =
        Axes(vec3(cosines.x, 0.0, 0.0), vec3(cosines.y, 0.0, 0.0), vec3(cosines.z, 0.0, 0.0));

    const vec2 radii = SIZES * (cluster_largest_radius(cluster) * source.voxel);
    uvec3 facing = uvec3(0u);
    /* All lanes leave together, since lavapipe 22.3 spoils what the early ones loaded. */
    uint turn = 1u, first = 0u;
    do {
        const uint i = first + gl_LocalInvocationIndex;
        const Disc disc = disc_of(source, min(i, count - 1u));
        const uint own =
            i < count && (shows_back(job, disc) || !(disc.normal.x > FACING_SLACK + spread)) ? turn
                                                                                             : 0u;
        facing |= uvec3(disc.radius > radii.x ? own : 0u, disc.radius > radii.y ? own : 0u, own);
        turn <<= 1;
    } while ((first += gl_WorkGroupSize.x) < count);
    return facing & ~uvec3(0u, facing.xy);
}

shared uint dealt[CLUSTER_SPLATS], dealt_counts; /* ten bits for each size */

/* Deals those splats out evenly, the widest first, and gives the invocation its new turns. A CPU's
 * lanes have turns enough to come out about even without it. */
uvec3 deal(uvec3 turns)
{
    const uint lane = gl_LocalInvocationIndex;
    const uvec3 shifts = uvec3(0u, 10u, 20u), own = uvec3(bitCount(turns)) << shifts;
    if (lane == 0u)
        dealt_counts = 0u;
    barrier();
    const uvec3 before = uvec3(atomicAdd(dealt_counts, own.x | own.y | own.z)) >> shifts & 0x3ffu;
    barrier();
    const uvec3 counts = uvec3(dealt_counts) >> shifts & 0x3ffu;
    uvec3 places = before + uvec3(0u, counts.x, counts.x + counts.y);
    UNROLL
    for (int size = 0; size < 3; size++)
        for (; turns[size] != 0u; turns[size] &= turns[size] - 1u)
            dealt[places[size]++] = lane + uint(findLSB(turns[size])) * gl_WorkGroupSize.x;
    barrier();
    const uint count =
        (counts.x + counts.y + counts.z + gl_WorkGroupSize.x - 1u - lane) / gl_WorkGroupSize.x;
    return uvec3(uint((1ul << count) - 1ul), 0u, 0u);
}

/* The bit of the next turn, which it takes away; zero if none is left. */
uint take_turn(inout uvec3 turns)
{
    const uint widest = turns.x != 0u   ? turns.x
                        : turns.y != 0u ? turns.y
                                        : turns.z,
               turn = widest & -widest;
    turns &= ~turn;
    return turn;
}

uint splat_at(uint turns)
{
    const uint place = gl_LocalInvocationIndex + uint(findLSB(turns)) * gl_WorkGroupSize.x;
    return ON_CPU ? place : dealt[place];
}

void main()
{
    bool present;
    const uint slot = queued_slot(present);
    Job job = job_of(slot);
    present = present && !has_faded(job);
    uvec3 turns = facing_turns(job, present ? cluster_splat_count(job.source.cluster) : 1u);
    turns = !present ? uvec3(0u) : ON_CPU ? turns : deal(turns);

    /* Lavapipe would pay for listing patches at every turn, needed or not. */
    uint large = 0u;
    do {
        const uint turn = take_turn(turns);
        if (turn != 0u) {
            const uint i = splat_at(turn);
            large |= draw_if_small(job, job_disc(job, i), slot << 8 | i) ? 0u : turn;
        }
    } while (turns != uvec3(0u));

    do {
        if (large != 0u)
            leave_patches(box_of(job, job_disc(job, splat_at(large))), slot << 8 | splat_at(large));
    } while ((large &= large - 1u) != 0u);
}
