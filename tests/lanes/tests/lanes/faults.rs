//! A fault in lanes reads as it does in scalar code.

use shader_runtime::prelude::*;

use crate::agree;

mod faulty {
    shader_runtime::include_shader!("shaders/faults.comp.spv", lanes);
}
mod barriers {
    shader_runtime::include_shader!("shaders/barriers.comp.spv", lanes);
}
mod chain {
    shader_runtime::include_shader!("../end-to-end/shaders/checks/chain.comp.spv", lanes);
}

const OUT_OF_BOUNDS: std::ops::Range<u32> = 0..9;

fn run(kind: u32, options: &Options) -> Result<Vec<u32>, String> {
    let data = Buffer::new(faulty::Data { words: (0..80).collect() });
    let shader = faulty::Shader { params: faulty::Params { kind, far: 1000 }, data: data.clone() };
    catch(|| shader.dispatch_with([1, 1, 1], options)).map(|()| data.read().words).map_err(|fault| fault.to_string())
}

#[test]
fn an_index_out_of_bounds_names_the_same_line_value_and_invocation() {
    for kind in OUT_OF_BOUNDS {
        let message = agree(Options::new(), |options| run(kind, options)).unwrap_err();
        assert!(message.contains("the index is 10") && message.contains("invocation (21, 0, 0)"), "{message}");
    }
}

#[test]
fn robust_access_gives_the_same_values() {
    for kind in OUT_OF_BOUNDS {
        agree(Options::new().disable(Check::Bounds), |options| run(kind, options)).unwrap();
    }
}

#[test]
fn gangs_at_different_barriers_are_a_fault() {
    let message = agree(Options::new(), |options| run(9, options)).unwrap_err();
    assert!(message.contains("wait at different barriers"), "{message}");
}

#[test]
fn lanes_that_miss_a_barrier_are_a_fault_if_they_come_to_another() {
    let run = |kind, split| {
        agree(Options::new(), |options| {
            let shader = barriers::Shader { params: barriers::Params { kind, split }, data: Buffer::zeroed(48 * 4) };
            let outcome = catch(|| shader.dispatch_with([2, 1, 1], options));
            outcome.map(|()| shader.data.read().words).map_err(|fault| fault.message().contains("different barriers"))
        })
    };
    for split in [3, 16] {
        assert_eq!(run(0, split), Err(true));
        assert_eq!(run(1, split).unwrap()[26], 2);
    }
    assert_eq!(run(2, 16).unwrap()[47], 23);
}

#[test]
#[should_panic(expected = "the options ask for lanes, but only scalar code can shuffle invocations")]
fn lanes_that_are_insisted_on_are_never_dropped_silently() {
    _ = run(0, &Options::new().lanes(true).shuffle(1));
}

#[test]
fn workgroups_that_wait_for_a_faulted_one_are_cancelled() {
    let message = agree(Options::new().threads(3), |options| {
        let shader = chain::Shader { state: Buffer::zeroed(260), source: Buffer::zeroed(256) };
        catch(|| shader.dispatch_with([64, 1, 1], options)).unwrap_err().message().to_owned()
    });
    assert!(message.contains("the index is 64"), "{message}");
}
