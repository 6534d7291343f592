//! The views on the player's own plan.

use super::plan::{LONGEST_SIMULATED, Plan, rolls_in_words, slot, verdict_title};
use super::{Model, picture};
use crate::budget::Budget;
use crate::diagnostic::{Offer, Result};
use crate::number::{counted, grouped, listed, percent, signed, with_sign};
use crate::odds::{Fate, Prospect, Verdict, chance_of};
use crate::question::common::TRIALS;
use crate::report::{Block, Cell, Layout, Measure, Section, Table, Value};
use crate::sim::band;

/// How far the table by rolls goes when they are unlimited.
const ROLLS_SHOWN: usize = 60;
/// A taller drawing goes under the form, so that the slider stays in reach.
const TALL: f64 = 760.0;
const AUTHORS_TRIALS: u64 = 1000;

fn lead(model: &Model, plan: &Plan, prospect: &Prospect, section: &mut Section) {
    let mut terms =
        vec![format!("{} {}", if plan.rolls.is_some() { "Within" } else { "With" }, plan.allowance())];
    terms.extend((plan.modifier != 0).then(|| format!(" at {}", with_sign(plan.modifier))));
    terms.extend(plan.period.map(|period| format!(", starting over every {period}")));
    terms.extend(
        model.restart_at.as_ref().map(|at| format!(", restarting at {}", listed(&model.chart.names(at)))),
    );
    let after = format!(", and of an accident {}.", percent(prospect.chance(Verdict::Loss)));
    let before = terms.concat() + ", the chance of success is ";
    section.headline(before, Value::Chance(prospect.chance(Verdict::Win)), after);
    if model.trials > 0 && plan.rolls.is_none() && prospect.steps > LONGEST_SIMULATED {
        section.note(format!("Attempts that average over {LONGEST_SIMULATED} rolls are not simulated."));
    }
}

pub(super) fn plan_shown(model: &Model) -> Plan<'_> {
    model.plan().within(model.after.or(model.rolls))
}

fn chances(fate: &Fate) -> Vec<f64> {
    let others = |at: usize| fate.at[..at].iter().chain(&fate.at[at + 1..]).sum();
    (0..fate.at.len()).map(|at| chance_of(fate.at[at], others(at))).collect()
}

pub(super) fn flow(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let plan = plan_shown(model);
    if let Some((after, rolls)) = model.after.zip(model.rolls).filter(|(after, rolls)| after > rolls) {
        section.note(format!(
            "This looks {after} rolls ahead, past the {rolls} that the rest of the answer allows."
        ));
    }
    if let Some(rolls) = plan.rolls {
        section.imply(super::AFTER.key, crate::number::signed(rolls));
    }
    let chain = plan.chain(budget)?;
    let fate = chain.after(plan.rolls, plan.period, budget)?;
    let (prospect, chances) = (chain.prospect(&fate), chances(&fate));
    lead(model, &plan, &prospect, section);

    let title = format!("Where the marker is after {}", plan.allowance());
    let drawing = picture::shaded(&model.chart, &chances, &title);
    let mut outcomes =
        Table::new("outcome", format!("The result after {}", plan.allowance()), &["Result", "Chance"]);
    for verdict in plan.verdicts() {
        outcomes.row(vec![verdict_title(verdict).into(), plan.chance_cell(&prospect, verdict)]);
    }
    match drawing {
        Some(drawing) if drawing.height <= TALL => {
            section.blocks.push(Block::Drawing(drawing));
            section.table(outcomes.laid_out(Layout::Facts));
        }
        _ => {
            section.table(outcomes.laid_out(Layout::Bars { series: vec![1], y_label: "Chance".to_owned() }));
            if drawing.is_none() {
                section.note("This chart has too many arrows to draw legibly. The table has every position.");
            }
            section.blocks.extend(drawing.map(Block::Drawing));
        }
    }

    let mut table = Table::new("positions", "The chance of each position", &["Position", "Kind", "Chance"]);
    let counter = plan.counter(slot::POSITION);
    for (at, position) in model.chart.positions.iter().enumerate() {
        let kind = match position.verdict {
            Verdict::Open if at == model.chart.start => "Start",
            Verdict::Open => "",
            ending => verdict_title(ending),
        };
        let chance =
            plan.measured(&prospect, Value::Chance(chances[at]), Measure::exactly(&counter, signed(at)));
        table.row(vec![position.name.as_str().into(), kind.into(), chance]);
    }
    section.table(table);
    Ok(())
}

