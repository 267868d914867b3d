//! Conway's Game of Life: as inviting as a game, exact, and fast.
//!
//! The library offers the game itself in [`life`]. The rest of the package is the `lifescope`
//! program, whose interface is its command line. Where a type implements serde's traits, that is
//! for the program's own use, and the form may change.

// Much of the core is there for the window alone, and a browser has no subcommands.
#![cfg_attr(any(not(feature = "app"), target_family = "wasm"), allow(dead_code, unused_imports))]

pub mod life;

mod analysis;
#[cfg(feature = "app")]
mod app;
mod assets;
mod atomic;
mod cancel;
mod cli;
mod export;
mod formats;
mod lessons;
mod library;
mod picture;
mod progress;
#[cfg(unix)]
mod signals;
mod source;
mod text;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "threads share their memory"))]
mod wire;

use std::process::ExitCode;

use clap::Parser;

/// Conway's Game of Life. With no subcommand, opens the window.
#[derive(Parser)]
#[command(name = "lifescope", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<cli::Command>,
    #[cfg(feature = "app")]
    #[command(flatten)]
    window: app::WindowArgs,
}

/// Runs the `lifescope` program on the process's arguments.
pub fn main() -> ExitCode {
    #[cfg(all(feature = "app", target_family = "wasm"))]
    if cfg!(target_family = "wasm") {
        return app::run(app::WindowArgs::default());
    }
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        Some(command) => command.execute(),
        #[cfg(feature = "app")]
        None => return app::run(arguments.window),
        #[cfg(not(feature = "app"))]
        None => {
            Err(cli::Failure::Usage("this build has no window; see --help for the subcommands"))
        }
    };
    outcome.map_or_else(
        |failure| {
            cli::print_message(&failure);
            failure.exit_code().into()
        },
        |()| ExitCode::SUCCESS,
    )
}
