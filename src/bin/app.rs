//! The page's wasm.

fn main() {
    oddsmith::run_page();
}
