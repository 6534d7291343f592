//! The hoard table, and the rules that scale a hoard down.

use super::declaration::HOARD_TABLE;
use super::dice::{Dice, is_number};
use crate::diagnostic::{Diagnostic, Result, excerpt};
use crate::import::{Column, Row, Sheet, Source, fold, is_blank, refuse_date, refuse_day_number};

const MOST_ENTRIES: usize = 50;
const EXAMPLE: &str = "Class, Item, Chance, Amount, Value";
const CLASS: Column =
    Column { title: "Class", also: "hoardclass treasureclass hoard treasuretype hoardtype tt type" };
const ITEM: Column = Column { title: "Item", also: "entry name treasure content what description" };
const KIND: Column = Column { title: "Kind", also: "category" };
const CHANCE: Column = Column { title: "Chance", also: "probability odds percent percentchance %" };
const AMOUNT: Column = Column { title: "Amount", also: "quantity qty number count dice no" };
const VALUE: Column = Column { title: "Value", also: "valueeach unitvalue worth price each" };

pub(super) const SOURCE: Source = Source {
    param: &HOARD_TABLE,
    columns: &[CLASS, ITEM, KIND, CHANCE, AMOUNT, VALUE],
    built_in: &[include_str!("tables/hoards.csv"), include_str!("tables/blank-hoards.csv")],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scaling {
    None,
    FirstLevel,
    SecondLevel,
}

impl Scaling {
    pub const ALL: [Self; 3] = [Self::None, Self::FirstLevel, Self::SecondLevel];

    pub fn title(self) -> &'static str {
        ["No scaling", "First level", "Second level"][self as usize]
    }
}

/// What the second level's scaling tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Copper,
    Magic,
    Other,
}

impl Sort {
    fn named(name: &str) -> Self {
        const COPPER: [&str; 6] = ["copper", "coppers", "cp", "cuivre", "kupfer", "cobre"];
        const COINS: [&str; 6] = ["coin", "coins", "piece", "pieces", "de", "s"];
        const MAGIC: [&str; 4] = ["magi", "potion", "scroll", "wand"];
        let name = fold(name);
        let words = || name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        if words().any(|word| MAGIC.iter().any(|start| word.starts_with(start))) {
            Self::Magic
        } else if words().any(|word| COPPER.contains(&word))
            && words().all(|word| COPPER.contains(&word) || COINS.contains(&word))
        {
            Self::Copper
        } else {
            Self::Other
        }
    }
}

pub(super) struct Entry {
    pub item: String,
    pub sort: Sort,
    pub chance: f64,
    pub amount: Dice,
    /// One of them is worth `value` times `unit_value`. The dice are rolled once for them all.
    pub value: Dice,
    pub unit_value: f64,
    row: Row,
}

impl Entry {
    pub fn blame(&self, error: Diagnostic) -> Diagnostic {
        super::blame(&self.row, error).on(HOARD_TABLE.key)
    }

    /// The name to follow a count, with `gem(s)` made singular or plural.
    pub fn name(&self, count: i64) -> String {
        self.item.replace("(s)", if count == 1 { "" } else { "s" })
    }
}

