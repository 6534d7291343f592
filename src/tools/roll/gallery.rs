//! Rolls from well-known games, each ready to adjust.

use crate::question::Preset;

const fn example(label: &'static str, about: &'static str, keys: &'static [(&str, &str)]) -> Preset {
    Preset { label, about, keys }
}

pub(super) const GALLERY: &[Preset] = &[
    example(
        "Advantage and disadvantage",
        "D&D 5e: the higher or lower of two d20, beside a plain check.",
        &[
            (
                "q",
                "bonus = 5 in -5..15\nAdvantage: 2d20kh1 + bonus\nPlain: d20 + bonus\nDisadvantage: 2d20kl1 + bonus",
            ),
            ("target", "15"),
        ],
    ),
    example(
        "Ability scores",
        "D&D stats: four d6, drop the lowest, beside a straight 3d6.",
        &[("q", "4d6dl1\n3d6"), ("target", "15")],
    ),
    example(
        "Attack and damage",
        "D&D 5e: a natural 20 is a critical hit with doubled dice, and a natural 1 misses.",
        &[
            (
                "q",
                "bonus = 5 in -2..15\nAC = 15\nr = d20\nDamage: if r = 20 then 4d6+3\nelse if r >= 2 and r + bonus >= AC then 2d6+3",
            ),
            ("target", "10"),
        ],
    ),
    example(
        "Damage, given a hit",
        "Odds under a condition: only the attacks that hit are counted.",
        &[
            ("q", "need = 10 in 2..20\nr = d20\nDamage: if r = 20 then 4d6+3 else 2d6+3\ngiven r >= need"),
            ("target", "10"),
        ],
    ),
    example(
        "Great Weapon Fighting",
        "D&D 5e (2014): reroll each 1 or 2 on the damage dice, once.",
        &[("q", "Greatsword: 2d6ro<=2\nGreataxe: 1d12ro<=2"), ("target", "10")],
    ),
    example(
        "Fireball",
        "D&D 5e: a spell’s damage, halved on a successful saving throw.",
        &[
            ("q", "save = 2 in -5..15\nDC = 15\nFireball: if d20 + save >= DC then floor(8d6/2) else 8d6"),
            ("target", "22"),
        ],
    ),
    example(
        "Opposed check",
        "Head to head: a contest between two d20 rolls, with ties.",
        &[
            ("q", "ours = 5 in -5..15\ntheirs = 2 in -5..15\nHero: d20 + ours\nOgre: d20 + theirs"),
            ("view", "versus"),
        ],
    ),
    example(
        "Fate",
        "Fate Core and Fudge dice: four dice and a skill against passive opposition.",
        &[(
            "q",
            "skill = 2 in -2..8\nopposition = 2 in -2..8\nAction: 4dF + skill - opposition:\n-1 or less fail, 0 tie, 1-2 succeed, 3+ with style",
        )],
    ),
    example(
        "Blades in the Dark",
        "Forged in the Dark action roll: the best d6 of a pool decides, and two sixes are a critical.",
        &[(
            "q",
            "dice = 2 in 1..8\n# 4 or 5 scores 1, and 6 scores 3\nAction: (dice)d{0,0,0,1,1,3}kh2:\n0 failure, 1-2 partial, 3-4 success, 6 critical",
        )],
    ),
    example(
        "Powered by the Apocalypse",
        "PbtA, Apocalypse World, Dungeon World: 2d6 and a stat, in three bands.",
        &[("q", "stat = 1 in -3..4\nMove: 2d6 + stat:\n6- miss, 7-9 partial, 10+ success")],
    ),
    example(
        "Savage Worlds",
        "A trait die and a wild die, both acing; the higher counts. 4 succeeds and 8 is a raise.",
        &[("q", "trait = 8 in 4..12\nWild Card: {d(trait)!, d6!}kh1\nExtra: d(trait)!"), ("target", "4")],
    ),
    example(
        "World of Darkness",
        "Classic Vampire and Storyteller pools of d10, where ones cancel successes: every pool against every difficulty.",
        &[
            ("q", "dice = 5 in 1..12\ndifficulty = 6 in 2..10\nThe pool: (dice)d10>=(difficulty)f1"),
            ("target", "1"),
            ("var.dice", "1..12"),
            ("var.difficulty", "2..10"),
        ],
    ),
    example(
        "Chronicles of Darkness",
        "New World of Darkness: 8 or more succeeds, with 10-again, 9-again or 8-again.",
        &[("q", "dice = 5\nagain = 10 in 8..10\nThe pool: (dice)d10>=8!>=again"), ("target", "1")],
    ),
    example(
        "Shadowrun",
        "Fifth edition: each 5 or 6 is a hit. With Edge, the Rule of Six explodes the sixes.",
        &[("q", "dice = 10 in 1..30\nPlain: (dice)d6>=5\nRule of Six: (dice)d6>=5!"), ("target", "4")],
    ),
    example(
        "Roll and keep",
        "Legend of the Five Rings (L5R) and 7th Sea, first edition: tens explode, and the best dice are kept.",
        &[("q", "rolled = 6 in 1..10\nkept = 3 in 1..10\nThe roll: (rolled)d10!!kh(kept)"), ("target", "25")],
    ),
    example(
        "Year Zero",
        "Tales from the Loop and Vaesen: a six succeeds, and pushing rerolls the other dice.",
        &[
            ("q", "dice = 5 in 1..12\nFirst roll: (dice)d6=6\nPushed: (dice)d6ro<=5=6"),
            ("target", "1"),
            ("var.dice", "1..12"),
        ],
    ),
    example(
        "GURPS",
        "Roll under: 3d6 at or below a skill, for every skill.",
        &[("q", "skill = 12 in 4..16\n3d6 <= skill"), ("var.skill", "4..16")],
    ),
    example(
        "Call of Cthulhu",
        "Seventh edition percentile check: a hard success is half the skill or less, an extreme one a fifth.",
        &[(
            "q",
            "skill = 60 in 5..99\nr = d100\nCheck: if r <= skill/5 then \"extreme\"\nelse if r <= skill/2 then \"hard\"\nelse if r <= skill then \"regular\"\nelse \"failure\"",
        )],
    ),
    example(
        "Ironsworn",
        "Also Starforged: an action score of at most 10 must beat two challenge dice.",
        &[(
            "q",
            "bonus = 2 in 0..8\nscore = min(d6 + bonus, 10)\nAction: 2d10<=(score - 1):\n0 miss, 1 weak hit, 2 strong hit",
        )],
    ),
    example(
        "Exalted",
        "A pool of d10 with custom faces: 7 to 9 is one success, and 10 is two.",
        &[("q", "dice = 8\nThe pool: (dice)d{0,0,0,0,0,0,1,1,1,2}"), ("target", "3")],
    ),
    example(
        "Traveller",
        "2d6 and a dice modifier against a difficulty, as a two-way table.",
        &[
            ("q", "DM = 1 in -3..6\ndifficulty = 8 in 2..14\n2d6 + DM >= difficulty"),
            ("var.DM", "-3..6"),
            ("var.difficulty", "2,4,6,8,10,12,14"),
        ],
    ),
];
