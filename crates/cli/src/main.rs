//! The `parsimon` command.

fn main() -> std::process::ExitCode {
    parsimon_cli::run(std::env::args_os()).into()
}
