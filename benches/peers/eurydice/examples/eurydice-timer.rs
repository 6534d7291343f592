//! Times Eurydice once on the program in the named file. Prints the time and each output's mean as JSON.

use std::error::Error;
use std::time::Instant;

use eurydice_engine::{Engine, NamedDistribution};

fn main() -> Result<(), Box<dyn Error>> {
    let source = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a program's file")?)?;
    let mut engine = Engine::new();
    let start = Instant::now();
    let report = engine.run_source(&source);
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let means: Vec<f64> = report.outputs.iter().map(mean).collect();
    println!(r#"{{"ms": {milliseconds}, "means": {means:?}}}"#);
    Ok(())
}

fn mean(output: &NamedDistribution) -> f64 {
    output.distribution.entries().map(|(outcome, chance)| f64::from(outcome[0]) * chance).sum()
}
