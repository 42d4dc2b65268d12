# The fox hops down the Z axis, squashing as it lands, and its last leap hangs in the air.
BEGIN {
    period = 12
    leap = 1 + 11 * period
    printf "instance fox"
    for (frame = 1; frame <= leap + 40; frame++) {
        hop = (frame - 1) % period / period
        flown = frame < leap ? 0 : 1 - exp((leap - frame) / 9)
        y = frame < leap ? 1.5 * hop * (1 - hop) : 1.15 * flown
        z = 11.4 - 0.158 * (frame < leap ? frame - 1 : leap - 1 + 7 * flown)
        tall = frame > leap ? 1.08 : hop == 0 ? 0.86 : 1 + 0.2 * (hop - 0.5) ^ 2
        lean = frame < leap ? 12 + 7 * cos(6.283 * hop) : 19 + 12 * flown
        printf " at@%d=0,%.3f,%.3f scale@%d=%.3f,%.3f,%.3f rotate@%d=%.1f,180,0",
            frame, y, z, frame, 1 / sqrt(tall), tall, 1 / sqrt(tall), frame, lean
    }
    print ""
}
