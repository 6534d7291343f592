//! When to start over: by the clock with the rolls hidden, or by position with the marker in sight.

use super::Model;
use super::declaration::PERIOD;
use super::plan::Plan;
use crate::budget::Budget;
use crate::diagnostic::{Offer, Result};
use crate::number::{alternatives, percent, signed};
use crate::odds::{Prospect, Verdict, beyond_rounding};
use crate::question::common::VIEW;
use crate::question::value::as_ranges;
use crate::report::{Block, Cell, Layout, Section, Table, Value};

/// With unlimited rolls, periods up to this are compared.
pub(super) const LONGEST_ENDLESS_PERIOD: usize = 60;
const LONGEST_SIMULATED_PERIOD: usize = 20;

/// A period with its prospect. `None` is straight through.
pub(super) type Period = (Option<usize>, Prospect);

/// Every period for `rolls`, shortest first, from one attempt's prospects by its length.
pub(super) fn periods_within(by_rolls: &[Prospect], rolls: usize) -> Vec<Period> {
    let each =
        |period| ((period < rolls).then_some(period), Prospect::in_attempts(by_rolls, period, Some(rolls)));
    (1..=rolls).map(each).collect()
}

/// Every period for the plan's rolls. The last is straight through.
pub(super) fn all_periods(plan: &Plan, budget: &Budget) -> Result<Vec<Period>> {
    let by_rolls = plan.chain(budget)?.by_steps(plan.rolls.unwrap_or(LONGEST_ENDLESS_PERIOD), budget)?;
    if let Some(rolls) = plan.rolls {
        return Ok(periods_within(&by_rolls, rolls));
    }
    let endless =
        (1..by_rolls.len()).map(|period| (Some(period), Prospect::in_attempts(&by_rolls, period, None)));
    Ok(endless.chain([(None, plan.prospect(budget)?)]).collect())
}

/// The best period that keeps accidents within `most_risk`. Ties go to the shorter.
pub(super) fn best(periods: &[Period], cost: f64, most_risk: f64) -> Option<Period> {
    let allowed =
        periods.iter().filter(|(_, it)| beyond_rounding(it.chance(Verdict::Loss), most_risk).is_le());
    allowed.copied().reduce(|best, next| if next.1.compare(&best.1, cost).is_gt() { next } else { best })
}

pub(super) fn simulated_periods(model: &Model) -> Vec<Plan<'_>> {
    let periods = (1..=LONGEST_SIMULATED_PERIOD).chain(model.period);
    let periods = periods.filter(|&period| model.rolls.is_none_or(|rolls| period < rolls));
    periods.map(Some).chain([None]).map(|period| model.plan().straight().every(period)).collect()
}

fn in_words(prospect: &Prospect) -> String {
    let [success, accident] = [Verdict::Win, Verdict::Loss].map(|verdict| percent(prospect.chance(verdict)));
    format!("{success} success and {accident} accidents")
}

pub(super) fn periods(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let plan = model.plan().straight();
    let periods = all_periods(&plan, budget)?;
    let (_, straight) = periods[periods.len() - 1];
    let winner = best(&periods, model.accident_cost, model.max_accident);
    let allowance = plan.allowance();
    match winner {
        _ if periods.iter().all(|(_, prospect)| prospect.chance(Verdict::Win) == 0.0) => {
            section.headline(format!("With {allowance}, "), "no plan", " can succeed.");
        }
        Some((period, prospect)) => {
            let how = period.map_or_else(
                || "roll straight through".to_owned(),
                |it| format!("start over every {}", if it == 1 { "roll".to_owned() } else { it.to_string() }),
            );
            let after = format!(" success and {} accidents.", percent(prospect.chance(Verdict::Loss)));
            let before = format!("With {allowance} and the marker hidden, {how}, for ");
            section.headline(before, Value::Chance(prospect.chance(Verdict::Win)), after);
        }
        None => {
            let before = format!("With {allowance}, no period keeps accidents within ");
            section.headline(before, Value::Chance(model.max_accident), ".");
        }
    }
    let mut remarks = vec![safe_periods(&periods)];
    if winner.is_none_or(|(period, _)| period.is_some()) {
        remarks.push(format!("Rolling straight through gives {}.", in_words(&straight)));
    }
    section.say(remarks.join(" "));

    let title = "Success against accident for each restart period";
    let mut table = plan.table("periods", title, "Period", &["Mean rolls", "Note"]);
    for (period, prospect) in &periods {
        let label = period.or(plan.rolls).map_or_else(|| "never".into(), |period| Cell::from(signed(period)));
        let is_best = winner.is_some_and(|(best, _)| best == *period);
        let notes = [
            (is_best, "best"),
            (period.is_none(), "no restart"),
            (period.is_some() && *period == model.period, "yours"),
        ];
        let mut cells = plan.every(*period).row(label, prospect);
        cells.push(
            notes.iter().filter(|note| note.0).map(|note| note.1).collect::<Vec<_>>().join(", ").into(),
        );
        table.row(cells);
        if is_best {
            table.highlight(0);
        }
    }
    section.table(table.laid_out(Layout::Scatter { x: 2, y: 1 }));
    if let Some((Some(period), _)) = winner {
        let offer =
            Offer::new(format!("See restarts every {period}")).set(PERIOD.key, period).set(VIEW.key, "odds");
        section.blocks.push(Block::Offers(vec![offer]));
    }
    Ok(())
}

