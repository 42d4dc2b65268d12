#!/usr/bin/env bats
# splat-convert on meshes. The voxeliser itself is in tests/unit/soup.c.
# shellcheck disable=SC2016,SC2154 # awk's dollars; bats sets these variables

load common

SQUARE='v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n'
FACE='f 1/1 2/2 3/3 4/4\n'

# at X,Y COLUMNS FILE [OPTION]...: those columns of the splat that is nearest in X and Y.
at() {
    splat-convert -r 20 -f csv "${@:3}" | awk -F, -v place="$1" -v wanted="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; split(place, p); best = 1e30; next }
        (gap = ($1 - p[1]) ^ 2 + ($2 - p[2]) ^ 2) < best { best = gap; row = $0 }
        END { split(row, cells); n = split(wanted, names)
              for (i = 1; i <= n; i++) printf "%s%s", cells[column[names[i]]], i < n ? "," : "\n" }'
}

colour() {
    at "$1" red,green,blue "${@:2}"
}

count() {
    splat-convert -r 20 "$@" | fact splats
}

# A picture whose top row is red and green, and whose bottom row is blue and a clear white.
quarters() {
    printf '\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\40\50%b' \
        '\0\0\377\377\0\377\0\377\377\0\0\377\377\377\377\0' >"$1"
}

# gltf MATERIAL [NODES [SAMPLER]]: the square from 0,0 to 1,1, whose places are its X and Y.
gltf() {
    local o='\0\0\0\0' i='\0\0\200\77' nodes=${2:-'{"mesh": 0}'}
    printf %b "$o$o$o$i$o$o$o$i$o$i$i$o" >square.bin
    quarters 'four quarters.tga'
    cat <<EOF
{"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_texture_transform"],
 "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [$nodes],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
 "materials": [{$1}], "textures": [{"source": 0, "sampler": 0}],
 "samplers": [{"magFilter": 9728${3:+, $3}}], "images": [{"uri": "four%20quarters.tga"}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
               {"bufferView": 0, "componentType": 5126, "type": "VEC2", "count": 4}],
 "bufferViews": [{"buffer": 0, "byteLength": 48, "byteStride": 12}],
 "buffers": [{"byteLength": 48, "uri": "square.bin"}]}
EOF
}

# textured [TRANSFORM]: a material for that.
textured() {
    echo '"pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
        "extensions": {"KHR_texture_transform": {'"${1-}"'}}}}'
}

# ply LINE...: an ASCII PLY; semicolons, too, end lines.
ply() {
    printf '%s\n' ply 'format ascii 1.0' "$@" | tr ';' '\n'
}
CORNERS='element vertex 4;property float x;property float y;property float z'
FACES='property list uchar int vertex_indices'
POSITIONS='0 0 0;1 0 0;1 1 0;0 1 0'

ball_as() {
    echo "${2:-$BALL}" | sdf-eval -r 24 --emit bricks | sdf-mesh -f "$1"
}

@test "a sculpt comes back from each format, by a file or a pipe, on any threads" {
    echo "$BALL" | sdf-eval -r 24 -o truth
    for format in ply obj glb stl; do
        ball_as $format >mesh
        splat-convert -j 1 -r 24 mesh -o back
        splat-convert -j 3 -r 24 <mesh | cmp - back
        # An STL has no colours.
        [[ $format != stl ]] || echo "${BALL/color=#cc4422/}" | sdf-eval -r 24 -o truth
        splat-diff truth back
    done
}

@test "a grey is the same grey through PLY, OBJ and GLB" {
    for format in ply obj glb; do
        ball_as $format 'add sphere radius=1 color=#808080' >mesh
        [[ $(colour 0,0 mesh) == 128,128,128 ]]
    done
}

