//! One way of playing a chart. The exact half solves it, and the trials play it.

use super::chart::Chart;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::{counted, signed};
use crate::odds::{Chain, Prospect, Stage, Verdict};
use crate::report::{Cell, Measure, Table, Value};
use crate::sim::Counter;

/// The histograms of a plan's trials.
pub(super) mod slot {
    pub const VERDICT: usize = 0;
    pub const ROLLS: usize = 1;
    pub const POSITION: usize = 2;
    /// Plus a verdict: the roll that brought it, or 0. For `Open`, the last roll that left it open.
    pub const WHEN: usize = 3;
}

/// Endless attempts that take more rolls than this on average are not simulated.
pub(super) const LONGEST_SIMULATED: f64 = 500.0;

#[derive(Clone, Copy)]
pub(super) enum Restarts<'a> {
    Never,
    At(&'a [bool]),
    /// By the number of rolls left; the last stage serves for any more.
    Best(&'a [Stage]),
}

impl Restarts<'_> {
    #[inline]
    pub fn applies(self, position: usize, rolls_left: usize) -> bool {
        match self {
            Self::Never => false,
            Self::At(marked) => marked[position],
            Self::Best(stages) => stages[rolls_left.min(stages.len()) - 1].restart[position],
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub chart: &'a Chart,
    /// Tells a fixed chart's trials from those of the chart as written.
    pub variant: &'static str,
    pub modifier: i64,
    /// `None` is unlimited.
    pub rolls: Option<usize>,
    pub period: Option<usize>,
    pub restarts: Restarts<'a>,
}

impl Plan<'_> {
    pub fn within(self, rolls: Option<usize>) -> Self {
        Self { rolls, ..self }
    }

    pub fn every(self, period: Option<usize>) -> Self {
        Self { period, ..self }
    }

    /// With no restarts of any kind.
    pub fn straight(self) -> Self {
        Self { period: None, restarts: Restarts::Never, ..self }
    }

    /// The chain that is followed when plenty of rolls are left.
    pub fn chain(&self, budget: &Budget) -> Result<Chain> {
        let marked: Vec<_> =
            (0..self.chart.positions.len()).map(|at| self.restarts.applies(at, usize::MAX)).collect();
        Ok(self.chart.chain(self.modifier, budget)?.restarting_at(&marked))
    }

    pub fn prospect(&self, budget: &Budget) -> Result<Prospect> {
        if let Restarts::Best([.., last]) = self.restarts {
            return Ok(last.prospects[self.chart.start]);
        }
        let chain = self.chain(budget)?;
        Ok(chain.prospect(&chain.after(self.rolls, self.period, budget)?))
    }

    /// Best play for one who sees the marker: a stage for each number of rolls left, or one for all.
    pub fn best_play(&self, accident_cost: f64, budget: &Budget) -> Result<Vec<Stage>> {
        let chain = self.straight().chain(budget)?;
        match self.rolls {
            Some(rolls) => chain.best_restarts(rolls, accident_cost, budget),
            None => Ok(vec![chain.best_lasting_restarts(accident_cost, budget)?]),
        }
    }

    pub fn experiment(&self) -> String {
        let restarts = match self.restarts {
            Restarts::Never => "blind",
            Restarts::At(_) => "marked",
            Restarts::Best(_) => "best",
        };
        let rolls = self.rolls.map_or_else(|| "unlimited".to_owned(), |rolls| rolls.to_string());
        format!("{} {restarts} {} {rolls} {}", self.variant, self.modifier, self.period.unwrap_or(0))
    }

    pub fn counter(&self, slot: usize) -> Counter {
        Counter::new(&self.experiment(), slot)
    }

    /// `value` with its measure, unless the plan's attempts are too long to simulate.
    pub fn measured(&self, prospect: &Prospect, value: Value, measure: Measure) -> Cell {
        if self.rolls.is_some() || prospect.steps <= LONGEST_SIMULATED {
            value.measured(measure)
        } else {
            value.into()
        }
    }

    pub fn chance_cell(&self, prospect: &Prospect, verdict: Verdict) -> Cell {
        let measure = Measure::exactly(&self.counter(slot::VERDICT), verdict as i64);
        self.measured(prospect, Value::Chance(prospect.chance(verdict)), measure)
    }

    pub fn mean_rolls_cell(&self, prospect: &Prospect) -> Cell {
        match self.rolls {
            None if prospect.chance(Verdict::Open) > 0.0 => "may never end".into(),
            _ if !prospect.steps.is_finite() => "over 10³⁰⁰".into(),
            _ => self.measured(
                prospect,
                Value::Real(prospect.steps),
                Measure::mean(&self.counter(slot::ROLLS)),
            ),
        }
    }

    /// The ways that an attempt on this chart can turn out.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let all = [Verdict::Win, Verdict::Loss, Verdict::Draw, Verdict::Open];
        all.into_iter().filter(|&verdict| verdict != Verdict::Draw || self.chart.has(verdict)).collect()
    }

    /// An empty table with a column for each verdict, between `first` and `rest`.
    pub fn table(&self, id: &str, title: impl Into<String>, first: &str, rest: &[&str]) -> Table {
        let verdicts: Vec<_> = self.verdicts().into_iter().map(verdict_title).collect();
        Table::new(id, title, &[&[first], &verdicts[..], rest].concat())
    }

    /// A row for such a table, ending in the mean number of rolls.
    pub fn row(&self, first: Cell, prospect: &Prospect) -> Vec<Cell> {
        let chances = self.verdicts().into_iter().map(|verdict| self.chance_cell(prospect, verdict));
        std::iter::once(first).chain(chances).chain([self.mean_rolls_cell(prospect)]).collect()
    }

    /// `10 rolls` or `unlimited rolls`.
    pub fn allowance(&self) -> String {
        self.rolls.map_or_else(|| "unlimited rolls".to_owned(), rolls_in_words)
    }
}

pub(super) fn rolls_in_words(rolls: usize) -> String {
    counted(signed(rolls), "roll", "rolls")
}

pub(super) fn verdict_title(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Win => "Success",
        Verdict::Loss => "Accident",
        Verdict::Draw => "Other ending",
        Verdict::Open => "No result",
    }
}
