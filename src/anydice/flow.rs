//! What each function reads and writes, and which slots still matter at each op.
//!
//! Scope is dynamic, so a call reads whatever any function of that name may read from its callers.

use std::ops::Range;

use super::code::{Function, Op, Program, Slot};
use super::value::Value;
use crate::budget::Budget;
use crate::diagnostic::Result;

#[derive(Default)]
pub(super) struct Effects {
    /// The callers' variables that it, or anything it calls, may read. Both lists ascend.
    pub reads: Vec<Slot>,
    /// The slots that it may change, parameters included.
    pub writes: Vec<Slot>,
    /// Whether one combination of an expanded call may read what an earlier one wrote.
    pub carries_over: bool,
    /// For each parameter, whether the body assigns to it.
    pub reassigns: Vec<bool>,
    /// Each loop's ops, and the slot that counts its rounds.
    pub loops: Vec<(Range<usize>, Slot)>,
}

pub(super) struct Flow {
    pub effects: Vec<Effects>,
    /// For each op of a function, a set of the slots whose values may yet be read, `words` long.
    live: Vec<Vec<u64>>,
    words: usize,
    /// Each slot's place in those sets. Constants have none.
    bits: Vec<Option<usize>>,
}

impl Flow {
    pub fn of(program: &Program, budget: &Budget) -> Result<Self> {
        let mut flow = Self { effects: Vec::new(), live: Vec::new(), words: 0, bits: Vec::new() };
        if program.functions.is_empty() {
            return Ok(flow);
        }
        let changing: Vec<Slot> =
            (0..program.slots.len()).filter(|&slot| program.slots[slot] == Value::Unset).collect();
        flow.bits = vec![None; program.slots.len()];
        changing.iter().enumerate().for_each(|(bit, &slot)| flow.bits[slot] = Some(bit));
        flow.words = changing.len() / 64 + 1;
        let rows = program.functions.iter().map(|function| function.body.len() as u64).sum::<u64>();
        budget.room_for(rows + program.names.len() as u64, 16 * flow.words as u64)?;
        flow.live = program.functions.iter().map(|it| vec![0; it.body.len() * flow.words]).collect();

        let mut reads_by_name = vec![0; program.names.len() * flow.words];
        let (mut is_growing, mut order) = (true, Vec::from_iter(0..program.functions.len()));
        while is_growing {
            budget.spend(rows * (10 + flow.words as u64))?;
            is_growing = false;
            for &number in &order {
                is_growing |= flow.sweep(program, number, &mut reads_by_name);
            }
            // Callers may stand above or below what they call.
            order.reverse();
        }
        for (number, function) in program.functions.iter().enumerate() {
            budget.spend_each(changing.len(), 2)?;
            let is_read = |slot: &Slot| flow.is_live(number, 0, *slot) && !function.parameters.contains(slot);
            let reads = changing.iter().copied().filter(is_read).collect();
            flow.effects.push(effects(program, function, reads));
        }
        Ok(flow)
    }

    /// Whether `slot` may be read, before it is written, from the op at `offset` in a function's body.
    pub fn is_live(&self, function: usize, offset: usize, slot: Slot) -> bool {
        self.bits[slot]
            .is_some_and(|bit| self.live[function][offset * self.words + bit / 64] >> (bit % 64) & 1 == 1)
    }

    /// One backward pass over a function. True if it found anything new.
    fn sweep(&mut self, program: &Program, number: usize, reads_by_name: &mut [u64]) -> bool {
        let (function, words) = (&program.functions[number], self.words);
        let (live, bits) = (&mut self.live[number], &self.bits);
        let row = |place: usize| place * words..(place + 1) * words;
        let put = |set: &mut [u64], slot: Slot, is_in: bool| {
            if let Some(bit) = bits[slot] {
                set[bit / 64] = set[bit / 64] & !(1 << (bit % 64)) | u64::from(is_in) << (bit % 64);
            }
        };
        let (mut set, mut is_growing) = (vec![0; words], false);
        for (offset, op) in program.ops[function.body.clone()].iter().enumerate().rev() {
            set.fill(0);
            if !matches!(op, Op::Jump { .. } | Op::Result { .. } | Op::End) {
                unite(&mut set, &live[row(offset + 1)]);
            }
            op.destination().inspect(|&slot| put(&mut set, slot, false));
            match *op {
                Op::Jump { target } | Op::Unless { target, .. } | Op::Next { target, .. } => {
                    unite(&mut set, &live[row(target - function.body.start)]);
                }
                Op::Call { name, .. } => drop(unite(&mut set, &reads_by_name[row(name)])),
                _ => {}
            }
            op.inputs(|slot| put(&mut set, slot, true));
            is_growing |= unite(&mut live[row(offset)], &set);
        }
        function.parameters.iter().for_each(|&slot| put(&mut set, slot, false));
        unite(&mut reads_by_name[row(function.name)], &set) || is_growing
    }
}

/// True if `set` grew.
fn unite(set: &mut [u64], more: &[u64]) -> bool {
    set.iter_mut().zip(more).fold(false, |grew, (word, more)| {
        let is_new = more & !*word != 0;
        *word |= more;
        grew || is_new
    })
}

fn effects(program: &Program, function: &Function, reads: Vec<Slot>) -> Effects {
    let mut writes: Vec<Slot> =
        program.ops[function.body.clone()].iter().filter_map(Op::destination).collect();
    let reassigns = function.parameters.iter().map(|slot| writes.contains(slot)).collect();
    writes.extend(&function.parameters);
    writes.sort_unstable();
    writes.dedup();
    let carries_over = reads.iter().any(|slot| writes.binary_search(slot).is_ok());
    let loops = function.body.clone().filter_map(|at| match program.ops[at] {
        Op::Next { done, target, .. } => Some((at..target, done)),
        _ => None,
    });
    Effects { reads, writes, carries_over, reassigns, loops: loops.collect() }
}