@test "a binary STL that begins with solid is read as the plain one is" {
    ball_as stl >plain.stl
    { printf 'solid ball\nfacet' && tail -c +17 plain.stl; } >odd.stl
    splat-convert -r 20 plain.stl -o plain
    splat-convert -r 20 odd.stl | cmp - plain
    splat-convert -r 20 < <(cat odd.stl) | cmp - plain
}

@test "a mesh of any up axis comes upright and unmirrored" {
    echo $'add box size=1,3,1 at=0,1.5,0\nadd box size=2,1,3 at=1,2.5,1' \
        | sdf-eval -r 12 --emit bricks -o f.bricks
    for up in y z -y -z; do
        for format in stl obj; do
            sdf-mesh --up $up -f $format f.bricks | splat-convert --up $up -r 12 -o back
            near "$(fact min back),$(fact max back)" -0.5,0,-0.5,2,3,2.5 0.1
        done
    done
    near "$(sdf-mesh --up z -f stl f.bricks | splat-convert -r 12 | fact max)" 2,3,2.5 0.1
}

@test "-r and --voxel set the voxel, and are for meshes alone" {
    printf %b "$SQUARE$FACE" >square.obj
    near "$(splat-convert -r 50 square.obj | fact voxel)" 0.02 1e-9
    near "$(splat-convert --voxel 0.5 --scale 10 square.obj | fact voxel)" 0.5 1e-9
    exits 2 'give one' splat-convert -r 5 --voxel 1 square.obj
    refuses 'no faces' splat-convert -r 5 <(ply "$CORNERS" end_header "$POSITIONS")
}

@test "map coordinates keep their millimetres in OBJ, text STL and PLY" {
    local a='500000.001 5400000.002 300' b='500000.101 5400000.002 300' c='500000.001 5400000.102 300'
    printf 'v %s\n' "$a" "$b" "$c" >map.obj
    echo f 1 2 3 >>map.obj
    printf '%s\n' solid facet 'outer loop' "vertex $a" "vertex $b" "vertex $c" endloop endfacet \
        endsolid >map.stl
    ply "${CORNERS/4/3}" 'element face 1' "$FACES" end_header "$a;$b;$c;3 0 1 2" >map.ply
    for file in map.*; do
        near "$(at 500000,5400000 x,y "$file" --up y -r 400)" 500000.001,5400000.002 0.0003
    done
}

@test "a concave face keeps its notch, with the faces before the vertices or in an OBJ" {
    local corners='2 1 0;1 1 0;1 2 0;0 2 0;0 0 0;2 0 0'
    ply 'element face 1' "$FACES" "${CORNERS/4/6}" end_header '6 0 1 2 3 4 5' "$corners" >l.ply
    printf 'v %s\nf -6 -5 -4 \\\n -3 -2 -1\n' "${corners//;/$'\n  v '}" >l.obj
    for file in l.ply l.obj; do
        splat-convert -r 20 -f csv $file | awk -F, 'NR > 1 && $1 > 1.01 && $2 > 1.01 { exit 1 }'
        near "$(count $file)" 320 25
    done
}

@test "a PLY's faces have their own colours, and may be strips" {
    ply "$CORNERS" 'element face 2' "$FACES" 'property uchar '{red,green,blue,alpha} end_header \
        "$POSITIONS" '3 0 1 2 10 20 30 255' '3 0 2 3 200 100 0 128' >faces.ply
    [[ $(at 0.8,0.2 red,green,blue,alpha faces.ply) == 10,20,30,255 ]]
    [[ $(at 0.2,0.8 red,green,blue,alpha faces.ply) == 200,100,0,128 ]]
    ply "$CORNERS" 'element tristrips 1' "$FACES" end_header "$POSITIONS" '5 0 1 3 2 -1' >strip.ply
    [[ $(count strip.ply) == "$(count faces.ply)" && $(at 0.9,0.9 nz strip.ply) == 1 ]]
}

