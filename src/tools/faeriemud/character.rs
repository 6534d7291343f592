//! From a character's levels to a pool.

use super::declaration::{
    DICE, DIFFICULTY, EVALUATIONS, EVALUATIONS_RULE, PARENT, PRIMARY, SECONDARY, SIDES, SIDES_RULE, TASK,
};
use super::rules::{Balance, Pool};
use crate::diagnostic::Result;
use crate::number::grouped;
use crate::question::{Inputs, Param};
use crate::report::Table;

const ENTERED: &str = "as entered";

/// One figure of the pool, and where it came from.
struct Derived {
    value: i64,
    source: String,
}

impl Derived {
    /// The figure that the user entered for `param`, if any, or else the character's.
    fn read(inputs: &Inputs, param: &Param, value: i64, source: String) -> Result<Self> {
        let entered = inputs.optional(param, Inputs::whole)?;
        Ok(entered.map_or(Self { value, source }, |value| Self { value, source: ENTERED.to_owned() }))
    }
}

pub(super) struct Character {
    pub primary: i64,
    pub secondary: i64,
    difficulty: i64,
    dice: Derived,
    sides: Derived,
    /// May be negative, so that a higher secondary first has to make up the shortfall.
    evaluations: Derived,
}

impl Character {
    pub fn read(inputs: &Inputs) -> Result<Self> {
        let (task, parent, primary) = (inputs.whole(&TASK)?, inputs.whole(&PARENT)?, inputs.whole(&PRIMARY)?);
        let secondary = inputs.optional(&SECONDARY, Inputs::whole)?.unwrap_or(primary);
        let (task_balance, parent_balance) =
            (Balance::of_level(task).number, Balance::of_level(parent).number);

        let dice_source = format!("parent {parent} is balance {}", grouped(parent_balance));
        let reads_lower = inputs.choice(&SIDES_RULE)? == "examples";
        let sides = Balance::numbered(task_balance - i64::from(reads_lower)).sides;
        let lower = if reads_lower { ", read a row lower" } else { "" };
        let sides_source = format!("skill {task} is balance {}{lower}", grouped(task_balance));
        let (evaluations, evaluations_source) = match inputs.choice(&EVALUATIONS_RULE)? {
            "secondary" => (secondary, format!("secondary {secondary}")),
            _ => (
                task - primary + secondary,
                format!("skill {task} − primary {primary} + secondary {secondary}"),
            ),
        };
        Ok(Self {
            primary,
            secondary,
            difficulty: inputs.whole(&DIFFICULTY)?,
            dice: Derived::read(inputs, &DICE, parent_balance, dice_source)?,
            sides: Derived::read(inputs, &SIDES, sides, sides_source)?,
            evaluations: Derived::read(inputs, &EVALUATIONS, evaluations, evaluations_source)?,
        })
    }

    pub fn pool(&self) -> Pool {
        self.pool_at(self.secondary)
    }

    /// Each point of secondary is one evaluation, under either rule.
    pub fn pool_at(&self, secondary: i64) -> Pool {
        Pool {
            dice: self.dice.value.max(0),
            sides: self.sides.value,
            evaluations: (secondary - self.spent_at()).max(0),
            difficulty: self.difficulty,
        }
    }

    /// The highest secondary that leaves no evaluations. It may be negative.
    pub fn spent_at(&self) -> i64 {
        self.secondary - self.evaluations.value
    }

    pub fn derivation(&self) -> Table {
        let mut table =
            Table::new("pool", format!("The pool is {}", self.pool().name()), &["Part", "Value", "From"]);
        for (label, part) in
            [("Dice", &self.dice), ("Sides", &self.sides), ("Evaluations", &self.evaluations)]
        {
            table.row(vec![label.into(), part.value.max(0).into(), part.source.as_str().into()]);
        }
        table
    }

    /// Why nothing is rolled, and what would change that.
    pub fn why_no_roll(&self) -> Option<String> {
        let pool = self.pool();
        let (lack, part, cure) = match (pool.dice, pool.evaluations) {
            (0, _) => ("dice", &self.dice, "A parent of 11 or more gives a die.".to_owned()),
            (_, 0) => (
                "evaluations",
                &self.evaluations,
                format!("A secondary of {} gives one.", self.spent_at() + 1),
            ),
            _ => return None,
        };
        let cure = if part.source == ENTERED { "Enter 1 or more.".to_owned() } else { cure };
        Some(format!(
            "There are no {lack} ({}), so nothing is rolled and the level is 0. {cure}",
            part.source
        ))
    }
}
