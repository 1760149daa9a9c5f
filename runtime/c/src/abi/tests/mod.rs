//! The Rust side against the headers.

mod headers;

use std::collections::BTreeSet;
use std::fs;
use std::mem::offset_of;
use std::path::Path;

use shader_runtime::foreign::StackRange;
use shader_runtime::generated::Operands;

use super::*;
use headers::{Field, Headers, identifiers};

/// The text of all files with this extension in a folder, which is relative to this package.
fn read_all(folder: &str, extension: &str) -> String {
    let mut text = String::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|own| own == extension) {
            text += &fs::read_to_string(path).unwrap();
        }
    }
    text
}

fn headers() -> Headers {
    Headers::new(&read_all("../../spirv-to-rust/src/emit/c/support", "h"))
}

#[track_caller]
fn assert_same<T: Ord + std::fmt::Debug>(c: BTreeSet<T>, rust: BTreeSet<T>) {
    let (only_c, only_rust): (Vec<_>, Vec<_>) = (c.difference(&rust).collect(), rust.difference(&c).collect());
    assert!(!c.is_empty() && c == rust, "\nonly in C:    {only_c:?}\nonly in Rust: {only_rust:?}");
}

#[test]
fn enums_have_the_same_enumerators() {
    // An enum is known by its first enumerator, since some have no name in C.
    fn rows<'a>(list: &[(&'a str, u32)]) -> Vec<(&'a str, &'a str, u32)> {
        list.iter().map(|&(name, value)| (list[0].0, name, value)).collect()
    }
    let headers = headers();
    assert_same(
        headers.enums().flat_map(|list| rows(&list)).collect(),
        ENUMS.iter().flat_map(|list| rows(list)).collect(),
    );
}

#[test]
fn functions_have_the_same_parameters() {
    let sources = read_all("src", "rs");
    let exported = sources.split("#[unsafe(no_mangle)]").skip(1).map(|function| {
        let (head, rest) = function.split_once('(').unwrap();
        let (parameters, rest) = rest.split_once(')').unwrap();
        let names = parameters.split(',').filter_map(|parameter| Some(parameter.split_once(':')?.0));
        let names = names.map(|name| name.trim().trim_start_matches('_')).collect();
        (identifiers(head).last().unwrap(), names, rest.trim_start().starts_with("->"))
    });
    let headers = headers();
    let declared = headers.functions().map(|function| (function.name, function.parameter_names(), function.has_result));
    assert_same(declared.collect(), exported.collect());
}

/// The layout that rustc has given a struct.
struct Layout {
    c_name: &'static str,
    size: usize,
    fields: Vec<Field<'static>>,
    /// The last field in C, if Rust leaves it out.
    omitted: Option<&'static str>,
}

fn size_of_field<S, F>(_: fn(&S) -> &F) -> usize {
    size_of::<F>()
}

/// `field as name` gives a field's name in C, and `then name` a last field that only C has.
macro_rules! layouts {
    ($($c_name:ident = $type:ident { $($field:ident $(as $name:ident)?),+ } $(then $omitted:ident)?;)+) => {
        vec![$({
            // This stops compiling if the struct gains a field that isn't listed.
            let _ = |$type { $($field: _),+ }: $type| ();
            let fields = vec![$(Field {
                name: [$(stringify!($name),)? stringify!($field)][0].trim_start_matches("r#"),
                offset: offset_of!($type, $field),
                size: size_of_field(|value: &$type| &value.$field),
            }),+];
            let omitted = [$(stringify!($omitted))?].first().copied();
            Layout { c_name: stringify!($c_name), size: size_of::<$type>(), fields, omitted }
        }),+]
    };
}

