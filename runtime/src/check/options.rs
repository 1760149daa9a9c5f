//! How a shader is run, and which checks are on.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::allow::Allowance;
use super::device::{self, Setting};
use super::{Check, Source, trace};

/// The largest subgroup: a ballot has 128 bits.
pub(super) const MAX_SUBGROUP_SIZE: u32 = 128;

const DEFAULT_SUBGROUP_SIZE: u32 = 32;

/// How a shader is run, and which checks are on.
///
/// Pass it to an entry point's `_with` method, or use [`scope`](Self::scope) around any call.
///
/// ```
/// use shader_runtime::{Check, Options};
///
/// let options = Options::new().subgroup_size(8).shuffle(1).enable(Check::BufferRace);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    /// `None` leaves it to the device.
    pub(crate) subgroup_size: Option<u32>,
    /// `None` is one thread for scalar code, and all cores for lanes.
    pub(crate) threads: Option<usize>,
    pub(crate) shuffle: Option<u64>,
    /// `None` uses lanes if they can run, and otherwise scalar code.
    pub(crate) lanes: Option<bool>,
    pub(crate) base_workgroup: [u32; 3],
    loop_limit: Option<u64>,
    /// The checks that were switched on, and those that were switched off, as bits.
    enabled: u64,
    disabled: u64,
    robust_buffers: bool,
    pub(super) allowances: Vec<Allowance>,
}

thread_local! {
    static CURRENT: RefCell<Options> = const { RefCell::new(Options::new()) };
    /// The [`INSTRUMENTED`] checks that `CURRENT` asks for, as bits. Every function that a test can call
    /// reads them on entry, and reading them through the `RefCell` instead makes small functions much
    /// slower.
    static ASKED: Cell<u64> = const { Cell::new(0) };
}

/// The checks that work only if the translator has added code for them, each with the macro option that
/// does so.
const INSTRUMENTED: [(Check, &str); 14] = [
    (Check::Undefined, "`strict` or `checks(undefined)`"),
    (Check::Nan, "`strict` or `checks(nan)`"),
    (Check::Uninitialized, "`strict` or `checks(uninitialized)`"),
    (Check::LoopLimit, "`loop_limit = N`"),
    (Check::AtomicOrder, "`pedantic` or `checks(atomic_order)`"),
    (Check::NonUniformBarrier, "`pedantic` or `checks(non_uniform_barrier)`"),
    (Check::InactiveLane, "`pedantic` or `checks(inactive_lane)`"),
    (Check::NonUniformIndex, "`pedantic` or `checks(non_uniform_index)`"),
    (Check::UninitializedGlobal, "`pedantic` or `checks(uninitialized_global)`"),
    (Check::UninitializedInLoop, "`pedantic` or `checks(uninitialized_in_loop)`"),
    (Check::NanFromInfinity, "`pedantic` or `checks(nan_from_infinity)`"),
    (Check::NegativeRemainder, "`pedantic` or `checks(negative_remainder)`"),
    (Check::BindingConflict, "`pedantic` or `checks(binding_conflict)`"),
    (Check::NonUniformMatrix, "`pedantic` or `checks(non_uniform_matrix)`"),
];

/// The bit of `ASKED` that sends each call of a helper to [`Options::require_fit`]: the options allow places,
/// a device is being tried, or an invocation is traced.
const EVERY_HELPER: u64 = 1 << 63;

