# A tower of sandstone, 26 units tall: beds of rock, each a few worn slabs, hard ones standing out.

# The same numbers from every awk, which rand() would not give.
function random(low, high) {
    seed = seed * 16807 % 2147483647
    return low + (high - low) * seed / 2147483647
}

BEGIN {
    seed = 1905
    print "grid voxel=0.035"
    count = split("b8613c c97a4a a9523a dba06c c26c42 9c4a38 e0b080 bd6a48", colours)
    for (y = -1; y < 25; y += thick) {
        thick = random(0, 1) < 0.35 ? random(1.4, 2.8) : random(0.3, 0.8)
        girth = 1.75 + 0.45 * cos(y / 3.4) + 1.3 * exp(-(y + 1) / 2) + random(0, thick < 1 ? 0.35 : 0.1)
        colour = colours[bed++ % count + 1]
        for (i = 0; i < 4; i++) {
            angle = i * 1.6 + y / 14
            out = 0.8 + 0.3 * sin(i * 2.2 + y / 4)
            printf "add prism sides=%d radius=%.2f height=%.2f round=0.09 blend=0.06 color=#%s " \
                "at=%.2f,%.2f,%.2f rotate=%.1f,%.0f,%.1f\n", 5 + i % 3, girth * random(0.85, 1), thick + 0.12,
                colour, out * cos(angle), y + thick / 2, out * sin(angle),
                random(-2, 2), i * 40 + random(-9, 9), random(-2, 2)
        }
    }
    for (i = 0; i < 70; i++) {
        angle = random(0, 6.28)
        printf "subtract box size=1.5,%.1f,%.2f blend=0.08 at=%.2f,%.1f,%.2f rotate=%.0f,%.0f,0\n",
            random(1.5, 6), random(0.05, 0.22), 2.9 * cos(angle), random(1, 24), -2.9 * sin(angle),
            random(-7, 7), angle * 57.3 + random(-25, 25)
    }
}
