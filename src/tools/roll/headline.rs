//! The answer in a sentence.

use super::Model;
use super::figure::Figure;
use crate::notation::{Fractions, Gives, Line};
use crate::number::listed;
use crate::report::{Distribution, Headline, Odds, Outcome, Value};

const LONGEST_NAME: usize = 28;
/// Beyond this many chances, the sentence gives only the first.
const MOST_CHANCES: usize = 4;

/// A name that fits in a sentence or at the head of a column.
pub(super) fn short(name: &str) -> String {
    name.char_indices()
        .nth(LONGEST_NAME)
        .map_or_else(|| name.to_owned(), |(cut, _)| format!("{}…", name[..cut].trim_end()))
}

/// A share of the trials is marked as such, and never passed off as impossible or certain.
pub(super) fn hedged(value: Value, is_estimate: bool) -> Value {
    match value {
        Value::Chance(0.0) if is_estimate => "hardly any".into(),
        Value::Chance(1.0) if is_estimate => "nearly all".into(),
        Value::Chance(_) if is_estimate => format!("about {}", value.text()).into(),
        _ => value,
    }
}

/// `in 25.0%`, or `at 1 in 1,300`.
pub(super) fn how_often(chance: &Value) -> String {
    let text = chance.text();
    format!("{} {text}", if text.contains(" in ") { "at" } else { "in" })
}

impl Model {
    pub(super) fn subject(&self, line: &Line) -> String {
        let name = short(&line.name);
        if name != line.name && self.script.lines.len() == 1 { "This roll".to_owned() } else { name }
    }

    pub(super) fn reaching(&self, target: f64) -> Figure {
        if self.is_at_most { Figure::AtMost(target) } else { Figure::AtLeast(target) }
    }

    /// The sentence for the first chart, whose first roll is `line` and may have `fractions`.
    pub(super) fn headline(
        &self,
        line: &Line,
        odds: &Odds,
        fractions: Option<&Fractions>,
    ) -> Option<Headline> {
        let (first, others) = odds.distributions.split_first()?;
        if odds.distributions.iter().any(|it| it.points.is_empty()) {
            return None;
        }
        let (verb, figure) = self.claim(line, odds)?;
        let chance = |figure: Figure, of: &Distribution| hedged(figure.of(of), of.estimate);
        let more: Vec<String> = if others.is_empty() && line.gives == Gives::Names {
            let rest = first.labels.iter().filter(|&&(number, _)| Figure::Exactly(number) != figure);
            rest.map(|(number, name)| {
                format!("“{}” {}", short(name), how_often(&chance(Figure::Exactly(*number), first)))
            })
            .collect()
        } else {
            others
                .iter()
                .map(|it| format!("{} {}", short(&it.name), how_often(&chance(figure, it))))
                .collect()
        };

        let lead = chance(figure, first);
        // A rare chance reads “1 in 1,300”, which is no share of anything.
        let (link, after) = match (lead.text().contains(" in "), line.has_condition()) {
            (false, false) => ("in", " of rolls"),
            (false, true) => ("in", " of the rolls that count"),
            (true, false) => ("with a chance of", ""),
            (true, true) => ("with a chance of", " among the rolls that count"),
        };
        let mut after = after.to_owned();
        if let Some(fraction) = fractions.and_then(|it| it.share(&|outcome| figure.counts(outcome))) {
            after += &if fraction.len() <= LONGEST_NAME {
                format!(" (exactly {fraction})")
            } else {
                String::new()
            };
        }
        if first.estimate {
            after += " (an estimate)";
        }
        if (1..MOST_CHANCES).contains(&more.len()) {
            after += &format!("; {}", listed(&more));
        }
        let (opening, subject) = (self.sliders.opening(&self.sliders.numbers), self.subject(line));
        let is_common_noun =
            !opening.is_empty() && (subject.starts_with("This ") || subject.starts_with("The "));
        let subject = if is_common_noun { subject.replacen('T', "t", 1) } else { subject };
        Some(Headline {
            before: format!("{opening}{subject} {verb} {link} "),
            figure: lead,
            after: after + ".",
        })
    }

    fn claim(&self, line: &Line, odds: &Odds) -> Option<(String, Figure)> {
        let first = odds.distributions.first()?;
        Some(match line.gives {
            Gives::Truth => ("is true".to_owned(), Figure::TRUE),
            Gives::Numbers => {
                let target = odds.target.as_ref()?.value;
                let text = Outcome::from_real(target).text();
                (
                    if self.is_at_most { format!("is {text} or less") } else { format!("reaches {text}") },
                    self.reaching(target),
                )
            }
            Gives::Names => {
                let &(likeliest, _) = first.points.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
                let Outcome::Whole(number) = likeliest else { return None };
                (format!("gives “{}”", short(&first.label(likeliest))), Figure::Exactly(number))
            }
        })
    }
}
