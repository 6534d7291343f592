//! What a tool takes. The form, the link, `--help`, validation and the docs all come from this.

use super::common;

/// One tool, apart from its calculation, so that the page's wasm holds no engine.
#[derive(Debug)]
pub(crate) struct Declaration {
    /// As in links and on the command line.
    pub name: &'static str,
    pub title: &'static str,
    /// One sentence for the tool's card and for `--help`.
    pub summary: &'static str,
    pub params: &'static [Param],
    /// The page opens on the first.
    pub views: &'static [View],
    pub presets: &'static [Preset],
}

impl Declaration {
    /// The tool's own parameters, then those that every tool takes.
    pub fn all_params(&self) -> impl Iterator<Item = &'static Param> + use<> {
        self.params.iter().chain(common::ALL)
    }

    pub fn param(&self, key: &str) -> Option<&'static Param> {
        self.all_params().find(|param| param.key == key)
    }

    /// The parameter that holds a roll or a program. A tool with one also takes `var.NAME` keys.
    pub fn source(&self) -> Option<&'static Param> {
        self.params.iter().find(|param| matches!(param.kind, Kind::Source(_)))
    }
}

#[derive(Debug)]
pub(crate) struct View {
    pub id: &'static str,
    /// A word or two for the view's tab.
    pub label: &'static str,
    /// The question that a player would ask.
    pub title: &'static str,
}

/// A named set of keys. Choosing it first resets every key that any of the tool's presets sets.
#[derive(Debug)]
pub(crate) struct Preset {
    pub label: &'static str,
    /// A sentence on the example; the gallery's search reads it too.
    pub about: &'static str,
    pub keys: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Param {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// Part of the link format. An empty default makes the parameter optional.
    pub default: &'static str,
    /// What the empty field of an optional parameter stands for, such as "none".
    pub if_empty: &'static str,
    /// Whether the report says which number the empty field stands for.
    pub is_implied: bool,
    /// The views whose form shows it; none means all.
    pub views: &'static [&'static str],
    /// Whether the form folds it away.
    pub rare: bool,
    /// Whether it follows dice that its views roll from the seed, with no trials asked for.
    pub follows_dice: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Notation,
    AnyDice,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Whole {
        min: i64,
        max: i64,
    },
    /// A whole number that the form shows as a slider.
    Slider {
        min: i64,
        max: i64,
    },
    /// A whole number or `unlimited`.
    Limit {
        min: i64,
        max: i64,
    },
    /// A list of whole numbers and ranges, with at most `most` numbers in all.
    Wholes {
        min: i64,
        max: i64,
        most: usize,
    },
    Chance,
    Real {
        min: f64,
        max: f64,
    },
    Switch,
    /// Values with their labels.
    Choice(&'static [(&'static str, &'static str)]),
    /// One roll in table notation.
    Dice,
    /// One line of free text.
    Text,
    /// Digits that the form takes from a keypad.
    Digits,
    /// The text of a roll or a program.
    Source(Language),
    /// One to `most` of `noun`, written as described in [`super::records`].
    Records {
        noun: &'static str,
        fields: &'static [Param],
        most: usize,
    },
    /// Delimited text, or the name of a built-in table. The names come with their labels.
    Table(&'static [(&'static str, &'static str)]),
    /// Text that only offers set; the form has no field for it.
    Hidden,
}

impl Param {
    pub const fn new(key: &'static str, label: &'static str, kind: Kind, default: &'static str) -> Self {
        Self {
            key,
            label,
            help: "",
            kind,
            default,
            if_empty: "none",
            is_implied: false,
            views: &[],
            rare: false,
            follows_dice: false,
        }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn if_empty(self, if_empty: &'static str) -> Self {
        Self { if_empty, ..self }
    }

    pub const fn implied(self, if_empty: &'static str) -> Self {
        Self { if_empty, is_implied: true, ..self }
    }

    pub const fn only_in(self, views: &'static [&'static str]) -> Self {
        Self { views, ..self }
    }

    pub const fn rare(self) -> Self {
        Self { rare: true, ..self }
    }

    pub const fn following_dice(self) -> Self {
        Self { follows_dice: true, ..self }
    }

    pub fn shows_in(&self, view: &str) -> bool {
        self.views.is_empty() || self.views.contains(&view)
    }
}
