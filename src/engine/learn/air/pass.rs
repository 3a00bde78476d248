//! The likelihood of AIR (Eq. 8) and its gradient, with four topics to an instruction.
//!
//! What a user feels about an item changes only when a neighbour adopts. So a pair costs one term
//! for each such segment, however many steps it has: sums run forwards for the likelihood and
//! backwards for the gradient. Pairs with no adoption and no exposure share one chance per item.

use super::shard::{Heard, Pair, Shard};
use super::{Point, Sums};
use crate::engine::air::Segment;
use crate::engine::air::lanes::{exp, softplus_and_sigmoid};
use crate::engine::matrix::LogProduct;
use std::array::from_fn;
use wide::f32x4;

/// One value for each topic.
type Row<const N: usize> = [f32x4; N];

#[inline(always)]
fn add<const N: usize>(totals: &mut Row<N>, scale: f32, values: &Row<N>) {
    (0..N).for_each(|at| totals[at] += values[at] * scale);
}

/// In a fixed order, which the library's own reductions do not promise.
#[inline(always)]
fn dot<const N: usize>(one: &Row<N>, other: &Row<N>) -> f32 {
    let sums = (1..N).fold(one[0] * other[0], |sums, at| sums + one[at] * other[at]);
    let [a, b, c, d] = sums.to_array();
    ((a + b) + (c + d)).max(1e-30)
}

fn flat<const N: usize>(rows: impl Iterator<Item = Row<N>>) -> Vec<f32> {
    rows.flatten().flat_map(f32x4::to_array).collect()
}

pub struct Pass<'a, const N: usize> {
    shard: &'a Shard,
    for_gem: bool,
    /// Authority, relevance and interest.
    parameters: Vec<Row<N>>,
    /// A slope and a bend for each row of authority and relevance.
    sums: Vec<[Row<N>; 2]>,
    /// The present pair's, each with its expected adoptions by topic.
    segments: Vec<(Segment, Row<N>)>,
    likelihood: LogProduct,
    log_scale: f64,
    most_heard: usize,
}

impl<'a, const N: usize> Pass<'a, N> {
    const ZERO: Row<N> = [f32x4::ZERO; N];

    pub fn run(shard: &'a Shard, point: &Point) -> Sums {
        let (users, items) = (shard.user_count, shard.item_count);
        let rows = point.values.as_chunks::<4>().0.chunks_exact(N);
        let mut pass = Self {
            shard,
            for_gem: point.for_gem,
            parameters: rows.map(|row| from_fn(|at| f32x4::from_array(row[at]))).collect(),
            sums: vec![[Self::ZERO; 2]; users + items],
            segments: Vec::new(),
            likelihood: LogProduct::ONE,
            log_scale: 0.0,
            most_heard: 0,
        };
        let steps = shard.steps as f32;
        let relevance = &pass.parameters[users..users + items];
        let survivals: Vec<Row<N>> = relevance
            .iter()
            .map(|row| row.map(|x| exp(softplus_and_sigmoid(x).0 * -steps)))
            .collect();
        // For each item, the sum over its idle users of interest over likelihood.
        let mut idle = vec![Self::ZERO; items];
        let (mut shares, mut exposures) = (Vec::new(), &shard.exposures[..]);
        for (&user, pairs) in shard.users.iter().zip(shard.pairs.rows()) {
            let interest = pass.parameters[users + items + user as usize];
            let (mut own, mut survived, mut next) = (Self::ZERO, Self::ZERO, 0);
            for pair in pairs.iter().map(Some).chain([None]) {
                let end = pair.map_or(items, |pair| pair.item as usize);
                for (survival, idle) in survivals[next..end].iter().zip(&mut idle[next..end]) {
                    let likelihood = dot(&interest, survival);
                    pass.likelihood.times(likelihood.into());
                    add(&mut survived, 1.0 / likelihood, survival);
                    add(idle, 1.0 / likelihood, &interest);
                }
                next = end + 1;
                if let Some(pair) = pair.filter(|pair| pair.last > 0) {
                    let heard;
                    (heard, exposures) = exposures.split_at(pair.exposures as usize);
                    add(&mut own, 1.0, &pass.pair(pair, heard, &interest));
                }
            }
            shares.push(from_fn::<_, N, _>(|at| own[at] + interest[at] * survived[at]));
        }
        for item in 0..items {
            let chances = pass.parameters[users + item].map(|x| softplus_and_sigmoid(x).1);
            let expected = from_fn(|at| idle[item][at] * survivals[item][at] * chances[at]);
            add(&mut pass.sums[users + item][0], -steps, &expected);
            add(&mut pass.sums[users + item][1], steps, &expected);
        }
        Sums {
            log_likelihood: pass.likelihood.logarithm() + pass.log_scale,
            slopes: flat(pass.sums.iter().map(|sums| sums[0])),
            bends: flat(pass.sums.iter().map(|sums| sums[1])),
            shares: flat(shares.into_iter()),
            most_weight: 1.0 + pass.most_heard as f32 * shard.influence.scale(pass.most_heard),
        }
    }

