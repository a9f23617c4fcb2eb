//! Searches of slices that test a block at a time with no early exit, which the compiler turns into vector instructions.

const BLOCK: usize = 16;

#[inline(always)]
fn has_any<T>(block: &[T; BLOCK], test: impl Fn(&T) -> bool) -> bool {
    block.iter().fold(0, |any, item| any | u8::from(test(item))) != 0
}

/// Which of the items that pass a test is wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Occurrence {
    First,
    Last,
}

impl Occurrence {
    /// For a test that is cheap, and has no branches.
    #[inline(always)]
    pub fn scan<T>(self, items: &[T], test: impl Fn(&T) -> bool) -> Option<usize> {
        let mut rest = items;
        if self == Occurrence::First {
            while let Some((block, later)) = rest.split_first_chunk()
                && !has_any(block, &test)
            {
                rest = later;
            }
            rest.iter().position(test).map(|offset| items.len() - rest.len() + offset)
        } else {
            while let Some((earlier, block)) = rest.split_last_chunk()
                && !has_any(block, &test)
            {
                rest = earlier;
            }
            rest.iter().rposition(test)
        }
    }

    /// For any test.
    #[inline(always)]
    pub fn among<I>(self, mut items: I, test: impl FnMut(I::Item) -> bool) -> Option<usize>
    where
        I: DoubleEndedIterator + ExactSizeIterator,
    {
        if self == Occurrence::First { items.position(test) } else { items.rposition(test) }
    }
}

/// The first position at which two runs of code units differ, or else the length of the shorter.
#[inline]
pub(crate) fn common_length<A: Copy + Into<u16>, B: Copy + Into<u16>>(a: &[A], b: &[B]) -> usize {
    let difference = |(&a, &b): (&A, &B)| a.into() ^ b.into();
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let start =
        BLOCK * blocks.take_while(|(a, b)| a.iter().zip(*b).fold(0, |any, pair| any | difference(pair)) == 0).count();
    start + a[start..].iter().zip(&b[start..]).take_while(|&pair| difference(pair) == 0).count()
}
