//! Times benchmark cases in scalar code, in lanes and on each CPU Vulkan driver, and compares their outputs.
//!
//! `cargo bench -p conformance --bench drivers -- [FOLDER]`.

mod outputs;
mod search;
mod vulkan;

use std::process::ExitCode;
use std::sync::OnceLock;

use conformance::bench::{self, Benchmark, RustBuilder, RustProgram, Timing};
use conformance::process::{self, Scratch};
use conformance::rustc::Profile;
use conformance::{Case, Result};
use search::Installed;
use spirv_to_rust::Translator;

const ROUNDS: usize = 9;

/// For one thread and for all, the names of the variants of scalar code and of lanes.
const OURS: [[&str; 2]; 2] = [["scalar", "lanes"], ["scalar-all", "lanes-all"]];
const VARIANTS: [(&str, &str); 4] = [
    (OURS[0][0], "options.lanes(false).threads(1)"),
    (OURS[0][1], "options.lanes(true).threads(1)"),
    (OURS[1][0], "options.lanes(false).threads(0)"),
    (OURS[1][1], "options.lanes(true).threads(0)"),
];
/// The contestants before the drivers.
const COLUMNS: [&str; 3] = ["scalar", "lanes", "no AVX-512"];

/// The seconds of one benchmark on so many threads.
struct Times {
    scalar: f64,
    /// As they are by default, and kept from AVX-512.
    lanes: [f64; 2],
    /// `None` where a driver can't run it.
    drivers: Vec<Option<f64>>,
}

impl Times {
    /// How many times as fast lanes are as the fastest driver.
    fn ratios(&self) -> Option<[f64; 2]> {
        self.drivers.iter().flatten().copied().reduce(f64::min).map(|fastest| self.lanes.map(|lanes| fastest / lanes))
    }
}

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some(search::IDENTIFY) => search::identify(),
        Some(search::ON_DRIVER) => bench::contestant(|_, case| serve_driver(case).map_err(|error| error.to_string())),
        _ => {
            run().inspect_err(|problem| eprintln!("error: {problem}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
        }
    }
}

/// Runs a case as a contestant, on the one driver that this process can see.
fn serve_driver(case: &Case) -> std::result::Result<(), vulkan_driver::Error> {
    let driver = vulkan::cpu_driver()?;
    let job = vulkan::job(&driver, case)?;
    let first = case.bindings.iter().position(|it| [it.set, it.binding, it.element] == [0; 3]);
    let output = || match case.compute {
        Some(_) => job.read(first.ok_or("nothing is at binding 0")?),
        None => job.read_target(0),
    };
    let run = || vulkan::run(&job, case).map_err(|error| error.to_string());
    Ok(bench::serve(run, |()| output().map_err(|error| error.to_string()))?)
}

fn run() -> Result {
    let benchmarks = bench::chosen("main")?;
    let (drivers, scratch) = (search::drivers(), Scratch::new()?);
    if drivers.is_empty() {
        return Err("there is no CPU Vulkan driver: install lavapipe, or name its manifest in VK_DRIVER_FILES".into());
    }

    eprintln!("building {} shaders", benchmarks.len());
    let builder = RustBuilder::new("shader-runtime/lanes", Profile::Release, &scratch)?;
    let programs: Vec<OnceLock<_>> = benchmarks.iter().map(|_| OnceLock::new()).collect();
    process::in_parallel(benchmarks.iter().zip(&programs), |(benchmark, program)| {
        program.get_or_init(|| builder.build(benchmark, Translator::new().lanes(true), &VARIANTS));
    });

    let mut results = Vec::new();
    for (benchmark, program) in benchmarks.iter().zip(programs.into_iter().flat_map(OnceLock::into_inner)) {
        eprintln!("timing {}", benchmark.name);
        match program.and_then(|program| measure(benchmark, &program, &drivers, &scratch)) {
            Ok(times) => results.push((benchmark.name.as_str(), times)),
            Err(problem) => println!("FAIL {}: {problem}", benchmark.name),
        }
    }
    print_tables(&results, &drivers);
    if results.len() < benchmarks.len() {
        return Err(format!("{} of {} shaders failed", benchmarks.len() - results.len(), benchmarks.len()));
    }
    let mean = |column: usize| {
        let ratios: Vec<_> = results.iter().filter_map(|(_, [one, _])| Some(one.ratios()?[column])).collect();
        bench::geometric_mean(&ratios).ok_or("no driver ran any shader")
    };
    println!("geometric mean without AVX-512 {:.2}", mean(1)?);
    println!("geometric mean {:.2}", mean(0)?);
    Ok(())
}