fn layouts() -> Vec<Layout> {
    layouts! {
        sr_options = COptions { subgroup_size, base_workgroup, enable, disable, loop_limit, shuffle, allowed,
            allowed_count, robust_buffers };
        sr_allowed = CAllowed { check, place };
        sr_fault = CFault { site, variable, is_of_running_invocation };
        sr_outline = COutline { names, lines, allowed, allowed_count };
        sr_site_details = CSiteDetails { function, depth, discarded, is_in_buffer, needs_barrier };
        sr_buffer = CBuffer { data, size };
        sr_sampled_image = CSampledImage { image, sampler };
        sr_image_info = CImageInfo { r#type, format, width, height, depth, layers, levels, samples };
        sr_view_info = CViewInfo { r#type, format, first_level, levels, first_layer, layers, swizzle, stencil };
        sr_sampler_info = CSamplerInfo { mag_filter, min_filter, mip_filter, address, lod_bias, min_lod, max_lod,
            max_anisotropy, compare_op, border_color, reduction, compare, unnormalized };
        sr_workgroup = CWorkgroup { bytes, settled, epoch, tracker };
        sr_source = CSource { name, checks, cache } then outline;
        sr_site = CSite { source, position, function, cache } then details;
        sr_type = CType { number, bytes, rows, columns };
        sr_image_use = CImageUse { name, set, binding, dim, texel, has_binding, arrayed, multisampled, cache }
            then unbound_hint;
        sr_lookup = CLookup { texture, r#use, site, action, atomic, r#type, room, operands, values };
        sr_step = CStep { depth, order, site, cache } then semantics;
        sr_matrix = CMatrix { component, rows, columns, r#use, is_of_workgroup, elements };
        sr_exchange = CExchange { action, fold, r#type, numbers, value };
        sr_program_info = CProgramInfo { name, source, local_size, workgroup_bytes, workgroup_granule, initialized,
            initialized_count, stack_bytes, together, subgroup_barriers, derivative_quads, cache };
        sr_launch = CLaunch { info, group, size, options, subgroup_size, workgroup, context, begin_group, invoke,
            end_group, swap_stack };
        sr_path = CPath { name, offset, scalar_bytes, scalars, dimension_count, dimensions } then unbound_hint;
        sr_access = CAccess { kind, path, indices, site, stored };
        sr_instance = CInstance { geometries, geometry_count, transform, custom_index, mask, hit_group, flags };
        sr_ray = CRay { flags, cull_mask, origin, tmin, direction, tmax };
        sr_ray_query = CRayQuery { is_set, state };
        sr_buffer = StackRange { data, size };
        sr_operands = Operands { at, texel, dx, dy, offset, offsets, lod, bias, min_lod, reference as compare, level,
            sample as sample_index, component, has_lod, has_gradients as has_grad, has_reference as has_compare,
            has_offsets };
    }
}

#[test]
fn structs_have_the_same_layouts() {
    let headers = headers();
    for Layout { c_name, size, fields, omitted } in layouts() {
        let (mut c_fields, mut c_size, _) = headers.layout(c_name);
        if omitted.is_some() {
            let last = c_fields.pop().unwrap();
            assert_eq!(Some(last.name), omitted, "the last field of {c_name}");
            c_size = last.offset;
        }
        assert_same(c_fields.iter().map(|it| (c_name, it)).collect(), fields.iter().map(|it| (c_name, it)).collect());
        assert_eq!(c_size, size, "the size of {c_name}");
    }
}

#[test]
fn every_struct_that_the_functions_reach_is_compared() {
    let headers = headers();
    let mut pending: Vec<_> = headers.functions().map(|function| function.parameters).collect();
    let mut reached = BTreeSet::new();
    while let Some(text) = pending.pop() {
        let names = identifiers(text).filter(|name| name.starts_with("sr_"));
        pending.extend(names.filter_map(|name| headers.struct_body(name).filter(|_| reached.insert(name))));
    }
    // The library never follows `CPath::dimensions` or `COutline::lines`.
    assert_same(reached, layouts().iter().map(|layout| layout.c_name).chain(["sr_dimension", "sr_lines"]).collect());
}
