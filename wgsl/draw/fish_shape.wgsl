// A fish's shape from numbers. It is one unit long, with the nose at z = 0.5.
//
// Uses draw/water.

// A mesh vertex is (s, t, part), with s and t from 0 to 1 across that part.
const BODY = 0.0;
const TAIL = 1.0;
const DORSAL = 2.0;
const ANAL = 3.0;
const LEFT_FIN = 4.0;

const BODY_LENGTH = 0.84;

// The body's girth from 0 to 1, at `along` from the nose to the root of the tail.
fn girth(along: f32) -> f32 {
    let swell = max(sin(PI * pow(clamp(along, 1e-6, 1.0), 0.66)), 1e-6);
    return mix(pow(swell, mix(0.72, 1.25, along)), 1.0, 0.22 * smoothstep(0.3, 1.0, along));
}

fn body_point(along: f32, around: f32) -> vec3f {
    let half_size = 0.5 * girth(along) * vec2f(look.width * (1.0 - 0.75 * pow(max(along, 1e-6), 4.0)), look.height);
    let angle = (2.0 * around - 1.0) * PI;
    return vec3f(half_size * vec2f(sin(angle), cos(angle)), 0.5 - BODY_LENGTH * along);
}

fn rest_point(vertex: vec3f, phase: f32) -> vec3f {
    let s = vertex.x;
    let t = vertex.y;
    if vertex.z == BODY {
        return body_point(s, t);
    }
    if vertex.z == TAIL {
        let rise = 2.0 * t - 1.0;
        let reach = 0.2 * (1.0 - look.tail_fork * (1.0 - abs(rise)));
        return vec3f(0.0, 0.5 * rise * mix(0.22 * look.height, look.tail_span, s), 0.53 - BODY_LENGTH - s * reach);
    }
    if vertex.z <= ANAL {
        // It peaks at a third of its base, and sweeps back.
        let on_top = vertex.z == DORSAL;
        let root = body_point(select(0.68 + 0.16 * s, 0.36 + 0.24 * s, on_top), select(0.0, 0.5, on_top));
        let height = t * look.dorsal_fin * select(-0.4, 1.0, on_top) * min(3.0 * s, 0.15 + 1.9 * (1.0 - s) * (1.0 - s));
        return root * vec3f(0.0, 0.9, 1.0) + vec3f(0.0, height, -0.6 * abs(height));
    }
    let side = select(-1.0, 1.0, vertex.z == LEFT_FIN);
    let root = body_point(0.24 + 0.07 * s, 0.5 + 0.33 * side);
    let spread = t * look.side_fins * (1.0 - 0.55 * s * s);
    return root + spread * vec3f(0.8 * side, -0.3 + 0.2 * sin(phase - PI), -0.45 - 0.7 * s);
}