/// The times on one thread and on all.
fn measure(
    benchmark: &Benchmark,
    program: &RustProgram,
    drivers: &[Installed],
    scratch: &Scratch,
) -> Result<[Times; 2]> {
    let mut contestants = Vec::new();
    for (ours, threads) in OURS.into_iter().zip([1, process::cores()]) {
        let mut narrow = program.contestant(ours[1]);
        narrow.env("SHADER_AVX512", "0");
        contestants.extend(ours.map(|variant| program.contestant(variant)).into_iter().chain([narrow]));
        for driver in drivers {
            contestants.push(driver.contestant(threads, scratch)?);
        }
    }
    let timings = bench::time_in_turns(benchmark, contestants, ROUNDS, scratch);
    let reference = &timings[0].as_ref().map_err(|problem| format!("scalar: {problem}"))?.output;

    let times = |timings: &[Result<Timing>]| -> Result<Times> {
        let ours = |index: usize| {
            let checked = |timing: &Timing| outputs::same(&timing.output, reference).map(|()| timing.seconds);
            let seconds = timings[index].as_ref().map_err(String::clone).and_then(checked);
            seconds.map_err(|problem| format!("{}: {problem}", COLUMNS[index]))
        };
        let mut times = Times { scalar: ours(0)?, lanes: [ours(1)?, ours(2)?], drivers: Vec::new() };
        for (driver, timing) in drivers.iter().zip(&timings[COLUMNS.len()..]) {
            match timing {
                Ok(timing) => {
                    outputs::close(&timing.output, reference).map_err(|how| format!("{}: {how}", driver.name))?
                }
                Err(problem) => eprintln!("{} can't run {}: {problem}", driver.name, benchmark.name),
            }
            times.drivers.push(timing.as_ref().ok().map(|timing| timing.seconds));
        }
        Ok(times)
    };
    let (one, all) = timings.split_at(timings.len() / 2);
    Ok([times(one)?, times(all)?])
}

fn print_tables(results: &[(&str, [Times; 2])], drivers: &[Installed]) {
    let cell =
        |number: Option<f64>, decimals: usize| number.map_or("n/a".into(), |number| format!("{number:.decimals$}"));
    for (index, threads) in [(1, process::cores()), (0, 1)] {
        let names = ["shader"].into_iter().chain(COLUMNS).chain(drivers.iter().map(|driver| &*driver.name));
        let names = names
            .chain(["fastest driver / lanes", "no AVX-512"])
            .chain((index == 1).then_some("lanes, 1 thread / all"));
        let mut rows = vec![names.map(String::from).collect::<Vec<_>>()];
        for (name, both) in results {
            let times = &both[index];
            let seconds = [times.scalar, times.lanes[0], times.lanes[1]]
                .map(Some)
                .into_iter()
                .chain(times.drivers.iter().copied());
            let mut row = vec![name.to_string()];
            row.extend(seconds.map(|seconds| cell(seconds.map(|seconds| seconds * 1e3), 1)));
            row.extend([0, 1].map(|column| cell(times.ratios().map(|ratios| ratios[column]), 2)));
            row.extend((index == 1).then(|| cell(Some(both[0].lanes[0] / times.lanes[0]), 2)));
            rows.push(row);
        }
        println!("Milliseconds on {threads} thread{}:\n", if threads == 1 { "" } else { "s" });
        bench::print_table(&rows);
        println!();
    }
}
