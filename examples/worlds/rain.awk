# Streaks of rain, spread through a cube of 10 by steps that never line up.
function spread(step) {
    return 10 * (i * step % 1) - 5
}

BEGIN {
    print "grid voxel=0.005"
    for (i = 0; i < 500; i++)
        printf "add cylinder radius=0.0025 height=0.4 at=%.2f,%.2f,%.2f color=#507080 glow=1\n",
            spread(0.8191725 * i), spread(0.6710436), spread(0.5497005)
}
