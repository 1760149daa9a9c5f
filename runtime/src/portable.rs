//! Running a test on many devices, and narrowing a failure down to its cause.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::check::device::{Device, Error, Log, Setting};
use crate::check::options;

/// Names the one device to run on.
const VARIABLE: &str = "SHADER_DEVICE";

/// Runs a whole test on many devices that Vulkan allows, and panics unless it passes on all.
///
/// They differ in the subgroup size, the order of workgroups and of invocations, what unset memory holds,
/// which invocation holds which element of a cooperative matrix, and the order in which a ray meets its candidates.
/// For shaders with the macro option `pedantic` they also fuse products, flush subnormals, and give results
/// that are as far off as Vulkan's table of precisions allows. What the test sets in its [`Options`](crate::Options)
/// isn't varied, nor are the shaders that it runs on threads of its own.
///
/// The panic names the setting that the test depends on, for arithmetic the line too, and the value of the
/// environment variable `SHADER_DEVICE` that repeats just that run.
///
/// ```
/// shader_runtime::assert_portable(|| { /* dispatch, and assert what the shader has written */ });
/// ```
#[track_caller]
pub fn assert_portable(test: impl Fn()) {
    if let Some(text) = std::env::var(VARIABLE).ok().filter(|text| !text.is_empty()) {
        run_openly(&parse(&text), &test);
        return;
    }
    let log = run_openly(&Device::default(), &test);
    let note = (!log.exact_shaders.is_empty()).then(|| {
        let shaders = log.exact_shaders.join(", ");
        format!("the arithmetic of {shaders} is not varied: add `pedantic` to the include_shader!")
    });
    if let Some(note) = &note {
        eprintln!("assert_portable: {note}");
    }
    let matters = |setting: &Setting| match setting {
        Setting::MatrixHolders(_) => log.has_matrices,
        Setting::CandidateOrder(_) => log.has_rays,
        _ => !setting.is_arithmetic() || !log.sites.is_empty(),
    };
    for settings in devices().into_iter().filter(|settings| settings.iter().any(matters)) {
        if let Some(failure) = Failure::on(Device { settings, lines: None }, &test) {
            let note = note.map(|note| format!("\n  note: {note}")).unwrap_or_default();
            panic!("{}{note}", failure.narrowed(&test).describe());
        }
    }
}

/// The settings of each device: first one at a time, and then several.
fn devices() -> Vec<Vec<Setting>> {
    use Setting::*;
    // No device has subgroups of 1 or 2, and Vulkan's Roadmap 2022 rules them out.
    let sizes = [4, 8, 16, 64, 128].map(SubgroupSize);
    // A NaN or -1, and then an ordinary float or a large integer.
    let unset = [u32::MAX, 0x42f6_5579].map(Unset);
    let arithmetic = [Flushed, Fused, Precision(Error::Low), Precision(Error::High), Precision(Error::Mixed)];
    let single = [1, 2, 3]
        .map(MatrixHolders)
        .into_iter()
        .chain((1..=5).map(CandidateOrder))
        .chain(sizes)
        .chain((1..=8).map(Shuffle))
        .chain(unset)
        .chain(arithmetic);
    let mut devices: Vec<_> = single.map(|setting| vec![setting]).collect();
    devices.push(vec![SubgroupSize(4), Shuffle(9), unset[1], Flushed, Fused, Precision(Error::Low)]);
    devices.push(vec![SubgroupSize(16), Shuffle(10), unset[0], Flushed, Fused, Precision(Error::High)]);
    devices
}

fn run(device: &Device, test: &dyn Fn()) -> (std::thread::Result<()>, Log) {
    let _noting = options::note_helpers();
    device.run(|| panic::catch_unwind(AssertUnwindSafe(test)))
}

/// Runs the test, whose own panic is then the caller's.
fn run_openly(device: &Device, test: &dyn Fn()) -> Log {
    let (result, log) = run(device, test);
    result.map_or_else(|payload| panic::resume_unwind(payload), |()| log)
}

thread_local! {
    /// While it is set, this thread's panics aren't printed. It then gets the text of the last.
    static MUTED: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs `body`, and gives what its last panic would have printed. Narrowing fails many times, and only the
/// last of those matters.
fn muted<T>(body: impl FnOnce() -> T) -> (T, String) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| match MUTED.take() {
            Some(_) if cfg!(panic = "unwind") => MUTED.set(Some(info.to_string())),
            _ => print(info),
        }));
    });
    let outer = MUTED.replace(Some(String::new()));
    (body(), MUTED.replace(outer).unwrap_or_default())
}

