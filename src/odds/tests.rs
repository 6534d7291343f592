//! The fast algorithms against listing every roll.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::budget::Budget;
use crate::testing::{assert_close, seeded};

fn enumerate(dice: &[&[i64]], score: impl Fn(&mut Vec<i64>) -> i64) -> BTreeMap<i64, f64> {
    let rolls: usize = dice.iter().map(|faces| faces.len()).product();
    let mut chances = BTreeMap::new();
    for mut number in 0..rolls {
        let mut roll = Vec::new();
        for faces in dice {
            roll.push(faces[number % faces.len()]);
            number /= faces.len();
        }
        *chances.entry(score(&mut roll)).or_insert(0.0) += 1.0 / rolls as f64;
    }
    chances
}

fn assert_same(dist: &Dist, expected: &BTreeMap<i64, f64>) {
    assert_eq!(dist.outcomes(), expected.keys().copied().collect::<Vec<_>>());
    for (outcome, &weight) in dist.iter() {
        assert_close(weight, expected[&outcome], 1e-11);
    }
}

fn faces() -> impl Strategy<Value = Vec<i64>> {
    vec(prop_oneof![9 => -4..8_i64, 1 => -1000..1000_i64], 1..6)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn sums_match_enumeration(a in faces(), b in faces(), count in 0..5_usize) {
        let budget = Budget::default();
        let many = Dist::from_faces(&a).repeated(count as u64, &budget).unwrap();
        let sum = many.plus(&Dist::from_faces(&b), &budget).unwrap();
        let mut dice = vec![&a[..]; count];
        dice.push(&b);
        assert_same(&sum, &enumerate(&dice, |roll| roll.iter().sum()));
    }

    #[test]
    fn kept_dice_match_enumeration(a in faces(), count in 0..6_usize, skip in 0..6_usize, take in 0..7_usize) {
        let kept = Dist::from_faces(&a).keep(count, skip..skip + take, &Budget::default()).unwrap();
        assert_same(&kept, &enumerate(&vec![&a[..]; count], |roll| {
            roll.sort_unstable();
            roll.iter().rev().skip(skip).take(take).sum()
        }));
    }

    #[test]
    fn products_and_mixtures_match_enumeration(a in faces(), b in faces()) {
        let (first, second, budget) = (Dist::from_faces(&a), Dist::from_faces(&b), Budget::default());
        let expected = enumerate(&[&a, &b], |roll| roll[0] * roll[1]);
        assert_same(&first.combine(&second, &budget, &|x, y| Ok(x * y)).unwrap(), &expected);
        assert_same(&first.then(&budget, &mut |x| Ok(second.map(|y| x * y))).unwrap(), &expected);
    }
}

#[test]
fn an_exploding_die_matches_its_closed_form() {
    let budget = Budget::default();
    let die = Dist::uniform(1, 6, &budget).unwrap().exploded(&|face| face == 6, 1e-40, &budget).unwrap();
    assert_close(die.at_least(19), 1.0 / 216.0, 1e-12);
    assert_close(die.at_least(140), 5.0 * libm::pow(6.0, -24.0), 1e-12);
    assert_close(die.mean(), 4.2, 1e-12);
    assert_eq!(die.exactly(12), 0.0);
    assert!(die.at_least(10_000) > 0.0);
}

#[test]
fn a_huge_sum_keeps_its_ends() {
    let budget = Budget::default();
    let sum = Dist::uniform(1, 6, &budget).unwrap().repeated(1000, &budget).unwrap();
    assert_eq!((sum.min(), sum.max()), (1000, 6000));
    assert_close(sum.exactly(3500), 0.007_385_804_208_880_716, 1e-11);
    assert!(sum.at_least(6000) > 0.0 && sum.at_least(1001) < 1.0);
}

/// The sum by the schoolbook rule, with no shortcut.
fn schoolbook_sum(a: &Dist, b: &Dist) -> BTreeMap<i64, f64> {
    let mut chances = BTreeMap::new();
    for ((x, p), (y, q)) in a.iter().flat_map(|ours| b.iter().map(move |theirs| (ours, theirs))) {
        *chances.entry(x + y).or_insert(0.0) += p * q;
    }
    chances
}

#[test]
fn wide_sums_match_the_schoolbook_rule() {
    let budget = Budget::default();
    let uneven = |step: i64, count: i64| {
        Dist::from_pairs((0..count).map(|at| (at * step + at / 7, (1 + at % 5) as f64)).collect())
            .normalised()
    };
    let fair = |sides| Dist::uniform(-3, sides, &budget).unwrap();
    let slope = Dist::from_run(5, (1..=203).map(f64::from).collect()).normalised();
    let dice = [fair(6), fair(50), fair(131), uneven(1, 9), uneven(1, 110), uneven(5, 30), slope];
    for (a, b) in dice.iter().flat_map(|a| dice.iter().map(move |b| (a, b))) {
        assert_same(&a.plus(b, &budget).unwrap(), &schoolbook_sum(a, b));
    }
}

#[test]
fn far_tails_keep_their_digits() {
    let budget = Budget::default();
    let coins = Dist::uniform(0, 1, &budget).unwrap().repeated(1030, &budget).unwrap();
    assert_close(coins.exactly(2), libm::scalbn(1030.0 * 1029.0 / 2.0, -1030), 1e-11);
    let lopsided = Dist::from_run(1, vec![0.5, 1e-14, 0.5]);
    // The middle of three dice shows the rare face when the others fall on either side of it.
    assert_close(lopsided.keep(3, 1..2, &budget).unwrap().exactly(2), 6.0 * 0.25 * 1e-14, 1e-11);
    let highest = Dist::uniform(1, 6, &budget).unwrap().keep(300, 0..1, &budget).unwrap();
    assert_close(highest.exactly(1), libm::pow(6.0, -300.0), 1e-11);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn ranks_counted_several_times_match_enumeration(a in faces(), times in vec(0..3_i64, 1..6)) {
        let kept = Dist::from_faces(&a).keep_each(&times, &Budget::default()).unwrap();
        assert_same(&kept, &enumerate(&vec![&a[..]; times.len()], |roll| {
            roll.sort_unstable();
            roll.iter().rev().zip(&times).map(|(face, times)| face * times).sum()
        }));
    }
}