/// How many scopes and runs, on all threads, ask for an [`INSTRUMENTED`] check. It is usually zero, and
/// then [`require_checks`] skips the thread-local, whose access takes several calls in a debug build.
static ASKING: AtomicU32 = AtomicU32::new(0);

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// Subgroups of 32, everything in order, the default checks and those that the macro asked for.
    pub const fn new() -> Self {
        Self {
            subgroup_size: None,
            threads: None,
            shuffle: None,
            lanes: None,
            base_workgroup: [0; 3],
            loop_limit: None,
            enabled: 0,
            disabled: 0,
            robust_buffers: false,
            allowances: Vec::new(),
        }
    }

    /// The options of the innermost [`scope`](Self::scope) on this thread, or else the defaults.
    pub fn current() -> Self {
        Self::with_current(Self::clone)
    }

    /// Sets the number of invocations in a subgroup. Fragment shaders, and others with derivatives or
    /// quad operations, get at least 4, as on every device.
    ///
    /// # Panics
    ///
    /// Unless `size` is a power of two from 1 to 128.
    #[track_caller]
    pub fn subgroup_size(mut self, size: u32) -> Self {
        assert!(
            size.is_power_of_two() && size <= MAX_SUBGROUP_SIZE,
            "the subgroup size must be a power of two from 1 to {MAX_SUBGROUP_SIZE}, not {size}"
        );
        self.subgroup_size = Some(size);
        self
    }

    /// Spreads workgroups and pixels over `count` threads; 0 means one for each core.
    ///
    /// The default is one thread, or all cores with lanes. With several, the order of atomics
    /// differs from run to run.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Some(count);
        self
    }

    /// With `true`, `dispatch`, `render` and a draw's fragments run in SIMD lanes, or panic and say why they can't. With
    /// `false` they run scalar code.
    ///
    /// By default they take lanes whenever they can: the shader has the macro option `lanes`, the
    /// build has no debug assertions, and nothing is asked for that only scalar code does.
    pub fn lanes(mut self, lanes: bool) -> Self {
        self.lanes = Some(lanes);
        self
    }

    /// Runs workgroups, and the invocations in each, in an order that `seed` picks.
    ///
    /// A result that changes with the seed depends on an order that no GPU promises.
    pub fn shuffle(mut self, seed: u64) -> Self {
        self.shuffle = Some(seed);
        self
    }

    /// Starts workgroup ids at `base`, as `vkCmdDispatchBase` does, to run a slice of a dispatch.
    pub fn base_workgroup(mut self, base: [u32; 3]) -> Self {
        self.base_workgroup = base;
        self
    }

    /// Switches a check on.
    pub fn enable(mut self, check: Check) -> Self {
        self.enabled |= check.bit();
        self.disabled &= !check.bit();
        self
    }

    /// Switches a check off.
    pub fn disable(mut self, check: Check) -> Self {
        self.disabled |= check.bit();
        self.enabled &= !check.bit();
        self
    }

    /// Switches on buffer races, uninitialized reads, texel ranges, undefined results and NaNs.
    ///
    /// Some of them are compiled in, so the shader needs the macro option `strict` too.
    pub fn strict(self) -> Self {
        Check::STRICT.into_iter().fold(self, Self::enable)
    }

    /// Switches on [`strict`](Self::strict), and the checks for all else that Vulkan leaves undefined.
    /// Later versions add to them. The shader needs the macro option `pedantic` too.
    pub fn pedantic(self) -> Self {
        Check::PEDANTIC.into_iter().fold(self.strict(), Self::enable)
    }

    /// Allows the faults of `check` at one place: the shader goes on there as it does with the check off.
    ///
    /// The place is a line, such as `"sort.comp:48"`, or a variable or a function by its name in the source.
    /// A race is allowed if the place has either of its accesses.
    ///
    /// A run panics if its shader has no such place. A [`scope`](Self::scope) may run several shaders, and
    /// panics at its end if none had it.
    pub fn allow(mut self, check: Check, place: impl AsRef<str>) -> Self {
        self.allowances.push(Allowance::new(check, place.as_ref()));
        self
    }

    /// With `true`, behaves as a device with the feature `robustBufferAccess`: an access outside a uniform,
    /// storage or texel buffer is no fault. Other arrays are still checked.
    pub fn robust_buffers(mut self, robust: bool) -> Self {
        self.robust_buffers = robust;
        self
    }

    /// Switches off every check, the default ones too.
    pub fn unchecked(mut self) -> Self {
        (self.enabled, self.disabled) = (0, !0);
        self
    }

    /// With `true`, switches [`Check::Bounds`] off, for every array. A device spares only buffers, as
    /// [`robust_buffers`](Self::robust_buffers) does.
    pub fn robust_buffer_access(self, robust: bool) -> Self {
        if robust { self.disable(Check::Bounds) } else { self.enable(Check::Bounds) }
    }

    /// Replaces the limit of the macro option `loop_limit`, which the shader must have.
    pub fn loop_limit(mut self, iterations: u64) -> Self {
        self.loop_limit = Some(iterations);
        self.enable(Check::LoopLimit)
    }

    /// Runs `body` with these options as the thread's current ones: helpers that it calls, and
    /// entry points without `_with`, follow them. One that lacks a check which they ask for panics.
    #[track_caller]
    pub fn scope<T>(&self, body: impl FnOnce() -> T) -> T {
        let mut options = self.clone();
        let own: Vec<_> = options.allowances.iter_mut().filter_map(|it| it.begin_scope().then(|| it.clone())).collect();
        let hears_of_helpers = !self.allowances.is_empty() || device::is_tried() || trace::is_tracing();
        let _restore = options.enter_asking(if hears_of_helpers { EVERY_HELPER } else { 0 });
        let result = body();
        for allowance in own {
            allowance.end_scope();
        }
        result
    }

    /// Makes these the current options of a run, which has searched its shader for the allowed places.
    pub(crate) fn enter(&self) -> Restore {
        self.clone().enter_asking(0)
    }

    /// Makes these the current options for good.
    #[cfg(feature = "foreign")]
    pub(crate) fn make_current(self) {
        CURRENT.set(self);
    }

    fn enter_asking(self, more: u64) -> Restore {
        let asked = self.asked() | more;
        if asked != 0 {
            ASKING.fetch_add(1, Relaxed);
        }
        Restore { outer: CURRENT.replace(self), outer_asked: ASKED.replace(asked) }
    }

    /// The number of invocations in a subgroup, unless the shader needs more.
    pub(crate) fn chosen_subgroup_size(&self) -> u32 {
        let of_device = || device::setting(|it| if let Setting::SubgroupSize(size) = it { Some(size) } else { None });
        self.subgroup_size.or_else(of_device).unwrap_or(DEFAULT_SUBGROUP_SIZE)
    }

    /// How many threads scalar code may use.
    pub(crate) fn scalar_threads(&self) -> usize {
        match self.threads {
            Some(0) => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads.unwrap_or(1),
        }
    }

    /// The seed of the order in which invocations run. A trace always has the plain order.
    pub(crate) fn chosen_shuffle(&self) -> Option<u64> {
        let of_device = || device::setting(|it| if let Setting::Shuffle(seed) = it { Some(seed) } else { None });
        self.shuffle.or_else(of_device).filter(|_| !trace::is_tracing())
    }

    /// Whether this thread's current options have [`Self::robust_buffers`].
    pub(crate) fn has_robust_buffers() -> bool {
        Self::with_current(|options| options.robust_buffers)
    }

    fn asked(&self) -> u64 {
        INSTRUMENTED.iter().fold(0, |bits, (check, _)| bits | self.enabled & check.bit())
    }

    pub(crate) fn with_current<T>(read: impl FnOnce(&Options) -> T) -> T {
        CURRENT.with_borrow(read)
    }

    pub(crate) fn is_on(&self, check: Check, source: &Source) -> bool {
        let on = const { Check::bits(&Check::DEFAULTS) } | source.checks | self.enabled;
        on & !self.disabled & check.bit() != 0
    }

    /// Whether `check` is on because these options or the macro name it, and not just by default.
    #[cfg(feature = "lanes")]
    pub(crate) fn asks_for(&self, check: Check, source: &Source) -> bool {
        (source.checks | self.enabled) & !self.disabled & check.bit() != 0
    }

    /// Panics if the options demand lanes. It is called by runs that have only scalar code.
    #[track_caller]
    pub(crate) fn refuse_lanes(&self, source: &Source) {
        if let Some(check) = Check::PEDANTIC.iter().find(|check| source.checks & check.bit() != 0) {
            assert!(self.lanes != Some(true), "the options ask for lanes, but only scalar code has Check::{check:?}");
        }
        assert!(
            self.lanes != Some(true) || !source.is_traced,
            "the options ask for lanes, but only scalar code has `trace`"
        );
        assert!(
            self.lanes != Some(true),
            "the options ask for lanes, but {} was translated without them: add `lanes` to its include_shader!",
            source.name
        );
    }

    /// Refuses a run that asks for a check which the translation left out, since the run would
    /// pass without having been checked, or that allows a place which the shader lacks.
    #[track_caller]
    pub(crate) fn require_fit(&self, source: &Source) {
        let missing = self.asked() & !source.checks;
        if missing != 0 {
            refuse(missing, source);
        }
        for allowance in &self.allowances {
            allowance.look_in(source);
        }
        device::note(source);
        trace::require_option(source);
    }
}

