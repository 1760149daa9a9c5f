//! A fault ends the whole run, whatever the other threads are doing.

use super::*;

mod chain {
    shader_runtime::include_shader!("shaders/checks/chain.comp.spv");
}

#[test]
fn workgroups_that_wait_for_a_faulted_one_are_cancelled() {
    let scan = |values: usize, threads| {
        let shader = chain::Shader { state: Buffer::zeroed(260), source: Buffer::zeroed(4 * values) };
        shader.dispatch_with([64, 1, 1], &Options::new().threads(threads));
        shader.state.read().total[63]
    };
    for threads in [2, 5] {
        assert!(report(Check::Bounds, || scan(64, threads)).starts_with("chain.comp:12"));
    }
    assert_eq!(scan(65, 2), 64);
}
