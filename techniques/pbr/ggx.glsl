#pragma once
// The GGX microfacet model. `alpha` is roughness squared.

const float PI = 3.14159265;

// The density of facet normals.
float distribution(float n_h, float alpha) {
    float spread = n_h * n_h * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * spread * spread);
}

// Smith's height-correlated share of facets both lit and seen, over 4 (n.l)(n.v).
float visibility(float n_l, float n_v, float alpha) {
#ifdef NO_MASKING
    return 0.25 / (n_l * n_v);
#else
    float a2 = alpha * alpha;
    return 0.5 / (n_l * sqrt(mix(n_v * n_v, 1.0, a2)) + n_v * sqrt(mix(n_l * n_l, 1.0, a2)));
#endif
}

// Schlick's weight of total reflection.
float grazing(float v_h) {
    float c = 1.0 - v_h;
    return c * c * c * c * c;
}

// Facet normal i of `count` about +z, with density D(h)(n.h), from a golden-ratio lattice.
vec3 sample_facet(int i, int count, float alpha) {
    float u = (float(i) + 0.5) / float(count), angle = 2.0 * PI * fract(float(i) * 0.618034);
    float cos2 = (1.0 - u) / (1.0 + (alpha * alpha - 1.0) * u);
    return vec3(sqrt(max(1.0 - cos2, 0.0)) * vec2(cos(angle), sin(angle)), sqrt(cos2));
}
