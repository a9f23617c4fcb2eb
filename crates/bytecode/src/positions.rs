//! The map from bytecode offsets to source positions, delta-encoded since it is read only for errors and traces.

#[derive(Clone, Default, Debug)]
pub struct PositionTable(Box<[u8]>);

impl PositionTable {
    /// Takes (bytecode offset, source position) pairs in order of offset.
    pub(crate) fn new(entries: impl Iterator<Item = (u32, u32)>) -> PositionTable {
        let mut bytes = Vec::new();
        let mut last = (0, 0u32);
        for (offset, position) in entries {
            let delta = position.wrapping_sub(last.1) as i32;
            for mut value in [offset - last.0, ((delta << 1) ^ (delta >> 31)) as u32] {
                while value >= 0x80 {
                    bytes.push(value as u8 | 0x80);
                    value >>= 7;
                }
                bytes.push(value as u8);
            }
            last = (offset, position);
        }
        PositionTable(bytes.into())
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        let mut bytes = self.0.iter();
        let mut read = move || {
            let (mut value, mut shift) = (0u32, 0);
            loop {
                let byte = *bytes.next()?;
                value |= u32::from(byte & 0x7F) << shift;
                if byte < 0x80 {
                    return Some(value);
                }
                shift += 7;
            }
        };
        let mut last = (0, 0u32);
        std::iter::from_fn(move || {
            let (step, zigzag) = (read()?, read()?);
            last = (last.0 + step, last.1.wrapping_add((zigzag >> 1) ^ (zigzag & 1).wrapping_neg()));
            Some(last)
        })
    }

    /// The position of the instruction at `offset`, or of the nearest one before it that has any.
    pub fn position_at(&self, offset: u32) -> Option<u32> {
        self.iter().take_while(|&(each, _)| each <= offset).last().map(|(_, position)| position)
    }
}