pub(super) fn plan_by_rolls(model: &Model) -> Plan<'_> {
    model.plan().within(model.rolls.or(Some(ROLLS_SHOWN)))
}

pub(super) fn odds(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let plan = model.plan();
    let prospect = plan.prospect(budget)?;
    lead(model, &plan, &prospect, section);
    section.table(by_rolls(&plan_by_rolls(model), budget)?);

    let mut totals = plan.table("totals", "In the end", "Rolls", &["Mean rolls"]);
    if let Some(rolls) = plan.rolls {
        totals.row(plan.row(signed(rolls).into(), &prospect));
    }
    let endless = plan.within(None);
    totals.row(endless.row("unlimited".into(), &endless.prospect(budget)?));
    section.table(totals);

    let chain = plan.chain(budget)?;
    let mut paths = Table::new("shortest", "The shortest way to each ending", &["Ending", "Rolls", "Path"]);
    for (ending, position) in model.chart.positions.iter().enumerate().filter(|(_, it)| !it.is_open()) {
        let path = chain.shortest_path(&|at| at == ending);
        let path = path.filter(|path| plan.period.is_none_or(|period| path.len() <= period + 1));
        let names = path.iter().flatten().map(|&at| model.chart.name(at)).collect::<Vec<_>>().join(" → ");
        let (rolls, names) =
            path.map_or((Value::Empty, "out of reach".to_owned()), |it| (signed(it.len() - 1).into(), names));
        paths.row(vec![position.name.as_str().into(), rolls.into(), names.into()]);
    }
    section.table(paths);
    Ok(())
}

fn by_rolls(plan: &Plan, budget: &Budget) -> Result<Table> {
    let most = plan.rolls.unwrap_or(ROLLS_SHOWN);
    let straight = plan.chain(budget)?.by_steps(most, budget)?;
    let mut table = plan.table("by-rolls", "The result by number of rolls", "Rolls", &[]);
    let counters: Vec<_> =
        plan.verdicts().into_iter().map(|it| (it, plan.counter(slot::WHEN + it as usize))).collect();
    for rolls in 1..=most {
        let prospect = Prospect::in_attempts(&straight, plan.period.unwrap_or(rolls), Some(rolls));
        let mut cells: Vec<Cell> = vec![signed(rolls).into()];
        for (verdict, counter) in &counters {
            let measure = match verdict {
                Verdict::Open => Measure::at_least(counter, signed(rolls)),
                _ => Measure::between(counter, 1, signed(rolls)),
            };
            cells.push(Value::Chance(prospect.chance(*verdict)).measured(measure));
        }
        table.row(cells);
    }
    Ok(table.laid_out(verdict_lines(plan)))
}

fn verdict_lines(plan: &Plan) -> Layout {
    Layout::Lines { series: (1..=plan.verdicts().len()).collect(), y_label: "Chance".to_owned(), log: false }
}

/// Four steps each way, a tenth of the die apart, and the player's own modifier.
pub(super) fn modified_plans(model: &Model) -> Vec<Plan<'_>> {
    let step = (model.chart.die.faces().high / 10).max(1);
    let mut modifiers: Vec<i64> = (-4..=4).map(|steps| steps * step).collect();
    if let Err(at) = modifiers.binary_search(&model.modifier) {
        modifiers.insert(at, model.modifier);
    }
    modifiers.into_iter().map(|modifier| Plan { modifier, ..model.plan() }).collect()
}

