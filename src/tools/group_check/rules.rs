//! The eight rules.

/// Whose roll decides a rule with aid.
#[derive(Clone, Copy)]
pub(super) enum Adept {
    Least,
    Most,
}

impl Adept {
    pub const BOTH: [Self; 2] = [Self::Least, Self::Most];

    /// When the house rule has this member roll.
    pub fn case(self) -> &'static str {
        match self {
            Self::Least => "All must pass",
            Self::Most => "One is enough",
        }
    }
}

/// What the allies may add to a roll, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aid {
    None,
    Capped,
    Uncapped,
}

impl Aid {
    pub const ALL: [Self; 3] = [Self::None, Self::Capped, Self::Uncapped];

    pub fn cap(self, max_bonus: i64) -> i64 {
        match self {
            Self::None => 0,
            Self::Capped => max_bonus,
            Self::Uncapped => i64::MAX,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Everyone,
    AtLeastHalf,
    AtLeastOne,
    Sum,
    Led(Adept, Aid),
}

/// The two house rules come first.
pub(super) const RULES: [(Rule, &str); 8] = [
    (Rule::Led(Adept::Least, Aid::Capped), "Weakest rolls, with aid"),
    (Rule::Led(Adept::Most, Aid::Capped), "Strongest rolls, with aid"),
    (Rule::Led(Adept::Least, Aid::Uncapped), "Weakest rolls, no cap"),
    (Rule::Led(Adept::Most, Aid::Uncapped), "Strongest rolls, no cap"),
    (Rule::Everyone, "Everyone succeeds"),
    (Rule::AtLeastHalf, "Half succeed"),
    (Rule::AtLeastOne, "Anyone succeeds"),
    (Rule::Sum, "Totals added up"),
];

impl Rule {
    /// How many of `members` must succeed, under a rule that counts them.
    pub fn successes_needed(self, members: i64) -> i64 {
        match self {
            Self::Everyone => members,
            Self::AtLeastHalf => (members + 1) / 2,
            _ => 1,
        }
    }
}

/// The member who rolls in each case.
#[derive(Clone, Copy)]
pub(super) struct Leaders {
    pub least: usize,
    pub most: usize,
}

impl Leaders {
    pub fn of(self, adept: Adept) -> usize {
        match adept {
            Adept::Least => self.least,
            Adept::Most => self.most,
        }
    }
}
