//! The colours of the page, for pictures that can't read its style sheet.

use std::fmt;

use crate::number::{index, rounded};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rgb(pub u32);

impl Rgb {
    pub(super) fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// `share` of the way to `other`.
    pub(super) fn towards(self, other: Self, share: f64) -> Self {
        let blend = |packed: u32, (ours, theirs): (u8, u8)| {
            let level = f64::from(ours) + (f64::from(theirs) - f64::from(ours)) * share;
            packed << 8 | u32::try_from(rounded(level)).unwrap_or(0)
        };
        Self(self.channels().into_iter().zip(other.channels()).fold(0, blend))
    }

    fn luminance(self) -> f64 {
        let linear = |level: u8| match f64::from(level) / 255.0 {
            level if level <= 0.04045 => level / 12.92,
            level => libm::pow((level + 0.055) / 1.055, 2.4),
        };
        let [red, green, blue] = self.channels().map(linear);
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    /// As WCAG measures it.
    pub(super) fn contrast(self, other: Self) -> f64 {
        let ratio = (self.luminance() + 0.05) / (other.luminance() + 0.05);
        ratio.max(1.0 / ratio)
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "#{:06x}", self.0)
    }
}

/// Beyond this many series, colours run along a ramp and the legend names only some.
pub(super) const DISTINCT_SERIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Theme {
    pub paper: Rgb,
    pub ink: Rgb,
    pub muted: Rgb,
    pub faint: Rgb,
    pub accent: Rgb,
    pub(super) good: Rgb,
    /// Neighbours differ in lightness or along blue and yellow, which most colour-blind eyes can tell.
    series: [u32; DISTINCT_SERIES],
    /// Lightness runs one way from end to end.
    heat: [u32; 5],
}

impl Theme {
    pub const LIGHT: Self = Self {
        paper: Rgb(0xfaf6ee),
        ink: Rgb(0x2a2420),
        muted: Rgb(0x6b6055),
        faint: Rgb(0xe4dccd),
        accent: Rgb(0x9c2f1c),
        good: Rgb(0x1d6a73),
        series: [0x9c2f1c, 0x1f6fa8, 0xb8820a, 0x2a2420, 0x1b9078, 0x7d4a9e, 0xd9662e, 0x7c8591],
        heat: [0xf6efe0, 0xf0d5a0, 0xe3a066, 0xbf5a36, 0x7d2114],
    };

    pub const DARK: Self = Self {
        paper: Rgb(0x1b1815),
        ink: Rgb(0xece4d6),
        muted: Rgb(0xa89d8e),
        faint: Rgb(0x38322b),
        accent: Rgb(0xf0916f),
        good: Rgb(0x6cc5c9),
        series: [0xf0916f, 0x62aee6, 0xecd468, 0xece4d6, 0x3fb896, 0xbf97e6, 0xd9662e, 0x8d96a3],
        heat: [0x25201b, 0x55301f, 0x964729, 0xdc7c54, 0xf8cfa2],
    };

    /// The colour of series `number` of `count`.
    pub(super) fn series(self, number: usize, count: usize) -> Rgb {
        if count <= DISTINCT_SERIES {
            return Rgb(self.series[number % DISTINCT_SERIES]);
        }
        let [accent, blue, ochre, _, teal, ..] = self.series;
        along(&[accent, ochre, teal, blue], number as f64 / (count - 1) as f64)
    }

    /// Bars that are not the point.
    pub(super) fn quiet(self) -> Rgb {
        self.muted.towards(Rgb(self.heat[1]), 0.3).towards(self.paper, 0.25)
    }

    pub(super) fn heat(self, value: f64) -> Rgb {
        along(&self.heat, value)
    }

    /// Ink or paper if either is legible on `background`; black or white always is.
    pub(super) fn text_on(self, background: Rgb) -> Rgb {
        let is_legible = |colour: &Rgb| colour.contrast(background) >= 4.5;
        [self.ink, self.paper, Rgb(0)].into_iter().find(is_legible).unwrap_or(Rgb(0xffffff))
    }
}

fn along(stops: &[u32], share: f64) -> Rgb {
    let place = if share > 0.0 { share.min(1.0) } else { 0.0 } * (stops.len() - 1) as f64;
    let stop = index(rounded(place.floor())).min(stops.len() - 2);
    Rgb(stops[stop]).towards(Rgb(stops[stop + 1]), place - stop as f64)
}

/// The CSS background and text colours of the heat ramp, for a value from 0 to 1.
pub(crate) fn shade(value: f64, theme: Theme) -> (String, String) {
    let background = theme.heat(value);
    (background.to_string(), theme.text_on(background).to_string())
}
