//! Pictures that a tool lays out itself, such as a flow chart. Colours are left to the theme.

use serde::{Deserialize, Serialize};

/// From the top left, in CSS pixels at the drawing's natural size.
pub(crate) type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ink {
    None,
    Paper,
    Text,
    Muted,
    Faint,
    Accent,
    Good,
    Bad,
    /// The heat map's shade for a value from 0 to 1.
    Shade(f64),
    /// Text that is legible on that shade.
    OnShade(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Shape {
    /// Rounded by `radius`; half the height makes a circle or a pill.
    Box { centre: Point, width: f64, height: f64, radius: f64, fill: Ink, stroke: Ink },
    /// Cubic Bézier segments: a start, then two control points and an end for each.
    Curve { points: Vec<Point>, ink: Ink, width: f64, arrow: bool },
    /// Centred on its point, with a halo of paper if it may cross a line.
    Label { centre: Point, text: String, size: f64, ink: Ink, bold: bool, halo: bool },
}

/// About 330 wide fits a phone; a wider one scrolls in its own box rather than shrinking far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drawing {
    pub title: String,
    /// What it shows, for those who can't see it.
    pub description: String,
    pub width: f64,
    pub height: f64,
    pub shapes: Vec<Shape>,
}