@test "a PLY's texture is placed by its vertices or by its faces" {
    quarters skin.tga
    ply 'comment TextureFile skin.tga' "$CORNERS" 'property float '{s,t} 'element face 1' "$FACES" \
        end_header '0 0 0 0 0;1 0 0 1 0;1 1 0 1 1;0 1 0 0 1;4 0 1 2 3' >vertices.ply
    near "$(colour 0.25,0.75 vertices.ply -r 400)" 255,0,0 20
    ply 'comment TextureFile '{lost.png,skin.tga} "$CORNERS" 'element face 1' "$FACES" \
        'property list uchar float texcoord' 'property int texnumber' end_header "$POSITIONS" \
        '4 0 1 2 3 8 .75 .75 .75 .75 .75 .75 .75 .75 1' >faces.ply
    [[ $(colour 0.5,0.5 faces.ply 2>said) == 0,255,0 ]]
    grep lost.png said
}

@test "an OBJ finds its MTL and textures where they have been moved to" {
    mkdir -p model/looks
    quarters model/looks/skin.tga
    printf %b "mtllib looks/a b.mtl\n${SQUARE}usemtl m\n$FACE" >model/a.obj
    printf 'newmtl m\nKd 0 0 0\nmap_Kd C:\\work\\Skin.TGA\n' >'model/looks/a b.mtl'
    near "$(colour 0.25,0.25 model/a.obj -r 400)" 0,0,255 20
    cd model
    near "$(colour 0.75,0.75 - -r 400 <a.obj)" 0,255,0 20
}

@test "an MTL's numbers are read, and its colours are linear only from Blender" {
    printf %b "mtllib a.mtl\n${SQUARE}usemtl m\n$FACE" >a.obj
    printf 'newmtl m\nKd 0.5 0.5 0.5\nKe 0.5 0.5 0.5\nd 0.4\nPr 0.525\nPm 1\n' >a.mtl
    near "$(at 0,0 red,alpha,gloss,metal,glow a.obj)" 128,102,128,255,1 1
    near "$(colour 0,0 <(echo '# Blender 3' && cat a.obj))" 187.5,187.5,187.5 0.5
}

@test "an MTL's maps scale, move and clamp as they are told" {
    quarters skin.tga
    printf %b "mtllib a.mtl\n${SQUARE}usemtl m\n$FACE" >a.obj
    for case in '-o 0.5 0.5=0,255,0' '-s 3=255,255,255' '-bm 1 -s 1 3 1 -blendu on=255,0,0' \
        '-o 0.5 -s 1 3=0,255,0' '-o 1 1 0 -clamp on=0,255,0' '-clamp off -o 1 1=0,0,255'; do
        printf 'newmtl m\nmap_Kd %s skin.tga\n' "${case%=*}" >a.mtl
        near "$(colour 0.25,0.25 a.obj -r 200)" "${case#*=}" 40
    done
}

@test "an OBJ's faces share vertices between materials from several files" {
    printf 'newmtl red\nKd 1 0 0\nnewmtl unused\nmap_Kd lost.png\n' >a.mtl
    printf 'newmtl dark grey\nKd 0.2\n' >'b c.mtl'
    printf %b "usemtl red\nf 1 2 3\n${SQUARE}vn 0 0.6 0.8\nusemtl dark grey\nf 1//1 -2//-1 4//1\n" >a.obj
    echo 'mtllib a.mtl b c.mtl' >>a.obj
    [[ $(at 0.8,0.2 red,green,nz a.obj 2>said) == 255,0,1 && ! -s said ]]
    near "$(at 0.2,0.8 red,green,nz a.obj)" 51,51,0.8 0.01
    splat-convert -r 9 a.obj --deps out.d -o out
    [[ $(grep -c 'mtl:$' out.d) == 2 ]]
}

