//! How many checks it takes to go up, where one balance gives the dice, the sides and the criticals.

use super::declaration::{BALANCE, CAPPED, DICE, DIFFICULTY, EVALUATIONS, SIDES, TASK};
use super::exact::CriticalOdds;
use super::rules::{BALANCES, Balance, Criticals, Pool, Rules};
use super::trial::{self, Hand};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::{counted, grouped, index, percent};
use crate::odds::{Dist, chance_of};
use crate::question::Inputs;
use crate::report::{Cell, Layout, Measure, Playthrough, Section, Table, Value};
use crate::sim::{Chunk, Counter, Counts, Stream};

/// The source's "average attempts" for balances 1 to 5.
const PRINTED_CHECKS: [f64; 5] = [64.0, 6.7, 10.8, 31.2, 110.0];

const EARNED: usize = 0;
const CHECKS_TO_GO_UP: usize = 1;
/// One entry for each critical that earns a point: 1 if it was a failure.
const FROM_TABLE_FAILURE: usize = 2;
const FROM_MATCHING_FAILURE: usize = 3;
const READINGS: [(Criticals, usize); 2] =
    [(Criticals::Table, FROM_TABLE_FAILURE), (Criticals::Matching, FROM_MATCHING_FAILURE)];
/// Going up takes thousands of evaluations, so only one trial in this many plays on until it does.
const TRIALS_A_CLIMB: u64 = 100;

/// A character of one balance, at one level.
#[derive(Clone, Copy)]
struct Learner {
    balance: &'static Balance,
    pool: Pool,
}

impl Learner {
    fn new(balance: &'static Balance, evaluations: i64, difficulty: i64) -> Self {
        Self {
            balance,
            pool: Pool { dice: balance.number.max(0), sides: balance.sides, evaluations, difficulty },
        }
    }

    /// Whether critical failures, and critical successes, earn points.
    fn stars(&self, rules: Rules) -> (bool, bool) {
        let every_match = rules.criticals == Criticals::Matching;
        (every_match || self.balance.learns_from_failure, every_match || self.balance.learns_from_success)
    }

    fn earning_odds(&self, rules: Rules) -> CriticalOdds {
        let (odds, (failures, successes)) = (CriticalOdds::of(&self.pool, rules), self.stars(rules));
        CriticalOdds {
            failure: odds.failure * f64::from(failures),
            success: odds.success * f64::from(successes),
        }
    }

    /// Whether the dice in `hand` earn a point, and if so whether they failed.
    #[inline]
    fn earns(&self, hand: &Hand, rules: Rules) -> Option<bool> {
        match (hand.critical(rules, self.pool.difficulty), self.stars(rules)) {
            (-1, (true, _)) => Some(true),
            (1, (_, true)) => Some(false),
            _ => None,
        }
    }

    fn experiment(&self) -> String {
        format!("learning {}", self.pool.name())
    }

    fn counter(&self, slot: usize) -> Counter {
        Counter::new(&self.experiment(), slot)
    }
}

pub(super) struct Advancement {
    rules: Rules,
    capped: bool,
    focus: Learner,
    /// Whether its balance fits whatever `dice` and `sides` were entered.
    rolls_entered_dice: bool,
}

impl Advancement {
    pub fn read(inputs: &Inputs, rules: Rules) -> Result<Self> {
        let task = inputs.whole(&TASK)?;
        let entered = (inputs.optional(&DICE, Inputs::whole)?, inputs.optional(&SIDES, Inputs::whole)?);
        let rolls_entered = |balance: &&Balance| {
            entered.0.is_none_or(|dice| dice == balance.number)
                && entered.1.is_none_or(|sides| sides == balance.sides)
        };
        let with_entered_dice = BALANCES.iter().find(rolls_entered).filter(|_| entered != (None, None));
        let chosen = inputs.optional(&BALANCE, Inputs::whole)?.map(Balance::numbered).or(with_entered_dice);
        let (balance, level) =
            chosen.map_or((Balance::of_level(task), task), |balance| (balance, balance.lowest));
        let evaluations = inputs.optional(&EVALUATIONS, Inputs::whole)?.unwrap_or(level);
        let focus = Learner::new(balance, evaluations, inputs.whole(&DIFFICULTY)?);
        Ok(Self {
            rules,
            capped: inputs.switch(&CAPPED)?,
            focus,
            rolls_entered_dice: rolls_entered(&balance),
        })
    }

