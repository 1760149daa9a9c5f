//! The device that `assert_portable` is trying: the choices that Vulkan leaves to an implementation.

use std::cell::RefCell;
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Site, Source};

/// One way in which a device differs from the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    SubgroupSize(u32),
    /// The seed of `Options::shuffle`.
    Shuffle(u64),
    /// Each word of workgroup memory that nothing has written, and of a value from an inactive lane.
    Unset(u32),
    /// Which invocation holds which element of a cooperative matrix, as the number of a pattern.
    MatrixHolders(usize),
    /// The order in which a ray meets its candidates: 1 is the furthest first, and others are seeds.
    CandidateOrder(u64),
    Fused,
    Flushed,
    Precision(Error),
}

/// To which side results are off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Error {
    Low,
    High,
    /// It depends on the result's bits.
    Mixed,
}

impl Setting {
    pub(crate) fn is_arithmetic(self) -> bool {
        matches!(self, Setting::Fused | Setting::Flushed | Setting::Precision(_))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Setting::SubgroupSize(size) => write!(f, "subgroup_size={size}"),
            Setting::Shuffle(seed) => write!(f, "shuffle={seed}"),
            Setting::Unset(word) => write!(f, "unset={word:#x}"),
            Setting::MatrixHolders(pattern) => write!(f, "matrix_holders={pattern}"),
            Setting::CandidateOrder(order) => write!(f, "candidate_order={order}"),
            Setting::Fused => f.write_str("products=fused"),
            Setting::Flushed => f.write_str("subnormals=flushed"),
            Setting::Precision(Error::Low) => f.write_str("precision=low"),
            Setting::Precision(Error::High) => f.write_str("precision=high"),
            Setting::Precision(Error::Mixed) => f.write_str("precision=mixed"),
        }
    }
}

impl FromStr for Setting {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let is_size = |size: &u32| size.is_power_of_two() && *size <= super::options::MAX_SUBGROUP_SIZE;
        let setting = match text.split_once('=').ok_or(())? {
            ("subgroup_size", size) => size.parse().ok().filter(is_size).map(Setting::SubgroupSize),
            ("shuffle", seed) => seed.parse().ok().map(Setting::Shuffle),
            ("matrix_holders", pattern) => pattern.parse().ok().filter(|&it| it < 4).map(Setting::MatrixHolders),
            ("candidate_order", order) => order.parse().ok().map(Setting::CandidateOrder),
            ("unset", word) => u32::from_str_radix(word.trim_start_matches("0x"), 16).ok().map(Setting::Unset),
            _ => [Error::Low, Error::High, Error::Mixed]
                .map(Setting::Precision)
                .into_iter()
                .chain([Setting::Fused, Setting::Flushed])
                .find(|setting| setting.to_string() == text),
        };
        setting.ok_or(())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Device {
    pub(crate) settings: Vec<Setting>,
    /// The lines whose arithmetic is varied, as a fault names them. `None` is all.
    pub(crate) lines: Option<Vec<String>>,
}

/// What has run on a device.
#[derive(Default)]
pub(crate) struct Log {
    /// The sites whose arithmetic can be varied, in the order of their first use, and whether it is.
    pub(crate) sites: Vec<(&'static Site, bool)>,
    /// The shaders that have none, since they lack `pedantic`.
    pub(crate) exact_shaders: Vec<&'static str>,
    pub(crate) has_matrices: bool,
    pub(crate) has_rays: bool,
}

thread_local! {
    /// Runs stay on this thread while it is set.
    static CURRENT: RefCell<Option<(Device, Log)>> = const { RefCell::new(None) };
}

/// How many threads are trying a device. It is usually zero, which spares each operation the thread-local.
static TRYING: AtomicUsize = AtomicUsize::new(0);

impl Device {
    /// Runs `body`, which must not unwind, on this device.
    pub(crate) fn run<T>(&self, body: impl FnOnce() -> T) -> (T, Log) {
        let outer = CURRENT.replace(Some((self.clone(), Log::default())));
        TRYING.fetch_add(1, Relaxed);
        let result = body();
        TRYING.fetch_sub(1, Relaxed);
        (result, CURRENT.replace(outer).map(|(_, log)| log).unwrap_or_default())
    }
}

#[inline]
pub(crate) fn is_tried() -> bool {
    TRYING.load(Relaxed) != 0 && CURRENT.with_borrow(Option::is_some)
}

/// What `pick` gives for the first of the current device's settings that it accepts.
pub(crate) fn setting<T>(pick: impl Fn(Setting) -> Option<T>) -> Option<T> {
    if TRYING.load(Relaxed) == 0 {
        return None;
    }
    CURRENT.with_borrow(|current| current.as_ref()?.0.settings.iter().copied().find_map(pick))
}

pub(crate) fn has(wanted: Setting) -> bool {
    setting(|setting| (setting == wanted).then_some(())).is_some()
}

/// What each word holds that nothing has written.
pub(crate) fn unset_word() -> u32 {
    setting(|setting| if let Setting::Unset(word) = setting { Some(word) } else { None }).unwrap_or(0)
}

/// The pattern by which invocations hold the elements of cooperative matrices.
#[inline]
pub(crate) fn matrix_holders() -> usize {
    if !is_tried() {
        return 0;
    }
    CURRENT.with_borrow_mut(|current| current.iter_mut().for_each(|(_, log)| log.has_matrices = true));
    setting(|setting| if let Setting::MatrixHolders(pattern) = setting { Some(pattern) } else { None }).unwrap_or(0)
}

/// A mask that turns the order of some siblings in an acceleration structure around. It is usually zero.
#[cfg(feature = "ray-tracing")]
#[inline]
pub(crate) fn candidate_order() -> u32 {
    if !is_tried() {
        return 0;
    }
    CURRENT.with_borrow_mut(|current| current.iter_mut().for_each(|(_, log)| log.has_rays = true));
    let mask = setting(|setting| match setting {
        Setting::CandidateOrder(1) => Some(u32::MAX),
        Setting::CandidateOrder(seed) => Some(crate::scramble::scramble(seed) as u32),
        _ => None,
    });
    mask.unwrap_or(0)
}

/// Notes that code from `source` runs.
pub(crate) fn note(source: &Source) {
    if is_tried() && !source.outline.is_some_and(|outline| outline.varies_arithmetic) {
        CURRENT.with_borrow_mut(|current| {
            let names = current.iter_mut().map(|(_, log)| &mut log.exact_shaders);
            names.filter(|names| !names.contains(&source.name)).for_each(|names| names.push(source.name));
        });
    }
}

/// Whether the current device varies the arithmetic at `site`.
#[inline]
pub(crate) fn varies(site: &'static Site) -> bool {
    TRYING.load(Relaxed) != 0 && CURRENT.with_borrow_mut(|current| current.as_mut().is_some_and(|it| look_up(it, site)))
}

fn look_up((device, log): &mut (Device, Log), site: &'static Site) -> bool {
    if let Some(&(_, is_varied)) = log.sites.iter().rfind(|(known, _)| std::ptr::eq(*known, site)) {
        return is_varied;
    }
    let is_varied = device.settings.iter().any(|setting| setting.is_arithmetic())
        && device.lines.as_ref().is_none_or(|lines| lines.contains(&site.to_string()));
    log.sites.push((site, is_varied));
    is_varied
}
