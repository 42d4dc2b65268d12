# A stack of six-sided columns, level on top at the origin and falling away in steps.
BEGIN {
    print "grid voxel=0.014"
    for (row = -3; row <= 3; row++)
        for (i = -3; i <= 3; i++) {
            x = 0.78 * row
            z = 0.9 * i + 0.45 * (row % 2)
            out = sqrt(x * x + z * z)
            if (out > 2.5)
                continue
            top = out < 1 ? 0 : -(out - 0.9) * (0.75 + 0.4 * sin(row * 7.3 + i * 4.1))
            printf "add prism sides=6 radius=0.5 height=%.2f round=0.04 at=%.2f,%.2f,%.2f " \
                "gloss=0.45 color=#%s\n", top + 2.4, x, top / 2 - 1.2, z, (row + i) % 2 ? "3a505c" : "465e66"
        }
}
