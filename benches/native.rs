//! The native half of the benchmark, which benches/run.js drives: `native KIND FILE` reads the file, does the
//! work once, and prints the milliseconds that took and how much it found.

use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [kind, path] = &arguments[..] else {
        println!("Run scripts/bench, which makes the inputs.");
        return Ok(());
    };
    let start = Instant::now();
    let found = hotloop::internal::workload(kind, path.as_ref())?;
    println!("{} {found}", start.elapsed().as_secs_f64() * 1e3);
    Ok(())
}