fn safe_periods(periods: &[Period]) -> String {
    let is_safe = |it: &Prospect| it.chance(Verdict::Loss) == 0.0 && it.chance(Verdict::Win) > 0.0;
    let safe: Vec<Period> = periods.iter().copied().filter(|(_, it)| is_safe(it)).collect();
    let numbers: Vec<i64> = safe.iter().filter_map(|&(period, _)| period.map(signed)).collect();
    match best(&safe, 0.0, 0.0) {
        _ if periods.last().is_some_and(|(_, it)| it.chance(Verdict::Loss) == 0.0) => {
            "No accident can happen, whatever the period.".to_owned()
        }
        Some((Some(period), prospect)) => {
            let success = percent(prospect.chance(Verdict::Win));
            match numbers[..] {
                [_] => format!("A period of {period} rules out accidents, and gives {success} success."),
                _ => format!(
                    "Periods of {} rule out accidents; the best of them, {period}, gives {success} success.",
                    as_ranges(&numbers)
                ),
            }
        }
        _ => "No period that can succeed rules out accidents.".to_owned(),
    }
}

pub(super) fn visible(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let (blind, sighted, stages) = (model.plan().straight(), model.best_plan()?, model.best_stages()?);
    let (straight, best) = (blind.prospect(budget)?, sighted.prospect(budget)?);
    section.headline(
        format!("With {} and the marker in sight, best play gives ", blind.allowance()),
        Value::Chance(best.chance(Verdict::Win)),
        format!(" success and {} accidents.", percent(best.chance(Verdict::Loss))),
    );
    let mut plays =
        blind.table("plays", "Best play against rolling straight through", "Play", &["Mean rolls"]);
    plays.row(sighted.row("Best play".into(), &best));
    plays.row(blind.row("Straight through".into(), &straight));
    section.table(plays.laid_out(Layout::Bars { series: vec![1, 2], y_label: "Chance".to_owned() }));

    let title = "Before each roll, go back to the start from these positions";
    let mut table =
        Table::new("policy", title, &["Rolls left", "Restart at", "Success from start", "Accident"]);
    for (left, stage) in stages.iter().enumerate().rev() {
        let left = if blind.rolls.is_some() { Cell::from(signed(left + 1)) } else { "any".into() };
        let names = Some(model.chart.names(&stage.restart).join(", ")).filter(|names| !names.is_empty());
        let [success, accident] = [Verdict::Win, Verdict::Loss]
            .map(|it| Value::Chance(stage.prospects[model.chart.start].chance(it)).into());
        table.row(vec![left, names.unwrap_or_else(|| "nowhere".to_owned()).into(), success, accident]);
    }
    section.table(table);

    let at_every_stage = |at: usize| stages.iter().all(|stage| stage.restart[at]);
    let always = model.chart.names(&(0..model.chart.positions.len()).map(at_every_stage).collect::<Vec<_>>());
    if !always.is_empty() {
        section.say(format!("Never roll from {}, however many rolls are left.", alternatives(&always)));
    }
    if model.accident_cost * best.chance(Verdict::Loss) > best.chance(Verdict::Win) {
        section.note("At this cost of an accident, it is better not to study the artifact at all.");
    }
    Ok(())
}
