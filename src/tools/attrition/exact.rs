//! Exact survival and shares.
//!
//! Survival is kept as a logarithm: after a long war it underflows, but the shares still have a value.

use super::group::Group;
use super::{Campaign, Model, blame};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::index;
use crate::odds::{Dist, possible};

const LOG_STEPS: usize = 40;

/// The faces of a d20 that hit.
pub(super) fn hitting_faces(to_hit: i64) -> f64 {
    (21 - to_hit).clamp(0, 20) as f64
}

/// The hits among `attacks`.
pub(super) fn hits(attacks: i64, to_hit: i64, budget: &Budget) -> Result<Dist> {
    let faces = hitting_faces(to_hit);
    Dist::binomial(index(attacks), &faces, &(20.0 - faces), budget)
}

/// The damage that an orc has taken so far.
pub(super) struct Wounds<'a> {
    spread: &'a Dist,
    /// The damage of one attack, which is cut off where it would kill any orc.
    attack: Dist,
    /// The total, given that the toughest orc would still stand, and the logarithm of that chance.
    total: Dist,
    log_standing: f64,
    /// The highest total that the attacks so far could have dealt.
    worst: i64,
    budget: &'a Budget,
}

impl<'a> Wounds<'a> {
    pub fn new(model: &'a Model, campaign: Campaign, budget: &'a Budget) -> Result<Self> {
        let weapon = campaign.weapon;
        let rolled = weapon.damage.dist(budget).map_err(|error| blame(weapon.place, &error))?;
        let deadly = model.spread.max();
        let mut pairs: Vec<_> =
            rolled.iter().map(|(damage, &chance)| (damage.clamp(1, deadly), chance)).collect();
        if rolled.tails.endless_above {
            pairs.push((deadly, 0.0));
        }
        let damage = Dist::from_pairs(pairs);
        let mut strike = |hits| Ok(if hits == 0 { Dist::constant(0) } else { damage.clone() });
        let attack = hits(1, campaign.to_hit, budget)?.then(budget, &mut strike)?;
        Ok(Self {
            spread: &model.spread,
            attack,
            total: Dist::constant(0),
            log_standing: 0.0,
            worst: 0,
            budget,
        })
    }

    pub fn suffer(&mut self, attacks: i64) -> Result<()> {
        for _ in 0..attacks {
            if self.total.is_empty() {
                break;
            }
            let total = self.total.plus(&self.attack, self.budget)?.filter(|total| total < self.spread.max());
            self.log_standing += libm::log(possible(total.weights().iter().sum()));
            self.total = total.normalised();
            self.worst += self.attack.max();
        }
        Ok(())
    }

    pub fn are_possible(&self) -> bool {
        self.attack.max() > 0
    }

    /// 0 only if survival is certain, and −∞ only if it is impossible. `below` is the part of `total`
    /// that lies under `points`.
    fn log_survival(&self, points: i64, below: f64) -> f64 {
        if self.worst < points {
            0.0
        } else if self.total.is_empty() || self.total.min() >= points {
            f64::NEG_INFINITY
        } else {
            (self.log_standing + libm::log(possible(below))).min(-f64::MIN_POSITIVE)
        }
    }

    pub fn survival(&self) -> Result<Survival<'a>> {
        self.budget.spend_each(self.spread.len(), LOG_STEPS)?;
        let (mut totals, mut below) = (self.total.iter().peekable(), 0.0);
        let log = |&points: &i64| {
            while let Some((_, chance)) = totals.next_if(|&(total, _)| total < points) {
                below += chance;
            }
            self.log_survival(points, below)
        };
        Ok(Survival::new(self.spread, self.spread.outcomes().iter().map(log).collect()))
    }
}

/// A band after some fighting.
pub(super) struct Survival<'a> {
    spread: &'a Dist,
    /// For each of the spread's hit points.
    logs: Vec<f64>,
    /// The survivors' hit points. Empty if nobody can survive.
    survivors: Dist,
}

impl<'a> Survival<'a> {
    fn new(spread: &'a Dist, logs: Vec<f64>) -> Self {
        let best = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let possible = spread.iter().zip(&logs).filter(|(_, log)| log.is_finite());
        let weights = possible.map(|((points, chance), log)| (points, chance * libm::exp(log - best)));
        let survivors = Dist::from_pairs(weights.collect()).normalised();
        Self { spread, logs, survivors }
    }

