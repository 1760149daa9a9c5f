//! What the runner's generated programs share. Each runs one case, named on its command line.

use std::process::ExitCode;

use shader_runtime::Frame;
use shader_runtime::math::{Vector2, Vector3, Vector4, f16};

use crate::{Case, Result, compare};

/// Runs a case of one entry point, and compares the outputs.
pub type Driver = fn(&Case) -> Result;

/// The argument with which faults are no failure. Each is then a line of standard error, after [`FAULT`].
pub const LIST_FAULTS: &str = "--list-faults";
/// Starts the report of a fault.
pub const FAULT: &str = "fault: ";

/// `PROGRAM DRIVER CASE.json [--list-faults]`. A failure is the last line of standard error.
pub fn serve(drivers: &[(&str, Driver)]) -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let run = || {
        let [name, path, flags @ ..] = &arguments[..] else { return Err("expected a driver and a case".into()) };
        let (_, driver) = drivers.iter().find(|driver| name == driver.0).ok_or("there is no such driver")?;
        let case = Case::load(path.as_ref())?;
        if flags.is_empty() {
            return shader_runtime::catch(|| driver(&case)).map_err(|fault| format!("{FAULT}{fault}"))?;
        }
        let mut outcome = Err("a fault has ended the run".into());
        for fault in shader_runtime::collect_faults(|| outcome = driver(&case)) {
            eprintln!("{FAULT}{:?}: {}", fault.check(), one_line(&fault.summary()));
        }
        outcome
    };
    std::panic::set_hook(Box::new(|panic| eprintln!("{}", one_line(&panic.to_string()))));
    // The case runs on a thread with the default stack size, as a user's test does.
    match std::thread::scope(|scope| scope.spawn(run).join()) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(problem)) => eprintln!("{}", one_line(&problem)),
        Err(_) => {}
    }
    ExitCode::FAILURE
}

/// `text` without its line breaks.
pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

/// A fragment output, as the 32-bit channels of an attachment.
pub trait Channels: Copy {
    /// Overwrites as many channels as it has components.
    fn put(self, channels: &mut [u32]);
}

macro_rules! channels {
    ($($($scalar:ty),+ => |$value:ident| $bits:expr;)+) => {$($(
        impl Channels for $scalar {
            #[allow(clippy::useless_conversion)]
            fn put(self, channels: &mut [u32]) {
                let $value = self;
                channels[0] = $bits;
            }
        }
    )+)+};
    ($($vector:ident)+) => {$(
        impl<T: Channels> Channels for $vector<T> {
            fn put(self, channels: &mut [u32]) {
                self.to_array().into_iter().enumerate().for_each(|(i, component)| component.put(&mut channels[i..]));
            }
        }
    )+};
}

channels! {
    f16, f32 => |value| f32::from(value).to_bits();
    f64 => |value| (value as f32).to_bits();
    i8, i16, i32, i64 => |value| i64::from(value) as u32;
    u8, u16, u32, u64 => |value| u64::from(value) as u32;
}
channels!(Vector2 Vector3 Vector4);

/// Compares a render with the case's attachments. `put` writes a pixel's outputs at a location.
pub fn verify_frame<Output>(case: &Case, frame: &Frame<Output>, put: fn(&Output, u32, &mut [u32; 4])) -> Result {
    verify_attachments(case, &|location| attachment(frame, location, put))
}

/// The channels of each pixel of a render, at one location.
pub fn attachment<Output>(frame: &Frame<Output>, location: u32, put: fn(&Output, u32, &mut [u32; 4])) -> Vec<[u32; 4]> {
    let channels = |pixel: Option<&Output>| {
        let mut channels = [0; 4];
        pixel.inspect(|output| put(output, location, &mut channels));
        channels
    };
    frame.pixels().map(channels).collect()
}

/// Compares the case's attachments with the pixels that `attachment` gives for each location.
pub fn verify_attachments(case: &Case, attachment: &dyn Fn(u32) -> Vec<[u32; 4]>) -> Result {
    for output in case.fragment.iter().flat_map(|fragment| &fragment.outputs) {
        let Some(expected) = &output.expect else { continue };
        let actual: Vec<u8> = attachment(output.location).into_iter().flatten().flat_map(u32::to_le_bytes).collect();
        compare(&actual, &expected.bytes.get(0)?, &expected.ranges)
            .map_err(|problem| format!("location {}, {problem}", output.location))?;
    }
    Ok(())
}
