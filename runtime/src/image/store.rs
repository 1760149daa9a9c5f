//! An image's memory, which all its views share.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::codec::{Codec, Words};
use super::{Format, ImageError, Shape, blocks};
use crate::direct;

/// Texels by number: level by level, then layer, slice, row, column and sample.
///
/// Each texel takes whole words, so a write never touches a neighbour. The words are relaxed
/// atomics, so a shader that races gets torn texels and nothing worse.
pub(crate) struct Store {
    pub(crate) words: Box<[AtomicU32]>,
    pub(crate) words_per_texel: usize,
    /// The original blocks of a compressed image, for `to_bytes`. The key is the first texel of a layer of
    /// a level.
    pub(crate) blocks: BTreeMap<usize, Box<[u8]>>,
    /// 1 if any texel was ever made non-resident.
    sparse: AtomicU32,
    absent: OnceLock<Box<[AtomicBool]>>,
    wide_atomics: Mutex<()>,
}

/// Where one level of a view lies in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level {
    pub(crate) extent: [u32; 3],
    /// The number of the first texel of the view's first layer.
    pub(crate) first: usize,
    pub(crate) texels_per_layer: usize,
}

impl Store {
    /// Zeroed memory, and where its levels lie.
    pub(crate) fn new(shape: &Shape, format: Format) -> Result<(Store, Box<[Level]>), ImageError> {
        shape.validate()?;
        let mut levels = Vec::new();
        let mut texels = 0;
        for level in 0..shape.levels {
            let extent = shape.extent(level);
            let texels_per_layer = (extent.iter().product::<u32>() * shape.samples) as usize;
            levels.push(Level { extent, first: texels, texels_per_layer });
            texels += texels_per_layer * shape.layers as usize;
        }
        let words_per_texel = Codec::of(blocks::stored_format(format)).bytes.div_ceil(4);
        let length = texels.saturating_mul(words_per_texel);
        let mut words = Vec::new();
        if words.try_reserve_exact(length).is_err() {
            return Err(ImageError::new(format!("a {shape} in {format} doesn't fit in memory")));
        }
        words.resize_with(length, AtomicU32::default);
        let store = Store {
            words: words.into(),
            words_per_texel,
            blocks: BTreeMap::new(),
            sparse: AtomicU32::new(0),
            absent: OnceLock::new(),
            wide_atomics: Mutex::new(()),
        };
        Ok((store, levels.into()))
    }

    /// The addresses by which the race checks know the texels: a word's for each.
    pub(crate) fn addresses(&self) -> Range<usize> {
        self.words.as_ptr().addr()..self.words.as_ptr().addr() + 4 * self.texels()
    }

    pub(crate) fn texels(&self) -> usize {
        self.words.len() / self.words_per_texel
    }

    #[inline]
    pub(crate) fn load(&self, texel: usize) -> Words {
        let count = self.words_per_texel;
        let at = texel * count;
        [
            direct::load(&self.words[at]),
            if count > 1 { direct::load(&self.words[at + 1]) } else { 0 },
            if count > 2 { direct::load(&self.words[at + 2]) } else { 0 },
            if count > 3 { direct::load(&self.words[at + 3]) } else { 0 },
        ]
    }

    #[inline]
    pub(crate) fn store(&self, texel: usize, words: &Words) {
        let mut word = 0;
        while word < self.words_per_texel {
            direct::store(&self.words[texel * self.words_per_texel + word], words[word]);
            word += 1;
        }
    }

    /// Replaces the bits that `mask` has, in those of the texels that are resident.
    pub(crate) fn fill(&self, texels: Range<usize>, words: &Words, mask: &Words) {
        let count = self.words_per_texel;
        if count == 1 && mask[0] == !0 && !self.is_sparse() {
            return self.words[texels].iter().for_each(|word| word.store(words[0], Relaxed));
        }
        for texel in texels.filter(|&texel| self.is_resident(texel)) {
            let old = self.load(texel);
            self.store(texel, &[0, 1, 2, 3].map(|word| old[word] & !mask[word] | words[word] & mask[word]));
        }
    }

    /// Replaces a texel of 32 or 64 bits atomically, and returns its old bits.
    pub(crate) fn update(&self, texel: usize, change: &dyn Fn(u64) -> u64) -> u64 {
        if self.words_per_texel == 1 {
            let change = |old: u32| Some(change(old.into()) as u32);
            let (Ok(old) | Err(old)) = self.words[texel].fetch_update(Relaxed, Relaxed, change);
            return old.into();
        }
        let _guard = self.wide_atomics.lock().unwrap_or_else(PoisonError::into_inner);
        let [low, high, ..] = self.load(texel);
        let old = u64::from(low) | u64::from(high) << 32;
        let new = change(old);
        self.store(texel, &[new as u32, (new >> 32) as u32, 0, 0]);
        old
    }

    #[inline(always)]
    pub(crate) fn is_sparse(&self) -> bool {
        direct::load(&self.sparse) != 0
    }

    #[inline]
    pub(crate) fn is_resident(&self, texel: usize) -> bool {
        !self.is_sparse() || !self.absent.get().is_some_and(|absent| absent[texel].load(Relaxed))
    }

    pub(crate) fn set_resident(&self, texel: usize, resident: bool) {
        let none_absent = || (0..self.texels()).map(|_| AtomicBool::new(false)).collect();
        self.absent.get_or_init(none_absent)[texel].store(!resident, Relaxed);
        self.sparse.store(1, Relaxed);
    }
}
