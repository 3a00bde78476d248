//! The logistic functions, four at a time.
//!
//! `wide` has its own `exp`, but it fuses multiplications where the processor can, which would give
//! different results in the page and on the command line.

use wide::{f32x4, u32x4};

/// For `x` of at most 0. The relative error is about 2e-7, and nothing falls below `exp(-80)`.
#[inline(always)]
pub fn exp(x: f32x4) -> f32x4 {
    // Adding this rounds to a whole number, and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = x.fast_max(f32x4::splat(-80.0));
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let twos = shifted - ROUNDER;
    let rest = x - twos * 0.693_359_4 + twos * 2.121_944_4e-4;
    let square = rest * rest;
    let tail = rest * (1.0 / 120.0) + 1.0 / 24.0 + square * (1.0 / 720.0);
    let series = rest + 1.0 + square * (rest * (1.0 / 6.0) + 0.5 + square * tail);
    let power = (bytemuck::cast::<_, u32x4>(shifted) << 23u32) + u32x4::splat(127 << 23);
    series * bytemuck::cast::<_, f32x4>(power)
}

/// `ln(1 + exp(x))` and its slope, the sigmoid.
#[inline(always)]
pub fn softplus_and_sigmoid(x: f32x4) -> (f32x4, f32x4) {
    // Most chances are small, and then a short series needs no division.
    if x.simd_lt(f32x4::splat(-3.0)).all() {
        let odds = exp(x);
        let square = odds * odds;
        let series =
            |[b, c, d, e]: [f32; 4]| odds + square * (odds * c - b + square * (odds * e - d));
        return (series([1.0 / 2.0, 1.0 / 3.0, 1.0 / 4.0, 1.0 / 5.0]), series([1.0; 4]));
    }
    let small = exp(-x.abs());
    let (one_more, two_more) = (small + 1.0, small + 2.0);
    let inverse = f32x4::ONE / (one_more * two_more);
    // ln(1 + e) is twice the inverse hyperbolic tangent of e / (2 + e), which is at most a third.
    let ratio = small * one_more * inverse;
    let square = ratio * ratio;
    let fourth = square * square;
    let tail = square * (2.0 / 11.0) + 2.0 / 9.0 + fourth * (2.0 / 13.0);
    let middle = square * (2.0 / 7.0) + 2.0 / 5.0 + fourth * tail;
    let logarithm = ratio * (square * (2.0 / 3.0) + 2.0 + fourth * middle);
    let numerator = x.simd_lt(f32x4::ZERO).select(small, f32x4::ONE);
    (x.fast_max(f32x4::ZERO) + logarithm, numerator * two_more * inverse)
}
