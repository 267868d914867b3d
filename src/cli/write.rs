//! `lifescope write`: print a pattern that turns into a text.

use super::{
    CliError,
    output::{Input, OutputArgs},
};
use crate::{
    life::MemoryLimit,
    progress::Progress,
    writing::{Message, Style},
};

#[derive(clap::Args)]
pub struct WriteArgs {
    /// Up to 60 characters, on up to three lines. \n begins a new line
    #[arg(required = true)]
    text: Vec<String>,
    /// How the text arrives
    #[arg(long, value_enum, default_value_t)]
    style: Style,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn execute(args: WriteArgs) -> Result<(), CliError> {
    args.output.check_is_no_picture()?;
    let message = Message::Text(args.text.join(" ").replace("\\n", "\n"), args.style);
    let writing = message.write(&Progress::default())?;
    args.output.deliver(writing.document(), &Input::default(), MemoryLimit::DEFAULT)
}