@test "a missing MTL, texture or buffer is named" {
    printf %b "mtllib a.mtl\n${SQUARE}usemtl m\n$FACE" >a.obj
    exits 0 "without 'a.mtl'" splat-convert -r 9 a.obj -o out
    printf 'newmtl m\nKd 1 0 0\nmap_Kd skin.png\n' >a.mtl
    exits 0 "without 'skin.png'" splat-convert -r 9 a.obj -o out
    [[ $(colour 0,0 a.obj) == 255,0,0 ]]
    echo words >skin.png
    exits 0 "'skin.png' (not PNG" splat-convert -r 9 a.obj -o out
    gltf "$(textured)" >a.gltf
    rm ./*.tga
    exits 0 quarters.tga splat-convert -r 9 a.gltf -o out
    rm square.bin
    refuses square.bin splat-convert a.gltf
}

@test "a texture finer than the voxels is averaged in linear light" {
    { printf 'P5 256 256 255\n' && printf '\0\377%.0s' {1..32768}; } >stripes.pgm
    printf %b "mtllib a.mtl\n${SQUARE}usemtl m\n$FACE" >a.obj
    printf 'newmtl m\nmap_Kd stripes.pgm\n' >a.mtl
    splat-convert -r 23 -f csv a.obj | awk -F, 'NR > 1 && ($7 < 186 || $7 > 189) { exit 1 }'
}

@test "glTF's textures wrap and move as they are told" {
    gltf "$(textured)" >a.gltf
    [[ $(colour 0.25,0.25 a.gltf) == 255,0,0 && $(colour 0.25,0.75 a.gltf) == 0,0,255 ]]
    gltf "$(textured '"rotation": 1.5708, "offset": [0, 1]')" >a.gltf
    [[ $(colour 0.25,0.25 a.gltf) == 0,0,255 && $(colour 0.75,0.75 a.gltf) == 0,255,0 ]]
    for case in 10497=255,0,0,0,255,0 33071=0,255,0,0,255,0 33648=0,255,0,255,0,0; do
        gltf "$(textured '"scale": [2, 1]')" '' "\"wrapS\": ${case%=*}" >a.gltf
        [[ $(colour 0.62,0.2 a.gltf),$(colour 0.87,0.2 a.gltf) == "${case#*=}" ]]
    done
}

@test "glTF's places may be whole numbers, in a second set, and its colours bytes" {
    gltf '"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}}' | sed '
        s/"TEXCOORD_0": 1/&, "TEXCOORD_1": 2, "COLOR_0": 3/; s/"byteLength": 48, "uri"/"byteLength": 68, "uri"/
        s/"byteStride": 12}/&, {"buffer": 0, "byteOffset": 48, "byteLength": 20, "byteStride": 4}/
        s/"VEC2", "count": 4}/&, {WHOLE: 5123, "type": "VEC2"}, {WHOLE: 5121, "type": "VEC3"}/
        s/WHOLE/"bufferView": 1, "count": 4, "normalized": true, "componentType"/g' >a.gltf
    printf '\377\377\377\377%.0s' {1..5} >>square.bin
    printf '\200\100\200\340%.0s' {1..4} | dd of=square.bin bs=1 seek=48 conv=notrunc status=none
    near "$(colour 0.5,0.5 a.gltf)" 0,0,188 1
}

@test "an STL's facets may have colours" {
    local o='\0\0\0\0' i='\0\0\200\77'
    printf '%80s\1\0\0\0%b' '' "$o$o$o$o$o$o$i$o$o$o$i$o"'\0\374' >a.stl
    [[ $(colour 0,0 a.stl) == 255,0,0 ]]
    printf '%-80s\1\0\0\0%b' COLOR=abcd "$o$o$o$o$o$o$i$o$o$o$i$o"'\0\174' >materialise.stl
    [[ $(colour 0,0 materialise.stl) == 0,0,255 ]]
}

@test "glTF's alpha is ignored, cuts out, or blends" {
    gltf "$(textured)" >opaque.gltf
    [[ $(at 0.75,0.75 red,alpha opaque.gltf) == 255,255 ]]
    gltf "$(textured), \"alphaMode\": \"MASK\"" >cut.gltf
    near "$(count cut.gltf)" "$(count opaque.gltf) * 0.75" 15
    gltf '"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.25]}' >a.gltf
    [[ $(at 0,0 alpha a.gltf) == 64 ]]
}

@test "glTF's roughness and metal are linear, and its emission sRGB" {
    gltf '"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}, "pbrMetallicRoughness":
        {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicRoughnessTexture": {"index": 0}}' >a.gltf
    printf 'P5 1 1 255\n\200' >'four quarters.tga'
    near "$(at 0,0 red,gloss,metal a.gltf)" 188,134,128 1
    near "$(at 0,0 glow a.gltf)" '0.2159 / 0.5' 0.005
}

@test "glTF's nodes place, repeat and mirror a mesh" {
    gltf '' '{"children": [1, 2], "translation": [0, 0, 5]}, {"mesh": 0},
        {"mesh": 0, "scale": [-2, 1, 1], "translation": [-1, 0, 0]}' >a.gltf
    splat-convert -r 40 a.gltf -o out
    near "$(fact min out),$(fact max out)" -3,0,5,1,1,5 0.06
    [[ $(at -2,0.5 nz a.gltf) == 1 && $(at 0.5,0.5 nz a.gltf) == 1 ]]
}

@test "triangles that are not finite are left out and counted" {
    printf %b "${SQUARE}v nan 0 0\n${FACE}f 1 2 5\n" >a.obj
    exits 0 '1 of 3 triangles' splat-convert -r 9 a.obj -o out
}

@test "a mesh that is cut short is refused, and leaves no file" {
    for format in ply stl glb; do
        ball_as $format >whole
        for size in 1000 -1 -50; do
            refuses 'cut short' splat-convert <(head -c $size whole) -o out
        done
    done
    refuses ':9: it is cut short' splat-convert <(printf %b "${SQUARE}f 1/1 2/2 3") -o out
    refuses ':10: it is cut short' splat-convert <(printf %b "$SQUARE${FACE}v 1 2 3") -o out
    refuses 'no faces' splat-convert <(printf %b "$SQUARE") -o out
    refuses endsolid splat-convert <(printf 'solid\nfacet\nouter loop\nvertex 0 0 0\n') -o out
    gltf '' | head -c 300 >a.gltf
    refuses a.gltf splat-convert a.gltf -o out
    [[ ! -e out ]]
}

@test "a mesh that lies is refused" {
    refuses ':9: a face names a vertex past' splat-convert <(printf %b "${SQUARE}f 1 2 5\n")
    refuses ':2: the line has too few' splat-convert <(printf 'v 0 0 0\nv 1 0\n')
    refuses 'face 0 names a vertex' splat-convert \
        <(ply "$CORNERS" 'element face 1' "$FACES" end_header "$POSITIONS" '3 0 1 -2')
    ball_as stl >whole
    refuses 'cut short' splat-convert <(head -c 80 whole && printf '\0\0\0\10' && tail -c +85 whole)
    refuses 'more follows' splat-convert <(cat whole whole)
    for lie in 's/"count": 4/"count": 2000000000/' 's/"count": 4/"count": 5/' \
        's/"byteLength": 48,/"byteLength": 4000000000,/' 's/"mode": 5/"mode": 4/' \
        's/"mesh": 0/"children": [0]/' 's/"byteStride": 12/"byteOffset": 40/' \
        's/"bufferView": 0, \(.*\)"count": 4/\1"count": 2000000000/'; do
        gltf '' | sed "$lie" >a.gltf
        refuses a.gltf splat-convert a.gltf
    done
}

@test "glTF of version 1 is refused" {
    echo '{"asset": {"version": "1.0"}, "accessors": {}}' >old.gltf
    refuses 'version 1' splat-convert old.gltf
}
