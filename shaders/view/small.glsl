/* A workgroup draws one visible cluster. An invocation draws one small disc after another, and
 * then leaves its large ones on the list of patches. The shader defines these two. */

/* False, with nothing drawn, if it is large and could show. */
bool draw_if_small(Job job, Disc disc, uint splat);

/* The pixels, both ends included, that could see it. */
ivec4 box_of(Job job, Disc disc);

void main()
{
    bool present;
    const uint slot = queued_slot(present);
    Job job = job_of(slot);
    const uint count = present ? cluster_splat_count(job.source.cluster) : 0u;

    /* A bit for each turn, of which there are at most 32. Lavapipe would pay for listing patches
     * at every turn, needed or not. */
    uint large = 0u, turn = 1u, i = gl_LocalInvocationIndex;
    do {
        if (i < count && !draw_if_small(job, disc_of(job.source, i), slot << 8 | i))
            large |= turn;
        turn <<= 1;
    } while ((i += gl_WorkGroupSize.x) < count);

    do {
        i = gl_LocalInvocationIndex + uint(findLSB(large)) * gl_WorkGroupSize.x;
        if (large != 0u)
            leave_patches(box_of(job, disc_of(job.source, i)), slot << 8 | i);
    } while ((large &= large - 1u) != 0u);
}
