//! A tool's own picture as SVG.

use super::{SANS_SERIF, Theme};
use crate::plain::escape_html;
use crate::report::{Drawing, Ink, Point, Shape};

/// An `<svg>` element at the drawing's natural size. It uses no styles and no ids, so any number of
/// them can stand in one page.
pub(crate) fn drawing_svg(drawing: &Drawing, theme: Theme) -> String {
    let (width, height) = (tenths(drawing.width), tenths(drawing.height));
    let label = escape_html(format!("{}. {}", drawing.title, drawing.description).trim_matches(['.', ' ']));
    let shapes: String = drawing.shapes.iter().map(|shape| element(shape, theme)).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{label}\" font-family=\"{SANS_SERIF}\" \
         text-anchor=\"middle\" stroke-linejoin=\"round\">\n{shapes}</svg>"
    )
}

fn element(shape: &Shape, theme: Theme) -> String {
    let paint = |ink: &Ink| colour(*ink, theme);
    match shape {
        Shape::Box { centre, width, height, radius, fill, stroke } => {
            let [x, y, width, height, radius] =
                [centre.0 - width / 2.0, centre.1 - height / 2.0, *width, *height, *radius].map(tenths);
            let (fill, stroke) = (paint(fill), paint(stroke));
            format!(
                "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" \
                 fill=\"{fill}\" stroke=\"{stroke}\" stroke-width=\"1.25\"/>\n"
            )
        }
        Shape::Curve { points, ink, width, arrow } => curve(points, &paint(ink), *width, *arrow),
        Shape::Label { centre, text, size, ink, bold, halo } => {
            let [x, y, size] = [centre.0, centre.1 + size * 0.35, *size].map(tenths);
            let weight = if *bold { " font-weight=\"bold\"" } else { "" };
            let edge = format!(" stroke=\"{}\" stroke-width=\"4\" paint-order=\"stroke\"", theme.paper);
            let (edge, fill, text) = (if *halo { &edge } else { "" }, paint(ink), escape_html(text));
            format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{fill}\"{weight}{edge}>{text}</text>\n"
            )
        }
    }
}

fn curve(points: &[Point], colour: &str, width: f64, arrow: bool) -> String {
    let mut points = points.to_vec();
    let head = if arrow { arrowhead(&mut points, width) } else { None };
    let [start, rest @ ..] = &points[..] else { return String::new() };
    let head = head.map(|corners| format!("<polygon points=\"{}\" fill=\"{colour}\"/>\n", listed(&corners)));
    format!(
        "<path d=\"M{} C{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{}\"/>\n{}",
        listed(&[*start]),
        listed(rest),
        tenths(width),
        head.unwrap_or_default()
    )
}

/// The corners of a head at the end of `points`. The line is drawn back, so that it can't blunt the tip.
fn arrowhead(points: &mut [Point], width: f64) -> Option<[Point; 3]> {
    let tip = *points.last()?;
    let from = points.iter().rfind(|&&point| point != tip)?;
    let (dx, dy) = (tip.0 - from.0, tip.1 - from.1);
    let scale = (5.5 + 1.5 * width) / (dx * dx + dy * dy).sqrt();
    let corner = |back: f64, aside: f64| {
        (tip.0 - (dx * back + dy * aside) * scale, tip.1 - (dy * back - dx * aside) * scale)
    };
    points.iter_mut().rev().take_while(|point| **point == tip).for_each(|point| *point = corner(0.8, 0.0));
    Some([tip, corner(1.0, 0.48), corner(1.0, -0.48)])
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{}", tenths(x), tenths(y))).collect::<Vec<_>>().join(" ")
}

fn tenths(length: f64) -> f64 {
    if length.is_finite() { (length * 10.0).round() / 10.0 } else { 0.0 }
}

fn colour(ink: Ink, theme: Theme) -> String {
    let colour = match ink {
        Ink::None => return "none".to_owned(),
        Ink::Paper => theme.paper,
        Ink::Text => theme.ink,
        Ink::Muted => theme.muted,
        Ink::Faint => theme.faint,
        Ink::Accent | Ink::Bad => theme.accent,
        Ink::Good => theme.good,
        Ink::Shade(value) => theme.heat(value),
        Ink::OnShade(value) => theme.text_on(theme.heat(value)),
    };
    colour.to_string()
}
