use super::super::memory::{LaneMemory, Workgroup, each, same};
use super::super::value::{Mask, Varied};
use super::{Random, SITE, WIDTH, lanes, seeded, tests};
use crate::math::{UVec2, UVec3, UVec4};
use crate::memory::access::Memory;
use crate::memory::path::{Dim, Path};
use crate::memory::{Atomic, Buffer};

tests!(
    loads_and_stores_are_those_of_each_lane,
    short_arrays_are_loaded_as_tables,
    atomics_take_effect_from_the_lowest_lane,
    each_lane_has_its_own_element
);

const BYTES: usize = 1280;

fn some_lanes(random: &mut Random) -> Mask {
    let any = random.next() as u32 | 1 << random.below(WIDTH);
    Mask::from_bits(random.pick(&[!0, !0, any, any, 1 << 9]))
}

/// Indices below `length` that are equal, consecutive, evenly spaced or scattered, perhaps with gaps between octets.
fn indices(random: &mut Random, length: usize) -> [u32; WIDTH] {
    let (first, stride) = (random.below(length), random.pick(&[0, 1, 1, 1, 2, 3, 8, 99]));
    let gap = random.pick(&[0, 0, 4, 9]);
    std::array::from_fn(|lane| {
        ((first + if stride == 99 { random.below(length) } else { lane * stride + lane / 8 * gap }) % length) as u32
    })
}

fn twin_buffers(random: &mut Random) -> [Buffer<()>; 2] {
    let bytes: Vec<u8> = (0..BYTES).map(|_| random.next() as u8).collect();
    [(); 2].map(|()| Buffer::from_bytes(&bytes))
}

fn loads_and_stores_are_those_of_each_lane() {
    let mut random = seeded();
    macro_rules! check {
        ($($type:ty),+) => {$(
            for _ in 0..60 {
                let path = Path::<$type, 1>::new("values[]", 0, [Dim::unsized_(size_of::<$type>() as u32)]);
                let ([vector, scalar], active) = (twin_buffers(&mut random), some_lanes(&mut random));
                let [from, to] = [(); 2].map(|()| indices(&mut random, BYTES / size_of::<$type>()));
                let loaded = vector.load_lanes(&path, [each(lanes(|lane| from[lane]))], active, SITE);
                for lane in active.each() {
                    assert_eq!(loaded.lane(lane), scalar.load(&path, [from[lane]], SITE), "{from:?}");
                }
                vector.store_lanes(&path, [each(lanes(|lane| to[lane]))], loaded, active, SITE);
                active.for_each(|lane| scalar.store(&path, [to[lane]], loaded.lane(lane), SITE));
                assert_eq!(vector.to_bytes(), scalar.to_bytes(), "{to:?}");
            }
        )+};
    }
    check!(u8, i16, u32, u64, UVec2, UVec3, UVec4);
}

fn short_arrays_are_loaded_as_tables() {
    let mut random = seeded();
    for _ in 0..300 {
        let (rows, columns) = (random.pick(&[1, 3, 4]), random.pick(&[5, 8, 32, 33, 64, 70]));
        // Some tables end where the buffer does.
        let offset = random.pick(&[0, 4, BYTES - rows * columns * 4]) as u32;
        let dims = [Dim::new(rows as u32, columns as u32 * 4), Dim::new(columns as u32, 4)];
        let path = Path::<u32, 2>::new("table[][]", offset, dims);
        let ([buffer, _], active) = (twin_buffers(&mut random), some_lanes(&mut random));
        let (row, column) = (indices(&mut random, rows), indices(&mut random, columns));
        let outer = if row == [row[0]; WIDTH] { same(row[0]) } else { each(lanes(|lane| row[lane])) };
        let loaded = buffer.load_lanes(&path, [outer, each(lanes(|lane| column[lane]))], active, SITE);
        for lane in active.each() {
            assert_eq!(loaded.lane(lane), buffer.load(&path, [row[lane], column[lane]], SITE), "{rows} by {columns}");
        }
    }
}

fn atomics_take_effect_from_the_lowest_lane() {
    use Atomic::*;
    fn check(random: &mut Random, vector: &(impl LaneMemory + Memory), scalar: &impl Memory) {
        let path = Path::<i32, 1>::new("counters[]", 0, [Dim::new(5, 4)]);
        let (operation, active) = (random.pick(&[Add, Sub, Min, Max, And, Or, Xor, Exchange]), some_lanes(random));
        let (at, operands) = (indices(random, 5), lanes(|_| random.any::<i32>()));
        let index = if at == [at[0]; WIDTH] { same(at[0]) } else { each(lanes(|lane| at[lane])) };
        let old = vector.atomic_lanes(&path, [index], operation, operands, active, SITE);
        for lane in active.each() {
            assert_eq!(old.lane(lane), scalar.atomic(&path, [at[lane]], operation, operands.lane(lane), SITE));
        }
        (0..5)
            .for_each(|at| assert_eq!(vector.load(&path, [at], SITE), scalar.load(&path, [at], SITE), "{operation:?}"));
    }
    let mut random = seeded();
    let ([vector, scalar], workgroup, twin) = (twin_buffers(&mut random), Workgroup::new(20), Buffer::<()>::zeroed(20));
    for _ in 0..300 {
        check(&mut random, &vector, &scalar);
        check(&mut random, &workgroup.sized::<20>(), &twin);
    }
}

fn each_lane_has_its_own_element() {
    let mut random = seeded();
    for length in [1, 4, 7, 16, 40].repeat(20) {
        let mut array: Vec<_> = (0..length).map(|_| lanes(|_| random.any::<u32>())).collect();
        let (before, at, active) = (array.clone(), indices(&mut random, length), some_lanes(&mut random));
        let elements = active.elements(lanes(|lane| at[lane]), length, "array", SITE);
        let (own, common) = (elements.get(|at| &array[at]), elements.look_up(|at| before[at].lane(0)));
        elements.set(!own, |at, change| change.apply(&mut array[at]));
        for lane in active.each() {
            let element = before[at[lane] as usize];
            assert_eq!((own.lane(lane), common.lane(lane)), (element.lane(lane), element.lane(0)));
        }
        for (element, lane) in (0..length).flat_map(|element| (0..WIDTH).map(move |lane| (element, lane))) {
            let (old, is_set) = (before[element].lane(lane), active.lane(lane) && at[lane] as usize == element);
            assert_eq!(array[element].lane(lane), if is_set { !old } else { old });
        }
    }
}
