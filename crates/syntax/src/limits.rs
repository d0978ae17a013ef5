//! [`Limit`]: how large an input may be.

use std::{
    fmt,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// A bound on what is read. Past one, the answer is an error that names it. They hold for the whole
/// process, so set them when it starts; on the command line, that is `--limit NAME=N`.
///
/// ```
/// use muster::Limit;
///
/// Limit::FileSize.set(1 << 20);
/// assert_eq!((Limit::FileSize.get(), Limit::FileSize.name()), (1 << 20, "file-size"));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes of a file: 512 MiB unless set, and at most 2 GiB.
    FileSize,
    /// The values in one archetype's file, or in one entity of a scene: 2,000,000 unless set.
    Values,
    /// How deeply brackets nest: 128 unless set, which suits a stack of 2 MiB. A saved value may
    /// nest 8 less. It is at least 16.
    Nesting,
    /// The length of a chain of `extends`: 256 unless set.
    Inheritance,
    /// The entities that one spawn makes, children's children included: 100,000 unless set. A
    /// level may place ten times as many.
    Entities,
    /// The errors, or warnings, that one file lists before it only counts them: 500 unless set.
    Diagnostics,
}

static NOW: [AtomicUsize; 6] = {
    const fn of(default: usize) -> AtomicUsize {
        AtomicUsize::new(default)
    }
    [of(512 << 20), of(2_000_000), of(128), of(256), of(100_000), of(500)]
};

impl Limit {
    /// Each of them.
    pub const ALL: &[Self] = &[
        Self::FileSize,
        Self::Values,
        Self::Nesting,
        Self::Inheritance,
        Self::Entities,
        Self::Diagnostics,
    ];

    /// Its name in messages and on the command line.
    pub fn name(self) -> &'static str {
        ["file-size", "values", "nesting", "inheritance", "entities", "diagnostics"][self as usize]
    }

    /// What it is now.
    #[inline]
    pub fn get(self) -> usize {
        NOW[self as usize].load(Relaxed)
    }

    /// Changes it. It is at least 1.
    pub fn set(self, to: usize) {
        let least = if self == Self::Nesting { 16 } else { 1 };
        // Spans are 32 bits wide, and UTF-16 grows by half when it is decoded.
        NOW[self as usize].store(to.clamp(least, i32::MAX as usize), Relaxed);
    }

    /// `advice`, and how to raise the limit instead.
    #[doc(hidden)]
    pub fn help(self, advice: &str) -> String {
        format!(
            "{advice}; or raise the limit, with `--limit {}=N` or `Limit::{self:?}.set(n)`",
            self.name()
        )
    }
}

/// Its value.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