    /// A learner of each balance that has dice, at the level that `level` picks.
    fn learners(&self, level: fn(&Balance) -> i64) -> impl Iterator<Item = Learner> {
        let with_dice = BALANCES.iter().filter(|balance| balance.number > 0);
        with_dice.map(move |balance| Learner::new(balance, level(balance), self.focus.pool.difficulty))
    }

    /// The mean checks to go up, and cells for that, the mean criticals and the chance of any.
    fn figures(&self, learner: &Learner, budget: &Budget) -> Result<(Value, [Cell; 3])> {
        let odds = learner.earning_odds(self.rules);
        let earned = odds.count(&learner.pool, budget)?;
        let paid = if self.capped { earned.map(|points| points.min(1)) } else { earned.clone() };
        let checks = mean_checks(&paid, learner.balance.points_to_go_up).map_or("never".into(), Value::Real);
        let counter = learner.counter(EARNED);
        let cells = [
            checks.clone().measured(Measure::mean(&learner.counter(CHECKS_TO_GO_UP))),
            Value::Real(odds.either() * learner.pool.evaluations as f64).measured(Measure::mean(&counter)),
            Value::Chance(earned.at_least(1)).measured(Measure::at_least(&counter, 1)),
        ];
        Ok((checks, cells))
    }

    pub fn view(&self, section: &mut Section, budget: &Budget) -> Result<()> {
        const FIGURES: [&str; 3] = ["Checks to go up", "Criticals a check", "Chance of any"];
        let Learner { balance, pool } = self.focus;
        let (checks, cells) = self.figures(&self.focus, budget)?;
        let who = format!(
            "Balance {}, with {},",
            grouped(balance.number),
            counted(pool.evaluations, "evaluation", "evaluations")
        );
        if !self.rolls_entered_dice {
            section.note(format!(
                "Here the balance sets the dice, so this rolls {} and not the dice that you entered.",
                pool.name()
            ));
        }
        if pool.can_roll() {
            section.headline(format!("{who} goes up after "), checks, " checks on average.");
        } else {
            section.headline(format!("{who} rolls nothing, so it "), checks, " goes up by checks.");
        }

        let table =
            |id, title| Table::new(id, title, &[&["Balance"], &FIGURES[..], &["Pool", "Points"]].concat());
        let row = |learner: Learner| -> Result<Vec<Cell>> {
            let mut cells = vec![learner.balance.number.into()];
            cells.extend(self.figures(&learner, budget)?.1);
            cells.extend([learner.pool.name().into(), learner.balance.points_to_go_up.into()]);
            Ok(cells)
        };
        let mut lowest = table("advancement", "Going up, at each balance’s lowest level");
        lowest.columns.push("Printed checks".to_owned());
        for (learner, printed) in self.learners(|balance| balance.lowest).zip(PRINTED_CHECKS) {
            lowest.row(row(learner)?.into_iter().chain([Value::Real(printed).into()]).collect());
        }
        section
            .table(lowest.laid_out(Layout::Bars { series: vec![1, 6], y_label: "Mean checks".to_owned() }));
        section.say("Balance −1 can’t learn, and balance 0 learns only by watching a teacher. A master’s help is not counted.");

        let mut facts =
            Table::facts("going-up", format!("Balance {}, rolling {}", grouped(balance.number), pool.name()));
        FIGURES.into_iter().zip(cells).for_each(|(label, cell)| facts.row(vec![label.into(), cell]));
        section.table(facts);
        let mut highest = table("advancement-top", "Going up, at each balance’s highest level");
        for learner in self.learners(|balance| balance.highest) {
            highest.row(row(learner)?);
        }
        section.table(highest);
        self.show_lessons(section);
        Ok(())
    }