    /// The same fighting `times` over, with full healing between.
    fn repeated(&self, times: i64) -> Self {
        Self::new(self.spread, self.logs.iter().map(|log| log * times as f64).collect())
    }

    /// The chances of death and of survival at `points`; both are 0 for hit points that nobody has.
    pub fn fate(&self, points: i64) -> [f64; 2] {
        match self.spread.outcomes().binary_search(&points).map(|at| self.logs[at]) {
            Err(_) => [0.0; 2],
            Ok(0.0) => [0.0, 1.0],
            Ok(f64::NEG_INFINITY) => [1.0, 0.0],
            Ok(log) => [possible(-libm::expm1(log)), possible(libm::exp(log))],
        }
    }

    pub fn of(&self, points: i64) -> f64 {
        self.fate(points)[1]
    }

    /// The chances that an orc with rolled hit points dies and that it lives.
    pub fn overall_fate(&self) -> [f64; 2] {
        let (mut sums, mut can_happen) = ([0.0; 2], [false; 2]);
        for (points, share) in self.spread.iter() {
            for (side, chance) in self.fate(points).into_iter().enumerate() {
                sums[side] += share * chance;
                can_happen[side] |= chance > 0.0;
            }
        }
        if can_happen == [true; 2] { sums.map(possible) } else { can_happen.map(f64::from) }
    }

    pub fn overall(&self) -> f64 {
        self.overall_fate()[1]
    }

    /// `None` if nobody can survive.
    pub fn share(&self, group: Group) -> Option<f64> {
        let survivors = Some(&self.survivors).filter(|it| !it.is_empty())?;
        Some(if group.low == group.high {
            survivors.exactly(group.low)
        } else {
            survivors.chance(|it| group.holds(it))
        })
    }

    pub fn mean_hit_points(&self) -> Option<f64> {
        (!self.survivors.is_empty()).then(|| self.survivors.mean())
    }
}

/// A band's survival, one battle after another.
pub(super) struct War<'a> {
    wounds: Wounds<'a>,
    rounds: i64,
    heal: bool,
    first_battle: Option<Survival<'a>>,
    fought: i64,
}

impl<'a> War<'a> {
    pub fn new(model: &'a Model, campaign: Campaign, budget: &'a Budget) -> Result<Self> {
        let wounds = Wounds::new(model, campaign, budget)?;
        Ok(Self { wounds, rounds: model.rounds, heal: campaign.heal, first_battle: None, fought: 0 })
    }

    /// Goes on until `battles` have been fought.
    pub fn after(&mut self, battles: i64) -> Result<Survival<'a>> {
        if self.heal && battles > 0 {
            let first = match &mut self.first_battle {
                Some(first) => first,
                empty => {
                    self.wounds.suffer(self.rounds)?;
                    empty.insert(self.wounds.survival()?)
                }
            };
            self.wounds.budget.spend_each(first.logs.len(), LOG_STEPS)?;
            return Ok(first.repeated(battles));
        }
        self.wounds.suffer((battles - self.fought) * self.rounds)?;
        self.fought = battles;
        self.wounds.survival()
    }

    pub fn can_kill(&self) -> bool {
        self.rounds > 0 && self.wounds.are_possible()
    }
}

/// The band before the campaign, and after each of its battles.
pub(super) fn history<'a>(
    model: &'a Model,
    campaign: Campaign,
    budget: &'a Budget,
) -> Result<Vec<Survival<'a>>> {
    let mut war = War::new(model, campaign, budget)?;
    (0..=campaign.battles).map(|battles| war.after(battles)).collect()
}

/// The band at the end of the campaign.
pub(super) fn outcome<'a>(model: &'a Model, campaign: Campaign, budget: &'a Budget) -> Result<Survival<'a>> {
    War::new(model, campaign, budget)?.after(campaign.battles)
}

/// How many of `orcs` survive, given each one's chances of death and survival.
pub(super) fn survivors(orcs: i64, [death, survival]: [f64; 2], budget: &Budget) -> Result<Dist> {
    Dist::binomial(index(orcs), &survival, &death, budget)
}
