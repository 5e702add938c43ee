//! The `grundy` program.

use std::panic;
use std::process::{self, ExitCode};

use grundy_base::staged;

/// What Rust's own programs end with after a panic.
const STATUS_OF_PANIC: i32 = 101;

fn main() -> ExitCode {
    // A release build does not unwind, so no destructor would remove a file that is half written.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |broken| {
        report(broken);
        staged::abandon_all(|| process::exit(STATUS_OF_PANIC));
    }));
    grundy::cli::run(std::env::args_os()).into()
}
