//! How long a user waits: for a clean build, and for `cargo test` after an edit.
//!
//! Given other checkouts after `--`, it only compares its clean build with theirs.

mod support;

use std::path::Path;

use support::{UserCrate, arguments, compile, glslang, least, seconds, shader};

fn test(file: &str, groups: usize) -> String {
    format!(
        r#"#[cfg(test)] mod shader {{ shader_runtime::include_shader!({file:?}); }}
        #[test] fn runs() {{
            let points = shader_runtime::Buffer::zeroed(4096);
            shader::Shader {{ points }}.dispatch([{groups}, 1, 1]);
        }}"#
    )
}

const PEER_TEST: &str = r#"naga_rust_embed::wgsl!("fn double(x: f32) -> f32 { return x * 2.0; }");
    #[test] fn runs() { assert_eq!(double(1.0f32), 2.0); }"#;

/// The helpers of `shader(4, 4, 0)` in WGSL.
fn wgsl_helpers() -> String {
    let block = |n: usize| {
        format!(
            "    let p{n} = normalize(sum * {n}.5 + points[index + {n}u].xyz);
    let d{n} = max(dot(p{n}, sum), 0.0);
    if (d{n} > 0.5) {{ sum += mix(p{n}, sum.zyx, d{n}); }} else {{ sum -= p{n}; }}
    for (var i = 0; i < 3; i++) {{
        sum = clamp(sum * d{n} + sin(p{n}), vec3(-1.0), vec3(1.0)); }}\n"
        )
    };
    let body: String = (0..4).map(block).collect();
    let helper =
        |n| format!("fn step{n}(start: vec3f, index: u32) -> vec3f {{ var sum = start;\n{body}    return sum;\n}}\n");
    let helpers: String = (0..4).map(helper).collect();
    format!("@group(0) @binding(0) var<storage, read_write> points: array<vec4f>;\n{helpers}")
}

const WGSL_MAIN: &str = "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
    points[0] = vec4(step3(step2(step1(step0(vec3(1.0), id.x), id.x), id.x), id.x), 0.0);\n}\n";

/// Changes one constant, and so gives a text that no cache has seen.
fn edited(source: &str, round: usize) -> String {
    source.replacen("0.5)", &format!("0.5{round})"), 1)
}

/// The seconds for `cargo test` from nothing.
fn clean_build(user: &UserCrate) -> f64 {
    user.cargo("clean");
    user.cargo("test")
}

/// `file` is what the test includes.
fn compare_edits(user: &UserCrate, file: &str, edit_shader: impl Fn(usize)) {
    edit_shader(0);
    user.write(&test(file, 1));
    user.cargo("test");
    let round = |round| {
        edit_shader(round);
        let after_shader = user.cargo("test");
        user.write(&test(file, round + 1));
        (after_shader, user.cargo("test"))
    };
    let rounds: Vec<_> = (1..10).map(round).collect();
    let (shader, test) = (least(rounds.iter().map(|pair| pair.0)), least(rounds.iter().map(|pair| pair.1)));
    println!("after an edit to {file}: {shader:.2} s, to the test {test:.2} s, ratio {:.2}", shader / test);
}

/// An edit to a test beside 16 kernels of 500 lines, with the macro's cache and after it has been emptied.
fn compare_with_empty_cache(user: &UserCrate) {
    const KERNELS: usize = 16;
    let mut modules = String::new();
    for n in 0..KERNELS {
        std::fs::rename(compile(&shader(10, 10, n), user.path()), user.path().join(format!("{n}.spv"))).unwrap();
        std::fs::remove_file(user.path().join("shader.comp")).unwrap();
        modules += &format!("#[cfg(test)] mod kernel{n} {{ shader_runtime::include_shader!(\"{n}.spv\"); }}\n");
    }
    let edit = |groups: usize| {
        let dispatch =
            |n| format!("kernel{n}::Shader {{ points: Buffer::zeroed(4096) }}.dispatch([{groups}, 1, 1]);\n");
        let dispatches: String = (0..KERNELS).map(dispatch).collect();
        user.write(&format!("{modules}#[test] fn runs() {{\nuse shader_runtime::Buffer;\n{dispatches}}}"));
        user.cargo("test")
    };
    let round = |round: usize| {
        user.empty_cache();
        [edit(2 * round + 1), edit(2 * round + 2)]
    };
    let rounds: Vec<_> = (0..5).map(round).collect();
    let [emptied, kept] = [0, 1].map(|index| least(rounds.iter().map(|pair| pair[index])));
    println!(
        "after an edit beside {KERNELS} large kernels: {kept:.2} s, with the cache emptied {emptied:.2} s, ratio {:.2}",
        kept / emptied
    );
}

fn compare_with_checkout(checkout: &Path, glsl: &str) {
    let users = [UserCrate::with_runtime(), UserCrate::with_runtime_at(&checkout.join("runtime"), &[])];
    for user in &users {
        compile(glsl, user.path());
        user.write(&test("shader.comp.spv", 1));
    }
    let builds: Vec<_> = (0..4).map(|_| users.each_ref().map(clean_build)).collect();
    let [ours, theirs] = [0, 1].map(|user| least(builds.iter().map(|pair| pair[user])));
    println!("clean build: {ours:.1} s, with {} {theirs:.1} s, ratio {:.3}", checkout.display(), ours / theirs);
}

fn main() {
    // Four functions of 23 lines, and `main`.
    let glsl = shader(4, 4, 0);
    if !arguments().is_empty() {
        return arguments().iter().for_each(|checkout| compare_with_checkout(checkout, &glsl));
    }
    let write = |user: &UserCrate, file: &str, text: String| std::fs::write(user.path().join(file), text).unwrap();
    let (user, peer) = (UserCrate::with_runtime(), UserCrate::new("naga-rust-embed = \"0.3\""));
    compare_edits(&user, "shader.comp.spv", |round| drop(compile(&edited(&glsl, round), user.path())));
    peer.write(PEER_TEST);
    let builds: Vec<_> = (0..2).map(|_| (clean_build(&user), clean_build(&peer))).collect();
    let (ours, theirs) = (least(builds.iter().map(|pair| pair.0)), least(builds.iter().map(|pair| pair.1)));
    println!("clean build: {ours:.1} s, with naga-rust-embed {theirs:.1} s, ratio {:.2}", ours / theirs);
    compare_edits(&user, "shader.comp", |round| write(&user, "shader.comp", edited(&glsl, round)));
    println!("glslang alone: {:.2} s", least((0..9).map(|_| seconds(&mut glslang(user.path())))));
    compare_with_empty_cache(&user);

    let imports = "import package::helpers::{points, step0, step1, step2, step3};";
    for feature in ["wgsl", "wesl"] {
        let (user, file) = (UserCrate::with_features(&[feature]), format!("shader.{feature}"));
        write(&user, "shader.wesl", format!("{imports}\n{WGSL_MAIN}"));
        compare_edits(&user, &file, |round| match feature {
            "wgsl" => write(&user, &file, edited(&wgsl_helpers(), round) + WGSL_MAIN),
            _ => write(&user, "helpers.wesl", edited(&wgsl_helpers(), round)),
        });
        let with = clean_build(&user);
        println!("clean build with the feature {feature}: {with:.1} s, {:.2} times that without", with / ours);
    }
}
