/* A workgroup draws a batch of the motes of one instance into one view, and an invocation one mote
 * after another. The arguments count views in `instance_count`. The shader defines these two. */

/* The width of a pixel at a point of the view's space. */
float pixel_at(View view, vec3 centre);

void draw_mote(Job job, Disc disc, uint number, float opacity);

void main()
{
    const uint batches = MOTE_COUNT / MOTE_BATCH, which = group_index() / batches;
    Instance instance = args.instances.at[args.first_instance];
    Guise guise = guise_of(args.instances, instance);
    Fading fading = guise.fading;
    const Axes unturned = Axes(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0));
    instance.to_world = Transform(unturned, vec3(0.0));
    instance.to_model = unturned;
    const uint view_number = HAS(DRAW_MANY_VIEWS) ? min(which, args.instance_count - 1u) : 0u;
    Job job = job_for(args.views.at[view_number], instance, args.first_instance, 0u);

    const uint first = group_index() % batches * MOTE_BATCH;
    for (uint i = first + gl_LocalInvocationIndex; i < first + MOTE_BATCH;
         i += gl_WorkGroupSize.x) {
        const Mote mote = fading.likeness.motes.at[i];
        const Flight flight = flight_of(fading, mote, i);
        const float pixel = pixel_at(job.view, sight_see(job.sight, flight.place));
        const Disc disc = mote_disc(fading, mote, i, flight, job.view, pixel);
        const bool shows = disc.radius > MOTE_LEAST_PIXELS * pixel && pixel > 0.0;
        if ((!HAS(DRAW_CRYSTAL) || cells_hold(guise.druse, mote.home, shows)) && shows)
            draw_mote(job, disc, i, fading.opacity * material_opacity(mote.material));
    }
}