struct Failure {
    device: Device,
    message: String,
    /// The lines whose arithmetic was varied.
    lines: Vec<String>,
}

impl Failure {
    fn on(device: Device, test: &dyn Fn()) -> Option<Failure> {
        let ((result, log), printed) = muted(|| run(&device, test));
        // Within `catch`, a fault unwinds without the hook.
        let payload = result.err()?.downcast::<String>().map(|text| *text).unwrap_or_default();
        let mut lines = Vec::new();
        for line in log.sites.iter().filter(|(_, is_varied)| *is_varied).map(|(site, _)| site.to_string()) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        Some(Failure { device, message: if printed.contains(&payload) { printed } else { payload }, lines })
    }

    /// A failure with as few of the settings and the lines as it takes.
    fn narrowed(mut self, test: &dyn Fn()) -> Failure {
        for setting in self.device.settings.clone() {
            let settings: Vec<_> = self.device.settings.iter().copied().filter(|&other| other != setting).collect();
            let fewer = (!settings.is_empty()).then(|| Failure::on(Device { settings, lines: None }, test));
            self = fewer.flatten().unwrap_or(self);
        }
        // It tries to do without ever smaller runs of lines, from the last on, since an error shows where it starts.
        let mut count = self.lines.len();
        while count > 1 {
            count = count.div_ceil(2);
            let mut end = self.lines.len();
            while end > 0 && self.lines.len() > 1 {
                let start = end.saturating_sub(count);
                let lines = [&self.lines[..start], &self.lines[end..]].concat();
                let device = Device { lines: Some(lines.clone()), ..self.device.clone() };
                if !lines.is_empty()
                    && let Some(fewer) = Failure::on(device, test)
                {
                    self = Failure { lines, ..fewer };
                }
                end = start;
            }
        }
        self
    }

    fn describe(&self) -> String {
        let settings = &self.device.settings;
        let causes: Vec<_> = settings.iter().map(|&setting| cause(setting)).collect();
        let mut words: Vec<_> = settings.iter().map(Setting::to_string).collect();
        let mut place = String::new();
        if !self.lines.is_empty() {
            place = format!("\n  at {}", self.lines.join(" and "));
            words.extend(self.lines.iter().map(|line| format!("at={line}")));
        }
        let value = words.join(";").replace('\'', r"'\''");
        let thread = std::thread::current();
        let name = thread.name().filter(|&name| name != "main").map(|name| format!(" {name}")).unwrap_or_default();
        format!(
            "the test is not portable: it fails {}{place}\n  to repeat that run: {VARIABLE}='{value}' cargo test{name}\n  there it {}",
            causes.join(", and "),
            if self.message.starts_with("panicked") {
                self.message.clone()
            } else {
                format!("panicked:\n{}", self.message)
            }
        )
    }
}

fn cause(setting: Setting) -> String {
    match setting {
        Setting::SubgroupSize(size) => format!("with a subgroup size of {size}"),
        Setting::Shuffle(_) => "if workgroups and invocations run in another order".into(),
        Setting::Unset(word) => format!("if unset memory and inactive lanes hold {word:#x}"),
        Setting::MatrixHolders(_) => "if other invocations hold the elements of a cooperative matrix".into(),
        Setting::CandidateOrder(_) => "if rays meet their candidates in another order".into(),
        Setting::Fused => "if products are fused with sums, or an `fma` is not".into(),
        Setting::Flushed => "if subnormals are flushed to zero".into(),
        Setting::Precision(_) => "if results have only the precision that Vulkan promises".into(),
    }
}

#[track_caller]
fn parse(text: &str) -> Device {
    let mut device = Device::default();
    for word in text.split(';').map(str::trim) {
        match (word.strip_prefix("at="), word.parse()) {
            (Some(line), _) => device.lines.get_or_insert_default().push(line.into()),
            (_, Ok(setting)) => device.settings.push(setting),
            _ => panic!("{VARIABLE} has `{word}`, which is no setting: copy the value that `assert_portable` gave"),
        }
    }
    device
}
