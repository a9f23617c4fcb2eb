//! Adding doubles with no rounding until the end, in a fixed-point number wide enough for all of them.

const LIMB_BITS: u32 = 64;
/// The lowest bit is the smallest double, and there is room above the largest for any number of carries.
const LIMBS: usize = 35;
const LOWEST_EXPONENT: i32 = -1074;

pub struct ExactSum {
    /// Carries between limbs wait in their upper halves.
    limbs: [i128; LIMBS],
    /// The sum of the zeros, infinities and NaNs, and of a zero for each other number.
    special: f64,
}

impl ExactSum {
    pub fn new() -> ExactSum {
        ExactSum { limbs: [0; LIMBS], special: -0.0 }
    }

    pub fn add(&mut self, number: f64) {
        if number == 0.0 || !number.is_finite() {
            self.special += number;
            return;
        }
        self.special += 0.0;
        let bits = number.abs().to_bits();
        let position = ((bits >> 52) as u32).saturating_sub(1);
        let shifted = i128::from(bits - (u64::from(position) << 52)) << (position % LIMB_BITS);
        let (limb, sign) = ((position / LIMB_BITS) as usize, number.signum() as i128);
        self.limbs[limb] += sign * i128::from(shifted as u64);
        self.limbs[limb + 1] += sign * (shifted >> LIMB_BITS);
    }

    /// The limbs of the sum times `sign`, unless that is negative.
    fn magnitude(&self, sign: i128) -> Option<[u64; LIMBS]> {
        let mut carry = 0;
        let limbs = self.limbs.map(|limb| {
            let total = sign * limb + carry;
            carry = total >> LIMB_BITS;
            total as u64
        });
        (carry == 0).then_some(limbs)
    }

    pub fn rounded(&self) -> f64 {
        let (sign, limbs) =
            [1, -1].into_iter().find_map(|sign| Some((sign, self.magnitude(sign)?))).expect("a sum has a sign");
        let Some(top) = limbs.iter().rposition(|&limb| limb != 0).filter(|_| self.special == 0.0) else {
            return self.special;
        };
        let low = top.saturating_sub(1);
        // The limbs left out matter only in whether they are zero, to break a tie.
        let is_inexact = limbs[..low].iter().any(|&limb| limb != 0);
        let leading = u128::from(limbs[low + 1]) << LIMB_BITS | u128::from(limbs[low] | u64::from(is_inexact));
        sign as f64 * libm::scalbn(leading as f64, low as i32 * LIMB_BITS as i32 + LOWEST_EXPONENT)
    }
}
