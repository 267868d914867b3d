//! What passes between the page and the app, between one frame and the next.

use std::{cell::RefCell, collections::VecDeque};

use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use bevy_egui::{EguiContext, EguiGlobalSettings, egui::Key};
use wasm_bindgen::prelude::*;

use super::host;
use crate::{
    analysis::BoardStats,
    app::platform::{PageInput, PageUrl},
    life::timeline::Snapshot,
};

thread_local! {
    static EVENT_LOOP: RefCell<Option<EventLoopProxy<WinitUserEvent>>> = RefCell::default();
    static ARRIVALS: RefCell<VecDeque<PageInput>> = RefCell::default();
    static ERRANDS: RefCell<Vec<Box<dyn FnOnce(&mut Commands)>>> = RefCell::default();
    /// Let go before the board steps, which would otherwise have to copy it.
    static PUBLISHED_BOARD: RefCell<Option<Snapshot>> = RefCell::default();
}

/// Added after Bevy's own. `chords` are the keys that the app uses with Ctrl, and whether with Shift.
pub fn connect(app: &mut App, chords: impl Iterator<Item = (Key, bool)>) {
    EVENT_LOOP.set(Some((*app.world().resource::<EventLoopProxyWrapper>()).clone()));
    let hear = Closure::<dyn Fn(String, String, u32)>::new(hear).into_js_value();
    let stats = Closure::<dyn Fn() -> Option<String>>::new(stats).into_js_value();
    let spelt = |(key, shift): (Key, bool)| {
        format!("{}{}", if shift { "shift+" } else { "" }, key.name().to_lowercase())
    };
    host::connect(chords.map(spelt).collect(), hear, stats);
    // The page brings up a phone's keyboard itself.
    let mut egui = app.world_mut().resource_mut::<EguiGlobalSettings>();
    egui.input_system_settings.run_write_text_agent_channel_messages_system = false;
    app.insert_resource(PageUrl(host::address()));
    app.add_systems(First, begin_frame).add_systems(Last, end_frame);
}

pub fn next_page_input() -> Option<PageInput> {
    ARRIVALS.with_borrow_mut(VecDeque::pop_front)
}

pub fn publish_board(board: &Snapshot) {
    PUBLISHED_BOARD.set(Some(board.clone()));
}

pub(super) fn next_frame(errand: impl FnOnce(&mut Commands) + 'static) {
    ERRANDS.with_borrow_mut(|errands| errands.push(Box::new(errand)));
    wake();
}

fn wake() {
    EVENT_LOOP.with_borrow(|own| own.as_ref().map(|own| own.send_event(WinitUserEvent::WakeUp)));
}

/// Any other kind of news only asks for a frame.
fn hear(kind: String, text: String, ticket: u32) {
    let arrival = match &*kind {
        "file" => Some(Arrival::File(text.into())),
        "link" => Some(Arrival::Link(text)),
        "text" => Some(Arrival::Text(text, Box::new(move |end| host::answer(ticket, end.err())))),
        "trouble" => Some(Arrival::Problem(text)),
        _ => None,
    };
    ARRIVALS.with_borrow_mut(|arrivals| arrivals.extend(arrival));
    wake();
}

fn stats() -> Option<String> {
    let state = PUBLISHED_BOARD.with_borrow(|board| board.as_ref().map(Snapshot::state))?;
    serde_json::to_string(&BoardStats::of(state)).ok()
}

fn begin_frame(mut commands: Commands) {
    PUBLISHED_BOARD.take();
    ERRANDS.take().into_iter().for_each(|errand| errand(&mut commands));
}

fn end_frame(mut context: Single<&mut EguiContext>, window: Single<&Window>) {
    host::end_frame(&window.title, context.get_mut().text_edit_focused());
}
