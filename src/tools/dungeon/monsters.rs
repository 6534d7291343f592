//! The monster table.

use super::declaration::MONSTER_TABLE;
use super::dice::Dice;
use super::hoards::Hoards;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, excerpt};
use crate::import::{
    Column, Decimals, Faces, Row, Sheet, Source, TableDie, faces, fold, is_blank, refuse_day_number,
};
use crate::sim::Stream;

const EXAMPLE: &str = "Name, Weight, Number, Hit points, Hoard";
const NAME: Column = Column { title: "Name", also: "monster monstername creature encounter nom nombre" };
const ROLL: Column = Column { title: "Roll", also: "d# dieroll diceroll dierange range die face" };
const WEIGHT: Column = Column { title: "Weight", also: "chance frequency freq odds probability percent %" };
const NUMBER: Column =
    Column { title: "Number", also: "numberappearing noappearing appearing count quantity qty amount no" };
const HIT_POINTS: Column = Column { title: "Hit points", also: "hp hit" };
const HOARD: Column =
    Column { title: "Hoard", also: "hoardclass treasureclass treasuretype hoardtype treasure tt class" };

pub(super) const SOURCE: Source = Source {
    param: &MONSTER_TABLE,
    columns: &[NAME, ROLL, WEIGHT, NUMBER, HIT_POINTS, HOARD],
    built_in: &[include_str!("tables/monsters.csv"), include_str!("tables/blank-monsters.csv")],
};

/// Part of a stat line.
pub(super) enum Piece {
    Text(String),
    Rolled(Dice),
}

#[derive(Default)]
pub(super) struct Monster {
    pub name: String,
    /// The first monster of the same name.
    pub kind: usize,
    /// In any scale.
    pub weight: f64,
    pub number: Option<Dice>,
    /// With the cell's text, for a crowd too large to roll for.
    pub hit_points: Option<(Dice, String)>,
    pub class: Option<usize>,
    pub stats: Vec<Piece>,
    pub row: Row,
}

/// How a monster is chosen.
enum Lookup {
    /// Ranges in rising order, each with its monster.
    Die(TableDie, Vec<(Faces, usize)>),
    /// The running total of the weights.
    Weights(Vec<f64>),
}

pub(super) struct Monsters {
    pub all: Vec<Monster>,
    lookup: Lookup,
}

