//! Cooperative matrices. The cases have their values; here are faults, scopes and subgroup sizes.

use std::array::from_fn;

use shader_runtime::cooperative::CooperativeMatrix;
use shader_runtime::prelude::*;
use shader_runtime::trace;

mod faults {
    shader_runtime::include_shader!("shaders/matrices/faults.comp.spv", pedantic);
}
mod faults_by_default {
    shader_runtime::include_shader!("shaders/matrices/faults.comp.spv");
}
mod forms {
    shader_runtime::include_shader!("shaders/matrices/forms.comp.spv", enable(cooperative_matrix));
}
mod addresses {
    shader_runtime::include_shader!("shaders/matrices/addresses.comp.spv", pedantic);
}
mod negate {
    shader_runtime::include_shader!("shaders/matrices/negate.comp.spv", trace);
}

macro_rules! fault_of {
    ($module:ident, $bug:expr) => {{
        let words: Vec<u32> = [$bug, 0, 0, 0].into_iter().chain([2f32.to_bits(); 3 * 64]).collect();
        let shader = $module::Shader { data: Buffer::<[u32]>::new(words).cast() };
        catch(|| shader.dispatch([1, 1, 1])).err().map(|fault| (fault.check(), fault.summary()))
    }};
}

#[test]
fn each_mistake_is_reported_at_its_line() {
    use Check::*;
    // The check, whether it is on by default, the line and some words, for each `bug` from 1 on.
    let expected = [
        (Uninitialized, false, 20, "`staged[9]` is read before"),
        (Nan, false, 22, "the matrix product gives inf in row 0, column 0"),
        (Uninitialized, false, 20, "is read before"),
        (NonUniformMatrix, false, 20, "the whole subgroup must reach it together, but invocation (37, 0, 0)"),
        (DeviceAddress, true, 21, "`Data.numbers[2]` is misaligned: it starts 8 bytes past a multiple of 16"),
        (Bounds, true, 21, "the index is 192 but the length is 192"),
        (DeviceAddress, true, 21, "is misaligned: it has a stride of 36 bytes"),
        (Bounds, true, 23, "`sum`: the index is 2 but the length is 2"),
        (BufferRace, false, 25, "`Data.numbers"),
        (Bounds, true, 25, "but the length is 192"),
        (Undefined, false, 25, "is stored with a stride of 0"),
        (NonUniformMatrix, false, 16, "the scalar is 0.0 here, and differs in another invocation"),
        (NonUniformMatrix, false, 22, "the scalar is 0.0 here"),
    ];
    assert_eq!(fault_of!(faults, 0), None);
    for (bug, (check, is_default, line, words)) in (1..).zip(expected) {
        let (found, message) = fault_of!(faults, bug).unwrap_or_else(|| panic!("bug {bug} isn't found"));
        assert!(found == check && message.starts_with(&format!("faults.comp:{line}:")), "{message}");
        assert!(message.contains(words), "{message}");
        // The missing barrier is a race too, which is all that the default checks see of it.
        let by_default = if bug == 3 { Some(WorkgroupRace) } else { is_default.then_some(check) };
        assert_eq!(fault_of!(faults_by_default, bug).map(|fault| fault.0), by_default, "bug {bug}");
    }
}

#[test]
fn every_subgroup_size_and_a_whole_workgroup_give_the_products() {
    let left: [i8; 12 * 16] = from_fn(|at| (at * 37 % 255) as u8 as i8 | 1);
    let right: [u8; 16 * 20] = from_fn(|at| (at * 91) as u8);
    let product = |change: fn(i32) -> i32, row: usize, column: usize| -> i32 {
        (0..16).map(|k| change(left[16 * row + k].into()) * i32::from(right[16 * column + k])).sum()
    };
    for size in [4, 8, 16, 32, 64, 128] {
        let data = Buffer::new(forms::Data { left, right, ..Default::default() });
        forms::Shader { data: data.clone() }.dispatch_with([1, 1, 1], &Options::new().subgroup_size(size));
        let data = data.read();
        assert_eq!(data.by_workgroup, from_fn(|at| product(|a| a / 2, at / 20, at % 20) + 5), "{size}");
        for (subgroup, tile) in (0..128 / size as i32).zip(data.by_subgroup.chunks(12 * 20)) {
            let count = if subgroup == 0 { 201 } else { subgroup };
            let expected: [i32; 12 * 20] = from_fn(|at| {
                let (even, odd) = (product(|a| a, at % 12, at / 12), product(|a| -a / 3, at % 12, at / 12));
                2 * ((count + 1) / 2 * even + count / 2 * odd) + 7
            });
            assert_eq!(tile, expected, "subgroup {subgroup} of {size} invocations");
        }
    }
}

#[test]
fn a_helper_that_is_called_alone_holds_every_element() {
    let matrix = CooperativeMatrix::from_fn(|row, column| (100 * row + column) as i32);
    let result = forms::twice_plus(matrix, 1);
    assert_eq!(result, CooperativeMatrix::from_fn(|row, column| (200 * row + 2 * column + 1) as i32));
}

#[test]
fn a_matrix_is_transposed_in_place_through_its_address() {
    let halves = |at: fn(u8) -> u8| Vec::from_iter((0..64).map(at).map(f16::from));
    let matrix = Buffer::<[f16]>::new(halves(|at| at));
    let run = |offset: u64| {
        let arguments = addresses::Arguments { matrix: matrix.device_address() + offset };
        catch(|| addresses::Shader { arguments }.dispatch([1, 1, 1])).map_err(|fault| fault.check())
    };
    assert_eq!(run(0), Ok(()));
    assert_eq!(matrix.read(), halves(|at| at % 8 * 8 + at / 8));
    assert_eq!(run(8), Err(Check::DeviceAddress));
    assert!(run(16).is_err());
}

#[test]
fn a_trace_shows_a_matrix_whole() {
    let shader = negate::Shader { data: Buffer::<[i32]>::new((1..9).collect()).cast() };
    let listing = trace([1, 0, 0], || shader.dispatch([1, 1, 1])).to_string();
    let negated = "= [[-1, -2, -3, -4], [-5, -6, -7, -8]]";
    for note in ["m = [[1, 2, 3, 4], [5, 6, 7, 8]]", &format!("i = 2, m {negated}"), &format!("numbers[0] {negated}")] {
        assert!(listing.contains(note), "{listing}");
    }
}
