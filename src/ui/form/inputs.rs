//! The input for each simple kind of value. What is typed goes into the question as it is.

use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::prelude::*;

use super::has_error;
use crate::number::{decimal, rounded};
use crate::question::{Kind, Param, value};
use crate::ui::controls::{button, group, named_button};
use crate::ui::state::State;
use crate::ui::tag::{Tag, tag};

/// Where an input's text comes from and goes to.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub text: Signal<String>,
    pub set: Callback<String>,
    pub is_wrong: Signal<bool>,
    /// The number that an empty text stands for.
    pub implied: Signal<Option<f64>>,
    /// The ids of its error and its help.
    pub described_by: StoredValue<Option<String>>,
}

impl Binding {
    pub fn to_key(state: State, key: &str) -> Self {
        let described_by = StoredValue::new(Some(format!("{key}-errors {key}-help")));
        let key = StoredValue::new(key.to_owned());
        Self {
            text: Signal::derive(move || state.text(&key.read_value())),
            set: Callback::new(move |value: String| state.edit(&key.get_value(), &value)),
            is_wrong: Signal::derive(move || has_error(state, &key.read_value())),
            implied: Signal::derive(move || state.report().sections.first()?.implied(&key.read_value())),
            described_by,
        }
    }

    pub fn local(text: Signal<String>, set: Callback<String>) -> Self {
        Self {
            text,
            set,
            is_wrong: false.into(),
            implied: Signal::derive(|| None),
            described_by: StoredValue::new(None),
        }
    }

    pub fn fed_by(self, input: Tag, event: &'static str) -> Tag {
        input.on(event, move |event| self.set.run(event_target_value(event)))
    }

    fn number(self) -> Option<i64> {
        value::whole(&self.text.get()).ok().or_else(|| self.implied.get().map(rounded))
    }
}

pub(super) fn unique_id() -> String {
    static LAST: AtomicUsize = AtomicUsize::new(0);
    format!("field-{}", LAST.fetch_add(1, Ordering::Relaxed))
}

/// Options that fit side by side on a phone.
fn are_few(options: &[(&str, &str)]) -> bool {
    options.len() <= 4 && options.iter().map(|(_, label)| label.len() + 3).sum::<usize>() <= 36
}

/// The class for a field that takes half a row, or all of it.
pub(super) fn width(param: &Param) -> &'static str {
    match param.kind {
        Kind::Slider { .. } | Kind::Choice(_) | Kind::Switch | Kind::Digits => "field wide",
        _ => "field",
    }
}

pub(super) fn labelled(param: &'static Param, binding: Binding) -> AnyView {
    let id = unique_id();
    let placeholder = if param.default.is_empty() { param.if_empty } else { "" };
    let text = |mode| text_box(&id, None, placeholder, mode, binding);
    // Phones' number pads have no minus sign.
    let mode = |min: i64| if min < 0 { "text" } else { "numeric" };
    let control = match param.kind {
        Kind::Switch => return switch(param.label, binding),
        Kind::Choice(options) if are_few(options) => return segments(param.label, options, binding),
        Kind::Choice(options) => menu(&id, options.to_vec(), "", binding),
        Kind::Whole { min, max }
            if max - min <= 10_000 && (param.is_implied || !param.default.is_empty()) =>
        {
            stepper(param.label, text(mode(min)), (min, max), binding)
        }
        Kind::Real { min, max } if param.is_implied => {
            stepper(param.label, text("text"), (rounded(min), rounded(max)), binding)
        }
        Kind::Limit { min, max } => stepper(param.label, text("text"), (min, max), binding),
        Kind::Whole { min, .. } => text(mode(min)),
        Kind::Slider { min, max } => {
            group("slider", vec![range(param.label.to_owned(), (min, max).into(), binding), text(mode(min))])
        }
        Kind::Digits => vec![text("numeric"), keypad(binding)].into_any(),
        _ => text("text"),
    };
    with_label(&id, param.label, control)
}

pub(super) fn with_label(id: &str, label: &str, control: AnyView) -> AnyView {
    vec![tag("label", "").attr("for", id).text(label).view(), control].into_any()
}

/// An `input` or `textarea` that a phone won't capitalise or correct.
pub(super) fn verbatim(name: &str, binding: Binding) -> Tag {
    let input = tag(name, "")
        .attr("spellcheck", "false")
        .attr_if("aria-describedby", binding.described_by.get_value().as_deref());
    let input = ["autocomplete", "autocapitalize", "autocorrect"]
        .iter()
        .fold(input, |input, help| input.attr(help, "off"));
    binding
        .fed_by(input, "input")
        .bind(move |it| it.attr_if("aria-invalid", binding.is_wrong.get().then_some("true")))
}

