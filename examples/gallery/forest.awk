# Plants 10,000 trees on a terrain's woodland, and builds a farm. It reads the terrain's splats as CSV:
# x, y, z, nx, ny, nz, red, green, blue.

function random() {
    seed = seed * 16807 % 2147483647
    return seed / 2147483647
}

function build(x, z, turn, size) {
    if (($1 - x) ^ 2 + ($3 - z) ^ 2 < 0.3 && $5 > 0.5 && !built[x, z]++)
        printf "instance house at=%s,%s,%s rotate=0,%d,0 scale=%s looseness=0.6\n", $1, $2, $3, turn, size
}

BEGIN { FS = ","; seed = 7 }

NR > 1 { build(7, 36, -35, 1.5); build(10.6, 35, 55, 1.05); build(-24, 2, -20, 1.3) }

NR > 1 && $5 > 0.7 && $7 < 60 { places[count++] = $1 "," $2 "," $3 }

# Far trees are pale, and a green tint leads them in from the near ones.
function plant(kind, place, tint,    at, haze, size) {
    split(place, at, ",")
    haze = (18 - at[3]) / 100 + 0.16 * (random() - 0.5)
    haze = haze > 1 ? 1 : haze
    if (haze > 0.1) {
        kind = "far-" kind
        tint = sprintf("%02x%02x%02x", 150 + 40 * haze + 65 * random(), 190 + 50 * haze, 105 + 150 * haze)
    }
    size = 0.7 + random() * random() * 1.1
    printf "instance %s at=%s rotate=%d,%d,0 scale=%.2f,%.2f,%.2f tint=#%s looseness=1 %s\n",
        kind, place, 7 * random(), 360 * random(),
        size * (0.9 + 0.35 * random()), size, size * (0.9 + 0.35 * random()), tint, manner[kind]
}

END {
    manner["oak"] = "brush=dab impasto=1 ruffle=0.35"
    manner["cypress"] = "brush=fur"
    tints = split("ffffff e8ffd8 ffe8b0 d0e8d0 ffd090", tint, " ")
    for (i = 0; i < 10000; i++)
        plant(i % 4 ? "oak" : "cypress", places[int(random() * count)], tint[i % tints + 1])
}
