//! Where an image instruction passes from its uniform operands to its varying ones.

use crate::image::lookup::Lookup;

/// The mask of one instruction set.
pub trait ActiveLanes {
    type Lookup<'a>;
    fn look_up<'a>(self, uniform: &'a Lookup<'a>) -> Self::Lookup<'a>;
}

impl<'a> Lookup<'a> {
    #[inline(always)]
    pub fn lanes<M: ActiveLanes>(&'a self, active: M) -> M::Lookup<'a> {
        active.look_up(self)
    }
}
