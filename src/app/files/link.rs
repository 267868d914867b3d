//! A pattern in a link: `#pattern=…`, which `&speed=N` and `&paused` may join.
//!
//! The pattern is a library name or the text of a file, percent-encoded. A long one is packed: `gz.`
//! and then gzip in URL-safe base64.

use std::io::{self, Write};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use bevy::prelude::*;
use flate2::{Compression, write::GzEncoder};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::{Documents, open::Opened};
use crate::{
    app::{
        edit::{
            board::{self, OPENING},
            consent::replace_board_with_consent,
        },
        jobs::{Job, JobError, Jobs, ValidWhile},
        notices::Notice,
        platform::LoadCallback,
        request::Request,
        simulation::{Grid, Playback, Speed},
    },
    formats::{self, LoadedDocument, ReadError, ReadErrorKind, ReadOptions},
    library,
    life::MemoryLimit,
    progress::Progress,
    text::{excerpt, with_commas},
};

const PACKED: &str = "gz.";
/// Messages and mail often cut a longer link.
const WORTH_PACKING: usize = 500;
/// Some browsers take little more.
const LONGEST: usize = 64_000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'$').remove(b'/').remove(b'-');

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error(
        "it would have {} characters, and a link may have {}. Select a part, or send a file",
        with_commas(*.0 as u64),
        with_commas(LONGEST as u64)
    )]
    TooLong(usize),
    #[error(transparent)]
    Packing(#[from] io::Error),
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("the library has no pattern \"{0}\"")]
    Unknown(String),
    #[error(transparent)]
    Unreadable(#[from] ReadError),
}

/// `text` is a pattern's file.
pub fn encode(address: &str, text: &str, speed: f64, is_paused: bool) -> Result<String, LinkError> {
    let mut pattern = utf8_percent_encode(text.trim_end(), ESCAPED).to_string();
    if pattern.len() > WORTH_PACKING {
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        packer.write_all(text.as_bytes())?;
        pattern = format!("{PACKED}{}", BASE64.encode(packer.finish()?));
    }
    let speed = if speed.is_finite() { speed.to_string() } else { "max".into() };
    let paused = if is_paused { "&paused" } else { "" };
    let link = format!("{address}#pattern={pattern}&speed={speed}{paused}");
    if link.len() > LONGEST { Err(LinkError::TooLong(link.len())) } else { Ok(link) }
}

/// Opens the pattern of what follows a link's `#`. Parts that are not known are passed over.
pub fn follow(In(fragment): In<String>, mut commands: Commands) {
    let parts = || fragment.split('&').map(|part| part.split_once('=').unwrap_or((part, "")));
    let value = |name| parts().find(|part| part.0 == name).map(|part| percent_decode_str(part.1));
    let speed = value("speed").map(|text| text.decode_utf8_lossy()).and_then(|text| {
        let told = format!("The link's speed, {}, is not a number or max", excerpt(&text));
        text.parse().inspect_err(|_| commands.queue(Notice::problem(told))).ok()
    });
    let pace = Pace { speed, is_paused: value("paused").is_some() };
    match value("pattern") {
        Some(pattern) => commands.run_with(open, (pattern.collect(), pace, Answer(None))),
        None => pace.set(&mut commands),
    }
}

/// The same for a script, with nothing encoded. It opens paused, as a file does.
pub fn load_from_script(In((text, reply)): In<(String, LoadCallback)>, mut commands: Commands) {
    let pace = Pace { speed: None, is_paused: true };
    commands.run_with(open, (text.into_bytes(), pace, Answer(Some(reply))));
}

struct Pace {
    speed: Option<Speed>,
    is_paused: bool,
}

impl Pace {
    fn set(self, commands: &mut Commands) {
        commands.change(move |playback: &mut Playback| {
            self.speed.into_iter().for_each(|speed| playback.set_speed(speed));
            if self.is_paused { playback.pause() } else { playback.play() }
        });
    }
}

/// Whoever waits for it also hears if the opening is called off.
struct Answer(Option<LoadCallback>);

impl Answer {
    fn give(&mut self, outcome: Result<(), String>) {
        if let Some(reply) = self.0.take() {
            reply(outcome);
        }
    }
}

impl Drop for Answer {
    fn drop(&mut self) {
        self.give(Err("Opening was called off".into()));
    }
}

fn open(
    In((bytes, pace, mut answer)): In<(Vec<u8>, Pace, Answer)>,
    (grid, documents): (Res<Grid>, Res<Documents>),
    (mut jobs, mut playback): (ResMut<Jobs>, ResMut<Playback>),
) {
    // The visitor's own board is kept as it was left.
    playback.pause();
    let is_work = documents.is_unsaved(&grid);
    let name = str::from_utf8(&bytes).ok().filter(|name| name.len() < 80);
    let entry = name.and_then(|name| library::find(&name.trim().to_lowercase().replace(' ', "-")));
    let bytes = entry.and_then(|entry| library::rle_of(&entry.slug)).map_or(bytes, Vec::from);
    let job = ReadLink { bytes, limit: grid.limit() };
    jobs.start_fallible(OPENING, ValidWhile::SameBoard(grid.revision()), job, move |outcome, commands| {
        let opened = match outcome {
            Ok(opened) => opened,
            Err(failure) => {
                answer.give(Err(failure.to_string()));
                return commands.queue(Notice::problem(failure).with_topic(OPENING.name));
            }
        };
        replace_board_with_consent(commands, move |commands| {
            opened.show(commands);
            entry.into_iter().for_each(|entry| commands.run_with(board::apply_entry_view, entry));
            pace.set(commands);
            if is_work {
                let told = "Your own board is safe. Undo brings it back, and so do Earlier boards in the menu";
                commands.queue(Notice::info(told).with_topic(OPENING.name));
            }
            answer.give(Ok(()));
        });
    });
}

#[derive(Serialize, Deserialize)]
struct ReadLink {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    limit: MemoryLimit,
}

impl Job for ReadLink {
    type Output = Opened;

    fn run(self, _: &Progress) -> Result<Opened, JobError> {
        let what = "Cannot open that pattern";
        let loaded = self.read().map_err(JobError::context(what))?;
        Opened::from_loaded(loaded, None, self.limit).map_err(JobError::context(what))
    }
}

impl ReadLink {
    fn read(&self) -> Result<LoadedDocument, LinkError> {
        let options = ReadOptions { memory_limit: self.limit, ..default() };
        let packed = self.bytes.strip_prefix(PACKED.as_bytes());
        let unpacked = packed.map(|text| BASE64.decode(text)).transpose();
        let unpacked = unpacked.map_err(|_| LinkError::Damaged)?;
        formats::read(unpacked.as_deref().unwrap_or(&self.bytes), options).map_err(|error| {
            let is_of_a_name = |byte: &u8| byte.is_ascii_alphanumeric() || b" -".contains(byte);
            match error.kind {
                ReadErrorKind::Limit(_) | ReadErrorKind::TooLarge(_) => error.into(),
                ReadErrorKind::Gzip(_) => LinkError::Damaged,
                _ if self.bytes.iter().all(is_of_a_name) => {
                    LinkError::Unknown(excerpt(&String::from_utf8_lossy(&self.bytes)))
                }
                _ => error.into(),
            }
        })
    }
}
