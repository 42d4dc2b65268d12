# Plants 10,000 trees on a terrain's woodland. It reads the terrain's splats as CSV:
# x, y, z, nx, ny, nz, red, green, blue.

function random() {
    seed = seed * 16807 % 2147483647
    return seed / 2147483647
}

BEGIN { FS = ","; seed = 7 }

NR > 1 && $5 > 0.7 && $7 < 60 { places[count++] = $1 "," $2 "," $3 }

END {
    tints = split("ffffff e8ffd8 ffe8b0 d0e8d0 ffd090", tint, " ")
    for (i = 0; i < 10000; i++)
        printf "instance %s at=%s rotate=0,%d,0 scale=%.2f tint=#%s\n", i % 4 ? "oak" : "cypress",
            places[int(random() * count)], 360 * random(), 0.7 + random() * random() * 1.1, tint[i % tints + 1]
}
