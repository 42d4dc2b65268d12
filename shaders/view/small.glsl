/* A workgroup draws one visible cluster. An invocation draws one small disc after another, and
 * then leaves its large ones on the list of patches. The shader defines these two. */

/* False, with nothing drawn, if it is large and could show. */
bool draw_if_small(Job job, Disc disc, uint splat);

/* The pixels, both ends included, that could see it. */
ivec4 box_of(Job job, Disc disc);

/* A bit for each of the invocation's turns, of which there are at most 32, whose splat may face the
 * eye. In a lumpy cluster only half do. */
uint facing_turns(Job job, uint count)
{
    const Cluster cluster = job.source.cluster;
    const vec3 from_eye = sight_towards(job.sight, job.view, cluster.centre),
               way = normalize(from_eye);
    const float spread = 1.6 * (1.0 - job.view.parallel) * cluster.radius / length(from_eye);
    Source source = job.source;
    const Axes axes = source.decoder.axes;
    const vec3 own = axes_project(axes, way);
    source.decoder.axes = Axes(vec3(own.x, 0.0, 0.0), vec3(own.y, 0.0, 0.0), vec3(own.z, 0.0, 0.0));

    uint facing = 0u, turn = 1u, i = gl_LocalInvocationIndex;
    do {
        const Disc disc = disc_of(source, min(i, count - 1u));
        facing |=
            i < count && (disc.two_sided || !(disc.normal.x > FACING_SLACK + spread)) ? turn : 0u;
        turn <<= 1;
    } while ((i += gl_WorkGroupSize.x) < count);
    return facing;
}

shared uint dealt[CLUSTER_SPLATS], dealt_count;

/* Deals those splats out evenly, and gives the invocation its new turns. A CPU's lanes have turns
 * enough to come out about even without it. */
uint deal(uint turns)
{
    const uint lane = gl_LocalInvocationIndex;
    if (lane == 0u)
        dealt_count = 0u;
    barrier();
    for (uint place = atomicAdd(dealt_count, bitCount(turns)); turns != 0u; turns &= turns - 1u)
        dealt[place++] = lane + uint(findLSB(turns)) * gl_WorkGroupSize.x;
    barrier();
    const uint own = (dealt_count + gl_WorkGroupSize.x - 1u - lane) / gl_WorkGroupSize.x;
    return uint((1ul << own) - 1ul);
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
    uint turns = facing_turns(job, cluster_splat_count(job.source.cluster));
    turns = !present ? 0u : ON_CPU ? turns : deal(turns);

    /* Lavapipe would pay for listing patches at every turn, needed or not. */
    uint large = 0u;
    do {
        if (turns != 0u) {
            const uint i = splat_at(turns);
            large |= draw_if_small(job, job_disc(job, i), slot << 8 | i) ? 0u : turns & -turns;
        }
    } while ((turns &= turns - 1u) != 0u);

    do {
        if (large != 0u)
            leave_patches(box_of(job, job_disc(job, splat_at(large))), slot << 8 | splat_at(large));
    } while ((large &= large - 1u) != 0u);
}
