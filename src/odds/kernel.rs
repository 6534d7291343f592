//! The inner loops of a sum of two rolls with `f64` weights.

/// Products in the tails would be subnormal, which is slow and loses digits. Both sides are lifted
/// by this power of two, 2⁴⁸⁰, which changes no digit.
const LIFT: f64 = f64::from_bits((1023 + 480) << 52);
/// How many weights of the shorter side go into one pass over the longer.
const BLOCK: usize = 4;
const SMALLEST_SPLIT: usize = 96;

/// Adds the convolution of `short` and `long` to `sums`, which holds zeros.
pub(super) fn convolve(sums: &mut [f64], short: &[f64], long: &[f64]) {
    let is_square = std::ptr::eq(short, long);
    let multiply = |sums: &mut [f64], short: &[f64], long: &[f64]| {
        if is_square { add_square(sums, long) } else { add_product(sums, short, long, 1.0) }
    };
    let faintest = |weights: &[f64]| weights[0].min(weights[weights.len() - 1]);
    if faintest(short) * LIFT * faintest(long) >= f64::MIN_POSITIVE * LIFT {
        return multiply(sums, short, long);
    }
    let lifted = |weights: &[f64]| weights.iter().map(|weight| weight * LIFT).collect::<Vec<_>>();
    multiply(sums, &lifted(short), &lifted(long));
    sums.iter_mut().for_each(|sum| *sum *= 1.0 / (LIFT * LIFT));
}

/// (a + b)² is a² + 2ab + b², which halves the work.
fn add_square(sums: &mut [f64], weights: &[f64]) {
    if weights.len() < SMALLEST_SPLIT {
        return add_product(sums, weights, weights, 1.0);
    }
    let (low, high) = weights.split_at(weights.len() / (2 * BLOCK) * BLOCK);
    add_square(sums, low);
    add_product(&mut sums[low.len()..], low, high, 2.0);
    add_square(&mut sums[2 * low.len()..], high);
}

fn add_product(sums: &mut [f64], short: &[f64], long: &[f64], factor: f64) {
    let blocked = if long.len() < 4 * BLOCK { 0 } else { short.len() / BLOCK * BLOCK };
    if blocked > 0 {
        let padded = [&[0.0; BLOCK - 1], long, &[0.0; BLOCK - 1]].concat();
        for (number, block) in short.chunks_exact(BLOCK).enumerate() {
            let [a, b, c, d] = [block[0], block[1], block[2], block[3]].map(|weight| weight * factor);
            if a + b + c + d > 0.0 {
                for (sum, near) in sums[number * BLOCK..].iter_mut().zip(padded.windows(BLOCK)) {
                    *sum += (a * near[3] + b * near[2]) + (c * near[1] + d * near[0]);
                }
            }
        }
    }
    for (offset, weight) in short.iter().enumerate().skip(blocked) {
        let weight = weight * factor;
        sums[offset..].iter_mut().zip(long).for_each(|(sum, other)| *sum += weight * other);
    }
}
