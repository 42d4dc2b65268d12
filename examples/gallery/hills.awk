# Rolling farmland, 240 units square: blended mounds, painted with fields.
# Trees will stand only where it is painted as woodland, which is dark green.

# The same numbers from every awk, which rand() would not give.
function random(low, high) {
    seed = seed * 16807 % 2147483647
    return low + (high - low) * seed / 2147483647
}

BEGIN {
    seed = 2027
    print "grid voxel=0.2"
    print "add box size=240,6,240 at=0,-3,0 color=#8a9a3c"
    for (i = 0; i < 60; i++) {
        z = random(-115, 95)
        width = random(45, 90)
        height = random(6, 12) + (z < 0 ? z * z / 420 : 0)
        printf "add ellipsoid size=%.1f,%.1f,%.1f at=%.1f,-2,%.1f blend=5 color=#8a9a3c\n",
            width, height, width * 0.6, random(-115, 115), z
    }
    print "intersect box size=240,100,240 at=0,47,0"

    count = split("d9b24a c79a38 9fae48 6f9038 e0c670 b8763a 8878b4 a8b858", crops)
    for (i = 0; i < 170; i++)
        printf "paint box size=%.1f,200,%.1f rotate=0,%.0f,0 at=%.1f,0,%.1f blend=0.3 color=#%s\n",
            random(14, 34), random(8, 18), random(10, 35), random(-120, 120), random(-90, 120),
            crops[i % count + 1]
    print "paint box size=900,900,200 at=0,0,-170 blend=70 color=#94a890 glow=0.2" # the distance
    for (i = 0; i < 110; i++) {
        z = random(-120, 70)
        printf "paint box size=%.1f,200,%.1f round=0.5 rotate=0,%.0f,0 at=%.1f,0,%.1f %s\n",
            random(16, 44), z < -45 ? random(8, 22) : random(1, 2.2), random(10, 35), random(-120, 120), z,
            z < -25 ? "color=#345a56 glow=0.35" : "color=#284420"
    }
}
