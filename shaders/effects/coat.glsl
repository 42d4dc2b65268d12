/* What the passes of skin.glsl share. Their pairs of constants are for membrane, then amber. */
BUFFER8(SkinSets, Skins);

const uint TAG_MASK = 0x1ffu; /* the spare bits of a mark, which keep those of its instance */

const float INDEX = 1.45;
/* The radius of the blur, in the skin's radii; and the most that it is, in radians. */
const vec2 BLUR = vec2(0.05, 0.015);
const float WIDEST_BLUR = 0.012;
/* To an eye within it, the skin is a ball of this radius in the space of its box. */
const float FAR_SIDE = 1.25;

/* The skin at a pixel. */
struct Coat {
    Hide hide;
    Axes to_ball;  /* from world space to where its box runs from -1 to 1 */
    vec3 centre;   /* in world space */
    vec3 to_radii; /* from there */
    float radius;  /* in world space */
    bool around;   /* the eye */
    float sunk;    /* from 0 to 1, as the eye goes on from its wall towards its centre */
};

Skins own_skins()
{
    return SkinSets(args.effect).at[0];
}

Coat coat_of(Glance glance, uint owner)
{
    Skins skins = own_skins();
    Instance instance = load_instance(glance.record.instances, owner & OWNER_INSTANCE);
    Reader r = reader_at(skins.hides, skins.numbers.at[owner & OWNER_INSTANCE], Hide_bytes);
    const Hide hide = Hide(read_vec3(r), read_float(r), read_vec3(r), read_float(r), read_float(r),
                           read_float(r), read_float(r), read_float(r), read_float(r),
                           read_float(r), read_float(r), read_uint(r));
    const vec3 size = hide.half_size;
    const Axes a = instance.to_model, b = instance.to_world.axes;
    const float radius = pow(size.x * size.y * size.z, 1.0 / 3.0);
    const Axes to_ball = Axes(a.x / size, a.y / size, a.z / size);
    const vec3 centre = transform_apply(instance.to_world, hide.centre);
    const bool around = skins.around != NO_SKIN;
    const float out_by = length(axes_apply(to_ball, glance.view.eye - centre));
    return Coat(hide, to_ball, centre, size / radius,
                radius * pow(abs(dot(cross(b.x, b.y), b.z)), 1.0 / 3.0), around,
                around ? 1.0 - smoothstep(0.5, 0.95, out_by) : 0.0);
}

Ray ray_in_ball(Coat coat, Ray ray)
{
    return Ray(axes_apply(coat.to_ball, ray.origin - coat.centre),
               axes_apply(coat.to_ball, ray.direction));
}

/* In pixels. */
float blur_of(Glance glance, Coat coat, float depth)
{
    return glance.view.focal * coat.hide.blur * (1.0 - 0.7 * coat.sunk)
           * min(BLUR[coat.hide.amber] * coat.radius / depth, WIDEST_BLUR);
}

/* What the outer view shows at a place, to a pixel of a skin. */
struct Neighbour {
    bool skin;
    bool hides; /* it is another skin, in front: the inner view shows what that holds */
    float depth;
};

Neighbour neighbour_at(Glance glance, Texel texel, vec2 place)
{
    View view = glance.view;
    const uint64_t mark = view.target.at[index_near(view, place)];
    const float depth = mark_depth(uint(mark >> 32)) / view.depth_scale;
    const bool skin = mark_splat(mark) == own_splat();
    return Neighbour(
        skin, skin && ((uint(mark) ^ texel.owner) & TAG_MASK) != 0u && depth < texel.depth, depth);
}
