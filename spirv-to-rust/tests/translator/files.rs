//! Files as people really have them.

use crate::words::{FREE, instruction, module, string};
use crate::{fixture, refusal};
use rspirv::spirv::{Capability, Op};
use spirv_to_rust::Translator;

fn rust(bytes: &[u8]) -> String {
    Translator::new().translate("x.spv", bytes).unwrap().rust()
}

#[test]
fn byte_order_and_padding_change_nothing() {
    let clean = std::fs::read(fixture("language/trace.comp.spv")).unwrap();
    let big_endian: Vec<u8> = clean.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    assert_eq!(rust(&big_endian), rust(&clean));
    for zeros in [1, 4, 4099] {
        assert_eq!(rust(&[clean.clone(), vec![0; zeros]].concat()), rust(&clean));
    }
}

/// The code and the source text of a module that embeds `text` as the file at `path`.
fn with_source(path: &[u8], text: &[u8]) -> (String, String) {
    let declarations = [
        instruction(Op::String, &[vec![FREE], string(path)].concat()),
        instruction(Op::Source, &[vec![2, 450, FREE], string(text)].concat()),
    ];
    let bytes = module(&declarations, &[instruction(Op::Line, &[FREE, 2, 0])]);
    let translation = Translator::new().translate("x.spv", &bytes).unwrap();
    (translation.rust(), translation.sources().remove(0).text.unwrap())
}

#[test]
fn the_sources_encoding_and_folder_change_nothing() {
    let clean = with_source(b"sea.frag", b"// a\nvoid main() {}\n");
    assert!(clean.0.contains("sea.frag:2"));
    for path in ["C:\\My Shaders\\sea.frag", "/home/caf\u{e9}/sea.frag", "../../sea.frag"] {
        assert_eq!(with_source(path.as_bytes(), b"\xef\xbb\xbf// a\r\nvoid main() {}\r\n"), clean);
    }
    let latin1 = with_source(b"caf\xe9/sea.frag", b"// \xe9\nvoid main() {}\n");
    assert_eq!(latin1, (clean.0, "// \u{fffd}\nvoid main() {}\n".into()));
}

#[test]
fn what_is_no_shader_module_is_named_with_a_remedy() {
    let utf16: Vec<u8> = "\u{feff}#version 450\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let kernel = module(&[instruction(Op::Capability, &[Capability::Kernel as u32])], &[]);
    let files: [(&[u8], &str); 10] = [
        (b"", "the file is empty"),
        (b"#version 450\nvoid main() {}", "GLSL source; end its name with a stage"),
        (&utf16, "GLSL source"),
        (b"float4 main() : SV_Target { return 0; }", "HLSL or Slang source"),
        (b"@fragment fn main() {}", "WGSL source"),
        (b"; SPIR-V\nOpCapability Shader", "assemble it with `spirv-as"),
        (b"DXBC\x01\x02", "compile the HLSL with `dxc -spirv`"),
        (b"version https://git-lfs.github.com/spec/v1\n", "`git lfs pull`"),
        (&kernel, "an OpenCL kernel"),
        (b"\x89PNG\r\n\x1a\n", "the magic number"),
    ];
    for (bytes, expected) in files {
        assert!(refusal(bytes).contains(expected), "{expected}: {}", refusal(bytes));
    }
}

#[test]
fn a_module_that_is_cut_anywhere_is_refused() {
    let whole = std::fs::read(fixture("names/dxc.spv")).unwrap();
    for length in 4..whole.len() {
        assert!(refusal(&whole[..length]).contains("truncated"), "{length}: {}", refusal(&whole[..length]));
    }
}

#[test]
fn text_from_a_module_starts_no_line_and_no_doctest() {
    let code = rust(&std::fs::read(fixture("names/awkward.spv")).unwrap());
    assert!(code.contains("panic!()") && !code.contains("```"));
    for line in code.lines().filter(|line| line.contains("panic!") || line.contains("compile_error!")) {
        assert!(line.trim_start().starts_with("/// `") && line.matches('`').count() == 2, "{line}");
    }
}
