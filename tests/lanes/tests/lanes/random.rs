//! The programs of `build/program.rs`. Their modules and their Rust are in the package's `OUT_DIR`.

use shader_runtime::{Buffer, Options};

macro_rules! random_program {
    ($name:ident, $path:literal) => {
        #[test]
        fn $name() {
            mod program {
                include!($path);
            }
            for subgroup_size in [4, 16, 32, 64] {
                let words = crate::agree(Options::new().subgroup_size(subgroup_size), |options| {
                    let buffer = Buffer::from_bytes([1; 4 * 40]);
                    let shader = program::Shader { set0_binding0: buffer.clone() };
                    shader.dispatch_with([1, 1, 1], options);
                    buffer.to_bytes()
                });
                assert!(words.chunks(4).all(|word| word != [1; 4]), "each invocation records something");
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/programs.rs"));
