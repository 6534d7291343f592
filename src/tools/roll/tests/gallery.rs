//! Each example against its game's rule, worked out here without the engine.

use crate::report::{Distribution, Outcome};
use crate::testing::{ask, assert_close, assert_trials_agree, every_roll, power};
use crate::tools::roll::DECLARATION;

fn share(sides: &[i64], test: impl Fn(&[i64]) -> bool) -> f64 {
    let rolls = every_roll(sides);
    rolls.iter().filter(|faces| test(faces)).count() as f64 / rolls.len() as f64
}

fn sum(faces: &[i64]) -> i64 {
    faces.iter().sum()
}

/// The chance that `dice` dice, each worth 0, 1, 2 … with these chances, add up to `target` or more.
fn reaching(dice: u32, worths: &[f64], target: i64) -> f64 {
    if dice == 0 || target <= 0 {
        return f64::from(target <= 0);
    }
    (0..).zip(worths).map(|(worth, chance)| chance * reaching(dice - 1, worths, target - worth)).sum()
}

/// The chance that the best three of six exploding d10 reach 25, by listing the three that fall short.
fn roll_and_keep() -> f64 {
    let mut short = 0.0;
    let faces: Vec<(i64, f64)> =
        (1..=9).flat_map(|it| [(it, 0.1), (10 + it, 0.01), (20 + it, 0.001)]).collect();
    let at_most = |top: i64| faces.iter().filter(|it| it.0 <= top).map(|it| it.1).sum::<f64>();
    for &(first, a) in &faces {
        for &(second, b) in faces.iter().filter(|it| it.0 <= first) {
            for &(third, c) in faces.iter().filter(|it| it.0 <= second && first + second + it.0 < 25) {
                // The other three dice are no higher than the third; `ties` of them equal it.
                let factorial = |n: i32| f64::from((1..=n).product::<i32>());
                for ties in 0..=3 {
                    let alike = match (first == second, second == third) {
                        (true, true) => factorial(3 + ties),
                        (false, true) => factorial(2 + ties),
                        (true, false) => 2.0 * factorial(1 + ties),
                        (false, false) => factorial(1 + ties),
                    };
                    let orders = factorial(6) / alike / factorial(3 - ties);
                    short += orders * a * b * power(c, 1 + ties) * power(at_most(third - 1), 3 - ties);
                }
            }
        }
    }
    1.0 - short
}

/// For each line, the chance of the target or of being true; or else the chance of each named outcome.
fn expected(label: &str) -> Vec<f64> {
    let damage = |dice| share(&vec![6; dice], |d| sum(d) + 3 >= 10);
    let bands = |sides: &[i64], count, band: fn(&[i64]) -> i64| {
        (0..count).map(|it| share(sides, |d| band(d) == it)).collect()
    };
    let rerolled = |first: i64, second: i64| if first <= 2 { second } else { first };
    let none_of = |dice, miss: f64| 1.0 - power(miss, dice);
    match label {
        "Advantage and disadvantage" => vec![none_of(2, 0.45), 0.55, 0.55 * 0.55],
        "Ability scores" => {
            vec![share(&[6; 4], |d| sum(d) - d.iter().min().unwrap() >= 15), share(&[6; 3], |d| sum(d) >= 15)]
        }
        "Attack and damage" => vec![0.05 * damage(4) + 0.5 * damage(2)],
        "Damage, given a hit" => vec![(damage(4) + 10.0 * damage(2)) / 11.0],
        "Great Weapon Fighting" => vec![
            share(&[6; 4], |d| rerolled(d[0], d[1]) + rerolled(d[2], d[3]) >= 10),
            share(&[12; 2], |d| rerolled(d[0], d[1]) >= 10),
        ],
        "Fireball" => {
            let halves: Vec<i64> = every_roll(&[6; 4]).iter().map(|d| sum(d)).collect();
            let ways: Vec<f64> = (0..=24)
                .map(|it| halves.iter().filter(|&&half| half == it).count() as f64 / 1296.0)
                .collect();
            vec![0.4 * reaching(2, &ways, 44) + 0.6 * reaching(2, &ways, 22)]
        }
        "Opposed check" => vec![share(&[20; 2], |d| d[0] + 5 > d[1] + 2)],
        "Fate" => bands(&[3; 4], 4, |d| [0, 1, 3].map(|edge| i64::from(sum(d) - 8 >= edge)).iter().sum()),
        "Blades in the Dark" => bands(&[6; 2], 4, |d| match d[0].max(d[1]) {
            _ if d == [6, 6] => 3,
            6 => 2,
            best => (best >= 4).into(),
        }),
        "Powered by the Apocalypse" => vec![10.0 / 36.0, 16.0 / 36.0, 10.0 / 36.0],
        "Savage Worlds" => vec![1.0 - 3.0 / 8.0 * 0.5, 5.0 / 8.0],
        "World of Darkness" => vec![reaching(5, &[0.1, 0.4, 0.5], 5 + 1)],
        "Chronicles of Darkness" => vec![none_of(5, 0.7)],
        "Shadowrun" => {
            let mut worths = vec![2.0 / 3.0, 5.0 / 18.0, 5.0 / 108.0, 5.0 / 648.0];
            worths.push(1.0 - worths.iter().sum::<f64>());
            vec![reaching(10, &[2.0 / 3.0, 1.0 / 3.0], 4), reaching(10, &worths, 4)]
        }
        "Roll and keep" => vec![roll_and_keep()],
        "Year Zero" => vec![none_of(5, 5.0 / 6.0), none_of(10, 5.0 / 6.0)],
        "GURPS" => vec![share(&[6; 3], |d| sum(d) <= 12)],
        "Call of Cthulhu" => vec![0.12, 0.18, 0.3, 0.4],
        "Ironsworn" => bands(&[6, 10, 10], 3, |d| i64::from(d[0] + 2 > d[1]) + i64::from(d[0] + 2 > d[2])),
        "Exalted" => vec![reaching(8, &[0.6, 0.3, 0.1], 3)],
        "Traveller" => vec![21.0 / 36.0],
        _ => panic!("{label} has no test"),
    }
}

#[test]
fn every_example_follows_its_rule() {
    for preset in DECLARATION.presets {
        let report = ask("roll", &[preset.keys, &[("trials", "300")]].concat());
        let target = preset.keys.iter().find(|it| it.0 == "target").map(|it| it.1.parse().unwrap());
        let chances = |it: &Distribution| match it.label(Outcome::Whole(1)).as_str() {
            "1" | "yes" => vec![it.at_least(target.unwrap_or(1.0))],
            _ => it.points.iter().map(|point| point.1).collect(),
        };
        let (found, expected): (Vec<f64>, _) =
            (report.distributions().flat_map(chances).collect(), expected(preset.label));
        assert_eq!(found.len(), expected.len(), "{}", preset.label);
        found.into_iter().zip(expected).for_each(|(found, expected)| assert_close(found, expected, 1e-10));
        assert_trials_agree(&report);
    }
}
