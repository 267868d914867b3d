//! The `lifescope` program.

fn main() -> std::process::ExitCode {
    lifescope::main()
}
