//! The 64 bits of a value.
//!
//! ```text
//! 0000 0000 0000 0000   the hole; as a result, "an exception is pending"
//! 0000 0000 0000 000x   null, false, true and undefined, which all have bit 1 set
//! 0000 pppp pppp ppp0   the address of a cell
//! 0002 .... to FFFC ..  a double's bits plus 2^49
//! FFFE 0000 iiii iiii   a Smi
//! ```
//!
//! So as unsigned integers, Smis are above all else and doubles next: one comparison tests for a Smi or a number.

pub const HOLE: u64 = 0;
pub const NULL: u64 = 0b0010;
pub const FALSE: u64 = 0b0110;
pub const TRUE: u64 = 0b0111;
pub const UNDEFINED: u64 = 0b1010;
/// The only bit in which `undefined` and `null` differ.
pub const UNDEFINED_BIT: u64 = UNDEFINED ^ NULL;

/// Also the negation of [`DOUBLE_OFFSET`], so one register serves to box Smis and to box and unbox doubles.
pub const SMI_TAG: u64 = 0xFFFE << 48;
pub const DOUBLE_OFFSET: u64 = 1 << 49;
pub const NOT_CELL_MASK: u64 = SMI_TAG | NULL;

#[inline]
pub const fn box_smi(value: i32) -> u64 {
    SMI_TAG | value as u32 as u64
}

/// Boxes a double that arithmetic produced. A NaN from anywhere else must be made canonical first.
#[inline]
pub const fn box_double(value: f64) -> u64 {
    value.to_bits().wrapping_add(DOUBLE_OFFSET)
}

/// Boxes a number as a Smi if it is one.
#[inline]
pub const fn box_number(value: f64) -> u64 {
    match exact_i32(value) {
        Some(integer) => box_smi(integer),
        None if value.is_nan() => box_double(f64::NAN),
        None => box_double(value),
    }
}

#[inline]
pub const fn box_boolean(value: bool) -> u64 {
    FALSE | value as u64
}

#[inline]
pub const fn is_cell(bits: u64) -> bool {
    bits & NOT_CELL_MASK == 0 && bits != HOLE
}

#[inline]
pub const fn as_smi(bits: u64) -> Option<i32> {
    if bits >= SMI_TAG { Some(bits as i32) } else { None }
}

#[inline]
pub const fn as_number(bits: u64) -> Option<f64> {
    match as_smi(bits) {
        Some(integer) => Some(integer as f64),
        None if bits >= DOUBLE_OFFSET => Some(f64::from_bits(bits - DOUBLE_OFFSET)),
        None => None,
    }
}

/// The integer that `value` is exactly. Minus zero is none.
#[inline]
pub const fn exact_i32(value: f64) -> Option<i32> {
    let integer = value as i32;
    if (integer as f64).to_bits() == value.to_bits() { Some(integer) } else { None }
}

/// <https://tc39.es/ecma262/#sec-toint32>
#[inline]
pub const fn wrap_to_i32(value: f64) -> i32 {
    if value.abs() < i64::MAX as f64 {
        return value as i64 as i32;
    }
    // The value is its 53-bit significand shifted left. Infinities and NaN shift everything out.
    let bits = value.to_bits();
    let shift = (bits >> 52 & 0x7FF) as u32 - 1075;
    let low = if shift < 32 { (bits as u32) << shift } else { 0 };
    (if value < 0.0 { low.wrapping_neg() } else { low }) as i32
}

crate::indexed_enum! {
    /// What a field or an array's elements have held. Each level admits the values at or above a floor.
    pub enum FieldType {
        Smi,
        Number,
        Any,
    }
}

impl FieldType {
    #[inline]
    pub const fn floor(self) -> u64 {
        match self {
            FieldType::Smi => SMI_TAG,
            FieldType::Number => DOUBLE_OFFSET,
            FieldType::Any => 0,
        }
    }

    #[inline]
    pub const fn of(bits: u64) -> FieldType {
        match bits {
            SMI_TAG.. => FieldType::Smi,
            DOUBLE_OFFSET.. => FieldType::Number,
            _ => FieldType::Any,
        }
    }
}