impl Monsters {
    pub fn read(
        sheet: &Sheet,
        hoards: &Hoards,
        notes: &mut Vec<Diagnostic>,
        budget: &Budget,
    ) -> Result<Self> {
        let name = sheet.require(&NAME, EXAMPLE)?;
        let rows = super::limited_rows(sheet)?;
        let (number, hit_points, hoard) =
            (sheet.find(&NUMBER)?, sheet.find(&HIT_POINTS)?, sheet.find(&HOARD)?);
        let roll = sheet.find(&ROLL)?;
        let odds = roll.map_or_else(|| sheet.find(&WEIGHT), |column| Ok(Some(column)))?;
        let known = [Some(name), odds, number, hit_points, hoard];

        // By title, so that the order of the columns can't change a level.
        let mut others: Vec<(String, usize)> = Vec::new();
        for (column, title) in
            sheet.header.cells.iter().enumerate().filter(|(at, _)| !known.contains(&Some(*at)))
        {
            let title = fold(title);
            others.insert(others.partition_point(|(other, _)| *other <= title), (title, column));
        }

        let (mut all, mut names, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
        for &row in &rows {
            let mut monster =
                read_row(sheet, row, known, &others, notes).map_err(|error| row.blame(error))?;
            let key = fold(&monster.name);
            monster.kind = names.iter().position(|name| *name == key).unwrap_or(names.len());
            names.push(key);
            let class = row.cell(hoard);
            monster.class = hoards.find(class);
            if monster.class.is_none() && !is_blank(class) && !unknown.contains(&class) {
                unknown.push(class);
                let message =
                    format!("The hoard table has no class {}, so a random one is used.", excerpt(class));
                notes.push(row.blame(Diagnostic::new(message)));
            }
            all.push(monster);
        }
        let is_range = |row: &&Row| faces(row.cell(odds)).is_ok_and(|it| it[0].low < it[0].high);
        let lookup = match odds {
            Some(column) if roll.is_some() || rows.iter().any(is_range) => {
                by_die(sheet, column, &mut all, budget)?
            }
            _ => by_weight(sheet, odds, &mut all)?,
        };
        if odds.is_none() && all.len() > 1 {
            let message = "There is no “Weight” or “Roll” column, so every monster is as likely as the next.";
            notes.push(sheet.header.blame(Diagnostic::new(message)));
        }
        notes.extend(sheet.passed_over(&|_| true));
        Ok(Self { all, lookup })
    }

    #[inline]
    pub fn roll(&self, stream: &mut Stream) -> usize {
        match &self.lookup {
            Lookup::Die(die, ranges) => {
                let face: i64 = (0..die.count).map(|_| stream.roll(die.sides)).sum();
                ranges[ranges.partition_point(|(faces, _)| faces.high < face)].1
            }
            Lookup::Weights(totals) => {
                let point = stream.unit() * totals[totals.len() - 1];
                totals.partition_point(|&total| total <= point).min(totals.len() - 1)
            }
        }
    }

    /// The monsters that `list` names. One that is not in the table joins it, never to be rolled afresh.
    pub fn named(&mut self, list: &str, notes: &mut Vec<Diagnostic>) -> Vec<usize> {
        let find = |all: &[Monster], name: &str| all.iter().position(|it| fold(&it.name) == fold(name));
        let separator = if list.contains(';') || find(&self.all, list).is_some() { ';' } else { ',' };
        let names = list.split(separator).map(str::trim).filter(|name| !name.is_empty());
        let place = |name: &str| {
            find(&self.all, name).unwrap_or_else(|| {
                let message =
                    format!("{} is not in the monster table, so it has no stat line.", excerpt(name));
                notes.push(Diagnostic::new(message));
                self.all.push(Monster { name: name.to_owned(), kind: self.all.len(), ..Monster::default() });
                self.all.len() - 1
            })
        };
        names.map(place).collect()
    }
}

fn read_row(
    sheet: &Sheet,
    row: &Row,
    known: [Option<usize>; 5],
    others: &[(String, usize)],
    notes: &mut Vec<Diagnostic>,
) -> Result<Monster> {
    let [name, _, number, hit_points, _] = known;
    if row.cell(name).is_empty() {
        return Err(Diagnostic::new("The monster has no name.").hint("Name it, or remove the row."));
    }
    let mut stats = Vec::new();
    for &(_, column) in others {
        let cell = row.cell(column);
        if !cell.is_empty() {
            let title = sheet.header.cell(column).trim_end_matches(':');
            let lead = format!(
                "{}{title}{}",
                if stats.is_empty() { "" } else { ". " },
                if title.is_empty() { "" } else { ": " }
            );
            stats.push(Piece::Text(lead));
            add_pieces(cell.trim_end_matches('.'), sheet.decimals, &mut stats)?;
        }
    }
    let mut dice = |column: Option<usize>| {
        refuse_day_number(row.cell(column))?;
        super::dice_in(sheet, row, row.cell(column), notes)
    };
    Ok(Monster {
        name: row.cell(name).to_owned(),
        number: dice(number)?,
        hit_points: dice(hit_points)?.map(|dice| (dice, row.cell(hit_points).to_owned())),
        stats,
        row: row.clone(),
        ..Monster::default()
    })
}

/// Parts a cell into text and the dice in its braces.
fn add_pieces(cell: &str, decimals: Decimals, pieces: &mut Vec<Piece>) -> Result<()> {
    let mut rest = cell;
    while let Some((text, from_brace)) = rest.split_once('{') {
        let mut depth = 1;
        let closes = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        let (dice, after) = from_brace.split_once(closes).ok_or_else(|| {
            Diagnostic::new(format!("A brace in {} never closes.", excerpt(cell)))
                .hint("Write dice to roll as {2d6}.")
        })?;
        pieces.extend([Piece::Text(text.to_owned()), Piece::Rolled(Dice::read(dice, decimals)?)]);
        rest = after;
    }
    pieces.push(Piece::Text(rest.to_owned()));
    Ok(())
}

fn by_die(sheet: &Sheet, column: usize, all: &mut [Monster], budget: &Budget) -> Result<Lookup> {
    let mut ranges: Vec<(Faces, usize)> = Vec::new();
    for (at, Monster { row, .. }) in all.iter().enumerate() {
        for range in faces(row.cell(column)).map_err(|error| row.blame(error))? {
            budget.spend(ranges.len() as u64)?;
            ranges.insert(ranges.partition_point(|(other, _)| other.low <= range.low), (range, at));
        }
    }
    let named = TableDie::named_in(sheet.header.cell(column));
    let die = named.unwrap_or_else(|| TableDie::single(ranges.iter().map(|it| it.0.high).max().unwrap_or(1)));
    if let Some((at, error)) = die.misfit(&ranges.iter().map(|it| it.0).collect::<Vec<_>>()) {
        let hint =
            "Use each face once. For 2d6 and the like, make that the column’s title; for weights, “Weight”.";
        return Err(all[ranges[at].1].row.blame(if named.is_some() { error } else { error.hint(hint) }));
    }
    let roll = die.dist(budget)?;
    ranges.iter().for_each(|&(faces, at)| all[at].weight += faces.weight(&roll));
    Ok(Lookup::Die(die, ranges))
}

fn by_weight(sheet: &Sheet, column: Option<usize>, all: &mut [Monster]) -> Result<Lookup> {
    let (mut totals, mut total) = (Vec::new(), 0.0);
    for Monster { weight, row, .. } in all {
        *weight = match row.cell(column) {
            _ if column.is_none() => Ok(1.0),
            "" => Err(Diagnostic::new("The weight is missing.").hint("Type a number, or 0 to leave it out.")),
            cell => refuse_day_number(cell)
                .and_then(|()| sheet.decimals.quotient(cell.trim_end_matches(['%', ' ']))),
        }
        .map_err(|error| row.blame(error))?;
        total += *weight;
        totals.push(total);
    }
    if total == 0.0 {
        return Err(sheet
            .header
            .blame(Diagnostic::new("Every weight is 0.").hint("Give some monster a weight.")));
    }
    Ok(Lookup::Weights(totals))
}
