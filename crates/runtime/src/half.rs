//! IEEE 754 half-precision numbers, as their bits.

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7C00;
const NAN: u16 = 0x7E00;
const FRACTION_BITS: i32 = 10;
const MIN_EXPONENT: i32 = -14;

/// Rounds to the nearest, with ties to even.
pub fn from_f64(number: f64) -> u16 {
    if number.is_nan() {
        return NAN;
    }
    let exponent = libm::ilogb(number).clamp(MIN_EXPONENT, 16);
    let significand = libm::scalbn(number.abs(), FRACTION_BITS - exponent).round_ties_even();
    // The significand's leading bit, and any carry from rounding, add to the exponent field.
    let magnitude = (f64::from((exponent - MIN_EXPONENT) << FRACTION_BITS) + significand) as u16;
    magnitude.min(INFINITY) | if number.is_sign_negative() { SIGN } else { 0 }
}

pub fn to_f64(bits: u16) -> f64 {
    let magnitude = match bits & !SIGN {
        INFINITY => f64::INFINITY,
        above if above > INFINITY => f64::NAN,
        finite => {
            let scale = (finite >> FRACTION_BITS).saturating_sub(1);
            libm::scalbn((finite - (scale << FRACTION_BITS)).into(), i32::from(scale) + MIN_EXPONENT - FRACTION_BITS)
        }
    };
    if bits & SIGN == 0 { magnitude } else { -magnitude }
}
