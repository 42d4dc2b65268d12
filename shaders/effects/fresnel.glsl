/* The share of unpolarised light that is reflected on entering a medium whose index of refraction
 * is so many times greater. */
float fresnel(float cosine, float index)
{
    const float c = clamp(cosine, 1e-4, 1.0), g = sqrt(max(index * index - 1.0 + c * c, 0.0));
    const float s = (g - c) / (g + c), p = (c * (g + c) - 1.0) / (c * (g - c) + 1.0);
    return min(0.5 * s * s * (1.0 + p * p), 1.0);
}
