//! Modules that are absurd, or past a limit.

use crate::refusal;
use crate::words::{BOOL, FREE, MAIN, TRUE, UINT, VOID, instruction, module};
use rspirv::spirv::{Op, StorageClass};
use spirv_to_rust::Translator;

#[track_caller]
fn assert_refused(bytes: &[u8], expected: &str) {
    assert!(refusal(bytes).contains(expected), "{}", refusal(bytes));
}

fn nested_ifs(depth: u32) -> Vec<u8> {
    let (inner, merge) = (|level| FREE + 2 * level, |level| FREE + 2 * level + 1);
    let enter = (0..depth).flat_map(|level| {
        [
            instruction(Op::SelectionMerge, &[merge(level), 0]),
            instruction(Op::BranchConditional, &[TRUE, inner(level), merge(level)]),
            instruction(Op::Label, &[inner(level)]),
        ]
    });
    let leave = (0..depth).rev().flat_map(|level| [Op::Branch, Op::Label].map(|op| instruction(op, &[merge(level)])));
    module(&[], &enter.chain(leave).collect::<Vec<_>>())
}

#[test]
fn control_flow_nests_up_to_the_limit() {
    let deepest = Translator::new().translate("x.spv", &nested_ifs(512)).unwrap();
    assert_eq!(deepest.rust().matches("if true {").count(), 512);
    assert_refused(&nested_ifs(100_000), "the nesting of control flow is 513, and the limit is 512");
}

#[test]
fn the_size_and_the_id_bound_are_checked_first() {
    let mut bytes = module(&[], &[]);
    bytes[12..16].fill(0xff);
    assert_refused(&bytes, "the id bound is 4294967295");
    bytes.resize((64 << 20) + 1, 0);
    assert_refused(&bytes, "the module's size in bytes");
}

#[test]
fn recursion_is_refused() {
    assert_refused(&module(&[], &[instruction(Op::FunctionCall, &[VOID, FREE, MAIN])]), "leads to recursion");
}

#[test]
fn a_type_cannot_contain_itself() {
    assert_refused(&module(&[instruction(Op::TypeStruct, &[FREE, FREE])], &[]), "within its own definition");
}

#[test]
fn types_cannot_be_absurdly_deep_or_wide() {
    let tower = |members: usize| {
        let floor = |id| instruction(Op::TypeStruct, &[vec![id + 1], vec![id; members]].concat());
        let floors = [instruction(Op::TypeStruct, &[FREE, UINT])].into_iter().chain((FREE..FREE + 1000).map(floor));
        module(&floors.collect::<Vec<_>>(), &[])
    };
    assert_refused(&tower(1), "the nesting of a type");
    assert_refused(&tower(2), "the number of members in a type");
}

#[test]
fn a_struct_cannot_be_more_than_rustc_and_a_test_can_hold() {
    let members = |member, count| instruction(Op::TypeStruct, &[vec![FREE + 2], vec![member; count]].concat());
    assert_refused(&module(&[members(UINT, 40_000)], &[]), "members in one struct is 40000, and the limit is 32768");
    let array = [instruction(Op::Constant, &[UINT, FREE, 4096]), instruction(Op::TypeArray, &[FREE + 1, UINT, FREE])];
    assert_refused(&module(&[&array[..], &[members(FREE + 1, 2049)]].concat(), &[]), "the size in bytes of a struct");
}

#[test]
fn arrays_cannot_be_absurdly_long() {
    let private_array = |length| {
        let class = StorageClass::Private as u32;
        let declarations = [
            instruction(Op::Constant, &[UINT, FREE, length]),
            instruction(Op::TypeArray, &[FREE + 1, UINT, FREE]),
            instruction(Op::TypePointer, &[FREE + 2, class, FREE + 1]),
            instruction(Op::Variable, &[FREE + 2, FREE + 3, class]),
        ];
        module(&declarations, &[])
    };
    assert_refused(&private_array(0), "an array has the length 0");
    assert_refused(&private_array(1 << 28), "the size of a variable in bytes");
    assert_refused(&private_array(u32::MAX), "the size of a type in bytes");
}

#[test]
fn an_unused_variable_may_be_void() {
    let [private, function] = [StorageClass::Private, StorageClass::Function].map(|class| class as u32);
    let declarations = [
        instruction(Op::TypePointer, &[FREE, private, VOID]),
        instruction(Op::TypePointer, &[FREE + 1, function, VOID]),
        instruction(Op::Variable, &[FREE, FREE + 2, private]),
    ];
    let bytes = module(&declarations, &[instruction(Op::Variable, &[FREE + 1, FREE + 3, function])]);
    assert!(Translator::new().translate("x.spv", &bytes).unwrap().rust().contains("pub fn function0()"));
}

#[test]
fn a_wrong_type_is_our_error_and_not_rustcs() {
    let sum = instruction(Op::IAdd, &[BOOL, FREE, TRUE, TRUE]);
    assert_refused(&module(&[], &[sum]), "the wrong type, in OpIAdd");
}
