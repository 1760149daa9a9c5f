//! Allowing a check's faults at one *place*: a line, a variable or a function.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Check, Options, Site, Source};

/// The places that a module has, and those that its translation allows.
#[doc(hidden)]
#[derive(Debug, PartialEq, Eq)]
pub struct Outline {
    /// Of its functions, variables and fields, sorted.
    pub names: &'static [&'static str],
    /// Each file, with the first and the last line of each run of lines that have code.
    pub lines: &'static [(&'static str, &'static [(u32, u32)])],
    pub allowed: &'static [(Check, &'static str)],
    /// Whether `assert_portable` can vary its arithmetic.
    pub varies_arithmetic: bool,
}

impl Outline {
    fn has(&self, place: &str) -> bool {
        match as_line(place) {
            Some((file, line)) => self.lines.iter().any(|(name, runs)| {
                is_same_file(file, name) && runs.iter().any(|&(first, last)| (first..=last).contains(&line))
            }),
            None => place.split('.').all(|name| self.names.binary_search(&name).is_ok()),
        }
    }
}

fn as_line(place: &str) -> Option<(&str, u32)> {
    let (file, line) = place.rsplit_once(':')?;
    Some((file, line.parse().ok()?))
}

/// Either name may have more of the folders than the other.
fn is_same_file(a: &str, b: &str) -> bool {
    a.rsplit('/').zip(b.rsplit('/')).all(|(a, b)| a == b)
}

/// Whether `place` names the site's line or its function, or `variable` or some of its parts: `work.parts`
/// is also named by `work` and by `parts`.
fn covers(place: &str, site: &Site, variable: &str) -> bool {
    if let Some((file, line)) = as_line(place) {
        return site.line_number() == Some(line) && is_same_file(file, site.source.name);
    }
    let is_whole_name = |(start, _): (usize, &str)| {
        let (before, after) = (&variable[..start], &variable[start + place.len()..]);
        (before.is_empty() || before.ends_with(['.', ']'])) && (after.is_empty() || after.starts_with(['.', '[']))
    };
    !place.is_empty() && (place == site.function || variable.match_indices(place).any(is_whole_name))
}

/// Whether the translation or the current options allow this fault.
pub(crate) fn is_allowed(check: Check, variable: &str, site: &Site) -> bool {
    any_place(check, site.source, |place| covers(place, site, variable))
}

/// Whether `check` is allowed anywhere.
pub(crate) fn is_allowed_somewhere(check: Check, source: &Source) -> bool {
    any_place(check, source, |_| true)
}

fn any_place(check: Check, source: &Source, test: impl Fn(&str) -> bool) -> bool {
    let translated = source.outline.map_or(&[][..], |outline| outline.allowed);
    translated.iter().any(|&(own, place)| own == check && test(place))
        || Options::with_current(|options| options.allowances.iter().any(|it| it.check == check && test(&it.place)))
}

/// One call of [`Options::allow`].
#[derive(Clone, Debug)]
pub(super) struct Allowance {
    check: Check,
    place: Arc<str>,
    /// Set within a scope, where several shaders may run and only one needs to have the place.
    search: Option<Arc<Search>>,
}

#[derive(Debug, Default)]
struct Search {
    was_missed: AtomicBool,
    was_found: AtomicBool,
}

impl Allowance {
    pub(super) fn new(check: Check, place: &str) -> Self {
        Self { check, place: place.into(), search: None }
    }

    /// Puts off the complaint about an unknown place until [`Self::end_scope`]. Returns `false` if an outer
    /// scope has done that already.
    pub(super) fn begin_scope(&mut self) -> bool {
        let is_new = self.search.is_none();
        self.search.get_or_insert_default();
        is_new
    }

    #[track_caller]
    pub(super) fn end_scope(&self) {
        if self.is_missing() {
            panic!("{}", self.complaint("the shaders that ran"));
        }
    }

    /// Panics if the shader lacks the place, or within a scope notes whether it does.
    #[track_caller]
    pub(super) fn look_in(&self, source: &Source) {
        // Code from version 0.1.0 lists no places, and C searches its own.
        let is_there = || source.outline.is_none_or(|outline| outline.names.is_empty() || outline.has(&self.place));
        match &self.search {
            Some(search) if search.was_found.load(Relaxed) => {}
            Some(search) => if is_there() { &search.was_found } else { &search.was_missed }.store(true, Relaxed),
            None => assert!(is_there(), "{}", self.complaint(source.name)),
        }
    }

    fn is_missing(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.was_missed.load(Relaxed) && !search.was_found.load(Relaxed))
    }

    fn complaint(&self, shader: &str) -> String {
        format!(
            "the options allow Check::{:?} at {:?}, which names nothing in {shader}: \
             give a line that has code, as in \"blur.comp:48\", or the name of a variable or a function",
            self.check, self.place
        )
    }
}

/// The complaint about a place that was probably meant to allow a fault of `check`. The fault ends the scope
/// before that can complain.
pub(super) fn near_miss(check: Check, source: &Source) -> Option<String> {
    Options::with_current(|options| {
        let missing = options.allowances.iter().find(|it| it.check == check && it.is_missing());
        missing.map(|allowance| allowance.complaint(source.name))
    })
}

/// The narrowest place that allows a fault, if it has one.
pub(crate) fn place_of(site: &Site, variable: &str) -> Option<String> {
    match site.line_number() {
        Some(_) => Some(site.to_string()),
        None => [variable.split('[').next()?, site.function].into_iter().find(|name| !name.is_empty()).map(Into::into),
    }
}
