const LOCAL_SIZE = 4u;

@compute @workgroup_size(LOCAL_SIZE)
fn main() {}
