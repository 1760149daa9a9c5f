//! Steps through a Slang module with several entry points, which lies outside the repository.

#[path = "debuggers/gdb_session.rs"]
mod gdb_session;
#[path = "debuggers/session.rs"]
mod session;

use gdb_session::{gdb, lines, locals, shown};

mod scenes {
    use shader_runtime::prelude::*;

    shader_runtime::include_shader!("../../../shared/modules/slang/sprites_O0_g2.spv");

    #[test]
    fn sparks() {
        let shader = move_sparks::Shader {
            sparks: Buffer::new(vec![Spark::default(); 64]),
            entry_point_params: EntryPointParams { dt: 0.5 },
            ..Default::default()
        };
        shader.dispatch([1, 1, 1]);
        assert_eq!(shader.sparks.read()[63].age, 0.5);
    }
}

#[test]
fn gdb_steps_through_slang() {
    let session =
        gdb("sparks", "7", "break sprites.slang:40; run; info locals; next; step; next; bt; next; next; print spark");
    assert_eq!(lines(&session), [40, 41, 17, 18, 42, 43]);
    assert_eq!(shown(&session)[3].1, "spark.age += dt;");
    assert_eq!(locals(&session), ["dt = 0.5", "id = (7, 0, 0)"]);
    session.assert_says("bt", &[" advance (", "at sprites.slang:18", " move_sparks (", "at sprites.slang:41"]);
    session.assert_says("print spark", &["age: 0.5"]);
}
