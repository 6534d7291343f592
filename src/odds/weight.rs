//! The arithmetic that a distribution needs of its weights.

/// A non-negative number. There is no subtraction, which would lose the tails.
pub(crate) trait Weight: Clone + PartialEq + std::fmt::Debug {
    /// Roughly what one multiplication and addition costs, in steps of the budget.
    const STEPS: usize;

    fn ratio(numerator: u64, denominator: u64) -> Self;
    fn is_zero(&self) -> bool;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;
    /// `other` is not zero.
    fn over(&self, other: &Self) -> Self;
    fn to_f64(&self) -> f64;

    fn zero() -> Self {
        Self::ratio(0, 1)
    }

    fn one() -> Self {
        Self::ratio(1, 1)
    }

    fn total(weights: &[Self]) -> Self {
        let mut total = Self::zero();
        weights.iter().for_each(|weight| total.add(weight));
        total
    }

    /// Adds `factor` times each of `source` to `target`: the inner loop of every sum of dice.
    #[inline]
    fn add_scaled(target: &mut [Self], source: &[Self], factor: &Self) {
        for (sum, weight) in target.iter_mut().zip(source) {
            sum.add(&weight.times(factor));
        }
    }
}

impl Weight for f64 {
    const STEPS: usize = 1;

    #[inline]
    fn ratio(numerator: u64, denominator: u64) -> Self {
        numerator as f64 / denominator as f64
    }

    #[inline]
    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        self / other
    }

    #[inline]
    fn to_f64(&self) -> f64 {
        *self
    }
}
