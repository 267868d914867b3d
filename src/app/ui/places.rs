//! Where each overlay goes, so that none covers another or what a lesson is about.
//!
//! The tools take the left edge, and two strips the top right. Cards stack in a column below those,
//! and all that comes and goes stacks upwards in the lane between. The view fits into the rest.

use bevy_egui::egui::{Pos2, Rect, Vec2, pos2};

use super::{readout, screen::Screen, widgets::ICON_BUTTON};
use crate::{
    app::{
        edit::{Editor, Tool},
        game::{Attempt, Touring},
        insight::Explain,
        view::Margins,
    },
    picture::Point,
};

const MARGIN: f32 = 12.0;
pub const GAP: f32 = 8.0;
/// From the board's edge to what lies beside a strip of icons.
const REACH: f32 = MARGIN + ICON_BUTTON + 10.0 + GAP;

pub struct Places {
    /// The top-left corner of the tools, and the top-right one of the strips.
    pub tools: Pos2,
    pub strips: Pos2,
    /// Whether the strips have no room for words.
    pub is_narrow: bool,
    /// Whether the tool in hand shows its options in the lane.
    pub has_options: bool,
    /// `None` if there is no card, or if the side panel has taken its room.
    pub column: Option<Rect>,
    /// `None` where a newcomer is being shown round.
    pub readout: Option<Rect>,
    /// What is left of the lane.
    pub lane: Rect,
    pub margins: Margins,
}

impl Places {
    pub fn new(board: Rect, screen: &Screen) -> Self {
        let (inner, is_narrow) = (board.shrink(MARGIN), board.width() < 640.0);
        let has_lesson = screen.find::<Touring>().is_some() || screen.find::<Attempt>().is_some();
        let has_card = has_lesson || screen.get::<Explain>().is_on;
        let column = (has_card && !(is_narrow && screen.settings.panel_open)).then(|| {
            let width = (0.3 * board.width()).clamp(264.0, 330.0);
            Rect::from_min_max(pos2(inner.right() - width, board.top() + REACH), inner.max)
        });
        let right = column.map_or(if is_narrow { MARGIN } else { REACH }, |column| {
            board.right() - column.left() + GAP
        });
        let lane = Rect::from_min_max(board.min + Vec2::splat(REACH), inner.max);
        let mut lane = lane.with_max_x(board.right() - right);
        let readout = screen.is_free_play().then(|| {
            let foot = board.bottom() - 4.0;
            lane.max.y = foot - readout::HEIGHT - 4.0;
            let right = column.map_or(inner.right(), |_| lane.right());
            Rect::from_x_y_ranges(inner.left()..=right, foot - readout::HEIGHT..=foot)
        });

        // A puzzle's tray turns its own stamps.
        let has_tray = screen.find::<Attempt>().is_some_and(|own| !own.puzzle.tray.is_empty());
        let Editor { stamp, tool, .. } = screen.get();
        let has_options = if stamp.is_some() { !has_tray } else { *tool == Tool::Select };
        // A lesson's board stays clear of a notice, and of two rows of options under that.
        let bottom = REACH + if has_lesson && has_options { 90.0 } else { 0.0 };
        let margins = Margins {
            top_left: Point::new(REACH.into(), REACH.into()),
            bottom_right: Point::new(right.max(REACH).into(), bottom.into()),
        };
        Self {
            tools: inner.left_top(),
            strips: inner.right_top(),
            is_narrow,
            has_options,
            column,
            readout,
            lane,
            margins,
        }
    }

    /// Gives the foot of the lane to what was just shown there.
    pub fn take_from_lane(&mut self, shown: Rect) {
        self.lane.max.y -= shown.height() + GAP;
    }
}
