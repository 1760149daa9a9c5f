struct Args { bias: u32, scale: vec2f }
@group(0) @binding(0) var<storage, read_write> cells: array<u32>;
@group(0) @binding(1) var<uniform> args: Args;
var<workgroup> tile: array<u32, 4>;
const STEP = 3u;

fn neighbour(me: u32) -> u32 {
    let next = (me + 1u) % 4u;
    workgroupBarrier();
    return tile[next];
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_id) id: vec3<u32>) {
    let me = id.x;
    var sum = 0u;
    tile[me] = cells[me] + args.bias;
    workgroupBarrier();
    for (var i = 0u; i < STEP; i++) {
        sum = neighbour(me);
    }
    cells[me] = sum;
}
