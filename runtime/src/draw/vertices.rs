//! The vertex stage: which vertices run, and what is kept of them.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::clip::{Clipper, Projected};
use super::ports::{PortReader, PortWriter};
use super::vertex_input::Fetch;
use crate::check::current::Group;
use crate::exec::shuffle;

/// How many vertices a thread takes at once.
const VERTICES_PER_JOB: usize = 256;

/// The vertices of some instances, one instance after another.
pub(super) struct Vertices {
    /// The outputs of each.
    words: Vec<f32>,
    stride: usize,
    pub(super) projected: Vec<Projected>,
}

impl Vertices {
    /// Has `shade` run the vertex shader for each of the `indices` in each of the `instances`.
    pub(super) fn shade(
        (indices, instances): (&[u32], Range<u32>),
        (fetch, clipper): (&Fetch, &Clipper),
        stride: usize,
        shade: &dyn Fn(&VertexWork),
    ) -> Self {
        let count = indices.len() * instances.len();
        let (mut words, mut projected) = (vec![0.0; count * stride], vec![Projected::default(); count]);
        let jobs = words.chunks_mut(VERTICES_PER_JOB * stride).zip(projected.chunks_mut(VERTICES_PER_JOB));
        let jobs = jobs.map(Mutex::new).collect();
        shade(&VertexWork { indices, first_instance: instances.start, fetch, clipper, stride, jobs });
        Self { words, stride, projected }
    }

    #[inline(always)]
    pub(super) fn outputs(&self, vertex: usize) -> &[f32] {
        &self.words[vertex * self.stride..(vertex + 1) * self.stride]
    }
}

/// Where a job leaves its vertices.
type Job<'a> = Mutex<(&'a mut [f32], &'a mut [Projected])>;

/// The vertices that are to be shaded.
#[doc(hidden)]
pub struct VertexWork<'a> {
    indices: &'a [u32],
    first_instance: u32,
    fetch: &'a Fetch<'a>,
    clipper: &'a Clipper,
    stride: usize,
    jobs: Vec<Job<'a>>,
}

/// Runs the vertex with this index, as this group.
pub(super) type ShadeVertex<'a> = &'a mut dyn FnMut(u32, Group, &mut PortReader, &mut PortWriter);

impl VertexWork<'_> {
    pub(super) fn jobs(&self) -> u64 {
        self.jobs.len() as u64
    }

    /// `seed` shuffles the job's vertices.
    pub(super) fn run_job(&self, job: u64, seed: Option<u64>, shade: ShadeVertex) {
        let (outputs, projected) = &mut *self.jobs[job as usize].lock().unwrap_or_else(PoisonError::into_inner);
        let (kept, count) = (&self.fetch.kept[..], projected.len() as u64);
        let mut inputs = vec![0.0; kept.len()];
        for place in (0..count).map(|turn| shuffle::nth(seed, count, turn) as usize) {
            let vertex = job as usize * VERTICES_PER_JOB + place;
            let index = self.indices[vertex % self.indices.len()];
            let instance = self.first_instance + (vertex / self.indices.len()) as u32;
            let words = &mut outputs[place * self.stride..(place + 1) * self.stride];
            self.fetch.fetch(index, instance, &mut inputs);
            let mut reader = PortReader { words: &inputs, at: 0, step: 1, kept };
            shade(index, Group::Vertex { index, instance }, &mut reader, &mut PortWriter { words, at: 0, step: 1 });
        }
        for (projected, words) in projected.iter_mut().zip(outputs.chunks_exact(self.stride)) {
            *projected = self.clipper.project_vertex(words);
        }
    }
}
