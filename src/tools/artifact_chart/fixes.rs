//! Spalding's three fixes for the oddity that starting over can pay. He gives no numbers: these are ours.

use super::chart::Chart;
use super::declaration::ROLLS;
use super::plan::{Plan, rolls_in_words};
use super::restarts::{LONGEST_ENDLESS_PERIOD, Period, all_periods, best, periods_within};
use super::{Model, trial};
use crate::budget::Budget;
use crate::diagnostic::{Offer, Result};
use crate::number::signed;
use crate::odds::Verdict;
use crate::report::{Block, Layout, Section, Table, Value};
use crate::sim::Chunk;

const AS_WRITTEN: &str = "As written";
const RESUME: &str = "Resume in place";

struct Fix {
    name: &'static str,
    rule: String,
    chart: Chart,
}

/// The chart as written, and then the two fixes that redraw it, if it has an accident to lead to.
fn charts(model: &Model, budget: &Budget) -> Result<Vec<Fix>> {
    let chart = &model.chart;
    let mut fixes = vec![Fix { name: AS_WRITTEN, rule: String::new(), chart: chart.clone() }];
    let Some(accident) = chart.positions.iter().position(|it| it.verdict == Verdict::Loss) else {
        return Ok(fixes);
    };
    let to_success = chart.chain(0, budget)?.shortest_path(&|at| chart.positions[at].verdict == Verdict::Win);
    // One roll nearer than success, where the chart is long enough for that.
    let risky = to_success.map_or(chart.start, |path| path[path.len().saturating_sub(3)]);
    let top = chart.die.faces().high;
    fixes.push(Fix {
        name: "Accident nearer",
        rule: format!("Accident nearer: a modified {top} at {} is an accident. ", chart.name(risky)),
        chart: chart.with_hazard(accident, &|at| at == risky),
    });
    fixes.push(Fix {
        name: "Accidents anywhere",
        rule: format!("Accidents anywhere: a modified {top} is always one. "),
        chart: chart.with_hazard(accident, &|_| true),
    });
    Ok(fixes)
}

fn plan<'a>(model: &'a Model, fix: &'a Fix) -> Plan<'a> {
    Plan { chart: &fix.chart, variant: fix.name, ..model.plan().straight() }
}

/// The best period, if it beats rolling straight through.
fn paying(periods: &[Period], cost: f64) -> Option<Period> {
    let (_, straight) = periods.last()?;
    best(periods, cost, 1.0).filter(|(_, prospect)| prospect.compare(straight, cost).is_gt())
}

/// The fewest rolls with which restarting pays, leaving aside those too few to succeed with.
fn first_paying(plan: &Plan, cost: f64, budget: &Budget) -> Result<Option<usize>> {
    let by_rolls = plan.chain(budget)?.by_steps(LONGEST_ENDLESS_PERIOD, budget)?;
    let pays_with = |&rolls: &usize| {
        by_rolls[rolls].chance(Verdict::Win) > 0.0
            && paying(&periods_within(&by_rolls, rolls), cost).is_some()
    };
    Ok((1..by_rolls.len()).find(pays_with))
}

pub(super) fn view(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let fixes = charts(model, budget)?;
    let allowance = model.plan().allowance();
    let columns = ["Chart", "Success", "Accident", "Best period", "Success then", "Accident then"];
    let mut table = Table::new("fixes", format!("Each fix with {allowance}, straight through"), &columns);
    let mut verdicts = Table::new("verdicts", "Does restarting pay?", &["Chart", "Verdict"]);
    let (mut cured, mut offers) = (1, Vec::new());
    for fix in &fixes {
        let plan = plan(model, fix);
        let periods = all_periods(&plan, budget)?;
        let (straight, winner) = (periods[periods.len() - 1], paying(&periods, model.accident_cost));
        let row = |name: &str, (period, prospect): Period| {
            let [success, accident] =
                [Verdict::Win, Verdict::Loss].map(|it| plan.chance_cell(&straight.1, it));
            let then = [Verdict::Win, Verdict::Loss].map(|it| plan.every(period).chance_cell(&prospect, it));
            let period = period.map_or(Value::from("none"), |period| signed(period).into());
            [name.into(), success, accident, period.into()].into_iter().chain(then).collect()
        };
        table.row(row(fix.name, winner.unwrap_or(straight)));
        let pays_from = first_paying(&plan, model.accident_cost, budget)?;
        let verdict = match winner {
            Some((Some(period), _)) => format!("Yes: start over every {period}"),
            _ => match pays_from {
                Some(rolls) => {
                    if offers.is_empty() {
                        offers
                            .push(Offer::new(format!("Try {}", rolls_in_words(rolls))).set(ROLLS.key, rolls));
                    }
                    format!("Not with {allowance}, but it does with {rolls}")
                }
                None => format!("No, nor with any number of rolls up to {LONGEST_ENDLESS_PERIOD}"),
            },
        };
        verdicts.row(vec![fix.name.into(), verdict.into()]);
        if fix.name == AS_WRITTEN {
            table.row(row(RESUME, straight));
            verdicts.row(vec![RESUME.into(), "No: there is no way back to the start".into()]);
        } else {
            cured += usize::from(winner.is_none() && pays_from.is_none());
        }
    }
    if fixes.len() == 1 {
        section.note("Two of the fixes need an accident to lead to, and this chart has none.");
    }
    let after = match cured {
        _ if fixes.len() == 1 => " fix, the only one that applies.",
        3 => " fixes.",
        _ => " of the three fixes.",
    };
    let before = "With the marker hidden, restarting stops paying under ";
    section.headline(before, ["one", "two", "all three"][cured - 1], after);
    section.table(verdicts);
    if !offers.is_empty() {
        section.blocks.push(Block::Offers(offers));
    }
    section.table(table.laid_out(Layout::Bars { series: vec![1, 2], y_label: "Chance".to_owned() }));
    let rules: String = fixes.iter().map(|fix| fix.rule.as_str()).collect();
    section.say(format!(
        "{RESUME}: an interrupted character keeps the marker where it is. {rules}The ideas are Spalding’s, and the numbers ours."
    ));
    Ok(())
}

pub(super) fn trials(model: &Model, chunk: &mut Chunk) -> Result<()> {
    let budget = Budget::default();
    for fix in &charts(model, &budget)? {
        let plan = plan(model, fix);
        let winner = paying(&all_periods(&plan, &budget)?, model.accident_cost);
        trial::play(&plan, chunk)?;
        trial::play(&plan.every(winner.and_then(|(period, _)| period)), chunk)?;
    }
    Ok(())
}
