//! The values that the `var.NAME` keys give a roll's named numbers.

use crate::diagnostic::{Diagnostic, Result, excerpt};
use crate::notation::{Script, is_same_name, values_of};
use crate::number::{grouped, listed};
use crate::question::{Inputs, VARIABLE_PREFIX};
use crate::report::Control;

const MOST_SWEEPS: usize = 2;
/// Rolls to work out: the lines times the settings.
const MOST_SWEPT_ROLLS: usize = 4000;

/// A named number that takes several values.
pub(super) struct Sweep {
    /// Among the script's numbers.
    pub position: usize,
    pub name: String,
    /// Ascending.
    pub values: Vec<i64>,
}

impl Sweep {
    pub fn key(&self) -> String {
        key(&self.name)
    }
}

pub(super) struct Sliders {
    /// A value for each name. A swept one stays at its value in the text, or the nearest to that.
    pub numbers: Vec<i64>,
    pub sweeps: Vec<Sweep>,
    pub notes: Vec<Diagnostic>,
}

fn key(name: &str) -> String {
    format!("{VARIABLE_PREFIX}{name}")
}

impl Sliders {
    pub fn read(script: &Script, inputs: &Inputs) -> Result<Self> {
        let (variables, named) = (inputs.variables()?, script.sliders());
        let mut sliders = Self { numbers: script.numbers(), sweeps: Vec::new(), notes: Vec::new() };
        for &(position, name, slider) in &named {
            let values = values_of(name, &variables);
            let nearest = values.iter().copied().min_by_key(|value| value.abs_diff(slider.value));
            sliders.numbers[position] = nearest.unwrap_or(slider.value);
            if values.len() > 1 {
                sliders.sweeps.push(Sweep { position, name: name.to_owned(), values });
                sliders.check_size(script).map_err(|error| error.on(&key(name)))?;
            }
        }
        for (given, _) in
            variables.iter().filter(|(given, _)| !named.iter().any(|it| is_same_name(given, it.1)))
        {
            let message =
                format!("The roll has no number called {}, so its setting was ignored.", excerpt(given));
            sliders.notes.push(Diagnostic::new(message));
        }
        Ok(sliders)
    }

    fn check_size(&self, script: &Script) -> Result<()> {
        if self.sweeps.len() > MOST_SWEEPS {
            return Err(Diagnostic::new("At most two names can be swept at once.")
                .hint("Give this one a single value."));
        }
        let rolls = self.sweeps.iter().fold(script.lines.len(), |rolls, sweep| rolls * sweep.values.len());
        if rolls > MOST_SWEPT_ROLLS {
            let (rolls, limit) = (grouped(rolls as u64), grouped(MOST_SWEPT_ROLLS as u64));
            return Err(Diagnostic::new(format!(
                "This sweeps {rolls} rolls, more than the limit of {limit}."
            ))
            .hint("Use a shorter range."));
        }
        Ok(())
    }

    /// The numbers for each value of the sweeps, with the last sweep changing fastest.
    pub fn every_setting(&self) -> Vec<Vec<i64>> {
        let mut settings = vec![self.numbers.clone()];
        for sweep in &self.sweeps {
            for mut numbers in std::mem::take(&mut settings) {
                for &value in &sweep.values {
                    numbers[sweep.position] = value;
                    settings.push(numbers.clone());
                }
            }
        }
        settings
    }

    /// Such as `With N = 5, `, or nothing if no name is swept.
    pub fn opening(&self, numbers: &[i64]) -> String {
        let value = |sweep: &Sweep| format!("{} = {}", sweep.name, grouped(numbers[sweep.position]));
        let values: Vec<String> = self.sweeps.iter().map(value).collect();
        if values.is_empty() { String::new() } else { format!("With {}, ", listed(&values)) }
    }
}

pub(super) fn controls(script: &Script, inputs: &Inputs) -> Vec<Control> {
    let (variables, named) = (inputs.variables().unwrap_or_default(), script.sliders());
    let sweeps = named.iter().filter(|(_, name, _)| values_of(name, &variables).len() > 1).count();
    let mut controls = Vec::new();
    for (_, name, slider) in named {
        let values = values_of(name, &variables);
        controls.push(Control::Slider {
            key: key(name),
            label: name.to_owned(),
            value: slider.value,
            min: values.iter().copied().fold(slider.min, i64::min),
            max: values.iter().copied().fold(slider.max, i64::max),
            can_sweep: sweeps < MOST_SWEEPS || values.len() > 1,
        });
    }
    controls
}
