//! Which parts of a section stand where. A block may give two: its chart, and its table.

use crate::report::{Block, Layout, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Chart,
    Summary,
    Table,
    /// A block that is shown in only one way.
    Whole,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Part {
    /// The same from one report to the next, so that the part keeps its focus and its scrolling.
    pub key: String,
    pub block: String,
    pub form: Form,
}

pub(super) fn name(block: &Block, position: usize) -> String {
    match block {
        Block::Odds(odds) => format!("odds {}", odds.id),
        Block::Table(table) => format!("table {}", table.id),
        Block::Drawing(_) => format!("drawing {position}"),
        Block::Offers(_) => format!("offers {position}"),
        Block::List(list) => format!("list {}", list.id),
        _ => position.to_string(),
    }
}

pub(super) struct Arrangement {
    pub lead: Vec<Part>,
    pub rest: Vec<Part>,
}

/// A block's forms, and how many of them belong above the form if it is the first figure.
fn forms(block: &Block) -> (&'static [Form], usize) {
    match block {
        Block::Odds(odds) if !odds.has_summary() => (&[Form::Chart, Form::Table], 1),
        Block::Odds(odds) if odds.distributions.len() == 1 => (&[Form::Chart, Form::Summary, Form::Table], 2),
        Block::Odds(_) => (&[Form::Chart, Form::Summary, Form::Table], 1),
        Block::Table(table) => match table.layout {
            Layout::Facts => (&[Form::Summary], 0),
            Layout::Plain => (&[Form::Table], 1),
            Layout::Heat { .. } => (&[Form::Table, Form::Chart], 1),
            _ => (&[Form::Chart, Form::Table], 1),
        },
        Block::Drawing(_) | Block::List(_) | Block::Dice(_) => (&[Form::Whole], 1),
        Block::Text(_) | Block::Offers(_) => (&[Form::Whole], 0),
    }
}

impl Arrangement {
    pub fn of(section: &Section) -> Self {
        let mut arrangement = Self { lead: Vec::new(), rest: Vec::new() };
        let first_figure = section.blocks.iter().position(|block| forms(block).1 > 0).unwrap_or(usize::MAX);
        for (position, block) in section.blocks.iter().enumerate() {
            let (forms, leading) = forms(block);
            let acts_on_figure =
                matches!(block, Block::Offers(_)) && position.checked_sub(1) == Some(first_figure);
            for (number, &form) in forms.iter().enumerate() {
                let leads = position < first_figure
                    || (position == first_figure && number < leading)
                    || acts_on_figure;
                let block = name(block, position);
                let part = Part { key: format!("{block} {}", form as u8), block, form };
                if leads { arrangement.lead.push(part) } else { arrangement.rest.push(part) }
            }
        }
        arrangement
    }

    /// The first figure as the `chart`, the `table` or `both`, as far as the section has them.
    pub fn for_widget(self, wanted: &str) -> Vec<Part> {
        let all = || self.lead.iter().chain(&self.rest);
        let table = all().find(|part| part.form == Form::Table).cloned();
        let mut parts = self.lead.clone();
        match (wanted, table) {
            ("table", Some(table)) => vec![table],
            ("both", Some(table)) if !parts.contains(&table) => [parts, vec![table]].concat(),
            (_, Some(table)) if parts.contains(&table) => {
                let chart = all().find(|part| part.form == Form::Chart && part.block == table.block).cloned();
                parts.retain(|part| *part != table || wanted == "both" || chart.is_none());
                parts.into_iter().chain(chart).collect()
            }
            _ => parts,
        }
    }
}
