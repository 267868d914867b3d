//! Writes and opens links to a pattern or a lesson: `#pattern=…`, with optional `&speed=N` and
//! `&paused`.
//!
//! The value is a library name, a daily puzzle's name or the text of a file, percent-encoded. A long
//! one is compressed instead, as `gz.` followed by gzip in URL-safe base64. A message is `msg.`
//! followed by its packed form.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use bevy::prelude::*;
use flate2::{Compression, write::GzEncoder};
use percent_encoding::{
    AsciiSet, NON_ALPHANUMERIC, PercentDecode, percent_decode_str, utf8_percent_encode,
};
use serde::{Deserialize, Serialize};

use super::{message, open::Opened};
use crate::{
    app::{
        boards::{Boards, Details, Origin, Placement, new, tabs::OPENING},
        jobs::{Job, JobError, Jobs, ValidWhile},
        notices::Notice,
        platform::{
            LoadCallback, PageUrl, RuleTables,
            rule_tables::{files_to_read, open_file},
        },
        request::Request,
        settings::Settings,
        simulation::{Grid, Playback, Speed},
    },
    formats::{ReadError, ReadErrorKind, ReadOptions},
    library::{self, LibraryEntry},
    life::Pattern,
    progress::Progress,
    source::{Content, ContentError},
    text::{excerpt, with_commas},
    writing::Message,
};

const GZIP_PREFIX: &str = "gz.";
const MESSAGE_PREFIX: &str = "msg.";
/// A longer pattern is compressed, because chat and mail programs often cut long links.
const MAX_UNCOMPRESSED_LENGTH: usize = 500;
/// The length limit for a link. Some browsers accept little more.
const MAX_LINK_LENGTH: usize = 64_000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'$').remove(b'/').remove(b'-').remove(b':');

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error(
        "it would have {} characters, and a link may have {}. Send a part, or a file",
        with_commas(*.0 as u64),
        with_commas(MAX_LINK_LENGTH as u64)
    )]
    TooLong(usize),
    #[error(transparent)]
    Compression(#[from] io::Error),
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("the library has no pattern \"{0}\"")]
    UnknownName(String),
    #[error(transparent)]
    Unreadable(#[from] ContentError),
}

/// Returns the address with which links begin: the page's own, or else the site that the user has named.
pub fn site_address(page: Option<&PageUrl>, settings: &Settings) -> Option<String> {
    let site = settings.site.split('#').next().unwrap_or_default().trim();
    let named = match site {
        _ if site.is_empty() || site.contains(char::is_whitespace) => None,
        _ if site.contains("://") => Some(site.into()),
        _ => Some(format!("https://{site}")),
    };
    page.map(|page| page.0.clone()).or(named)
}

/// Returns a link to the page at `address` that opens `text`, the contents of a pattern file.
pub fn encode(address: &str, text: &str, speed: f64, is_paused: bool) -> Result<String, LinkError> {
    let speed = if speed.is_finite() { speed.to_string() } else { "max".into() };
    let paused = if is_paused { "&paused" } else { "" };
    encode_with(address, text, &format!("&speed={speed}{paused}"))
}

/// Returns a link that opens `text`, which is a lesson's file or a daily puzzle's name.
pub fn encode_lesson(address: &str, text: &str) -> Result<String, LinkError> {
    encode_with(address, text, "")
}

pub fn encode_message(address: &str, message: Message) -> String {
    format!("{address}#pattern={MESSAGE_PREFIX}{}", String::from(message))
}

fn encode_with(address: &str, text: &str, parameters: &str) -> Result<String, LinkError> {
    let mut pattern = utf8_percent_encode(text.trim_end(), ESCAPED).to_string();
    if pattern.len() > MAX_UNCOMPRESSED_LENGTH {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(text.as_bytes())?;
        pattern = format!("{GZIP_PREFIX}{}", BASE64.encode(encoder.finish()?));
    }
    let link = format!("{address}#pattern={pattern}{parameters}");
    if link.len() > MAX_LINK_LENGTH { Err(LinkError::TooLong(link.len())) } else { Ok(link) }
}

/// Opens the pattern in `fragment`, the text after a link's `#`. Unknown parameters are ignored.
pub fn follow(In(fragment): In<String>, mut commands: Commands) {
    let speed = parameter(&fragment, "speed")
        .and_then(|text| parse_speed(&text.decode_utf8_lossy(), &mut commands));
    let link_playback = LinkPlayback { speed, is_paused: parameter(&fragment, "paused").is_some() };
    match parameter(&fragment, "pattern") {
        Some(pattern) => {
            commands.run_with(open, (pattern.collect(), link_playback, ScriptReply(None)))
        }
        None => commands.run_with(set_playback, link_playback),
    }
}

/// Returns the text after the `#`, if `text` is a link to a pattern on any copy of the site. Words may
/// come before it, as they do in "Beat my 4 cells", but not the mark of a pattern's comment.
pub fn fragment_of(text: &str) -> Option<&str> {
    let line =
        Some(text.trim()).filter(|line| !line.contains('\n') && !line.starts_with(['#', '!']))?;
    let start = ["http://", "https://"].iter().filter_map(|scheme| line.find(scheme)).min()?;
    let (_, fragment) = line[start..].split_once('#')?;
    Some(fragment).filter(|fragment| has_pattern(fragment))
}

pub fn has_pattern(fragment: &str) -> bool {
    parameter(fragment, "pattern").is_some()
}

/// Returns the decoded value of the parameter `name`, which is empty if it has no `=`.
fn parameter<'a>(fragment: &'a str, name: &str) -> Option<PercentDecode<'a>> {
    let mut pairs = fragment.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.find(|&(key, _)| key == name).map(|(_, value)| percent_decode_str(value))
}