pub(super) struct Class {
    pub name: String,
    key: String,
    pub entries: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Hoards {
    pub classes: Vec<Class>,
    /// What the values are counted in, if the table says.
    pub unit: String,
}

/// `Class 01` and `1` are the same class.
fn class_key(name: &str) -> String {
    let name = fold(name);
    let bare = ["class ", "type "].into_iter().find_map(|word| name.strip_prefix(word)).unwrap_or(&name);
    let whole = [".0", ",0", ".00", ",00"].into_iter().find_map(|it| bare.strip_suffix(it)).unwrap_or(bare);
    whole.parse::<u32>().map_or_else(|_| bare.to_owned(), |number| number.to_string())
}

impl Hoards {
    pub fn read(sheet: &Sheet, notes: &mut Vec<Diagnostic>) -> Result<Self> {
        let (class, kind) = (sheet.require(&CLASS, EXAMPLE)?, sheet.find(&KIND)?);
        let item = sheet.find(&ITEM)?.or(kind).map_or_else(|| sheet.require(&ITEM, EXAMPLE), Ok)?;
        let (chance, amount, value) = (sheet.find(&CHANCE)?, sheet.find(&AMOUNT)?, sheet.find(&VALUE)?);
        let rows = super::limited_rows(sheet)?;
        let scale = ChanceScale::of(sheet, &rows, chance);
        let unit = sheet.header.cell(value).split(['(', ')', '[', ']']).nth(1).unwrap_or_default();
        let unit =
            Some(unit.trim_start_matches("in ")).filter(|unit| fold(unit) != "each").unwrap_or_default();

        let (mut hoards, mut name) = (Self { classes: Vec::new(), unit: unit.to_owned() }, "");
        for row in rows {
            // A blank class carries on from the row above, as under a merged cell.
            name = Some(row.cell(class)).filter(|cell| !cell.is_empty()).unwrap_or(name);
            let mut read = || {
                let (value, unit_value) = hoards.read_value(sheet, row, row.cell(value), notes)?;
                let entry = Entry {
                    item: row.cell(item).trim_end_matches('.').to_owned(),
                    sort: match Sort::named(row.cell(kind)) {
                        Sort::Other => Sort::named(row.cell(item)),
                        sort => sort,
                    },
                    chance: scale.read(sheet, row.cell(chance))?,
                    amount: super::dice_in(sheet, row, row.cell(amount), notes)?.unwrap_or(Dice::ONE),
                    value,
                    unit_value,
                    row: row.clone(),
                };
                hoards.add(name, entry)
            };
            read().map_err(|error| row.blame(error))?;
        }
        let known = [Some(class), Some(item), kind, chance, amount, value];
        notes.extend(sheet.passed_over(&|column| known.contains(&Some(column))));
        Ok(hoards)
    }

    fn add(&mut self, class: &str, entry: Entry) -> Result<()> {
        if class.is_empty() || entry.item.is_empty() {
            let missing = if class.is_empty() { "class" } else { "item" };
            return Err(
                Diagnostic::new(format!("The {missing} is missing.")).hint("Name it, or remove the row.")
            );
        }
        let at = self.find(class).unwrap_or_else(|| {
            self.classes.push(Class { name: class.to_owned(), key: class_key(class), entries: Vec::new() });
            self.classes.len() - 1
        });
        if self.classes[at].entries.len() == MOST_ENTRIES {
            let message = format!("Class {} is past the limit of {MOST_ENTRIES} entries.", excerpt(class));
            return Err(Diagnostic::new(message).hint("Join some of its entries."));
        }
        self.classes[at].entries.push(entry);
        Ok(())
    }

