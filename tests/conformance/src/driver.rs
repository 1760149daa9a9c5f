//! Test drivers: the Rust that runs a `case` on the generated module `shader`, through the public API.

use spirv_to_rust::EntryPoint;

use crate::{Case, Result};

/// The entry point that a case runs.
pub fn entry_point<'a>(entry_points: &'a [EntryPoint], case: &Case) -> Result<&'a EntryPoint> {
    let stage = if case.compute.is_some() { "compute" } else { "fragment" };
    let found = entry_points.iter().find(|entry| entry.name == case.entry && entry.stage == stage);
    found.ok_or(format!("the module has no {stage} entry point `{}`", case.entry))
}

/// Statements that make `resources` and `options`, and a `shader` with everything bound.
pub fn prepare(entry: &EntryPoint) -> String {
    let EntryPoint { module, block_sizes, .. } = entry;
    let has_push = block_sizes.iter().any(|(binding, _)| binding.is_none());
    let push = if has_push { "shader.push_constants(&resources.push);" } else { "" };
    format!(
        "let resources = conformance::Resources::new(case, &{block_sizes:?})?;
        let options = resources.options();
        let mut shader = shader::{module}::Shader::default();
        resources.bind(|set, binding, element, resource| shader.bind(set, binding, element, resource));
        {push}"
    )
}

/// The expression that dispatches, or that renders a frame.
pub fn run(case: &Case) -> &'static str {
    match case.compute {
        Some(_) => "shader.dispatch_with(case.compute.as_ref().unwrap().workgroups, &options)",
        None => "shader.render_with(case.fragment.as_ref().unwrap().size, |_, _| Default::default(), &options)",
    }
}

/// The closure that writes a pixel's outputs at a location to four channels.
pub fn put_channels(entry: &EntryPoint) -> String {
    let puts = entry.outputs.iter().map(|(location, component, field, ..)| {
        format!(
            "if _location == {location} {{ conformance::harness::Channels::put(_output.{field}, &mut _channels[{component}..]); }} "
        )
    });
    format!("|_output, _location, _channels| {{ {} }}", puts.collect::<String>())
}
