//! Stocking many levels and counting what they hold.

use super::Model;
use super::hoards::{Scaling, Sort};
use super::stocking::Pool;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::rounded;
use crate::report::Outcome;
use crate::sim::{Chunk, Counter};

/// The histograms of [`kinds`]. The first four count the rooms of each kind.
pub(super) mod slot {
    pub const MONSTERS: usize = 4;
    pub const TREASURES: usize = 5;
    /// Guarded hoards less unguarded ones.
    pub const LEAD: usize = 6;
    pub const FIRST_ROOM: usize = 7;
    /// Whether the level has the tally in question.
    pub const IS_TALLY: usize = 8;
}

pub(super) const LEVELS: &str = "levels";
pub(super) const TALLIES: &str = "tallies";

/// With a `tally`, every level has as many rooms as that has.
pub(super) fn kinds(model: &Model, tally: Option<[i64; 4]>, chunk: &mut Chunk) -> Result<()> {
    chunk.play(if tally.is_some() { TALLIES } else { LEVELS }, |stream, counts| {
        let rooms =
            tally.map_or_else(|| crate::number::signed(model.roll_rooms(stream)), |it| it.iter().sum());
        let mut found = [0; 4];
        for room in 0..rooms {
            let (kind, _) = model.roll_kind(stream);
            found[kind as usize] += 1;
            if room == 0 {
                counts.add(slot::FIRST_ROOM, kind as i64);
            }
        }
        found.iter().enumerate().for_each(|(slot, &count)| counts.add(slot, count));
        let [_, monster_only, guarded, unguarded] = found;
        counts.add(slot::MONSTERS, monster_only + guarded);
        counts.add(slot::TREASURES, guarded + unguarded);
        counts.add(slot::LEAD, guarded - unguarded);
        counts.add(slot::IS_TALLY, i64::from(tally == Some(found)));
        Ok(())
    })
}

/// Monster rooms, fresh table rolls, and kinds that are new to the dungeon.
pub(super) fn repeat_counters() -> [Counter; 3] {
    [0, 1, 2].map(|slot| Counter::new("repeats", slot))
}

pub(super) fn repeats(model: &Model, chunk: &mut Chunk) -> Result<()> {
    let kind = |monster: usize| model.monsters.all[monster].kind;
    let mut met_earlier = vec![false; model.monsters.all.len()];
    model.earlier.iter().for_each(|&monster| met_earlier[kind(monster)] = true);
    chunk.play("repeats", |stream, counts| {
        let (mut pool, mut met, mut found) = (Pool::new(model), met_earlier.clone(), [0; 3]);
        for room in 1..=model.roll_rooms(stream) {
            if model.roll_kind(stream).0.has_monster() {
                let encounter = pool.encounter(model, room, stream);
                found[0] += 1;
                found[1] += i64::from(encounter.repeats.is_none());
                found[2] += i64::from(!std::mem::replace(&mut met[kind(encounter.monster)], true));
            }
        }
        found.iter().enumerate().for_each(|(slot, &count)| counts.add(slot, count));
        Ok(())
    })
}

/// A level's total in steps, the same as an outcome, and its magic items.
pub(super) fn treasure_counters(scaling: Scaling) -> [Counter; 3] {
    [0, 1, 2].map(|slot| Counter::new(scaling.title(), slot))
}

/// Each find is counted in whole steps, rounded up or down by chance so as to keep its mean.
pub(super) fn treasure(model: &Model, scaling: Scaling, step: f64, chunk: &mut Chunk) -> Result<()> {
    let budget = Budget::default();
    chunk.play(scaling.title(), |stream, counts| {
        let (mut pool, mut steps, mut magic) = (Pool::new(model), 0.0, 0);
        for room in 1..=model.roll_rooms(stream) {
            let (kind, _) = model.roll_kind(stream);
            let guard = kind.has_monster().then(|| pool.encounter(model, room, stream));
            if kind.has_treasure() {
                let class = model.roll_class(guard, stream);
                model.roll_hoard(class, scaling, stream, &budget, &mut |find, stream| {
                    steps += (find.worth() / step + stream.unit()).floor();
                    magic += if find.entry.sort == Sort::Magic { find.count } else { 0 };
                })?;
            }
        }
        counts.add(0, rounded(steps));
        counts.add(1, Outcome::key_of_real(steps * step));
        counts.add(2, magic);
        Ok(())
    })
}
