//! Passes messages between the page and the app. The page calls in between frames, so what it sends
//! waits in thread-locals for the next frame.

use std::{cell::RefCell, collections::VecDeque};

use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use bevy_egui::{EguiGlobalSettings, egui::Key};
use wasm_bindgen::prelude::*;

use super::host;
use crate::{
    analysis::BoardStats,
    app::platform::{PageInput, PageStatus, PageUrl},
    life::timeline::Snapshot,
};

thread_local! {
    static EVENT_LOOP: RefCell<Option<EventLoopProxy<WinitUserEvent>>> = RefCell::default();
    static INPUTS: RefCell<VecDeque<PageInput>> = RefCell::default();
    static CALLBACKS: RefCell<Vec<Box<dyn FnOnce(&mut Commands)>>> = RefCell::default();
    /// The board that scripts may read. It is dropped at the start of each frame, because stepping
    /// a board that is still shared would copy it.
    static PUBLISHED_BOARD: RefCell<Option<Snapshot>> = RefCell::default();
}

/// Connects the app to the page, after Bevy's own plugins are added. `chords` are the keys that the
/// app uses with Ctrl, each with whether Shift is held too.
pub fn connect(app: &mut App, chords: impl Iterator<Item = (Key, bool)>) {
    EVENT_LOOP.set(Some((*app.world().resource::<EventLoopProxyWrapper>()).clone()));
    let receive_message =
        Closure::<dyn Fn(String, String, u32)>::new(receive_message).into_js_value();
    let stats_json = Closure::<dyn Fn() -> Option<String>>::new(stats_json).into_js_value();
    let chord_name = |(key, shift): (Key, bool)| {
        format!("{}{}", if shift { "shift+" } else { "" }, key.name().to_lowercase())
    };
    host::connect(chords.map(chord_name).collect(), receive_message, stats_json);
    // The page brings up a phone's keyboard itself.
    let mut egui = app.world_mut().resource_mut::<EguiGlobalSettings>();
    egui.input_system_settings.run_write_text_agent_channel_messages_system = false;
    app.insert_resource(PageUrl(host::address()));
    app.add_systems(First, begin_frame);
}

pub fn next_page_input() -> Option<PageInput> {
    INPUTS.with_borrow_mut(VecDeque::pop_front)
}

pub fn publish_board(board: &Snapshot) {
    PUBLISHED_BOARD.set(Some(board.clone()));
}

pub fn publish_status(status: impl FnOnce() -> PageStatus) {
    host::end_frame(&serde_json::to_string(&status()).unwrap_or_default());
}

/// Runs `callback` at the start of the next frame, and asks for that frame.
pub(super) fn next_frame(callback: impl FnOnce(&mut Commands) + 'static) {
    CALLBACKS.with_borrow_mut(|callbacks| callbacks.push(Box::new(callback)));
    wake();
}

fn wake() {
    EVENT_LOOP.with_borrow(|proxy| Some(proxy.as_ref()?.send_event(WinitUserEvent::WakeUp)));
}

/// Receives a message from the page. A `kind` that carries no input, such as a finished job, only
/// asks for a frame.
fn receive_message(kind: String, text: String, ticket: u32) {
    let input = match &*kind {
        "file" => Some(PageInput::File(text.into())),
        "folder" => Some(PageInput::Folder(text.into())),
        "link" => Some(PageInput::Link(text)),
        "text" => {
            Some(PageInput::Text(text, Box::new(move |result| host::answer(ticket, result.err()))))
        }
        "drop" => Some(PageInput::DroppedText(text)),
        "trouble" => Some(PageInput::Problem(text)),
        "storage" => Some(PageInput::StorageProblem(Some(text).filter(|text| !text.is_empty()))),
        "play" => Some(PageInput::PlayOrPause),
        "step" => Some(PageInput::Step),
        "speed" => text.parse().ok().map(PageInput::Speed),
        _ => None,
    };
    INPUTS.with_borrow_mut(|inputs| inputs.extend(input));
    wake();
}

fn stats_json() -> Option<String> {
    let pattern = PUBLISHED_BOARD.with_borrow(|board| board.as_ref().map(Snapshot::pattern))?;
    serde_json::to_string(&BoardStats::of(pattern)).ok()
}

fn begin_frame(mut commands: Commands) {
    PUBLISHED_BOARD.take();
    CALLBACKS.take().into_iter().for_each(|callback| callback(&mut commands));
}