/// `name` is for a box that has no label of its own.
pub(super) fn text_box(
    id: &str,
    name: Option<String>,
    placeholder: &'static str,
    mode: &'static str,
    binding: Binding,
) -> AnyView {
    let input = verbatim("input", binding)
        .attr("id", id)
        .attr("type", "text")
        .attr("inputmode", mode)
        .attr_if("aria-label", name.as_deref());
    input
        .bind(move |it| {
            it.attr("placeholder", &binding.implied.get().map_or_else(|| placeholder.to_owned(), decimal))
        })
        .bind(move |it| it.prop("value", &binding.text.get().into()))
        .view()
}

fn stepper(label: &str, text_box: AnyView, (min, max): (i64, i64), binding: Binding) -> AnyView {
    let step = move |by: i64| {
        let now = untrack(|| binding.number()).unwrap_or(0);
        binding.set.run(now.saturating_add(by).clamp(min, max).to_string());
    };
    let lower = named_button("−", format!("Lower {label}"), "", move || step(-1));
    group("stepper", vec![lower, text_box, named_button("+", format!("Raise {label}"), "", move || step(1))])
}

pub(super) fn range(label: String, ends: Signal<(i64, i64)>, binding: Binding) -> AnyView {
    let slider = tag("input", "").attr("type", "range").attr("aria-label", &format!("{label} slider"));
    binding
        .fed_by(slider, "input")
        .bind(move |it| {
            let (min, max) = ends.get();
            // The browser clamps the value, so it is set after the ends.
            it.attr("min", &min.to_string())
                .attr("max", &max.to_string())
                .prop("value", &binding.number().unwrap_or(max).to_string().into())
        })
        .view()
}

pub(super) fn switch(label: &str, binding: Binding) -> AnyView {
    let is_on = Signal::derive(move || value::switch(&binding.text.get()).unwrap_or(false));
    checkbox(label, is_on, Callback::new(move |is_on: bool| binding.set.run(is_on.to_string())))
}

pub(in crate::ui) fn checkbox(label: &str, is_on: Signal<bool>, set: Callback<bool>) -> AnyView {
    tick_box("checkbox", None, label, is_on, set)
}

fn tick_box(
    kind: &'static str,
    group: Option<String>,
    label: &str,
    is_on: Signal<bool>,
    set: Callback<bool>,
) -> AnyView {
    let input = tag("input", "")
        .attr("type", kind)
        .attr_if("name", group.as_deref())
        .bind(move |it| it.prop("checked", &is_on.get().into()))
        .on("change", move |event| set.run(event_target_checked(event)));
    tag("label", kind).children(vec![input.view(), tag("span", "").text(label).view()]).view()
}

fn segments(label: &'static str, options: &'static [(&str, &str)], binding: Binding) -> AnyView {
    let name = unique_id();
    let segment = |&(option, label): &(&'static str, &'static str)| {
        let is_on = Signal::derive(move || value::choice(&binding.text.get(), &[option]).is_ok());
        tick_box(
            "radio",
            Some(name.clone()),
            label,
            is_on,
            Callback::new(move |_| binding.set.run(option.to_owned())),
        )
    };
    fieldset(label.to_owned(), group("segments", options.iter().map(segment).collect()))
}

pub(super) fn fieldset(legend: String, content: AnyView) -> AnyView {
    tag("fieldset", "").children(vec![tag("legend", "").text(&legend).view(), content]).view()
}

/// `other` names any text that is not one of the options.
pub(super) fn menu(
    id: &str,
    options: Vec<(&'static str, &'static str)>,
    other: &'static str,
    binding: Binding,
) -> AnyView {
    let is_chosen = move |option: &'static str| {
        binding.text.with(|text| text.len() < 100 && value::choice(text, &[option]).is_ok())
    };
    let entry = move |&(option, label): &(&'static str, &'static str)| {
        tag("option", "")
            .attr("value", option)
            .text(label)
            .bind(move |it| it.prop("selected", &is_chosen(option).into()))
            .view()
    };
    let entries: Vec<_> = options.iter().map(entry).collect();
    let is_other = move || !options.iter().any(|&(option, _)| is_chosen(option));
    let other = tag("option", "")
        .attr("hidden", "")
        .attr("disabled", "")
        .text(other)
        .bind(move |it| it.prop("selected", &is_other().into()));
    binding.fed_by(tag("select", ""), "change").attr("id", id).children(entries).child(other.view()).view()
}

fn keypad(binding: Binding) -> AnyView {
    let change = move |change: &dyn Fn(&mut String)| {
        let mut digits = binding.text.get_untracked();
        change(&mut digits);
        binding.set.run(digits);
    };
    let mut keys: Vec<_> =
        ('0'..='9').map(|digit| button(digit, "", move || change(&|digits| digits.push(digit)))).collect();
    keys.push(button("Undo", "undo", move || change(&|digits| _ = digits.pop())));
    keys.push(button("Clear", "clear", move || change(&String::clear)));
    group("keypad", keys)
}
