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

/// Most chances are so small that a short series needs no division.
#[inline(always)]
fn is_unlikely(x: f32x4) -> bool {
    x.simd_lt(f32x4::splat(-3.0)).all()
}

/// [`softplus_and_sigmoid`] from `exp(x)`, where that [`is_unlikely`].
#[inline(always)]
fn by_series(odds: f32x4) -> (f32x4, f32x4) {
    let square = odds * odds;
    let series = |[b, c, d, e]: [f32; 4]| odds + square * (odds * c - b + square * (odds * e - d));
    (series([1.0 / 2.0, 1.0 / 3.0, 1.0 / 4.0, 1.0 / 5.0]), series([1.0; 4]))
}

/// `ln(1 + exp(x))` in place. It takes two loops, as the processor overlaps short turns better.
#[inline(always)]
pub fn softplus_each(values: &mut [f32x4]) {
    if is_unlikely(values.iter().fold(f32x4::splat(f32::MIN), |most, &x| most.fast_max(x))) {
        values.iter_mut().for_each(|x| *x = exp(*x));
        values.iter_mut().for_each(|odds| *odds = by_series(*odds).0);
    } else {
        values.iter_mut().for_each(|x| *x = softplus_and_sigmoid(*x).0);
    }
}

/// `ln(1 + exp(x))` and its slope, the sigmoid.
#[inline(always)]
pub fn softplus_and_sigmoid(x: f32x4) -> (f32x4, f32x4) {
    if is_unlikely(x) {
        return by_series(exp(x));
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