    /// Returns the chance of each topic for this pair.
    #[inline(always)]
    fn pair(&mut self, pair: &Pair, heard: &[Heard], interest: &Row<N>) -> Row<N> {
        let (influence, item) = (self.shard.influence, self.shard.user_count + pair.item as usize);
        let relevance = self.parameters[item];
        let (mut authority, mut felt, mut logs) = (Self::ZERO, Self::ZERO, Self::ZERO);
        self.segments.clear();
        self.most_heard = self.most_heard.max(heard.len());
        for segment in influence.segments(heard, |news| news.step.into(), pair.last.into()) {
            if influence.decay {
                authority = Self::ZERO;
            }
            for news in &heard[segment.news.clone()] {
                let fade = influence.fade(segment.first - u32::from(news.step));
                add(&mut authority, fade, &self.parameters[news.source as usize]);
            }
            felt = relevance;
            add(&mut felt, influence.scale(segment.heard), &authority);
            let width = segment.width as f32;
            let expected = from_fn(|at| {
                let (rate, chance) = softplus_and_sigmoid(felt[at]);
                logs[at] -= rate * width;
                chance * width
            });
            self.segments.push((segment, expected));
        }
        let adopted = f32::from(pair.adopted);
        add(&mut logs, adopted, &felt);
        let [a, b, c, d] = logs.into_iter().fold(logs[0], f32x4::fast_max).to_array();
        let most = if a > b { a } else { b };
        let most = [c, d].into_iter().fold(most, |most, log| if log > most { log } else { most });
        let by_topic = logs.map(|log| exp(log - most));
        let likelihood = dot(interest, &by_topic);
        self.likelihood.times(likelihood.into());
        self.log_scale += f64::from(most);
        let shares: Row<N> = from_fn(|at| interest[at] * by_topic[at] * (1.0 / likelihood));

        let (mut for_item, mut later, mut outcome) = ([Self::ZERO; 2], [Self::ZERO; 2], adopted);
        for (segment, expected) in self.segments.iter().rev() {
            let bend: Row<N> = from_fn(|at| shares[at] * expected[at]);
            let slope: Row<N> = from_fn(|at| shares[at] * outcome - bend[at]);
            outcome = 0.0;
            add(&mut for_item[0], 1.0, &slope);
            add(&mut for_item[1], 1.0, &bend);
            if influence.decay {
                later = [Self::ZERO; 2];
            }
            let scale = influence.scale(segment.heard);
            let all_weights = if self.for_gem { 1.0 } else { scale * segment.heard as f32 };
            add(&mut later[0], scale, &slope);
            add(&mut later[1], scale * all_weights, &bend);
            for news in &heard[segment.news.clone()] {
                let fade = influence.fade(segment.first - u32::from(news.step));
                let sums = &mut self.sums[news.source as usize];
                (0..2).for_each(|kind| add(&mut sums[kind], fade, &later[kind]));
            }
        }
        (0..2).for_each(|kind| add(&mut self.sums[item][kind], 1.0, &for_item[kind]));
        shares
    }
}
