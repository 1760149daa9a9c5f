//! How long a user waits: for a clean build, and for `cargo test` after an edit.

mod support;

use support::{UserCrate, compile, least, shader};

fn test(groups: usize) -> String {
    format!(
        r#"#[cfg(test)] mod shader {{ shader_runtime::include_shader!("shader.comp.spv"); }}
        #[test] fn runs() {{
            let points = shader_runtime::Buffer::zeroed(4096);
            shader::Shader {{ points }}.dispatch([{groups}, 1, 1]);
        }}"#
    )
}

const PEER_TEST: &str = r#"naga_rust_embed::wgsl!("fn double(x: f32) -> f32 { return x * 2.0; }");
    #[test] fn runs() { assert_eq!(double(1.0f32), 2.0); }"#;

fn main() {
    // Four functions of 23 lines, and `main`.
    let edit_shader = |user: &UserCrate, salt: usize| {
        compile(&shader(4, 4, 0).replacen("0.5)", &format!("0.5{salt})"), 1), user.path());
    };
    let (user, peer) = (UserCrate::with_runtime(), UserCrate::new("naga-rust-embed = \"0.3\""));
    edit_shader(&user, 0);
    user.write(&test(1));
    peer.write(PEER_TEST);
    let clean = |user: &UserCrate| {
        user.cargo("clean");
        user.cargo("test")
    };
    let builds: Vec<_> = (0..2).map(|_| (clean(&user), clean(&peer))).collect();
    let (ours, theirs) = (least(builds.iter().map(|pair| pair.0)), least(builds.iter().map(|pair| pair.1)));
    println!("clean build: {ours:.1} s, with naga-rust-embed {theirs:.1} s, ratio {:.2}", ours / theirs);

    let round = |round| {
        edit_shader(&user, round);
        let after_shader = user.cargo("test");
        user.write(&test(round + 1));
        (after_shader, user.cargo("test"))
    };
    let rounds: Vec<_> = (1..10).map(round).collect();
    let (shader, test) = (least(rounds.iter().map(|pair| pair.0)), least(rounds.iter().map(|pair| pair.1)));
    println!("after an edit to the shader: {shader:.2} s, to the test {test:.2} s, ratio {:.2}", shader / test);
}
