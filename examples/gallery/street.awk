# A street that bends away along -Z: its paving, its houses, and 77 lanterns strung across it.

function bend(z) { return z * z / 95 }

BEGIN {
    for (z = 4; z >= -28; z -= 4)
        for (x = -4; x <= 12; x += 4)
            printf "instance paving at=%d,0,%d\n", x, z

    walls = split("ffffff ffd8b0 d8e8ff ffc8c0 e8ffd8 ffe8a0 ffffff", wall)
    for (i = 0; i < 26; i++) {
        side = i % 2 ? 1 : -1
        z = 1 - int(i / 2) * 2.08
        printf "instance house at=%.2f,0,%.2f rotate=0,%.0f,0 scale=1,%.2f,1 tint=#%s\n",
            bend(z) + side * (3.1 + i % 3 * 0.12), z, z * 1.2 - side * 90, 1 + i * 7 % 5 * 0.09, wall[i % walls + 1]
    }

    for (i = 0; i < 11; i++)
        printf "instance cord at=%.2f,2.25,%.2f rotate=0,%.1f,0\n", bend(0.6 - i * 2.1), 0.6 - i * 2.1, i % 2 ? -16.3 : 16.3

    colours = split("ffb040 ff6838 ffd890 ff9a50 ffc860", colour)
    for (i = 0; i < 77; i++) {
        across = i % 7 - 3
        middle = 0.6 - int(i / 7) * 2.1
        z = middle + across * (int(i / 7) % 2 ? 0.17 : -0.17)
        x = bend(middle) + across * 0.58
        y = 2.25 + across * across * 0.04
        printf "instance lantern at=%.2f,%.2f,%.2f tint=#%s\n", x, y, z, colour[i % colours + 1]
        printf "lamp at=%.2f,%.2f,%.2f intensity=0.2 color=#%s\n", x, y - 0.17, z, colour[i % colours + 1]
    }
}
