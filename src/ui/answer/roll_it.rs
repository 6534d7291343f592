//! "Roll it": one trial die by die, or many beside the exact answer.

use leptos::prelude::*;

use super::blocks::drawing;
use crate::number::grouped;
use crate::question::common::{PLAY, SEED, TRIALS};
use crate::question::value;
use crate::report::{Die, Mark, Playthrough};
use crate::ui::controls::{button, group, live, nothing, panel, paragraph, when};
use crate::ui::form::field;
use crate::ui::state::use_state;
use crate::ui::tag::tag;

pub(in crate::ui) fn roll_it() -> AnyView {
    let state = use_state();
    let roll_once = move || {
        let last = value::whole(&state.text(PLAY.key)).unwrap_or(0);
        state.choose(PLAY.key, &last.saturating_add(1).to_string());
    };
    let run = |trials: i64| {
        button(format!("{} times", grouped(trials)), "", move || {
            state.choose(TRIALS.key, &trials.to_string())
        })
    };
    let put_away = move || state.go(state.question.get().with(TRIALS.key, "").with(PLAY.key, ""));
    let is_rolling = move || !state.text(TRIALS.key).is_empty() || !state.text(PLAY.key).is_empty();
    let verdict = move || {
        state.report().simulation.as_ref().map_or_else(nothing, |it| paragraph("verdict", it.sentence()))
    };
    let afterwards = move || {
        group(
            "row",
            vec![button("New seed", "", move || state.reseed()), button("Put the dice away", "", put_away)],
        )
    };
    panel(
        "roll-it",
        "Roll it",
        vec![
            group("row spread", vec![button("Once", "primary", roll_once), run(1000), run(20_000)]),
            live(verdict),
            playthrough(),
            group("fields", vec![field(&TRIALS), field(&SEED)]),
            when(is_rolling, afterwards),
        ],
    )
}

pub(in crate::ui) fn playthrough() -> AnyView {
    let state = use_state();
    let shown = Memo::new(move |_| state.report().playthrough.clone());
    tag("div", "")
        .attr("aria-live", "polite")
        .child(live(move || shown.read().as_ref().map_or_else(nothing, dice)))
        .view()
}

pub(super) fn dice(playthrough: &Playthrough) -> AnyView {
    const MOST_LINES: usize = 200;
    const MOST_DICE: usize = 120;
    let more = |count: usize, most: usize, what: &str| match count.saturating_sub(most) {
        0 => nothing(),
        hidden => paragraph("hint", format!("and {} more {what}", grouped(hidden as u64))),
    };
    let lines = playthrough.lines.iter().take(MOST_LINES).map(|line| {
        let dice =
            line.dice.iter().take(MOST_DICE).map(die).chain([more(line.dice.len(), MOST_DICE, "dice")]);
        group(
            "line",
            vec![
                paragraph("label", &line.label),
                group("dice", dice.collect()),
                paragraph("result", &line.result),
            ],
        )
    });
    let mut parts = vec![paragraph("outcome", &playthrough.summary)];
    parts.extend(playthrough.drawing.as_ref().map(drawing));
    parts.extend(lines.chain([more(playthrough.lines.len(), MOST_LINES, "lines")]));
    group("playthrough", parts)
}

fn die(die: &Die) -> AnyView {
    let (class, remark) = match die.mark {
        Mark::Plain => ("die", ""),
        Mark::Discarded => ("die discarded", ", not counted"),
        Mark::Exploded => ("die exploded", ", rolled again"),
        Mark::Success => ("die success", ", a success"),
        Mark::Failure => ("die failure", ", a failure"),
    };
    let kind = if die.sides > 0 { format!("d{}", die.sides) } else { String::new() };
    let name = format!("{kind} showing {}{remark}", die.face);
    tag("span", class)
        .attr("role", "img")
        .attr("aria-label", &name)
        .attr("data-kind", &kind)
        .text(&grouped(die.face))
        .view()
}
