# Making models and pictures, and measuring them.

# model NAME VOXEL SCULPT: writes NAME.vq.
model() {
    sdf-eval --voxel "$2" <<<"$3" | splat-cluster | splat-vq -o "$1.vq"
}

# shoot OPTION...: renders standard input, 64 pixels square unless told, to the file `picture`.
shoot() {
    splat-render -s 64x64 "$@" | splat-taa -f pfm -o picture
}

# pixels FILE: a line of x, y, red, green and blue for each pixel of a PFM. x and y are in pixels
# from the middle, to the right and upwards.
pixels() {
    local width height
    read -r width height < <(sed -n '2{p;q}' "$1")
    tail -c $((width * height * 12)) "$1" | od -A n -v -t f4 -w12 | awk -v w="$width" -v h="$height" \
        '{ print (NR - 1) % w + 0.5 - w / 2, int((NR - 1) / w) + 0.5 - h / 2, $1, $2, $3 }'
}

# mean VALUE [WHERE]: over the pixels of `picture`. Both are awk, in x, y, r, g, b and d, the
# distance from the middle.
mean() {
    pixels picture | awk "function abs(v) { return v < 0 ? -v : v }
        { x = \$1; y = \$2; r = \$3; g = \$4; b = \$5; d = sqrt(x * x + y * y) }
        ${2:-1} { sum += $1; count++ } END { print count ? sum / count : \"none\" }"
}

# apart FILE: the mean difference in red between that picture and the last.
apart() {
    paste -d ' ' <(pixels "$1") <(pixels picture) \
        | awk '{ sum += $3 > $8 ? $3 - $8 : $8 - $3 } END { printf "%f", sum / NR }'
}

# paint FILE WIDTH HEIGHT RED GREEN BLUE: writes a PFM. Each colour is awk, in u and v, which run from
# 0 to 1 to the right and upwards; it must come to zero or a power of two.
paint() {
    printf 'PF\n%d %d\n-1\n%b' "$2" "$3" "$(awk -v w="$2" -v h="$3" "
        function put(value, e) {
            e = value ? int(log(value) / log(2) + 127.5) : 0
            printf \"\\\\x00\\\\x00\\\\x%02x\\\\x%02x\", e % 2 * 128, int(e / 2)
        }
        BEGIN { for (i = 0; i < w * h; i++) {
            u = (i % w + 0.5) / w; v = (int(i / w) + 0.5) / h; put($4); put($5); put($6) } }")" >"$1"
}

# from_above LINE...: shoots a scene on a white ground from far above, 16 pixels to a unit. x is X,
# and y is -Z.
from_above() {
    printf '%s\n' 'ground at=0,0,0 color=#fff' 'camera at=0,1000,0 look=0,0,0 fov=0.22918' "$@" \
        | splat-scene | shoot -n 32
}

# above GOT LEAST: the second is awk.
above() {
    awk "BEGIN { exit !($1 > $2) }" || { echo "got $1; wanted more than $2" && false; }
}
