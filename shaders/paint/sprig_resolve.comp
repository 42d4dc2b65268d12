/* An invocation turns a sprig's claim on a listed pixel into a mark and a texel, and lifts the
 * claim. */
#version 460
#include "prelude.glsl"

#include "resolve.glsl"

#include "sprig.glsl"

#include "pigment.glsl"

const float GRAIN = 1.5;     /* in cells */
const float FAR_FACE = -0.4; /* a cosine with the eye */

/* The model at a place, blended from the points about it. */
struct Skin {
    vec3 normal;
    Material material;
};

/* A point may be nearest to the far face of a thin wall, whose normal is then turned round. */
Skin skin_at(Look look, Lattice lattice, vec3 place, vec3 to_eye)
{
    const vec3 first = cell_at(lattice, place), part = clamp(place - first, 0.0, 1.0);
    vec3 normal = 1e-4 * to_eye, colour = vec3(0.0);
    UNROLL
    for (uint i = 0u; i < 8u; i++) {
        const vec3 corner = vec3(i & 1u, i >> 1 & 1u, i >> 2),
                   shares = mix(1.0 - part, part, corner);
        const uvec2 fleck =
            unpackUint2x32(Longs(look.reliefs).at[2u * point_number(lattice, first + corner)]);
        const vec3 own = normal_unpack(fleck.x);
        const float share = shares.x * shares.y * shares.z;
        normal += own * (dot(own, to_eye) < FAR_FACE ? -share : share);
        colour += unpackUnorm4x8(fleck.y).rgb * share;
    }
    const uint finish =
        Words(look.reliefs).at[4u * point_number(lattice, first + round(part)) + 2u];
    return Skin(normal, Material(packUnorm4x8(vec4(colour, 1.0)), finish));
}

/* The more of each: gloss, metal and glow. */
uint greater_finish(uint a, uint b)
{
    const uvec3 masks = uvec3(0xffu, 0xff00u, 0xffff0000u), parts = max(a & masks, b & masks);
    return parts.x | parts.y | parts.z;
}

void main()
{
    View view = args.views.at[VIEW_SAMPLE];
    const uvec2 pixel = listed_pixel(LIST_PIXELS);
    const uint index = pixel.y * view.width + pixel.x;
    if (!has_task(LIST_PIXELS, THREAD_INDEX))
        return;
    const uint64_t claim = args.canvas.at[index];
    if (claim_lies(claim))
        return;
    Subject subject = subject_of(view, claim_instance(claim));
    Look look = subject.look;
    Instance instance = subject.instance;
    if (!has_sprigs(look))
        return;

    const Stroke stroke = load_stroke(look, claim_stroke(claim));
    const Stood stood = stand(subject, stroke);
    const Lattice lattice = lattice_of(subject, stood);
    const Ray ray = lattice_ray(view, into_lattice(subject.sight, stood, lattice), pixel);
    const float depth = depth_of_mark(view, high_of_claim(uint(claim >> 32)));
    const Skin skin = skin_at(look, lattice, ray.origin + depth * ray.direction,
                              -normalize(depth * ray.direction));

    const vec3 colour = broken(max(material_colour(stroke.material) * instance.tint, 0.0),
                               look.hand.broken * stroke_chances(stroke, 4u).xyz);
    put_paint(view, index,
              texel_of(depth, world_normal(instance, axes_apply(stood.axes, skin.normal)),
                       colour * material_colour(skin.material),
                       GRAIN * lattice.cell * stood.size * instance.stretch,
                       greater_finish(stroke.material.finish, skin.material.finish),
                       owner_of(claim, instance, stroke)));
    args.canvas.at[index] = NO_CLAIM;
}
