# Writes the sculpt of a limestone hall, whose only light is the water in its pools.
function between(low, high) { seed = seed * 16807 % 2147483647; return low + (high - low) * seed / 2147483647 }
function pick(words,    all, count) { count = split(words, all); return all[int(between(1, count + 1))] }
function stone() { return "color=" pick("c9bba4 bfae98 d3c6b0 b5a592 c4b19a") }

# The hall bends to the right as it goes back, and narrows.
function middle(z) { return z < -5 ? 0.055 * (z + 5) ^ 2 : 0 }
function width(z) { return z < -2 ? 5.2 + 0.27 * (z + 2) : 5.2 }
function roof(x, z,    across) {
    across = (x - middle(z)) / width(z)
    return 1 + 0.75 * width(z) * sqrt(across ^ 2 < 1 ? 1 - across ^ 2 : 0)
}

function blob(x, y, z, wide, tall, blend) {
    printf "add ellipsoid size=%.2f,%.2f,%.2f at=%.2f,%.2f,%.2f rotate=%d,%d,%d blend=%g %s\n", wide, tall,
        wide * between(0.8, 1.3), x, y, z, between(-5, 5), between(0, 180), between(-5, 5), blend, stone()
}

function stalactite(x, z, drop) {
    printf "add cone radius=0.012 top=%.2f height=%.2f at=%.2f,%.2f,%.2f blend=0.16 %s\n",
        0.07 + 0.085 * drop, drop + 0.6, x, roof(x, z) + 0.1 - drop / 2, z, stone()
}

# A stack of drips, from `foot` wide to `head`.
function stack(x, z, from, to, foot, head,    y, share, wide) {
    for (y = from; (share = (y - from) / (to - from)) < 1; y += (to > from ? 1 : -1) * (0.06 + 0.13 * wide)) {
        wide = (head + (foot - head) * (1 - share) ^ 1.7) * between(0.85, 1.15)
        blob(x + between(-0.06, 0.06) * wide, y, z + between(-0.06, 0.06) * wide, wide, 0.16 + 0.3 * wide, 0.05)
    }
}

function stalagmite(x, z, height) { stack(x, z, 0, height, 0.25 + 0.3 * height, 0.12) }
function column(x, z, wide) { stack(x, z, 0, 2.3, wide, 0.22 * wide); stack(x, z, roof(x, z), 2.1, wide, 0.22 * wide) }

# A basin of overlapping lobes, with a lip, whose water stands at `level`.
function pool(x, z, level, radius, water,    i, at, size) {
    for (i = 0; i < 7; i++) {
        at[i] = sprintf("%.2f,%%.2f,%.2f", x + 0.75 * radius * cos(0.9 * i) * between(0.5, 1),
                        z + 0.6 * radius * sin(0.9 * i) * between(0.5, 1))
        size[i] = radius * between(0.45, 0.62)
        printf "add cone radius=%.2f top=%.2f height=%.2f round=0.06 at=" at[i] " blend=0.08 color=ddd2bd\n",
            size[i] + 0.25 + 0.2 * level, size[i] + 0.13, level + 0.45, level / 2 - 0.175
    }
    for (i = 0; i < 7; i++)
        printf "subtract cylinder radius=%.2f height=0.4 at=" at[i] " blend=0.06\n", size[i], level + 0.1
    for (i = 0; i < 7; i++)
        printf "add cylinder radius=%.2f height=0.15 at=" at[i] " %s\n", size[i] + 0.06, level - 0.1, water
}

BEGIN {
    seed = 7
    print "grid voxel=0.028\nadd box size=13,6.4,21 at=0.6,2.5,-3 " stone()
    for (z = 5; z > -11.6; z -= 0.5)
        printf "subtract ellipsoid size=%.2f,%.2f,3.4 at=%.2f,1,%.2f blend=0.1\n", 2 * width(z), 1.5 * width(z), middle(z), z
    print "add box size=13,0.7,21 at=0.6,-0.35,-3 blend=0.5 " stone()

    # Ledges along the walls, and stones on the floor.
    for (i = 0; i < 620; i++) {
        z = between(-13, 3); angle = between(-0.2, 3.34); wide = between(0.7, 2)
        blob(middle(z) + (width(z) + 0.22 * wide) * cos(angle), 1 + (0.75 * width(z) + 0.05) * sin(angle), z,
             wide, wide * between(0.16, 0.34), 0.07)
    }
    for (i = 0; i < 260; i++) {
        z = between(-11, 4); wide = 0.12 + between(0, 1) ^ 4 * 0.9
        blob(middle(z) + between(-1, 1) * width(z), 0, z, wide, 0.5 * wide, 0.03)
    }
    for (i = 0; i < 46; i++) {
        z = between(-10, 2.5); x = middle(z) + between(-0.85, 0.85) * width(z); drop = 0.3 + between(0, 1) ^ 2 * 1.7
        for (k = 0; k < 5; k++)
            stalactite(x + between(-0.45, 0.45), z + between(-0.45, 0.45), drop * between(0.25, 1))
    }

    blue = "color=4fdcf0 gloss=0.8 glow="
    pool(0.2, -1.2, 0.1, 2.0, blue 1.7)
    pool(-2.2, -3.4, 0.45, 1.35, blue 1.7)
    pool(-3.0, -4.9, 0.85, 1.0, blue 1.9)
    pool(2.3, -9.6, 0.15, 1.2, "color=ff8a2a glow=13")

    column(2.9, -3.2, 1.7); column(-0.9, -7.2, 1.2)
    stalagmite(-2.5, 1.9, 1.9); stalagmite(-3.1, 1.3, 1.2); stalagmite(-1.9, 2.2, 0.7)
    stalagmite(2.6, 1.6, 0.9); stalagmite(3.1, 1.0, 1.5)
    stalagmite(1.3, -6.3, 1.3); stalagmite(0.8, -6.0, 0.7); stalagmite(3.9, -2.2, 1.1)
}
