# Specks of light, on a spiral that rises and wanders in and out.
BEGIN {
    print "grid voxel=0.006"
    for (i = 0; i < 70; i++) {
        out = 3.3 + 1.3 * sin(i * 1.7)
        printf "add sphere radius=%.3f at=%.2f,%.2f,%.2f color=#%s glow=2\n", 0.009 + 0.004 * (i % 3),
            out * cos(i * 2.4), i * 0.06, out * sin(i * 2.4), i % 4 ? "ff70c0" : "70ffe0"
    }
}
