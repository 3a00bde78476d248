//! Appending on a condition without a branch. Coin flips defeat the branch predictor, and one
//! wrong guess costs as much as dozens of coins.

/// Writes every value after the end of a vector, and moves the end only past those to keep.
///
/// It holds the end in a local, which the compiler can keep in a register.
pub struct Sieve<'a, T: Copy> {
    values: &'a mut Vec<T>,
    start: *mut T,
    len: usize,
}

impl<'a, T: Copy> Sieve<'a, T> {
    /// Makes room for `offers` calls of [`Self::offer`].
    #[inline(always)]
    pub fn new(values: &'a mut Vec<T>, offers: usize) -> Self {
        values.reserve(offers);
        let (start, len) = (values.as_mut_ptr(), values.len());
        Self { values, start, len }
    }

    /// # Safety
    /// It is called no more often than [`Self::new`] was told.
    #[inline(always)]
    pub unsafe fn offer(&mut self, value: T, keep: bool) {
        debug_assert!(self.len < self.values.capacity());
        // SAFETY: each offer moves the end by at most one, and `new` reserved a place for each.
        unsafe { self.start.add(self.len).write(value) };
        self.len += usize::from(keep);
    }
}

impl<T: Copy> Drop for Sieve<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `offer` wrote every place up to `len`.
        unsafe { self.values.set_len(self.len) };
    }
}
