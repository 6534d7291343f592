use proptest::prelude::*;

use super::{Chain, Prospect, State, Verdict};
use crate::budget::Budget;
use crate::testing::{assert_close, seeded};

/// State 0 is the start; a win and a loss follow the open states.
fn chain(open: Vec<Vec<(usize, f64)>>) -> Chain {
    let open = open.into_iter().map(|moves| State { verdict: Verdict::Open, moves });
    let endings = [Verdict::Win, Verdict::Loss].map(|verdict| State { verdict, moves: Vec::new() });
    Chain { states: open.chain(endings).collect(), start: 0 }
}

fn in_the_end(chain: &Chain) -> Prospect {
    chain.prospect(&chain.after(None, None, &Budget::default()).unwrap())
}

#[test]
fn gamblers_ruin_keeps_its_rare_win() {
    // State k holds k + 1 coins; a bet is won once in four, and 101 coins win.
    let bet = |state: usize| vec![(state + 1, 0.25), (state.checked_sub(1).unwrap_or(101), 0.75)];
    let ruin = chain((0..100).map(bet).collect());
    let end = in_the_end(&ruin);
    assert_close(end.chance(Verdict::Win), 2.0 / (libm::pow(3.0, 101.0) - 1.0), 1e-12);
    assert_close(end.steps, 2.0, 1e-12);
    assert_eq!(ruin.shortest_path(&|state| state == 100).unwrap(), (0..=100).collect::<Vec<_>>());
}

#[test]
fn a_climb_too_long_for_a_float_still_ends() {
    let mut rungs: Vec<_> = (0..199).map(|state| vec![(state + 1, 0.001), (0, 0.999)]).collect();
    rungs.push(vec![(200, 0.25), (201, 0.75)]);
    let climb = chain(rungs);
    assert_close(in_the_end(&climb).chance(Verdict::Win), 0.25, 1e-12);
    assert!(climb.by_steps(200, &Budget::default()).unwrap()[200].chance(Verdict::Win) > 0.0);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn solutions_match_brute_force(faces in prop::collection::vec([0..6_usize, 0..6, 0..6], 4)) {
        let budget = Budget::default();
        let chain = chain(faces.iter().map(|row| row.map(|to| (to, 1.0 / 3.0)).to_vec()).collect());
        let win = |prospect: &Prospect| prospect.chance(Verdict::Win);
        let by_steps = chain.by_steps(3000, &budget).unwrap();
        prop_assert!((win(&by_steps[3000]) - win(&in_the_end(&chain))).abs() < 1e-9);

        let stepped = chain.prospect(&chain.after(Some(11), Some(3), &budget).unwrap());
        prop_assert!(stepped.compare(&Prospect::in_attempts(&by_steps, 3, Some(11)), 1.0).is_eq());

        let policy = |bits: usize| [false, bits & 1 > 0, bits & 2 > 0, bits & 4 > 0];
        let every = (0..8).map(|bits| win(&in_the_end(&chain.restarting_at(&policy(bits)))));
        let best = chain.best_lasting_restarts(0.0, &budget).unwrap();
        prop_assert!((win(&best.prospects[0]) - every.fold(0.0, f64::max)).abs() < 1e-9);
    }
}