    /// A number, a fraction or dice, perhaps with a unit, which must be the whole table's.
    fn read_value(
        &mut self,
        sheet: &Sheet,
        row: &Row,
        cell: &str,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<(Dice, f64)> {
        if is_blank(cell) {
            return Ok((Dice::ONE, 0.0));
        }
        let is_unit = |c: char| c.is_alphabetic() || " .$£€¥".contains(c);
        let bare = cell.trim_end_matches(is_unit).trim_start_matches([' ', '$', '£', '€', '¥']);
        if bare.is_empty() || bare.ends_with(['-', '/']) {
            refuse_date(cell)?;
            return Err(Diagnostic::new(format!("{} is not a value.", excerpt(cell)))
                .hint("Type a number or dice, or leave it empty for none."));
        }
        let unit = cell.replacen(bare, "", 1);
        let unit = unit.trim_end_matches("each").trim_matches([' ', '.']);
        if self.unit.is_empty() {
            unit.clone_into(&mut self.unit);
        } else if !unit.is_empty() && fold(unit) != fold(&self.unit) {
            let message =
                format!("This value is in {}, but others are in {}.", excerpt(unit), excerpt(&self.unit));
            return Err(Diagnostic::new(message).hint("Give every value in one unit."));
        }
        if fold(bare).split('/').all(is_number) {
            return Ok((Dice::ONE, sheet.decimals.quotient(bare)?));
        }
        Ok((super::dice_in(sheet, row, bare, notes)?.unwrap_or(Dice::ONE), 1.0))
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let key = class_key(name);
        self.classes.iter().position(|class| class.key == key)
    }

    /// The classes in `list`, where `1-3` or `A-C` is a run of the table's. Empty text gives the usual three.
    pub fn listed(&self, list: &str) -> Result<Vec<usize>> {
        if list.trim().is_empty() {
            let numbered: Option<Vec<_>> = ["1", "2", "3"].into_iter().map(|name| self.find(name)).collect();
            return Ok(numbered.unwrap_or_else(|| (0..self.classes.len().min(3)).collect()));
        }
        let mut classes = Vec::new();
        for item in list.split([',', ';']).map(fold).filter(|item| !item.is_empty()) {
            let ends = || item.split_once("..").or_else(|| item.split_once('-'));
            let run = || ends().and_then(|(first, last)| self.find(first).zip(self.find(last)));
            let (first, last) = self.find(&item).map(|only| (only, only)).or_else(run).ok_or_else(|| {
                Diagnostic::new(format!("The hoard table has no class {}.", excerpt(&item)))
                    .hint("List its classes with commas between them.")
            })?;
            classes.extend(first.min(last)..=first.max(last));
        }
        if classes.is_empty() { self.listed("") } else { Ok(classes) }
    }

    pub fn has_values(&self) -> bool {
        self.entries().any(|entry| entry.unit_value > 0.0)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.classes.iter().flat_map(|class| &class.entries)
    }

    /// ` silver`, to follow a figure.
    pub fn after_figure(&self) -> String {
        if self.unit.is_empty() { String::new() } else { format!(" {}", self.unit) }
    }
}

/// What a bare number means in the column of chances.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ChanceScale {
    Share,
    /// The title has a percent sign.
    Percent,
    /// Some bare number is above 1.
    SeemsPercent,
}

impl ChanceScale {
    fn of(sheet: &Sheet, rows: &[&Row], column: Option<usize>) -> Self {
        let title = fold(sheet.header.cell(column));
        if title.contains('%') || title.contains("percent") {
            Self::Percent
        } else if rows.iter().any(|row| sheet.decimals.number(row.cell(column)).is_ok_and(|it| it > 1.0)) {
            Self::SeemsPercent
        } else {
            Self::Share
        }
    }

    fn read(self, sheet: &Sheet, cell: &str) -> Result<f64> {
        const HINT: &str = "Type a chance from 0% to 100%, such as 25% or 1/4.";
        let text = fold(cell).replace(" in ", "/");
        let chance = match text.strip_suffix('%') {
            _ if matches!(text.as_str(), "" | "always") => 1.0,
            _ if is_blank(cell) => 0.0,
            Some(percent) => sheet.decimals.number(percent)? / 100.0,
            None if text.contains('/') || self == Self::Share => sheet.decimals.quotient(&text)?,
            None => match sheet.decimals.number(cell)? {
                number if self == Self::SeemsPercent && number > 0.0 && number < 1.0 => {
                    let message =
                        format!("{} could be a share or a percentage, like the others.", excerpt(cell));
                    return Err(Diagnostic::new(message).hint(HINT));
                }
                number => number / 100.0,
            },
        };
        if chance > 1.0 {
            refuse_day_number(cell)?;
            return Err(Diagnostic::new(format!("{} is more than certain.", excerpt(cell))).hint(HINT));
        }
        Ok(chance)
    }
}
