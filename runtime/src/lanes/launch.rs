//! Choosing lanes and their instruction set, and sharing work among threads.

use super::simd;
use crate::check::{self, Check, Options};
use crate::draw::fragments::{Fragments, Shade};
use crate::exec::Info;
use crate::exec::program::{Program, frame_bytes};
use crate::memory::device;
use crate::threads::jobs::{Jobs, distribute};
use crate::threads::{StackSize, fiber};

/// Whether the processor has AVX-512, and the environment doesn't forbid it.
#[cfg(target_arch = "x86_64")]
pub fn uses_avx512() -> bool {
    const VARIABLE: &str = "SHADER_AVX512";
    let is_allowed = match std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
        Some(value) if value == "0" => false,
        Some(value) if value != "1" => panic!("{VARIABLE} must be 0 or 1, not `{}`", value.display()),
        _ => true,
    };
    is_allowed && !cfg!(portable_lanes) && simd::avx512::is_available()
}

/// Whether to run in lanes. It panics if the options demand lanes and they can't run.
#[track_caller]
pub(super) fn use_lanes(is_compiled: bool, info: &Info, options: &Options) -> bool {
    const SCALAR_CHECKS: [Check; 4] =
        [Check::WorkgroupRace, Check::BarrierDivergence, Check::BufferRace, Check::Uninitialized];
    let mut scalar_checks = SCALAR_CHECKS.into_iter().chain(Check::PEDANTIC);
    let obstacle = if options.lanes == Some(false) {
        return false;
    } else if !is_compiled {
        "this build has debug assertions: use --release, or set `debug-assertions = false`".to_owned()
    } else if !simd::baseline::is_available() {
        "this processor has neither AVX2 nor NEON".to_owned()
    } else if options.shuffle.is_some() {
        "only scalar code can shuffle invocations".to_owned()
    } else if options.lanes.is_none() && check::device::is_tried() {
        return false;
    } else if let Some(check) = scalar_checks.find(|&check| options.asks_for(check, info.source)) {
        format!("only scalar code has Check::{check:?}")
    } else {
        return true;
    };
    assert!(options.lanes.is_none(), "the options ask for lanes, but {obstacle}");
    false
}

/// Distributes `count` jobs among rayon's threads.
pub(super) fn in_parallel(count: u64, options: &Options, work: &(dyn Fn(&Jobs) + Sync)) {
    let on_pool = |threads, work: &(dyn Fn() + Sync)| {
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    };
    let threads = options.threads.filter(|&threads| threads != 0).unwrap_or_else(rayon::current_num_threads);
    let threads = if check::needs_one_thread() { 1 } else { threads };
    distribute(count, threads, on_pool, &|jobs| {
        let _entered = (options.enter(), device::HandleCache::enter());
        work(jobs);
    });
}

/// The stack size for a gang of this `width`: the scalar estimate for each lane. That is generous, as it is for a debug
/// build with a slot for every intermediate value.
///
/// The spare bytes are for lanes that are built without optimisation. The runtime's frames then take megabytes, and each
/// load that is inlined some 6 kB for each lane.
pub(super) fn gang_stack<P: Program>(width: usize) -> StackSize {
    let spare_per_lane = (P::LANE_OPERATIONS.min(30_000) * 512 + (768 << 10)).next_power_of_two();
    StackSize { frames: frame_bytes::<P>().saturating_mul(width).min(512 << 20), spare: width * spare_per_lane }
}

/// Runs `body` on a stack of its own, since a thread's may be too small for a gang.
pub(super) fn on_own_stack(size: StackSize, body: &dyn Fn()) {
    fiber::with_fibers(1, size, &|_| body(), |fibers| _ = fibers.resume(0));
}

/// The fixed stages, with the instructions of lanes. They give the same bits as without.
pub(super) fn draw_bands(fragments: &Fragments, jobs: &Jobs, shade: Shade) {
    let mut scratch = fragments.scratch();
    jobs.for_each(|band| {
        simd::baseline::outlined(
            #[inline(always)]
            || fragments.draw_band_inlined::<true>(band, &mut scratch, shade),
        );
    });
}
