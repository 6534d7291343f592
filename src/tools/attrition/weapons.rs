//! Other weapons, and other rolls to hit.

use super::exact::{self, Survival};
use super::survivors::{self, Standing};
use super::trial::Record;
use super::{Campaign, Model};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::number::percent;
use crate::report::{Cell, Layout, Section, Table, Value};

pub(super) fn by_weapon(model: &Model) -> Vec<Campaign<'_>> {
    model.weapons.iter().map(|weapon| Campaign { weapon, ..model.alternative() }).collect()
}

/// The five rolls nearest to the model's own.
pub(super) fn by_roll_to_hit(model: &Model) -> Vec<Campaign<'_>> {
    let middle = model.to_hit.clamp(3, 19);
    (middle - 2..=middle + 2).map(|to_hit| Campaign { to_hit, ..model.alternative() }).collect()
}

struct Case<'a> {
    campaign: Campaign<'a>,
    survival: Survival<'a>,
    record: Record,
}

impl<'a> Case<'a> {
    fn all(model: &'a Model, campaigns: Vec<Campaign<'a>>, budget: &'a Budget) -> Result<Vec<Self>> {
        let case = |campaign| {
            Ok(Self {
                campaign,
                survival: exact::outcome(model, campaign, budget)?,
                record: Record::of(campaign),
            })
        };
        campaigns.into_iter().map(case).collect()
    }

    fn standing(&self) -> Standing<'_> {
        Standing { survival: &self.survival, record: &self.record, battles: self.campaign.battles }
    }

    fn row(&self, model: &Model, mut cells: Vec<Cell>) -> Vec<Cell> {
        let standing = self.standing();
        cells.extend([standing.share(model.watched), standing.overall(), standing.mean_hit_points()]);
        cells
    }
}

pub(super) fn view(model: &Model, section: &mut Section, budget: &Budget) -> Result<()> {
    let cases = Case::all(model, by_weapon(model), budget)?;
    lead(model, &cases, section);
    let share = format!("Share, {} hp", model.watched.name());
    let figures = [share.as_str(), "Survival", "Mean hit points"];

    let mut table = Table::new(
        "weapons",
        format!("Each weapon, after {}", model.fighting()),
        &[&["Weapon"], &figures[..]].concat(),
    );
    for case in &cases {
        table.row(case.row(model, vec![case.campaign.weapon.name.as_str().into()]));
        survivors::note_if_all_die(&case.survival, section);
    }
    section.notes.dedup();
    section.table(
        table.laid_out(Layout::Bars { series: vec![1], y_label: "Share of the survivors".to_owned() }),
    );

    let columns = cases.iter().map(|case| (case.campaign.weapon.name.clone(), case.standing())).collect();
    let table =
        survivors::shares(model, Table::new("weapon-shares", "Shares by weapon", &["Hit points"]), columns);
    section.table(survivors::charted(table, (1..=cases.len()).collect(), "Share of the survivors"));

    let title = format!("Other rolls to hit, with {} damage", model.weapon.name);
    let mut table = Table::new("to-hit", title, &[&["To hit", "Chance"], &figures[..]].concat());
    for case in Case::all(model, by_roll_to_hit(model), budget)? {
        let to_hit = case.campaign.to_hit;
        table.row(
            case.row(model, vec![to_hit.into(), Value::Chance(exact::hitting_faces(to_hit) / 20.0).into()]),
        );
        if to_hit == model.to_hit {
            table.highlight(0);
        }
    }
    section.table(table);
    Ok(())
}

/// Names the weapons that leave the watched orcs their lowest and highest share.
fn lead(model: &Model, cases: &[Case], section: &mut Section) {
    let shares =
        cases.iter().filter_map(|it| Some((it.survival.share(model.watched)?, &it.campaign.weapon.name)));
    let lowest = shares.clone().min_by(|a, b| a.0.total_cmp(&b.0));
    let Some(((low, hardest), (high, mildest))) = lowest.zip(shares.max_by(|a, b| a.0.total_cmp(&b.0)))
    else {
        return section.headline(
            "Against these weapons, an orc’s chance to survive is ",
            Value::Chance(0.0),
            ".",
        );
    };
    let after = match percent(high) {
        _ if cases.len() == 1 => format!(" of the survivors against {hardest}."),
        high if high == percent(low) => " of the survivors, whatever the weapon.".to_owned(),
        high => format!(" of the survivors against {hardest}, but {high} against {mildest}."),
    };
    section.headline(format!("{} are ", model.watched.orcs()), Value::Chance(low), after);
}
