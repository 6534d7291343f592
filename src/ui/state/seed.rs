//! Short seeds that can be read across a table.

const WORDS: [&str; 32] = [
    "amber", "anvil", "badger", "bard", "candle", "cloak", "dragon", "druid", "ember", "falcon", "ghoul",
    "giant", "goblin", "hydra", "kobold", "lantern", "mimic", "ogre", "otter", "paladin", "potion", "raven",
    "rogue", "rune", "sphinx", "tavern", "torch", "tower", "troll", "wizard", "wraith", "wyvern",
];

pub(super) fn fresh(random: u64) -> String {
    let word = WORDS[usize::from(random.to_le_bytes()[0]) % WORDS.len()];
    format!("{word}{}", (random >> 8) % 900 + 100)
}
