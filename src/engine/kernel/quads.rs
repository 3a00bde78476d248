//! Lists that are read, written and filtered four words at a time, with no branch on their contents.
//! Coin flips defeat the branch predictor, and one wrong guess costs as much as dozens of coins.

use bytemuck::{Zeroable, cast};
use std::ops::Range;
use wide::{i32x4, u8x16, u32x4};

/// Words past the end of every list, so that its last quad may be partly empty.
pub const SLACK: usize = 8;

/// # Safety
/// `table` holds 16 bytes from element `at` on.
#[inline(always)]
pub unsafe fn read<T, Vector: bytemuck::Pod>(table: &[T], at: usize) -> Vector {
    debug_assert!(size_of_val(&table[at..]) >= size_of::<Vector>());
    // SAFETY: the caller vouches for the range, and any bytes make a valid `Pod`.
    unsafe { table.as_ptr().add(at).cast::<Vector>().read_unaligned() }
}

/// # Safety
/// `words` holds four from `at` on.
#[inline(always)]
pub unsafe fn write(words: &mut [u32], at: usize, quad: u32x4) {
    debug_assert!(at + 4 <= words.len());
    // SAFETY: the caller vouches for the range.
    unsafe { words.as_mut_ptr().add(at).cast::<u32x4>().write_unaligned(quad) }
}

/// A constant hidden from the optimiser: browsers build a visible one anew on every turn of a loop.
#[inline(always)]
pub fn held(word: u32) -> u32x4 {
    std::hint::black_box(u32x4::splat(word))
}

/// The start of each quad of a list.
#[inline(always)]
pub fn starts(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(4)).map(|quad| 4 * quad)
}

/// A loop of four words a turn, as browsers check for interrupts on every turn.
#[inline(always)]
pub fn unrolled(words: &[u32], mut each: impl FnMut(u32)) {
    let (quads, rest) = words.as_chunks::<4>();
    quads.iter().for_each(|quad| quad.iter().for_each(|&word| each(word)));
    rest.iter().for_each(|&word| each(word));
}

/// For each choice of words to drop, the bytes of the others in order.
static SHUFFLES: [[u32; 4]; 16] = {
    let mut shuffles = [[0; 4]; 16];
    let mut dropped = 0;
    while dropped < 16 {
        let (mut word, mut kept) = (0, 0);
        while word < 4 {
            shuffles[dropped][kept] = 0x0302_0100 + 0x0404_0404 * word;
            kept += !dropped >> word & 1;
            word += 1;
        }
        dropped += 1;
    }
    shuffles
};

/// Moves some words of a quad to its front.
#[derive(Clone, Copy)]
pub struct Sieve {
    shuffle: u8x16,
    pub kept: usize,
}

impl Sieve {
    /// Keeps the places where `test` is not zero.
    #[inline(always)]
    pub fn new(test: u32x4) -> Self {
        let dropped = cast::<_, i32x4>(test).simd_eq(i32x4::ZERO).to_bitmask() as usize;
        // SAFETY: a mask of four bits is below 16.
        let shuffle = unsafe { read(&SHUFFLES, dropped) };
        Self { shuffle, kept: 4 - dropped.count_ones() as usize }
    }

    #[inline(always)]
    pub fn pass(self, quad: u32x4) -> u32x4 {
        cast(cast::<_, u8x16>(quad).shuffle(self.shuffle))
    }
}

/// Two columns of one length. They lie a fixed distance apart, so one register addresses both.
#[derive(Zeroable)]
#[repr(C)]
pub struct Pairs<const ROOM: usize> {
    pub columns: [[u32; ROOM]; 2],
    pub len: usize,
}

impl<const ROOM: usize> Pairs<ROOM> {
    /// # Safety
    /// `at + 4` is within the room.
    #[inline(always)]
    pub unsafe fn read(&self, at: usize) -> [u32x4; 2] {
        // SAFETY: the caller vouches for the range.
        unsafe { [read(&self.columns[0], at), read(&self.columns[1], at)] }
    }

    /// # Safety
    /// `at + 4` is within the room.
    #[inline(always)]
    pub unsafe fn write(&mut self, at: usize, [left, right]: [u32x4; 2]) {
        // SAFETY: the caller vouches for the range.
        unsafe {
            write(&mut self.columns[0], at, left);
            write(&mut self.columns[1], at, right);
        }
    }

    /// Ends the list at `len`, and fills its last quad with zeros.
    #[inline(always)]
    pub fn close(&mut self, len: usize) {
        self.len = len;
        for column in &mut self.columns {
            column[len..len + 4].copy_from_slice(&[0; 4]);
        }
    }
}

/// Some words of a list. Later words, or zeros, fill the last quad.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub quads: &'a [[u32; 4]],
    pub len: usize,
}

/// One column that grows. Zeros fill its last quad.
#[derive(Default)]
pub struct List {
    words: Vec<u32>,
    len: usize,
}

impl List {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn words(&self) -> &[u32] {
        &self.words[..self.len]
    }

    #[inline(always)]
    pub(super) fn part(&self, range: Range<usize>) -> Part<'_> {
        let (quads, len) = (&self.words[range.start..], range.len());
        Part { quads: quads[..len.next_multiple_of(4)].as_chunks().0, len }
    }

    /// Becomes those of `words` that pass `test`.
    #[inline(never)]
    pub fn refill(&mut self, words: &[u32], test: impl Fn(u32) -> bool) {
        self.len = 0;
        let (room, mut len) = (self.room(words.len()), 0);
        unrolled(words, |word| {
            // SAFETY: `len` counts some of the words, and there is room for all.
            *unsafe { room.get_unchecked_mut(len) } = word;
            len += usize::from(test(word));
        });
        self.close(len);
    }

    /// The words, with at least `more` and the slack past them.
    #[inline(always)]
    pub(super) fn room(&mut self, more: usize) -> &mut [u32] {
        if self.words.len() < self.len + more + SLACK {
            self.words.resize(self.len + more + SLACK, 0);
        }
        &mut self.words
    }

    /// Ends the list at `len`, which is within the room that it has had.
    #[inline(always)]
    pub(super) fn close(&mut self, len: usize) {
        self.len = len;
        self.room(0)[len..len + 4].copy_from_slice(&[0; 4]);
    }
}
