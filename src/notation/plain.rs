//! The commonest rolls, such as `2d8+1`, played without walking the syntax. Games roll them by the million.

use super::rule::Faces;
use super::syntax::{Binary, Expr, Node, Source};
use crate::sim::Stream;

/// It makes the same draws as the `Roller`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plain {
    pub count: u16,
    sides: u32,
    bonus: i32,
}

impl Plain {
    pub fn of(expr: &Expr) -> Option<Self> {
        match &expr.node {
            Node::Pool(pool) if matches!(pool.source, Source::Dice { .. }) => {
                let rule = pool.fixed.as_ref().filter(|rule| rule.steps.is_empty() && rule.score.is_sum())?;
                let Faces::Numbered(sides) = rule.faces else { return None };
                Some(Self { count: rule.count.try_into().ok()?, sides, bonus: 0 })
            }
            Node::Binary(sign @ (Binary::Add | Binary::Subtract), pair) => {
                let (dice, number) = (Self::of(&pair[0])?, pair[1].constant(&|_| None)?.whole()?);
                let change =
                    i32::try_from(number).ok()?.checked_mul(if *sign == Binary::Add { 1 } else { -1 })?;
                Some(Self { bonus: dice.bonus.checked_add(change)?, ..dice })
            }
            _ => None,
        }
    }

    #[inline]
    pub fn play(self, stream: &mut Stream) -> i64 {
        (0..self.count).map(|_| stream.roll(self.sides)).sum::<i64>() + i64::from(self.bonus)
    }
}

#[cfg(test)]
mod tests {
    use crate::notation::Roll;
    use crate::sim::Stream;

    #[test]
    fn plain_rolls_draw_as_the_roller_does() {
        let plain = ["d6", "2d8+1", "3d4-2+5", "d%"].map(|text| (text, true));
        for (text, is_plain) in
            plain.into_iter().chain(["4d6kh3", "d6!", "2-d6", "d6+d4"].map(|it| (it, false)))
        {
            let roll = Roll::parse(text).unwrap();
            assert_eq!(roll.plain.is_some(), is_plain, "{text}");
            let [mut quick, mut shown] = [0, 0].map(|number| Stream::new("seed", text, number));
            for _ in 0..50 {
                assert_eq!(roll.play(&mut quick).unwrap(), roll.show(&mut shown).unwrap().0, "{text}");
            }
        }
    }
}
