# A square of cobbles, 4 units wide, that tiles.
BEGIN {
    print "grid voxel=0.016"
    print "add box size=4,0.1,4 at=0,-0.08,0 color=#38343a"
    count = split("8a8484 7a7880 968c84 6e6c78 8c8890 a09488 807870", stones)
    for (i = 0; i < 160; i++) {
        row = int(i / 10)
        printf "add box size=0.37,0.12,0.225 round=0.05 rotate=%d,%d,0 at=%.2f,-0.06,%.3f gloss=0.3 color=#%s\n",
            i * 7 % 5 - 2, i * 11 % 7 - 3, i % 10 * 0.4 - 1.9 + row % 2 * 0.2, row * 0.25 - 1.875,
            stones[i * i % 11 % count + 1]
    }
}
