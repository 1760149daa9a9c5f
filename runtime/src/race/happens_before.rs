//! Inter-thread-happens-before for one storage class, by vector clocks (Vulkan memory model,
//! "Synchronizes-With" and "Inter-Thread-Happens-Before").
//!
//! An *agent* is an invocation, a subgroup or a whole group. What holds for an agent holds for each of its
//! invocations, so a control barrier changes one agent and not thousands.
//!
//! In two ways this orders more than the letter of the model, since GLSL's usual `memoryBarrierBuffer();
//! barrier();` would otherwise be a race:
//! - A control barrier acquires all that its invocations have released.
//! - It passes on their releases, and what their atomics have observed, to a later atomic or memory barrier
//!   of any of them.

use std::collections::HashMap;

use super::history::Event;
use super::vector_clock::VectorClock;
use super::{MemoryScope, Semantics};

/// What an agent's last release barrier of some scope has released.
#[derive(Clone, Default)]
struct Release {
    /// The agent's own accesses before this time. It is kept out of `others`, so that a barrier needn't allocate.
    own: u64,
    others: VectorClock,
}

/// The arrays have an entry for each [`MemoryScope`].
#[derive(Clone, Default)]
struct Agent {
    /// For each agent, the time before which its accesses happen before this one's next.
    known: VectorClock,
    released: [Release; 3],
    /// The releases that its atomics have read, which an acquire barrier then makes `known`.
    observed: [VectorClock; 3],
    /// Whether it is listed in `active`.
    is_active: bool,
}

const GROUP: usize = 0;

pub(super) struct HappensBefore {
    /// Those of the current group: the group itself, its subgroups, and then its invocations.
    agents: Box<[Agent]>,
    /// The agents that differ from the default.
    active: Vec<usize>,
    first_invocation: usize,
    subgroup_shift: u32,
    /// Whether accesses of earlier groups are asked about.
    spans_groups: bool,
    /// How many groups have run before the current one. It stays 0 unless `spans_groups`.
    group: u64,
    /// All accesses of the current group before this time happen before all later ones.
    floor: u64,
    /// The release sequence of each atomic's location, within one subgroup or the group, by that agent.
    sequences: HashMap<(usize, usize), VectorClock>,
    /// The same for the whole device.
    device_sequences: HashMap<usize, VectorClock>,
}

impl HappensBefore {
    pub(super) fn new(invocations: u32, subgroup_size: u32, spans_groups: bool) -> Self {
        let first_invocation = 1 + invocations.div_ceil(subgroup_size) as usize;
        Self {
            agents: vec![Agent::default(); first_invocation + invocations as usize].into(),
            active: Vec::new(),
            first_invocation,
            subgroup_shift: subgroup_size.ilog2(),
            spans_groups,
            group: 0,
            floor: 0,
            sequences: HashMap::new(),
            device_sequences: HashMap::new(),
        }
    }

    /// The agents that an invocation belongs to: its subgroup, its group, and itself.
    fn agents_of(&self, invocation: u32) -> [usize; 3] {
        [1 + (invocation >> self.subgroup_shift) as usize, GROUP, self.first_invocation + invocation as usize]
    }

    /// An agent's entry in vector clocks. The next one has the time of its last releasing atomic.
    fn key(&self, group: u64, agent: usize) -> u64 {
        2 * (group * self.agents.len() as u64 + agent as u64)
    }

    fn change(&mut self, index: usize) -> &mut Agent {
        let agent = &mut self.agents[index];
        if !std::mem::replace(&mut agent.is_active, true) {
            self.active.push(index);
        }
        agent
    }

    /// Starts the `group`th group of the run, or forgets all that a barrier has made needless.
    #[inline]
    pub(super) fn restart(&mut self, group: u64, now: u64) {
        (self.group, self.floor) = (if self.spans_groups { group } else { 0 }, now);
        if !self.active.is_empty() {
            self.active.drain(..).for_each(|index| self.agents[index] = Agent::default());
            self.sequences.clear();
        }
    }

    /// Whether `earlier`, of the `group`th group, happens before what `invocation` does next.
    pub(super) fn is_before(&self, earlier: &Event, group: u64, invocation: u32) -> bool {
        let group = if self.spans_groups { group } else { 0 };
        if group == self.group && earlier.time < self.floor {
            return true;
        }
        let [subgroup, whole, own] = self.agents_of(earlier.invocation);
        let (subgroup, whole, own) = (self.key(group, subgroup), self.key(group, whole), self.key(group, own));
        let atomics = own + u64::from(earlier.kind.is_atomic());
        for agent in self.agents_of(invocation) {
            let (known, time) = (&self.agents[agent].known, earlier.time);
            if !known.is_empty() && [subgroup, whole, own, atomics].into_iter().any(|key| known.get(key) > time) {
                return true;
            }
        }
        false
    }

