//! The ways to find a chance adjustment, and the chart that two of them read.
//!
//! The chart has no end, so its rows are kept as two digits and a power of ten, which never underflow.

use std::f64::consts::{LN_10, SQRT_2, TAU};

use crate::number::{index, rounded};

pub(super) const PRINTED_SD: f64 = 20.0 / 3.0;
/// The rows whose printed tail is not the rounded one.
const MISPRINTS: [(usize, Tail); 2] =
    [(9, Tail { power: -3, digits: 88 }), (13, Tail { power: -3, digits: 25 })];

/// A longer opening run of zeros or nines is counted, not written out.
const LONGEST_RUN: i64 = 12;

pub(super) enum Method {
    Chart(Chart),
    Normal { sd: f64 },
    WhiteMinusBlack,
}

impl Method {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Chart(_) => "Chart",
            Self::Normal { .. } => "Bell curve",
            Self::WhiteMinusBlack => "White minus black",
        }
    }

    /// The lowest roll that gives `adjustment`, as the digits after the decimal point.
    pub fn threshold(&self, adjustment: i64) -> Option<String> {
        let (tail, places) = match self {
            Self::Chart(chart) => (chart.tail(adjustment.abs()), 2),
            Self::Normal { sd } => (Tail::from_log(log_tail(adjustment.abs() as f64 / sd), 4), 4),
            Self::WhiteMinusBlack => return None,
        };
        let (filler, fillers, digits) = match adjustment {
            ..=0 => ("0", "zeros", tail.digits),
            _ => ("9", "nines", 10_i64.pow(places) - tail.digits),
        };
        let digits = format!("{digits:0width$}", width = index(places.into()));
        Some(match -tail.power - i64::from(places) {
            run @ ..=LONGEST_RUN => format!("{}{digits}", filler.repeat(index(run))),
            run => format!("({run} {fillers}){digits}"),
        })
    }
}

/// A chance of `digits` × 10^`power`. Tails with equally many digits sort by size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tail {
    power: i64,
    digits: i64,
}

impl Tail {
    /// From digits that may have rolled over to one place too many.
    pub fn new(digits: i64, power: i64, places: u32) -> Self {
        if digits == 10_i64.pow(places) {
            Self { power: power + 1, digits: digits / 10 }
        } else {
            Self { power, digits }
        }
    }

    fn from_log(log: f64, places: u32) -> Self {
        let power = rounded(log.floor()) + 1 - i64::from(places);
        Self::new(rounded(libm::exp10(log - power as f64)), power, places)
    }

    pub fn to_f64(self) -> f64 {
        self.digits as f64 / libm::exp10(-self.power as f64)
    }
}

pub(super) struct Chart {
    sd: f64,
    /// The rows that nearly every roll falls in, from +0 up.
    common: Vec<Tail>,
}

impl Chart {
    pub fn rounded(sd: f64) -> Self {
        let mut chart = Self { sd, common: Vec::new() };
        chart.common = (0..=rounded(5.0 * sd)).map(|row| chart.tail(row)).collect();
        chart
    }

    pub fn printed() -> Self {
        let mut chart = Self::rounded(PRINTED_SD);
        for (row, tail) in MISPRINTS {
            chart.common[row] = tail;
        }
        chart
    }

    /// The share of rolls from `row` up, which is also the share below −`row`. `row` is at least 0.
    pub fn tail(&self, row: i64) -> Tail {
        let listed = self.common.get(index(row)).copied();
        listed.unwrap_or_else(|| Tail::from_log(log_tail(row as f64 / self.sd), 2))
    }
}

/// The bell curve's area beyond `z` standard deviations.
pub(super) fn normal_tail(z: f64) -> f64 {
    libm::erfc(z / SQRT_2) / 2.0
}

/// The same area's power of ten, which stays right where the area itself underflows.
pub(super) fn log_tail(z: f64) -> f64 {
    const FAR: f64 = 35.0;
    if z < FAR {
        return libm::log10(normal_tail(z));
    }
    let small = 1.0 / (z * z);
    let series = 1.0 - small * (1.0 - 3.0 * small * (1.0 - 5.0 * small));
    libm::log10(series / (z * TAU.sqrt())) - z * z / (2.0 * LN_10)
}

/// The lowest number from 1 up that passes a test which, once passed, stays passed.
pub(super) fn first_passing(passes: &dyn Fn(i64) -> bool) -> i64 {
    let (mut failing, mut passing) = (0, 1);
    while !passes(passing) {
        (failing, passing) = (passing, 2 * passing);
    }
    while passing - failing > 1 {
        let middle = failing.midpoint(passing);
        if passes(middle) { passing = middle } else { failing = middle }
    }
    passing
}