    /// Whether low balances learn from success and high ones from failure.
    fn show_lessons(&self, section: &mut Section) {
        let columns = ["Balance", "Starred faces", "Matching dice"];
        let mut table = Table::new("lessons", "Share of the points that come from failures", &columns);
        let mut matching_shares = Vec::new();
        for learner in self.learners(|balance| balance.lowest) {
            let mut cells = vec![learner.balance.number.into()];
            for (criticals, slot) in READINGS {
                let odds = learner.earning_odds(Rules { criticals, ..self.rules });
                let share = chance_of(odds.failure, odds.success);
                cells.push(Value::Chance(share).measured(Measure::exactly(&learner.counter(slot), 1)));
                matching_shares.extend((criticals == Criticals::Matching).then_some(share));
            }
            table.row(cells);
        }
        section
            .table(table.laid_out(Layout::Bars { series: vec![1, 2], y_label: "From failures".to_owned() }));
        let (low, high) = (matching_shares[0], matching_shares[matching_shares.len() - 1]);
        section.say(format!(
            "By the starred faces, low balances learn from success and high ones from failure, as intended. \
             By matching dice {}: at difficulty {}, failures earn {} of balance 1’s points and {} of balance 5’s.",
            if low > high { "it is the other way round" } else { "they don’t" },
            self.focus.pool.difficulty,
            percent(low),
            percent(high),
        ));
    }

    pub fn play(&self, chunk: &mut Chunk) -> Result<()> {
        let learners =
            self.learners(|balance| balance.lowest).chain(self.learners(|balance| balance.highest));
        for learner in learners.chain([self.focus]) {
            let mut hand = Hand::new(&learner.pool);
            let mut played = 0_u64;
            chunk.play(&learner.experiment(), |stream, counts| {
                self.play_check(&learner, &mut hand, stream, counts);
                if played.is_multiple_of(TRIALS_A_CLIMB) && learner.pool.can_roll() {
                    counts.add(CHECKS_TO_GO_UP, self.climb(&learner, &mut hand, stream));
                }
                played += 1;
                Ok(())
            })?;
        }
        Ok(())
    }

    fn play_check(&self, learner: &Learner, hand: &mut Hand, stream: &mut Stream, counts: &mut Counts) {
        let mut earned = 0;
        for _ in 0..learner.pool.evaluations {
            hand.roll(stream);
            for (criticals, slot) in READINGS {
                if let Some(failed) = learner.earns(hand, Rules { criticals, ..self.rules }) {
                    counts.add(slot, failed.into());
                    earned += i64::from(criticals == self.rules.criticals);
                }
            }
        }
        counts.add(EARNED, earned);
    }

    /// Rolls checks until the learner goes up, and gives their number.
    fn climb(&self, learner: &Learner, hand: &mut Hand, stream: &mut Stream) -> i64 {
        let (mut checks, mut points) = (0, 0);
        while points < learner.balance.points_to_go_up {
            checks += 1;
            for _ in 0..learner.pool.evaluations {
                hand.roll(stream);
                if learner.earns(hand, self.rules).is_some() {
                    points += 1;
                    if self.capped {
                        break;
                    }
                }
            }
        }
        checks
    }

    pub fn show(&self, stream: &mut Stream) -> Playthrough {
        let mut playthrough = trial::show_check(&self.focus.pool, self.rules, &mut stream.clone());
        if self.focus.pool.can_roll() {
            let checks = self.climb(&self.focus, &mut Hand::new(&self.focus.pool), stream);
            playthrough.summary +=
                &format!(" Playing on, it takes {} to go up.", counted(checks, "check", "checks"));
        }
        playthrough
    }
}

/// The mean number of checks until their points add up to `needed`, if they ever do.
fn mean_checks(points: &Dist, needed: i64) -> Option<f64> {
    let progress = points.filter(|points| points > 0);
    if progress.is_empty() {
        return None;
    }
    let chance: f64 = progress.weights().iter().sum();
    let mut to_go = vec![0.0];
    for left in 1..=needed {
        let later: f64 = progress.iter().map(|(points, weight)| weight * to_go[index(left - points)]).sum();
        to_go.push((1.0 + later) / chance);
    }
    to_go.pop()
}
