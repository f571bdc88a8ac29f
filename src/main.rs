//! The `bouton` command.

fn main() -> std::process::ExitCode {
    bouton::cli::run(std::env::args_os()).into()
}
