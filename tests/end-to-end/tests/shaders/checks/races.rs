//! Races on workgroup memory and on buffers.

use super::*;

#[test]
fn a_race_names_the_variable_and_both_accesses() {
    twins!(workgroup_race);
    let shader = fine::shader();
    shader.dispatch(ONE_GROUP);
    assert_eq!(shader.data.read().values, [8, 7, 6, 5, 4, 3, 2, 1]);

    assert_eq!(
        report(Check::WorkgroupRace, || bug::shader().dispatch(ONE_GROUP)),
        "workgroup_race.comp:9: workgroup memory race on `tile`: nothing orders these accesses to `tile[4]`
    workgroup_race.comp:11: invocation (3, 0, 0) of workgroup (0, 0, 0), global (3, 0, 0) read it
    workgroup_race.comp:9: invocation (4, 0, 0) of workgroup (0, 0, 0), global (4, 0, 0) writes it
  in invocation (4, 0, 0) of workgroup (0, 0, 0), global (4, 0, 0)"
    );
    bug::shader().dispatch_with(ONE_GROUP, &Options::new().disable(Check::WorkgroupRace));
}

/// In whichever order the invocations run, only `bug` has a race, and the report has these words.
macro_rules! races {
    ($($test:ident: $name:ident, $options:expr, $words:literal;)+) => {$(
        #[test]
        fn $test() {
            twins!($name);
            for options in (0..8).map(|seed| $options.shuffle(seed)).chain([$options]) {
                fine::shader().dispatch_with([2, 1, 1], &options);
                let report = report(Check::WorkgroupRace, || bug::shader().dispatch_with([2, 1, 1], &options));
                assert!(report.contains($words), "{report}");
            }
        }
    )+};
}

races! {
    a_write_must_wait_for_earlier_reads: reuse_race, Options::new(), "race on `total`";
    writes_of_the_same_value_are_no_race: same_value, Options::new(), "race on `flag`";
    neighbouring_bytes_are_apart: byte_race, Options::new(), "race on `bytes`";
    a_subgroup_barrier_orders_only_its_subgroup: subgroup_race, Options::new().subgroup_size(4), "race on `tile`";
    a_lock_needs_a_memory_barrier: lock, Options::new(), "race on `total`";
    a_second_writer_of_the_value_hides_nothing: second_writer, Options::new(), "race on `total`";
    order_passes_from_a_subgroup_barrier_through_an_atomic: elected_handover, Options::new().subgroup_size(4), "`parts`";
}

#[test]
fn buffer_races_are_found_on_request_and_atomics_are_none() {
    twins!(buffer_race);
    let watching = Options::new().enable(Check::BufferRace);
    fine::shader().dispatch_with([2, 1, 1], &watching);
    bug::shader().dispatch([2, 1, 1]);
    let report = report(Check::BufferRace, || bug::shader().dispatch_with([2, 1, 1], &watching));
    assert!(report.contains("workgroup (0, 0, 0), global (0, 0, 0) wrote it"), "{report}");
    assert!(report.contains("workgroup (1, 0, 0), global (8, 0, 0) reads it"), "{report}");
}

#[test]
fn a_fence_and_an_atomic_hand_data_to_another_workgroup() {
    twins!(last_workgroup, checks(buffer_race));
    let shader = fine::shader();
    shader.dispatch([2, 1, 1]);
    assert_eq!(shader.data.read().values[1], 20);
    assert!(report(Check::BufferRace, || bug::shader().dispatch([2, 1, 1])).contains("`data.values[2]`"));
}

#[test]
fn order_passes_from_a_subgroup_barrier_through_a_release_and_an_acquire() {
    twins!(relay, pedantic);
    let options = Options::new().subgroup_size(4);
    let shader = fine::shader();
    shader.dispatch_with(ONE_GROUP, &options);
    assert_eq!(shader.data.read().values[0], 10);
    assert!(report(Check::WorkgroupRace, || bug::shader().dispatch_with(ONE_GROUP, &options)).contains("`tile[1]`"));
}

#[test]
fn a_control_barrier_with_semantics_is_a_fence() {
    twins!(barrier_handover, pedantic);
    let shader = fine::shader();
    shader.dispatch([2, 1, 1]);
    assert_eq!(shader.data.read().values[..6], [2, 10, 1, 2, 3, 4]);
    report(Check::BufferRace, || bug::shader().dispatch([2, 1, 1]));
}

#[test]
fn an_image_atomic_hands_data_over() {
    twins!(image_handover, pedantic);
    let counter = || Image::new([1, 1], Format::R32Uint);
    let shader = fine::Shader { finished: counter(), ..fine::shader() };
    shader.dispatch([2, 1, 1]);
    assert_eq!(shader.data.read().values[2], 10);
    report(Check::BufferRace, || bug::Shader { finished: counter(), ..bug::shader() }.dispatch([2, 1, 1]));
}
