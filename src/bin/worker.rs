//! A web worker: the whole engine, or one tool's alone if `ODDSMITH_TOOL` names it at build time.

use oddsmith::WorkerBuild;

fn main() {
    oddsmith::run_worker(const { WorkerBuild::new(option_env!("ODDSMITH_TOOL")) });
}
