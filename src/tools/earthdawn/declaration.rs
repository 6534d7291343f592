use crate::question::{Declaration, Kind, Param, View};

pub(in crate::tools) const ABOUT: &str = include_str!("about.md");

pub(super) const FOCUS: Param = Param::new("focus", "Your step", Kind::Whole { min: 1, max: 100 }, "")
    .help("The step that the headline and the curve show.")
    .implied("from the table")
    .only_in(&["table", "curve", "levels", "quirks", "accuracy"]);

pub(super) const TARGET: Param =
    Param::new("target", "Your difficulty", Kind::Whole { min: 1, max: 300 }, "")
        .help("The difficulty that the headline speaks of.")
        .implied("from the table");

pub(super) const CHANCE: Param = Param::new("chance", "Chance wanted", Kind::Chance, "1/2")
    .help("Such as 1/2 or 90%.")
    .only_in(&["needed"]);

pub(super) const STEP: Param =
    Param::new("step", "Table’s steps", Kind::Wholes { min: 1, max: 100, most: 100 }, "4..40")
        .help("One step, a list or a range.")
        .only_in(&["table", "curve", "quirks", "accuracy"]);

pub(super) const DIFFICULTY: Param =
    Param::new("difficulty", "Table’s difficulties", Kind::Wholes { min: 1, max: 300, most: 300 }, "4..40")
        .help("One difficulty, a list or a range.")
        .only_in(&["table", "needed", "quirks", "accuracy"]);

pub(super) const EDITION: Param =
    Param::new("edition", "Edition", Kind::Choice(&[("1", "First"), ("3", "Third"), ("4", "Fourth")]), "3")
        .help("Whose table of step dice to use.");

pub(super) const EXTRA_DICE: Param = Param::new("extra-dice", "Extra dice", Kind::Dice, "")
    .help("Further exploding dice, such as a karma d6.")
    .rare();

pub(super) const RULE_OF_ONE: Param = Param::new("rule-of-one", "Rule of One", Kind::Switch, "false")
    .help("A roll of nothing but ones fails, whatever its total.")
    .rare();

pub(in crate::tools) const DECLARATION: Declaration = Declaration {
    name: "earthdawn",
    title: "Earthdawn steps",
    summary: "The chance of every step of exploding dice against every difficulty.",
    params: &[FOCUS, TARGET, CHANCE, STEP, DIFFICULTY, EDITION, EXTRA_DICE, RULE_OF_ONE],
    views: &[
        View { id: "table", label: "All steps", title: "What are the chances at every step?" },
        View { id: "curve", label: "One step", title: "What does my step roll?" },
        View { id: "levels", label: "Successes", title: "How well will it go?" },
        View { id: "needed", label: "Step needed", title: "Which step do I need?" },
        View { id: "quirks", label: "Quirks", title: "Where does a higher step do worse?" },
        View { id: "accuracy", label: "Sampling", title: "How close does a simulation come?" },
    ],
    presets: &[],
};
