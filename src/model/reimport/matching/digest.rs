//! Hashes that saved files keep, so they must stay the same on every machine and in every version.

use std::hash::Hasher;

use crate::base::OrderBy;

use fnv::FnvHasher;

/// Stands for "nothing to go by". No digest has this value.
pub const NONE: u64 = 0;

/// Numbers are rounded to one part in this many, which hides the noise of another exporter's arithmetic.
const STEPS_PER_UNIT: f64 = 16384.0;

pub fn rounded(number: f32) -> i64 {
    (f64::from(number) * STEPS_PER_UNIT).round() as i64
}

#[derive(Default)]
pub struct Digest(FnvHasher);

impl Digest {
    pub fn of_text(text: &str) -> u64 {
        if text.is_empty() { NONE } else { Self::default().text(text).finish() }
    }

    pub fn word(mut self, word: u64) -> Self {
        self.0.write(&word.to_le_bytes());
        self
    }

    pub fn words(self, words: impl IntoIterator<Item = u64>) -> Self {
        words.into_iter().fold(self, Self::word)
    }

    /// Adds words whose order means nothing.
    pub fn set(self, words: impl IntoIterator<Item = u64>) -> Self {
        let mut words: Vec<_> = words.into_iter().collect();
        words.order();
        self.words(words)
    }

    pub fn text(mut self, text: impl AsRef<[u8]>) -> Self {
        self.0.write(text.as_ref());
        self.word(text.as_ref().len() as u64)
    }

    pub fn numbers<'a>(self, numbers: impl IntoIterator<Item = &'a f32>) -> Self {
        self.words(numbers.into_iter().map(|&number| rounded(number) as u64))
    }

    /// 53 bits, which pass through any JSON tool unharmed.
    pub fn finish(self) -> u64 {
        (self.0.finish() >> 11).max(NONE + 1)
    }
}