pub(super) fn modifier(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let own = model.plan();
    let shown = Plan {
        modifier: if own.modifier == 0 { -(model.chart.die.faces().high / 10).max(1) } else { own.modifier },
        ..own
    };
    let (plain, modified) = (Plan { modifier: 0, ..own }.prospect(budget)?, shown.prospect(budget)?);
    section.headline(
        format!(
            "With {}, a modifier of {} takes success from {} to ",
            own.allowance(),
            with_sign(shown.modifier),
            percent(plain.chance(Verdict::Win))
        ),
        Value::Chance(modified.chance(Verdict::Win)),
        format!(
            ", and accidents from {} to {}.",
            percent(plain.chance(Verdict::Loss)),
            percent(modified.chance(Verdict::Loss))
        ),
    );
    let mut tables = vec![("modifiers", own.rolls)];
    tables.extend(own.rolls.map(|_| ("modifiers-unlimited", None)));
    for (id, rolls) in tables {
        let title = format!("Each modifier with {}", own.within(rolls).allowance());
        let mut table = own.table(id, title, "Modifier", &["Mean rolls"]);
        for plan in modified_plans(model).into_iter().map(|plan| plan.within(rolls)) {
            table.row(plan.row(plan.modifier.into(), &plan.prospect(budget)?));
            if plan.modifier == shown.modifier {
                table.highlight(0);
            }
        }
        section.table(if rolls == own.rolls { table.laid_out(verdict_lines(&own)) } else { table });
    }
    Ok(())
}

pub(super) fn accuracy(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let plan = model.plan();
    let prospect = plan.prospect(budget)?;
    let trials = if model.trials == 0 { AUTHORS_TRIALS } else { model.trials };
    let success = prospect.chance(Verdict::Win);
    let reach = band(success, trials);
    section.headline(
        format!(
            "19 times in 20, a run of {} of {} puts success within ",
            counted(trials.cast_signed(), "trial", "trials"),
            plan.allowance()
        ),
        Value::Real((reach.high - reach.low) * 50.0),
        format!(" points of the true {}.", percent(success)),
    );
    let title =
        format!("Where 95% of simulations of {} land", counted(trials.cast_signed(), "trial", "trials"));
    let mut table = Table::new("bands", title, &["Result", "Low", "Exact", "High"]);
    for verdict in plan.verdicts() {
        let band = band(prospect.chance(verdict), trials);
        let [low, high] = [band.low, band.high].map(|end| Value::Chance(end).into());
        table.row(vec![verdict_title(verdict).into(), low, plan.chance_cell(&prospect, verdict), high]);
    }
    section
        .table(table.laid_out(Layout::Bars { series: vec![1, 2, 3], y_label: "Share of trials".to_owned() }));
    let offer = |trials: u64| Offer::new(format!("Try {} trials", grouped(trials))).set(TRIALS.key, trials);
    section.blocks.push(Block::Offers([100, AUTHORS_TRIALS, 100_000].map(offer).to_vec()));
    if model.is_spaldings {
        section.table(spaldings_samples(&plan, budget)?);
    }
    Ok(())
}

fn spaldings_samples(plan: &Plan, budget: &Budget) -> Result<Table> {
    /// Rolls, and the successes that he counted in 1,000 trials.
    const SAMPLES: [(usize, i64); 5] = [(10, 503), (10, 558), (10, 528), (5, 324), (4, 227)];
    let by_rolls = plan.chart.chain(0, budget)?.by_steps(10, budget)?;
    let title = format!("Spalding’s successes in {} trials", grouped(AUTHORS_TRIALS));
    let mut table = Table::new("published", title, &["Play", "His count", "Expected", "Standard errors off"]);
    for (rolls, count) in SAMPLES {
        let chance = by_rolls[rolls].chance(Verdict::Win);
        let expected = chance * AUTHORS_TRIALS as f64;
        let off = (count as f64 - expected) / (expected * (1.0 - chance)).sqrt();
        table.row(vec![
            rolls_in_words(rolls).into(),
            count.into(),
            Value::Real(expected).into(),
            Value::Real(off).into(),
        ]);
    }
    Ok(table)
}
