//! `trace`: one invocation's run as a listing.

use shader_runtime::prelude::*;
use shader_runtime::{Trace, trace};

mod ripple {
    shader_runtime::include_shader!("shaders/trace/ripple.frag.spv", trace);
}
mod pedantic_ripple {
    shader_runtime::include_shader!("shaders/trace/ripple.frag.spv", trace, pedantic, coverage);
}
mod tickets {
    shader_runtime::include_shader!("shaders/trace/tickets.comp.spv", trace);
}
mod untraced {
    shader_runtime::include_shader!("shaders/trace/ripple.frag.spv");
}

macro_rules! pixel {
    ($module:ident, $pixel:expr, $octaves:expr) => {{
        let shader = $module::Shader { wave: $module::Wave { k: vec2(0.0, 1.0), t: 0.0, octaves: $octaves } };
        trace($pixel, || shader.render([8, $pixel[1] + 2], |_, _| Default::default())).to_string()
    }};
}

fn ticket_of(invocation: u32, cells: usize, options: &Options) -> Trace {
    let shader = tickets::Shader { data: Buffer::zeroed(4 + 4 * cells) };
    trace([invocation, 0, 0], || shader.dispatch_with([8, 1, 1], options))
}

#[test]
fn a_pixel_is_listed_with_its_values_and_its_calls_indented() {
    let expected = "\
ripple.frag:26  vec2 p = floor(gl_FragCoord.xy);    p = (7.0, 2.0)
ripple.frag:27  float h = height(p);
  ripple.frag:8  float phase = dot(k, p) + t;    phase = 2.0
  ripple.frag:9  return sin(phase);              → 0.9092974
ripple.frag:27  float h = height(p);                   h = 0.9092974
ripple.frag:28  for (int i = 0; i < octaves; i++) {    i = 0
ripple.frag:29  if (h > 2.0) {
ripple.frag:33  halve(h);
  ripple.frag:13  if (x < 0.0) {
  ripple.frag:16  x *= 0.5;    x = 0.4546487
ripple.frag:33  halve(h);                              h = 0.4546487
ripple.frag:28  for (int i = 0; i < octaves; i++) {    i = 1
ripple.frag:35  color = vec4(upwards(h).reach[0], fwidth(p.x), h, 1.0);
  ripple.frag:20  Ray ray = Ray(vec3(0.0, h, 0.0), float[](0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));    \
ray = {originAndMore: (0.0, 0.4546487, 0.0), reach: [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, …]}
  ripple.frag:21  ray.reach[octaves % 12] = h;    ray.reach[1] = 0.4546487
  ripple.frag:22  return ray;                     \
→ {originAndMore: (0.0, 0.4546487, 0.0), reach: [0.0, 0.4546487, 2.0, 3.0, 4.0, 5.0, 6.0, …]}
ripple.frag:35  color = vec4(upwards(h).reach[0], fwidth(p.x), h, 1.0);    color = (0.0, 1.0, 0.4546487, 1.0)";
    assert_eq!(pixel!(ripple, [7, 2, 0], 1), expected);
    assert_eq!(pixel!(pedantic_ripple, [7, 2, 0], 1), expected);
}

#[test]
fn a_discard_ends_the_listing_though_the_pixel_goes_on_for_its_quad() {
    let listing = pixel!(ripple, [0, 4, 0], 3);
    assert!(listing.ends_with("  ripple.frag:13  if (x < 0.0) {\n  ripple.frag:14  discard;"), "{listing}");
}

#[test]
fn a_long_run_is_cut_in_the_middle() {
    let listing = pixel!(ripple, [0, 1, 0], 1000);
    let lines: Vec<_> = listing.lines().collect();
    assert_eq!(lines.len(), 1001);
    assert!(lines[0].starts_with("ripple.frag:26") && lines[1000].contains("color = ("));
    // Six steps come before the first iteration, each has six, and five follow the last.
    assert_eq!(lines[500], "… the trace is cut here: 5011 steps are left out …");
}

#[test]
fn threads_and_shuffles_change_nothing() {
    let expected = "\
tickets.comp:12  uint me = gl_LocalInvocationIndex;    me = 1
tickets.comp:13  tile[me] = atomicAdd(next, 1);        tile[1] = 21
tickets.comp:14  cells[gl_GlobalInvocationID.x] = neighbour(me);
  tickets.comp:7  barrier();
  tickets.comp:8  return tile[(me + 1) % 4];    → 22
tickets.comp:14  cells[gl_GlobalInvocationID.x] = neighbour(me);    cells[21] = 22";
    for options in [Options::new(), Options::new().threads(4), Options::new().shuffle(3)] {
        assert_eq!(ticket_of(21, 32, &options).to_string(), expected);
    }
}

#[test]
fn a_fault_of_any_invocation_ends_the_listing() {
    let steps = ticket_of(6, 5, &Options::new());
    let fault = steps.fault().unwrap();
    assert_eq!((fault.check(), fault.line()), (Check::Bounds, Some(14)));
    assert!(steps.to_string().ends_with(&format!("  tickets.comp:7  barrier();\nfault: {fault}")), "{steps}");
    assert!(ticket_of(9, 5, &Options::new()).to_string().starts_with("invocation [9, 0, 0] ran no line\nfault: "));
    assert!(ticket_of(6, 32, &Options::new()).fault().is_none());
}

#[test]
fn a_helper_is_invocation_zero() {
    let shader = ripple::Shader { wave: ripple::Wave { t: 2.0, ..Default::default() } };
    let expected = "\
ripple.frag:8  float phase = dot(k, p) + t;    phase = 2.0
ripple.frag:9  return sin(phase);              → 0.9092974";
    assert_eq!(trace([0; 3], || shader.invocation().height(Vec2::ONE)).to_string(), expected);
    assert_eq!(shader.invocation().height(Vec2::ONE), 0.9092974);
}

#[test]
#[should_panic(expected = "ripple.frag can't be traced, since it was translated without the option: add `trace`")]
fn a_run_without_the_option_panics() {
    pixel!(untraced, [0; 3], 1);
}

#[test]
#[should_panic(expected = "add `trace`")]
fn a_helper_without_the_option_panics() {
    let shader = untraced::Shader::default();
    let _ = trace([0; 3], || Options::new().scope(|| shader.invocation().height(Vec2::ONE)));
}

#[test]
fn the_declaration_of_a_constant_is_no_step() {
    mod derived {
        shader_runtime::include_shader!("shaders/trace/derived.comp.spv", trace);
    }
    let steps = trace([0; 3], || derived::Shader { data: Buffer::zeroed(4) }.dispatch([1, 1, 1]));
    let expected = "\
derived.comp:8  uint scaled = value + HALF;    scaled = 4
derived.comp:9  value = scaled * QUARTER;      value = 8";
    assert_eq!(steps.to_string(), expected);
}

#[test]
fn a_jump_is_a_step_where_the_source_has_one() {
    mod skip {
        shader_runtime::include_shader!("shaders/trace/skip.comp.spv", trace);
    }
    let steps = trace([0; 3], || skip::Shader { data: Buffer::zeroed(4) }.dispatch([1, 1, 1]));
    assert_eq!(line_numbers(&steps), [5, 6, 7, 5, 6, 9, 5]);
}

#[test]
fn the_test_of_a_loop_in_wgsl_is_on_its_own_line() {
    mod skip {
        shader_runtime::include_shader!("shaders/trace/skip.wgsl.spv", trace);
    }
    let steps = trace([0; 3], || skip::Shader::default().run(skip::Input { limit: 1.0 }));
    assert_eq!(line_numbers(&steps), [7, 8, 9, 8, 11]);
}

fn line_numbers(steps: &Trace) -> Vec<u32> {
    steps.to_string().lines().map(|step| step.split([':', ' ']).nth(1).unwrap().parse().unwrap()).collect()
}
