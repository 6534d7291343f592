//! The level that a seed gives. Each room has a stream of its own, so rerolling one leaves the rest alone.

use super::declaration::{MONSTER_TABLE, MOST_ROOMS, REROLL};
use super::hoards::Scaling;
use super::monsters::{Monster, Piece};
use super::stocking::{Encounter, Find, Pool};
use super::{Dice, Kind, Model};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::{grouped, index};
use crate::question::{Inputs, value};
use crate::sim::Stream;

pub(super) const MOST_REROLLS: usize = 500;
/// A larger crowd's hit points are left to the referee.
const MOST_ROLLED_FOR: i64 = 60;

const HIDING_PLACES: [&str; 6] = [
    "under a loose flagstone",
    "behind a false panel",
    "up the chimney",
    "beneath a heap of refuse",
    "inside a hollow statue",
    "at the bottom of a cistern",
];
const TRAPS: [&str; 6] = [
    "a poisoned needle",
    "a falling block",
    "a covered pit",
    "a cloud of sleeping gas",
    "a spring-loaded blade",
    "a bell that draws wandering monsters",
];

pub(super) struct Band {
    pub encounter: Encounter,
    pub number: i64,
    /// Hit points and the other columns, in words.
    pub lines: Vec<String>,
}

pub(super) struct Hoard<'a> {
    pub class: usize,
    pub finds: Vec<Find<'a>>,
    /// How it is hidden or trapped.
    pub perils: Vec<String>,
}

impl Hoard<'_> {
    pub fn worth(&self) -> f64 {
        self.finds.iter().map(Find::worth).sum::<f64>() + 0.0
    }
}

pub(super) struct Room<'a> {
    pub kind: Kind,
    pub draws: [f64; 2],
    pub band: Option<Band>,
    pub hoard: Option<Hoard<'a>>,
}

pub(super) struct Level<'a>(pub Vec<Room<'a>>);

pub(super) fn read_rerolls(inputs: &Inputs) -> Result<Vec<usize>> {
    if !inputs.has(&REROLL) {
        return Ok(Vec::new());
    }
    let rooms = value::wholes_within(inputs.text(&REROLL), 1, MOST_ROOMS, MOST_REROLLS);
    Ok(rooms.map_err(|error| error.on(REROLL.key))?.into_iter().map(index).collect())
}

impl<'a> Level<'a> {
    pub fn of_seed(model: &'a Model, scaling: Scaling, budget: &Budget) -> Result<Self> {
        /// A reroll that leaves an empty room empty would seem to do nothing, so it is tried again.
        const MOST_TRIES: usize = 100;
        let (mut rooms, mut pool) = (Vec::new(), Pool::new(model));
        for number in 1..=model.roll_rooms(&mut Stream::new(&model.seed, "rooms", 0)) {
            let rerolls = model.rerolls.iter().filter(|&&room| room == number).count();
            // Later rooms repeat the monsters that were first rolled.
            let before = (rerolls > 0).then(|| pool.clone());
            let mut stream = Stream::new(&model.seed, "room", number as u64);
            let mut room = Room::roll(model, number, scaling, &mut pool, &mut stream, budget)?;
            for (time, before) in (1..=rerolls).zip(before.iter().cycle()) {
                let mut stream = Stream::new(&model.seed, &format!("reroll {time}"), number as u64);
                let was_empty = room.kind == Kind::Empty;
                for _ in 0..MOST_TRIES {
                    room = Room::roll(model, number, scaling, &mut before.clone(), &mut stream, budget)?;
                    if !was_empty || room.kind != Kind::Empty {
                        break;
                    }
                }
            }
            rooms.push(room);
        }
        Ok(Self(rooms))
    }

    pub fn from_stream(model: &'a Model, stream: &mut Stream, budget: &Budget) -> Result<Self> {
        let (count, mut pool) = (model.roll_rooms(stream), Pool::new(model));
        let roll = |number| Room::roll(model, number, model.scaling, &mut pool, stream, budget);
        (1..=count).map(roll).collect::<Result<_>>().map(Self)
    }

    /// The rooms of each kind.
    pub fn tally(&self) -> [i64; 4] {
        let mut tally = [0; 4];
        self.0.iter().for_each(|room| tally[room.kind as usize] += 1);
        tally
    }

    pub fn worth(&self) -> f64 {
        self.0.iter().filter_map(|room| room.hoard.as_ref()).map(Hoard::worth).sum::<f64>() + 0.0
    }
}

impl<'a> Room<'a> {
    fn roll(
        model: &'a Model,
        number: usize,
        scaling: Scaling,
        pool: &mut Pool,
        stream: &mut Stream,
        budget: &Budget,
    ) -> Result<Self> {
        let (kind, draws) = model.roll_kind(stream);
        let encounter = kind.has_monster().then(|| pool.encounter(model, number, stream));
        let mut room = Self { kind, draws, band: None, hoard: None };
        if let Some(encounter) = encounter {
            let monster = &model.monsters.all[encounter.monster];
            let blame = |error| super::blame(&monster.row, error).on(MONSTER_TABLE.key);
            room.band = Some(roll_band(monster, encounter, stream, budget).map_err(blame)?);
        }
        if kind.has_treasure() {
            let mut hoard =
                Hoard { class: model.roll_class(encounter, stream), finds: Vec::new(), perils: Vec::new() };
            model.roll_hoard(hoard.class, scaling, stream, budget, &mut |find, _| hoard.finds.push(find))?;
            for (chance, lead, ways) in
                [(model.hidden, "Hidden", HIDING_PLACES), (model.trapped, "Trapped with", TRAPS)]
            {
                let (happens, way) = (stream.happens(chance), ways[stream.pick(ways.len())]);
                hoard.perils.extend((happens && kind == Kind::Unguarded).then(|| format!("{lead} {way}.")));
            }
            room.hoard = Some(hoard);
        }
        Ok(room)
    }
}

fn roll_band(monster: &Monster, encounter: Encounter, stream: &mut Stream, budget: &Budget) -> Result<Band> {
    let number = monster.number.as_ref().unwrap_or(&Dice::ONE).play(stream, budget)?.max(1);
    let mut lines = Vec::new();
    match &monster.hit_points {
        Some((dice, text)) if number > MOST_ROLLED_FOR || (number > 1 && dice.is_fixed()) => {
            lines.push(format!("Hit points: {text} each."));
        }
        Some((dice, _)) => {
            let each = (0..number).map(|_| Ok(dice.play(stream, budget)?.max(1).to_string()));
            lines.push(format!("Hit points: {}.", each.collect::<Result<Vec<_>>>()?.join(", ")));
        }
        None => {}
    }
    let mut stats = String::new();
    for piece in &monster.stats {
        match piece {
            Piece::Text(text) => stats += text,
            Piece::Rolled(dice) => stats += &grouped(dice.play(stream, budget)?),
        }
    }
    lines.extend((!stats.is_empty()).then(|| stats + "."));
    Ok(Band { encounter, number, lines })
}
