/* The patterns of membrane and amber. Places are in a skin's radii, from its centre. */

const mat3 ASKEW = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);

/* The gradient, then the value, of Schoen's gyroid, whose zeros wind and never end. */
vec4 gyroid(vec3 p)
{
    const vec3 s = sin(p), c = cos(p);
    return vec4(c * c.yzx - s * s.zxy, dot(s, c.yzx));
}

/* A rounded ridge along a field's zeros, as its slope and its height from 0 to 1. */
vec4 ridge(vec4 field, float width)
{
    const float across = clamp(field.w / (width * (0.1 + 0.75 * length(field.xyz))), -1.0, 1.0),
                room = 1.0 - across * across;
    return vec4(field.xyz * (-4.0 * across * room), room * room);
}

struct Tissue {
    vec3 slope;   /* of the surface */
    float vein;   /* from 0 to 1 */
    float mottle; /* from -1 to 1 */
};

/* Thick veins, and thin ones that branch from them and peter out. `pixel` is how much one spans;
 * what is finer fades. */
Tissue tissue_at(vec3 place, float seed, float pixel)
{
    const vec4 broad = gyroid(2.3 * place + seed * vec3(17.0, 41.0, 29.0));
    const vec4 lumps = gyroid(ASKEW * (7.1 * place) + 0.7 * broad.xyz + 50.0 * seed);
    const vec4 pores = gyroid(19.0 * place * ASKEW + 1.1 * lumps.xyz);
    const vec4 trunks = gyroid(4.6 * place.yzx + 0.7 * broad.xyz + 0.25 * lumps.xyz
                               + 0.05 * pores.xyz + 90.0 * seed);
    const vec4 twigs = gyroid(12.0 * place + 1.2 * broad.zxy + 0.6 * lumps.yzx + 0.17 * pores.zxy);

    const float fine = 1.0 - smoothstep(0.02, 0.06, pixel);
    const vec4 thick = ridge(trunks, 0.15 + 0.055 * broad.w);
    const float near = 1.0 - smoothstep(0.3, 1.5, abs(trunks.w) + 0.2 * lumps.w);
    const vec4 thin = ridge(twigs, 0.07 + 0.19 * near) * near;
    const float flush = 0.3 * (1.0 - smoothstep(0.0, 0.7, abs(trunks.w)));
    const vec3 ripples = 0.06 * lumps.xyz * ASKEW + 0.05 * fine * ASKEW * pores.xyz;
    return Tissue(0.04 * broad.xyz + ripples + fine * (0.13 * thick.zxy + 0.07 * thin.xyz),
                  max(mix(flush, 1.0, thick.w), 0.75 * thin.w), 0.4 * broad.w + 0.25 * lumps.w);
}

/* Resin has set in slow folds. */
vec3 resin_slope(vec3 place, float seed)
{
    const vec4 broad = gyroid(3.0 * place + 40.0 * seed);
    return 0.07 * broad.xyz + 0.035 * gyroid(ASKEW * (8.0 * place) + broad.xyz).xyz * ASKEW;
}

/* The cookie of the light in amber, for a unit vector: about 1 on average. */
float rays_towards(vec3 way, float seed, vec2 turn)
{
    const vec3 turned = vec3(mat2(turn, -turn.y, turn.x) * way.xz, way.y);
    const float field = gyroid(ASKEW * (6.5 * turned) + 60.0 * seed).w;
    return 0.2 + 2.6 * smoothstep(0.1, 0.8, field);
}

/* From 0 to 1, once in each beat: it swells quickly, and ebbs slowly. */
float throb(float beat)
{
    const float t = fract(beat);
    return smoothstep(0.0, 0.25, t) * (1.0 - smoothstep(0.2, 1.0, t));
}
