# A limestone hall, whose only light is the water in its pools.

# The same numbers from every awk, which rand() would not give.
function between(low, high) {
    seed = seed * 16807 % 2147483647
    return low + (high - low) * seed / 2147483647
}

function stone(    grey) {
    grey = between(-20, 14)
    return sprintf("color=#%02x%02x%02x", 200 + grey, 190 + grey, 190 + grey)
}

# The hall narrows as it goes back, and bends to the right.
function middle(z) { return z < -5 ? 0.055 * (z + 5) ^ 2 : 0 }
function width(z) { return z < -2 ? 5.2 + 0.27 * (z + 2) : 5.2 }
function roof(x, z) { return 1 + 0.75 * sqrt(width(z) ^ 2 - (x - middle(z)) ^ 2) }

# Beds of rock all dip one way.
function bed(x, y, z, wide) {
    printf "add box size=%.2f,%.2f,%.2f round=0.05 at=%.2f,%.2f,%.2f rotate=%d,%d,%d blend=0.07 %s\n",
        wide, between(0.3, 0.7), wide * between(0.8, 1.4), x, y, z,
        between(-4, 4), between(-35, 35), between(6, 13), stone()
}

function blob(x, y, z, wide, tall, blend) {
    printf "add ellipsoid size=%.2f,%.2f,%.2f at=%.2f,%.2f,%.2f rotate=%d,%d,%d blend=%g %s\n",
        wide, tall, wide * between(0.8, 1.3), x, y, z,
        between(-5, 5), between(0, 180), between(-5, 5), blend, stone()
}

function stalactite(x, z, drop) {
    printf "add cone radius=0.02 top=%.2f height=%.2f at=%.2f,%.2f,%.2f blend=0.16 %s\n",
        0.07 + 0.085 * drop, drop + 0.6, x, roof(x, z) + 0.1 - drop / 2, z, stone()
}

# Drips, from the height `from` to `to`, and from `foot` wide to `head`.
function stack(x, z, from, to, foot, head,    y, share, wide) {
    for (y = from; (share = (y - from) / (to - from)) < 1; y += (to > from ? 1 : -1) * (0.06 + 0.13 * wide)) {
        wide = (head + (foot - head) * (1 - share) ^ 1.7) * between(0.85, 1.15)
        blob(x + between(-0.06, 0.06) * wide, y, z + between(-0.06, 0.06) * wide, wide, 0.16 + 0.3 * wide, 0.05)
    }
}

function stalagmite(x, z, height) { stack(x, z, 0, height, 0.25 + 0.3 * height, 0.12) }

function column(x, z, wide) {
    stack(x, z, 0, 2.3, wide, 0.22 * wide)
    stack(x, z, roof(x, z), 2.1, wide, 0.22 * wide)
}

# Water is brightest, and palest, where it is deep.
function water(warm, depth) {
    return warm ? sprintf("color=#ff%02x%02x glow=%.2f", 110 + 50 * depth, 25 + 45 * depth, 4 + 14 * depth) \
                : sprintf("color=#%02x%02x%02x glow=%.2f", 10 + 105 * depth, 145 + 75 * depth, 215 + 40 * depth,
                          0.5 + 8 * depth ^ 2)
}

# A basin of seven lobes, with a lip, whose water stands at `level`.
function pool(x, z, level, radius, warm,    i, right, front, at, size, depth) {
    for (i = 0; i < 7; i++) {
        right[i] = 0.75 * radius * cos(0.9 * i) * between(0.35, 1)
        front[i] = 0.6 * radius * sin(0.9 * i) * between(0.35, 1)
        at[i] = sprintf("at=%.2f,%%.3f,%.2f", x + right[i], z + front[i])
        size[i] = radius * between(0.48, 0.64)
        printf "add cone radius=%.2f top=%.2f height=%.2f round=0.07 " at[i] " blend=0.08 %s\n",
            size[i] + 0.25 + 0.3 * level, size[i] + 0.16, level + 0.48, level / 2 - 0.16, stone()
    }
    for (i = 0; i < 7; i++)
        printf "subtract cylinder radius=%.2f height=0.4 " at[i] " blend=0.06\n", size[i], level + 0.1
    for (i = 0; i < 7; i++)
        printf "add cylinder radius=%.2f height=0.15 " at[i] " %s\n", size[i] + 0.06, level - 0.075, water(warm, 0)
    for (depth = 0.04; depth < 1; depth += 0.04)
        for (i = 0; i < 7; i++)
            printf "paint cylinder radius=%.3f height=0.06 at=%.2f,%.2f,%.2f blend=0.04 %s\n",
                size[i] * (0.96 - 0.8 * depth), x + right[i] * (1 - 0.6 * depth), level,
                z + front[i] * (1 - 0.6 * depth), water(warm, depth)
}

BEGIN {
    seed = 7
    print "grid voxel=0.026\nadd box size=13,6.4,21 at=0.6,2.5,-3", stone()
    for (z = 5; z > -10.6; z -= 0.5)
        printf "subtract ellipsoid size=%.2f,%.2f,3.4 at=%.2f,1,%.2f blend=0.1\n", 2 * width(z), 1.5 * width(z), middle(z), z
    print "add box size=13,0.7,21 at=0.6,-0.35,-3 blend=0.5", stone()

    for (i = 0; i < 500; i++) {
        z = between(-12, 3); angle = between(-0.25, 3.39); wide = between(0.8, 2.1)
        bed(middle(z) + (width(z) + 0.36 * wide) * cos(angle), 1 + (0.75 * width(z) + 0.12) * sin(angle), z, wide)
    }
    for (i = 0; i < 34; i++)
        bed(between(-0.5, 4), between(0, 3.2), between(-12.6, -12.1), between(0.8, 1.4))
    for (i = 0; i < 46; i++) {
        z = between(-10, 0); x = middle(z) + between(-0.7, 0.7) * width(z); drop = 0.3 + between(0, 1) ^ 2 * 1.7
        for (k = 0; k < 4; k++)
            stalactite(x + between(-0.45, 0.45), z + between(-0.45, 0.45), drop * between(0.25, 1))
    }
    for (i = 0; i < 320; i++) {
        z = between(-11, 3); wide = 0.14 + between(0, 1) ^ 4 * 0.7
        blob(middle(z) + between(-1, 1) * width(z), 0, z, wide, 0.6 * wide, 0.02)
    }

    pool(0.3, -1.0, 0.08, 2.2, 0)
    pool(-1.9, -3.1, 0.34, 1.4, 0)
    pool(-2.3, -4.7, 0.62, 0.95, 0)
    pool(2.0, -9.2, 0.15, 1.2, 1)

    column(3.0, -3.0, 1.7); column(-0.7, -7.2, 1.2)
    stalagmite(-2.5, 1.6, 1.9); stalagmite(-3.1, 1.0, 1.2); stalagmite(-1.95, 1.5, 0.7)
    stalagmite(2.6, 1.3, 0.8); stalagmite(3.1, 0.7, 1.5)
    stalagmite(1.3, -6.3, 1.3); stalagmite(0.8, -6.0, 0.7); stalagmite(3.9, -2.0, 1.1)
    blob(-0.75, 0.1, -0.1, 0.5, 0.3, 0.01); blob(-0.35, 0.08, 0.2, 0.25, 0.16, 0.01)
}
