//! The notation in examples that can be tapped.

/// An example and its meaning.
pub(crate) const CHEAT_SHEET: &[(&str, &str)] = &[
    ("2d6+3", "Add two d6 and 3"),
    ("2d20kh1", "Keep the highest die"),
    ("2d20kl1", "Keep the lowest die"),
    ("4d6dl1", "Drop the lowest die"),
    ("3d6!", "Each 6 adds another die"),
    ("5d10!!kh3", "Each 10 rolls on into the same die"),
    ("2d6!p", "Explode, each extra roll 1 less"),
    ("2d6r1", "Reroll ones until they stop"),
    ("2d6ro<=2", "Reroll a 1 or 2, once"),
    ("2d6min3", "A die counts as at least 3"),
    ("6d10>=8", "Count the dice showing 8 or more"),
    ("6d10>=6f1", "Count, and each 1 takes one away"),
    ("d20+5 >= 15", "The chance that the total is 15 or more"),
    ("4dF", "Fate dice"),
    ("d%", "1 to 100"),
    ("3d{0,0,1,2}", "Dice with your own faces"),
    ("(1d4)d6", "Roll for the number of dice"),
    ("{1d8!, 1d6!}kh1", "The higher of two totals"),
    ("floor(8d6/2)", "Halve and round down"),
    ("2d6\n1d12", "Compare rolls, one a line"),
    ("N = 5\n(N)d10>=8", "A named number gets a slider"),
    ("r = d20\nif r = 20 then 4d6 else if r >= 10 then 2d6", "Roll once, use twice"),
    ("2d6+1: 6- miss, 7-9 partial, 10+ success", "Name the outcomes"),
    ("r = 2d6\nr given r >= 7", "Odds given a condition"),
];