/// Has the trace, or the device that is being tried, hear of the helpers that are called, until the result is dropped.
pub(crate) fn note_helpers() -> Restore {
    Options::current().enter_asking(EVERY_HELPER)
}

/// Panics about the first of the `missing` checks. As it never returns, its callers save no registers for it.
#[cold]
fn refuse(missing: u64, source: &Source) -> ! {
    let first = INSTRUMENTED.iter().find(|(check, _)| missing & check.bit() != 0);
    let (check, macro_option) = first.expect("only instrumented checks can be missing");
    panic!(
        "the options ask for Check::{check:?}, but {} was translated without it: \
         add {macro_option} to its include_shader!",
        source.name
    );
}

/// Puts the outer options back when it is dropped.
pub(crate) struct Restore {
    outer: Options,
    outer_asked: u64,
}

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.with_borrow_mut(|current| std::mem::swap(current, &mut self.outer));
        if ASKED.replace(self.outer_asked) != 0 {
            ASKING.fetch_sub(1, Relaxed);
        }
    }
}

/// Generated code calls it first in each function that a test can call. It panics if the current options
/// ask for a check that the translation left out.
///
/// It isn't `inline(always)`: inlined in a debug build, it makes gdb stop twice on the function's first line.
#[inline]
pub fn require_checks(source: &Source) {
    if crate::direct::load(&ASKING) == 0 {
        return;
    }
    if ASKED.get() & !source.checks != 0 {
        require_fit(source);
    }
}

#[cold]
#[inline(never)]
fn require_fit(source: &Source) {
    Options::with_current(|options| options.require_fit(source));
}

/// How many iterations a loop may run: as the current options say, or else `default`.
pub fn loop_limit(default: u64) -> u64 {
    Options::with_current(|options| match options.disabled & Check::LoopLimit.bit() {
        0 => options.loop_limit.unwrap_or(default),
        _ => u64::MAX,
    })
}
