//! A time for each agent, in a trie whose copies share their nodes.
//!
//! A counter that a million invocations pass on makes a million clocks, each with one entry more than the
//! last. Sharing keeps that linear in time and in memory.

use std::rc::Rc;

const BITS: u32 = 4;
const WIDTH: usize = 1 << BITS;

#[derive(Clone)]
enum Node {
    Leaf([u64; WIDTH]),
    Branch([Link; WIDTH]),
}

type Link = Option<Rc<Node>>;

/// The time of an agent that it lacks is 0.
#[derive(Clone, Default)]
pub(super) struct VectorClock {
    root: Link,
    /// How many branches lie above each leaf.
    height: u32,
}

fn digit(agent: u64, height: u32) -> usize {
    (agent >> (BITS * height)) as usize % WIDTH
}

impl VectorClock {
    pub(super) fn is_empty(&self) -> bool {
        self.root.is_none()
    }

    fn has_room_for(&self, agent: u64) -> bool {
        agent.unbounded_shr(BITS * (self.height + 1)) == 0
    }

    fn grow(&mut self) {
        self.height += 1;
        if let Some(root) = self.root.take() {
            let mut children: [Link; WIDTH] = Default::default();
            children[0] = Some(root);
            self.root = Some(Rc::new(Node::Branch(children)));
        }
    }

    pub(super) fn get(&self, agent: u64) -> u64 {
        let (mut link, mut height) = (if self.has_room_for(agent) { &self.root } else { &None }, self.height);
        loop {
            match link.as_deref() {
                None => return 0,
                Some(Node::Leaf(times)) => return times[digit(agent, 0)],
                Some(Node::Branch(children)) => (link, height) = (&children[digit(agent, height)], height - 1),
            }
        }
    }

    /// Makes the agent's time at least `time`.
    pub(super) fn raise(&mut self, agent: u64, time: u64) {
        if self.get(agent) >= time {
            return;
        }
        while !self.has_room_for(agent) {
            self.grow();
        }
        let (mut link, mut height) = (&mut self.root, self.height);
        loop {
            let empty = || Rc::new(if height == 0 { Node::Leaf([0; WIDTH]) } else { Node::Branch(Default::default()) });
            match Rc::make_mut(link.get_or_insert_with(empty)) {
                Node::Leaf(times) => return times[digit(agent, 0)] = time,
                Node::Branch(children) => (link, height) = (&mut children[digit(agent, height)], height - 1),
            }
        }
    }

    /// Raises each time to that of `other`.
    #[inline]
    pub(super) fn join(&mut self, other: &VectorClock) {
        if other.is_empty() {
            return;
        }
        let mut other = other.clone();
        while self.height != other.height {
            if self.height < other.height { self.grow() } else { other.grow() }
        }
        self.root = joined(&self.root, &other.root);
    }
}

fn is_same(a: &Link, b: &Link) -> bool {
    a.as_ref().map(Rc::as_ptr) == b.as_ref().map(Rc::as_ptr)
}

/// The result is one of the two wherever it can be, so that later joins stop at the shared node.
fn joined(a: &Link, b: &Link) -> Link {
    let (Some(left), Some(right), false) = (a, b, is_same(a, b)) else { return a.clone().or_else(|| b.clone()) };
    let (node, is_left, is_right) = match (&**left, &**right) {
        (Node::Leaf(left), Node::Leaf(right)) => {
            let times = std::array::from_fn(|i| left[i].max(right[i]));
            (Node::Leaf(times), times == *left, times == *right)
        }
        (Node::Branch(left), Node::Branch(right)) => {
            let children: [Link; WIDTH] = std::array::from_fn(|i| joined(&left[i], &right[i]));
            let [is_left, is_right] = [left, right].map(|side| side.iter().zip(&children).all(|(a, b)| is_same(a, b)));
            (Node::Branch(children), is_left, is_right)
        }
        _ => unreachable!("both tries have one height"),
    };
    match (is_left, is_right) {
        (_, true) => b.clone(),
        (true, _) => a.clone(),
        _ => Some(Rc::new(node)),
    }
}

#[cfg(test)]
mod tests {
    use super::VectorClock;
    use crate::scramble::scramble;
    use std::collections::BTreeMap;

    #[test]
    fn clocks_agree_with_plain_maps() {
        let mut clocks = vec![(VectorClock::default(), BTreeMap::<u64, u64>::new()); 4];
        for step in 0..400 {
            let random = scramble(step);
            let (own, other) = (random as usize % 4, clocks[(random >> 2) as usize % 4].clone());
            let (clock, map) = &mut clocks[own];
            let mut entries = other.1;
            if random >> 4 & 3 == 0 {
                clock.join(&other.0);
            } else {
                let (agent, time) = (scramble(random % 50) >> (random % 50 + 14), random >> 56);
                clock.raise(agent, time);
                entries = [(agent, time)].into();
            }
            for (agent, time) in entries {
                map.entry(agent).and_modify(|own| *own = time.max(*own)).or_insert(time);
            }
            for (clock, map) in &clocks {
                assert!(map.iter().all(|(&agent, &time)| clock.get(agent) == time), "step {step}");
                assert_eq!(clock.get(u64::MAX), 0);
            }
        }
    }
}
