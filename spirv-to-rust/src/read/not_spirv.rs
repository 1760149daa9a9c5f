//! Recognises the files that people pass by mistake, and says what to do with each.

/// A message for a file that doesn't start as SPIR-V does.
pub fn explain(bytes: &[u8]) -> &'static str {
    if bytes.is_empty() {
        return "the file is empty; check that the shader compiler ran without errors";
    }
    if bytes.starts_with(b"DXBC") || bytes.starts_with(b"BC\xc0\xde") {
        return "this is DXIL or DXBC, not SPIR-V; compile the HLSL with `dxc -spirv`";
    }
    // Dropping zero bytes makes the ASCII in UTF-16 readable too.
    let start: Vec<u8> = bytes.iter().copied().filter(|&byte| byte != 0).take(1 << 16).collect();
    let text = String::from_utf8_lossy(&start);
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let is_text = !start.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());

    if !is_text {
        "this is not SPIR-V: it doesn't start with the magic number 0x07230203"
    } else if text.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not the module itself; fetch it with `git lfs pull`"
    } else if has(&["OpCapability", "; SPIR-V"]) {
        "this is SPIR-V assembly; assemble it with `spirv-as FILE -o FILE.spv`"
    } else if has(&["0x07230203"]) {
        "this is SPIR-V written out as source code; pass the binary `.spv` instead"
    } else if has(&["#version"]) {
        GLSL
    } else if has(&["__kernel", "kernel void"]) {
        "this is the source of an OpenCL or Metal kernel; only compiled Vulkan shaders are supported"
    } else if has(&["@vertex", "@fragment", "@compute", "@group(", "var<"]) {
        "this is WGSL source; end its name with `.wgsl`, or add `language = wgsl` or `--language wgsl`"
    } else if has(&["SV_", "[numthreads", "[shader(", "cbuffer", "float4", "float3"]) {
        "this is HLSL or Slang source; end its name with `.hlsl` or `.slang`, or name it by `language = …` or `--language`"
    } else if has(&["void main", "layout(", "vec3", "vec4"]) {
        GLSL
    } else {
        "this is text, not SPIR-V; if it is source, name its language by `language = …` or `--language`"
    }
}

const GLSL: &str =
    "this is GLSL source; end its name with a stage, as in `.frag`, or add `language = glsl` or `--language glsl`";
