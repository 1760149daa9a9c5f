var<workgroup> sums: array<u32, 4>;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

// With a `first` of 0, invocation 0 keeps what it read before the start of `sums`.
@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let first = data[4];
    sums[i] = i + 1u;
    workgroupBarrier();
    var before = sums[i - 1u];
    before = before * 10u + 1u;
    workgroupBarrier();
    data[i] = select(0u, before, i >= first) + select(data[i + 5u], 0u, i == 3u);
}
