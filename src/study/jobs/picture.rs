//! Picks what to draw of a network, and lays it out.

use crate::engine::graph::{Graph, Node};
use crate::engine::layout::{Layout, Point};
use crate::engine::raw;
use crate::engine::select::top_by;
use crate::limits;
use crate::study::crew::Crew;
use crate::study::problem::Outcome;
use crate::study::task::Work;
use crate::study::worker::{Context, Loaded};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MAX_LINES: usize = 60_000;
const MOVES_PER_SLICE: usize = 60_000;
/// A layout that takes longer shows how far it has got, this often.
const PREVIEW_SECONDS: f64 = 0.7;

/// A drawn node's place in [`Shape::dots`].
pub type DotId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Dot {
    pub node: Node,
    pub out_degree: u32,
    pub in_degree: u32,
    /// From 1, or 0 if the network has no groups.
    pub group: u32,
}

/// An arc, or a pair of opposite arcs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Line {
    pub from: DotId,
    pub to: DotId,
    pub one_way: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// In order of node.
    #[serde(with = "raw")]
    pub dots: Vec<Dot>,
    #[serde(with = "raw")]
    pub lines: Vec<Line>,
    /// The lines between the dots, before they were thinned out.
    pub all_lines: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub shape: Arc<Shape>,
    pub positions: Vec<Point>,
}

impl Shape {
    pub fn dot_of(&self, node: Node) -> Option<DotId> {
        self.dots.binary_search_by_key(&node, |dot| dot.node).ok().map(|dot| dot as DotId)
    }
}

/// `saved` is a project's layout.
pub async fn picture(
    crew: &Crew,
    saved: Vec<Point>,
    mut preview: impl FnMut(Picture),
) -> Outcome<Picture> {
    crew.report("Laying out", 0.0);
    let (shape, given) = crew.at_home(Sketch).await?;
    let shape = Arc::new(shape);
    if let Some(positions) = [saved, given.0].into_iter().find(|all| all.len() == shape.dots.len())
    {
        return Ok(Picture { shape, positions });
    }
    let mut previewed = crew.now();
    loop {
        let is_due = crew.now() - previewed > PREVIEW_SECONDS;
        let (share, Positions(positions)) = crew.at_home(Relax { preview: is_due }).await?;
        crew.report("Laying out", share.into());
        let picture = Picture { shape: shape.clone(), positions };
        if share >= 1.0 {
            return Ok(picture);
        }
        if is_due {
            preview(picture);
            previewed = crew.now();
        }
    }
}

/// The drawn nodes in order, and for each node of the network its dot, if it has one.
pub fn dots(loaded: &Loaded) -> (&[Node], Vec<Option<DotId>>) {
    let graph = &loaded.network.graph;
    let drawn = loaded.drawn.get_or_init(|| {
        let in_degrees = graph.in_degrees();
        let links = |node| (graph.out_degree(node) + in_degrees[node as usize] as usize) as f64;
        let mut drawn = top_by(graph.nodes().collect(), limits::DOTS, links);
        drawn.sort_unstable();
        drawn
    });
    let mut dot_of = vec![None; graph.node_count()];
    (0..).zip(drawn).for_each(|(dot, &node)| dot_of[node as usize] = Some(dot));
    (drawn, dot_of)
}

#[derive(Default, Serialize, Deserialize)]
pub struct Positions(#[serde(with = "raw")] pub Vec<Point>);

/// Gives the shape, and the positions if the network has its own. Otherwise starts a layout.
#[derive(Serialize, Deserialize)]
pub struct Sketch;

impl Work for Sketch {
    type Output = (Shape, Positions);

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        let loaded = context.loaded()?;
        let (network, graph) = (&loaded.network, &loaded.network.graph);
        let (drawn, dot_of) = dots(&loaded);
        let mut lines = Vec::new();
        for (from, &node) in (0..).zip(drawn) {
            for &other in graph.neighbours(node) {
                let Some(to) = dot_of[other as usize] else { continue };
                let one_way = graph.find_arc(other, node).is_none();
                if one_way || from < to {
                    lines.push(Line { from, to, one_way: one_way.into() });
                }
            }
        }
        let positions = match &network.positions {
            Some(given) => drawn.iter().map(|&node| given[node as usize]).collect(),
            None => {
                let edges = lines.iter().map(|line| (line.from, line.to));
                context.start_session(Layout::new(&Graph::from_edges(drawn.len(), edges)));
                Vec::new()
            }
        };
        let in_degrees = graph.in_degrees();
        let dot = |&node: &Node| Dot {
            node,
            out_degree: graph.out_degree(node) as u32,
            in_degree: in_degrees[node as usize],
            group: network.groups.as_ref().map_or(0, |groups| groups[node as usize] + 1),
        };
        let shape = Shape {
            dots: drawn.iter().map(dot).collect(),
            all_lines: lines.len(),
            lines: thinned(lines, MAX_LINES),
        };
        Ok((shape, Positions(positions)))
    }
}

/// At most `most` items, evenly spaced.
pub fn thinned<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let stride = items.len().div_ceil(most).max(1);
    items.into_iter().step_by(stride).collect()
}

#[derive(Serialize, Deserialize)]
pub struct Relax {
    preview: bool,
}

impl Work for Relax {
    /// The share done, and the positions if it is finished or a preview was asked for.
    type Output = (f32, Positions);

    fn run(self, context: &mut Context) -> Outcome<Self::Output> {
        context.with_session(|layout: &mut Layout| {
            let share = layout.advance(MOVES_PER_SLICE);
            let positions = (self.preview || share >= 1.0).then(|| Positions(layout.positions()));
            (share, positions.unwrap_or_default())
        })
    }
}
