//! Conway's Game of Life: as inviting as a game, exact, and fast.
//!
//! The library has the game itself in [`life`], and what a pattern turns into in [`analysis`].
//! Depend on it with `default-features = false` to leave out the window and Bevy.
//!
//! # Read and write a pattern
//!
//! [`Pattern`](life::Pattern) parses RLE, macrocell, plaintext, a matrix of 0s and 1s, and every
//! other format that the program reads. It is displayed as RLE. For a file, use
//! [`Pattern::read`](life::Pattern::read), which also reports anything doubtful in it.
//!
//! ```
//! use lifescope::life::Pattern;
//!
//! let glider: Pattern = ".O.\n..O\nOOO".parse()?;
//! assert_eq!(glider.to_string(), "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
//! # Ok::<(), lifescope::ReadError>(())
//! ```
//!
//! # Advance it
//!
//! The engine is chosen for you, so a trillion generations can be as quick as a thousand.
//!
//! ```
//! use lifescope::life::{Pattern, Pos};
//!
//! let mut glider: Pattern = "bo$2bo$3o!".parse()?;
//! glider.advance(4_000_000_000_000)?;
//! assert_eq!(glider.population(), 5);
//! assert!(glider.is_alive(Pos::new(1_000_000_000_001, 1_000_000_000_000)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Identify it
//!
//! ```
//! use lifescope::{analysis::Behaviour, life::Pattern};
//!
//! let r_pentomino: Pattern = "b2o$2o$bo!".parse()?;
//! let result = r_pentomino.identify()?;
//! assert_eq!(result.behaviour, Behaviour::Settles { period: 4 });
//! assert_eq!((result.lifespan, result.population), (1103, 116));
//!
//! let commonest = &result.objects()[0];
//! assert_eq!((commonest.example.apgcode(), commonest.count), ("xs4_33", 8));
//! assert_eq!(commonest.example.name(), Some("Block"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rest of the package is the `lifescope` program, whose interface is its command line. Where a
//! type implements serde's traits, that is for the program's own use, and the form may change.

// Much of the core is there for the window alone, and a browser has no subcommands.
#![cfg_attr(any(not(feature = "app"), target_family = "wasm"), allow(dead_code, unused_imports))]

pub mod analysis;
pub mod life;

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
mod past;
mod picture;
mod progress;
mod search;
#[cfg(unix)]
mod signals;
mod source;
mod text;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "threads share their memory"))]
mod wire;
mod writing;

use std::process::ExitCode;

use clap::Parser;
pub use formats::ReadError;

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
        #[cfg(feature = "app")]
        Some(command) => command.execute(Some(app::render_label)),
        #[cfg(not(feature = "app"))]
        Some(command) => command.execute(None),
        #[cfg(feature = "app")]
        None => return app::run(arguments.window),
        #[cfg(not(feature = "app"))]
        None => {
            Err(cli::CliError::Usage("this build has no window; see --help for the subcommands"))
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
