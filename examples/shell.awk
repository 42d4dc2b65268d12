# A seashell. Sculpts have no loops or variables; a script that prints one has both:
#   awk -f shell.awk | sdf-eval | splat-cluster | splat-vq | splat-render | splat-taa > shell.png

# The middle of the tube after `turn` whorls, pushed out by a share of the tube's radius.
function point(turn, out, up,    size, ring) {
    size = GROWTH ^ turn
    ring = size * (0.4 + out * TUBE)
    return sprintf("%.4f,%.4f,%.4f", ring * cos(turn * TAU), size * (up * TUBE - 1.25), ring * sin(turn * TAU))
}

BEGIN {
    TAU = 6.2832; GROWTH = 1.62; TUBE = 0.47; STEP = 1 / 72
    print "group shell rotate=0,20,-80"

    # Overlapping balls, each a little larger than the last. Every sixth is a rib with spines.
    for (i = -6 / STEP; i <= 0; i++) {
        turn = i * STEP
        radius = TUBE * GROWTH ^ turn
        rib = i % 6 == 0
        printf "add sphere radius=%.4f at=%s blend=%.4f in=shell gloss=0.55 color=%s\n",
            radius * (rib ? 1.02 : 1), point(turn, 0, 0), radius / 200, rib ? "#e9cfa4" : "#9c5426"
        for (row = -1; rib && i < 0 && row <= 1; row++) {
            reach = row == 1 ? 1.75 : 1.3
            printf "add stroke points=%s,%s radius=%.4f,%.4f blend=%.4f in=shell gloss=0.55 color=#f3e4cc\n",
                point(turn, 0.9 * cos(row * 0.6), 0.9 * sin(row * 0.6)),
                point(turn + STEP, reach * cos(row * 0.6), reach * sin(row * 0.6)),
                radius / 7, radius / 40, radius / 9
        }
    }

    # Open the mouth, and line it with pink.
    for (i = -14; i <= 3; i++) {
        radius = TUBE * GROWTH ^ (i * STEP)
        printf "subtract sphere radius=%.4f at=%s blend=0.01 in=shell\n", 0.9 * radius, point(i * STEP, 0, 0)
        printf "paint sphere radius=%.4f at=%s blend=0.02 in=shell gloss=0.8 color=#f2a08e\n", 0.93 * radius, point(i * STEP, 0, 0)
    }
}