    /// All that the agent has released to `scope`.
    fn released(&self, agent: usize, scope: MemoryScope) -> VectorClock {
        let Release { own, others } = &self.agents[agent].released[scope as usize];
        let mut all = others.clone();
        all.raise(self.key(self.group, agent), *own);
        all
    }

    /// A memory barrier of one invocation.
    pub(super) fn fence(&mut self, invocation: u32, semantics: Semantics, now: u64) {
        self.fence_of(&self.agents_of(invocation), semantics, now);
    }

    /// A memory barrier of the last of `agents`, which belongs to the others.
    fn fence_of(&mut self, agents: &[usize], semantics: Semantics, now: u64) {
        let (own, scopes) = (agents[agents.len() - 1], 0..semantics.scope as usize + 1);
        if !(semantics.acquires || semantics.releases) {
            return;
        }
        let mut known = VectorClock::default();
        for &agent in agents {
            let Agent { known: own_known, observed, is_active: true, .. } = &self.agents[agent] else { continue };
            known.join(own_known);
            observed[scopes.clone()].iter().filter(|_| semantics.acquires).for_each(|clock| known.join(clock));
        }
        let agent = self.change(own);
        if semantics.releases {
            agent.released[scopes].fill(Release { own: now, others: known.clone() });
        }
        agent.known = known;
    }

    /// An atomic on `location`, which invocations within `widest` can reach.
    pub(super) fn atomic(&mut self, invocation: u32, location: usize, widest: MemoryScope, writes: bool, now: u64) {
        let agents @ [subgroup, _, own] = self.agents_of(invocation);
        let widest = if self.spans_groups { widest } else { widest.min(MemoryScope::Workgroup) };
        for scope in MemoryScope::ALL.into_iter().filter(|&scope| scope <= widest) {
            let mut released = VectorClock::default();
            for agent in agents.into_iter().filter(|&agent| writes && self.agents[agent].is_active) {
                released.join(&self.released(agent, scope));
            }
            let within = (location, if scope == MemoryScope::Subgroup { subgroup } else { GROUP });
            let sequence = match scope {
                MemoryScope::Device => self.device_sequences.get(&location),
                _ => self.sequences.get(&within),
            };
            let mut sequence = sequence.cloned().unwrap_or_default();
            if !sequence.is_empty() {
                self.change(own).observed[scope as usize].join(&sequence);
            }
            if !released.is_empty() {
                // Whoever acquires from an atomic comes after that atomic too.
                released.raise(self.key(self.group, own) + 1, now);
                sequence.join(&released);
                match scope {
                    MemoryScope::Device => self.device_sequences.insert(location, sequence),
                    _ => self.sequences.insert(within, sequence),
                };
            }
        }
    }

    /// A control barrier of the whole group.
    #[inline]
    pub(super) fn barrier(&mut self, semantics: Semantics, now: u64) {
        let orders_all = semantics.releases_to(MemoryScope::Workgroup);
        if orders_all && !self.spans_groups {
            return self.restart(0, now);
        }
        self.partial_barrier(orders_all, semantics, now);
    }

    fn partial_barrier(&mut self, orders_all: bool, semantics: Semantics, now: u64) {
        if orders_all {
            self.floor = now;
        } else if semantics.releases || !self.active.is_empty() {
            (1..self.first_invocation).for_each(|agent| self.subgroup_barrier(agent - 1, semantics, now));
        }
        let members: Vec<_> = self.active.iter().copied().filter(|&agent| agent != GROUP).collect();
        self.meet(&[GROUP], &members, MemoryScope::Workgroup, semantics, now);
    }

    /// A control barrier of one subgroup.
    pub(super) fn subgroup_barrier(&mut self, subgroup: usize, semantics: Semantics, now: u64) {
        let start = self.first_invocation + (subgroup << self.subgroup_shift);
        let invocations = start..(start + (1 << self.subgroup_shift)).min(self.agents.len());
        let members: Vec<_> = invocations.filter(|&agent| self.agents[agent].is_active).collect();
        self.meet(&[GROUP, 1 + subgroup], &members, MemoryScope::Subgroup, semantics, now);
    }

    /// A control barrier of the last of `agents`, whose scope is `level` and whose active parts are `members`.
    fn meet(&mut self, agents: &[usize], members: &[usize], level: MemoryScope, semantics: Semantics, now: u64) {
        let (own, orders_all) = (agents[agents.len() - 1], semantics.releases_to(level));
        let mut whole = std::mem::take(self.change(own));
        for &member in members {
            for scope in MemoryScope::ALL.into_iter().filter(|&scope| scope >= level) {
                let released = self.released(member, scope);
                whole.known.join(&released);
                whole.released[scope as usize].others.join(&released);
                whole.observed[scope as usize].join(&self.agents[member].observed[scope as usize]);
            }
            if orders_all {
                whole.known.join(&self.agents[member].known);
            }
        }
        if orders_all {
            whole.known.raise(self.key(self.group, own), now);
        }
        self.agents[own] = whole;
        self.fence_of(agents, Semantics { releases: orders_all, ..semantics }, now);
    }
}
