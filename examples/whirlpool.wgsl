// The first uniform is the whirlpool's x and z, its radius, and the speed of its rim.
fn force(fish: ForceInput) -> vec3f {
    let pool = fish.uniforms[0];
    let inward = vec3f(pool.x, fish.position.y, pool.y) - fish.position;
    let out = length(inward) / pool.z;
    let round = cross(normalize(inward), vec3f(0.0, 1.0, 0.0));
    let wanted = pool.w * normalize(round + normalize(inward) * (2.0 * out - 1.0));
    // A fish whose data is not zero is too strong for it.
    return select(4.0 * (wanted - fish.velocity), vec3f(), fish.data != 0u);
}
