//! Spalding's three fixes for the oddity that starting over can pay. He gives no numbers: these are ours.

use super::chart::Chart;
use super::plan::Plan;
use super::restarts::{LONGEST_ENDLESS_PERIOD, Period, all_periods, best, periods_within};
use super::{Model, trial};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::signed;
use crate::odds::Verdict;
use crate::report::{Layout, Section, Table, Value};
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

/// The verdict on a chart where restarting doesn't pay with the rolls at hand.
fn verdict_beyond(plan: &Plan, cost: f64, budget: &Budget) -> Result<String> {
    let by_rolls = plan.chain(budget)?.by_steps(LONGEST_ENDLESS_PERIOD, budget)?;
    let pays_with = |&rolls: &usize| paying(&periods_within(&by_rolls, rolls), cost).is_some();
    Ok(match (1..by_rolls.len()).find(pays_with) {
        Some(rolls) => format!("Not with {}, but it does with {rolls}", plan.allowance()),
        None => format!("No, nor with any number of rolls up to {LONGEST_ENDLESS_PERIOD}"),
    })
}

pub(super) fn view(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let fixes = charts(model, budget)?;
    let allowance = model.plan().allowance();
    let columns = ["Chart", "Success", "Accident", "Best period", "Success then", "Accident then"];
    let mut table = Table::new("fixes", format!("Each fix with {allowance}, straight through"), &columns);
    let mut verdicts = Table::new("verdicts", "Does restarting pay?", &["Chart", "Verdict"]);
    let mut cured = 1;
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
        let verdict = match winner {
            Some((Some(period), _)) => format!("Yes: start over every {period}"),
            _ => verdict_beyond(&plan, model.accident_cost, budget)?,
        };
        verdicts.row(vec![fix.name.into(), verdict.into()]);
        if fix.name == AS_WRITTEN {
            table.row(row(RESUME, straight));
            verdicts.row(vec![RESUME.into(), "No: there is no way back to the start".into()]);
        } else {
            cured += i64::from(winner.is_none());
        }
    }
    if fixes.len() == 1 {
        section.note("Two of the fixes need an accident to lead to, and this chart has none.");
    }
    let after = format!(" of the {}.", if fixes.len() == 1 { "one fix that applies" } else { "three fixes" });
    section.headline(
        format!("With {allowance} hidden from you, restarting gains nothing under "),
        cured,
        after,
    );
    section.table(verdicts);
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