/// Parses a link's speed, and tells the user if it is not valid.
fn parse_speed(text: &str, commands: &mut Commands) -> Option<Speed> {
    let speed = text.parse().ok();
    if speed.is_none() {
        let message = format!("The link's speed, {}, is not a number or max", excerpt(text));
        commands.queue(Notice::problem(message));
    }
    speed
}

/// Opens a pattern that a script has sent, which is not percent-encoded. It opens paused, as a file
/// does.
pub fn load_from_script(In((text, callback)): In<(String, LoadCallback)>, mut commands: Commands) {
    let link_playback = LinkPlayback { speed: None, is_paused: true };
    commands.run_with(open, (text.into_bytes(), link_playback, ScriptReply(Some(callback))));
}

/// How a link asks for its pattern to be played.
struct LinkPlayback {
    speed: Option<Speed>,
    is_paused: bool,
}

/// Applies a link without a pattern to the board on show.
fn set_playback(
    In(link): In<LinkPlayback>,
    mut boards: ResMut<Boards>,
    mut playback: ResMut<Playback>,
) {
    let speed = link.speed.unwrap_or(playback.speed());
    boards.shown_mut().details.speed = Some(speed);
    *playback = Playback::new(speed, playback.step_size(), !link.is_paused);
}

/// The reply to a script, if one is waiting. Dropping it unsent, as a cancelled job does, tells the
/// script that the pattern was not opened.
struct ScriptReply(Option<LoadCallback>);

impl ScriptReply {
    fn send(&mut self, result: Result<(), String>) {
        if let Some(callback) = self.0.take() {
            callback(result);
        }
    }
}

impl Drop for ScriptReply {
    fn drop(&mut self) {
        self.send(Err("Opening was called off".into()));
    }
}

/// Starts the job that reads `bytes`, which are a library name or a pattern.
fn open(
    In((bytes, link_playback, mut reply)): In<(Vec<u8>, LinkPlayback, ScriptReply)>,
    (grid, tables): (Res<Grid>, Res<RuleTables>),
    (mut jobs, mut playback): (ResMut<Jobs>, ResMut<Playback>),
) {
    // Pausing keeps the visitor's own board as it was left, while the job runs.
    playback.pause();

    let entry = library_entry_named(&bytes);
    let bytes = entry.map_or(bytes, |entry| entry.rle().into());
    let mut details =
        entry.map_or(Details { origin: Origin::Elsewhere, ..default() }, new::details_of_entry);
    details.speed = link_playback.speed.or(details.speed);
    details.is_playing = !link_playback.is_paused;
    let job = ReadLink { bytes, details, options: tables.read_options(grid.limit()) };
    jobs.enqueue_fallible(OPENING, ValidWhile::Always, job, move |result, commands| {
        reply.send(result.as_ref().map(drop).map_err(JobError::to_string));
        match result {
            Ok(opened) => opened.show(Placement::TakeOver, commands),
            Err(error) => commands.queue(Notice::problem(error).with_topic(OPENING.name)),
        }
    });
}

fn library_entry_named(bytes: &[u8]) -> Option<&'static LibraryEntry> {
    let name = str::from_utf8(bytes).ok().filter(|name| name.len() < 80)?;
    // The oscillator 101 has a name that is also a row of cells.
    library::find(name.trim()).filter(|_| name.parse::<Pattern>().is_err())
}

/// The job that decompresses and parses a link's pattern.
#[derive(Serialize, Deserialize)]
struct ReadLink {
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    details: Details,
    options: ReadOptions,
}

impl Job for ReadLink {
    type Output = Opened;

    fn files(&self) -> Vec<PathBuf> {
        files_to_read(None, &self.options)
    }

    fn run(self, progress: &Progress) -> Result<Opened, JobError> {
        if let Some(packed) = self.bytes.strip_prefix(MESSAGE_PREFIX.as_bytes()) {
            let message = Message::try_from(String::from_utf8_lossy(packed).into_owned());
            let board = message.and_then(|message| {
                message::board_of(message, self.options.memory_limit, progress)
            });
            let mut board = board.map_err(JobError::context("Cannot open that link"))?;
            board.details.speed = self.details.speed.or(board.details.speed);
            board.details.is_playing &= self.details.is_playing;
            return Ok(Opened::Board { board: board.into(), warnings: Vec::new() });
        }
        let what = "Cannot open that pattern";
        let content = self.read().map_err(JobError::context(what))?;
        Opened::from_content(content, self.details, self.options.memory_limit)
            .map_err(JobError::context(what))
    }
}

impl ReadLink {
    fn read(&self) -> Result<Content, LinkError> {
        let compressed = self.bytes.strip_prefix(GZIP_PREFIX.as_bytes());
        let gzip = compressed.map(|text| BASE64.decode(text)).transpose();
        let gzip = gzip.map_err(|_| LinkError::Damaged)?;
        Content::read(gzip.as_deref().unwrap_or(&self.bytes), &self.options, open_file).map_err(
            |error| {
                let can_be_in_a_name =
                    |byte: &u8| byte.is_ascii_alphanumeric() || b" -".contains(byte);
                let ContentError::Pattern(ReadError { kind, .. }) = &error else {
                    return error.into();
                };
                match kind {
                    ReadErrorKind::Limit(_) | ReadErrorKind::TooLarge(_) => error.into(),
                    ReadErrorKind::Gzip(_) => LinkError::Damaged,
                    _ if self.bytes.iter().all(can_be_in_a_name) => {
                        LinkError::UnknownName(excerpt(&String::from_utf8_lossy(&self.bytes)))
                    }
                    _ => error.into(),
                }
            },
        )
    }
}
