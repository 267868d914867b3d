//! Where each overlay goes, so that none covers another or what a lesson is about.
//!
//! The tools take the left edge, and two strips the top right. Cards stack in a column below those,
//! and all that comes and goes stacks upwards in the lane between. The view fits into the rest.
//!
//! In a compact window the tools are a row: beside the strips if there is room, or else along the
//! foot. Upright, the cards lie below everything. What does not fit at all is left out.

use bevy_egui::egui::{Align2, Context, Pos2, Rect, Vec2, pos2, vec2};

use super::{
    app_access::AppAccess,
    form_factor::{FormFactor, icon_button_side},
    status_line,
};
use crate::{
    app::{
        edit::{Editor, Tool},
        game::{ActiveTour, PuzzleAttempt},
        insight::ExplainMode,
        view::Margins,
    },
    picture::Point,
};

const MARGIN: f32 = 12.0;
pub const GAP: f32 = 8.0;
pub const COMPACT_GAP: f32 = 4.0;
/// What a strip adds to the length and the height of its icons.
const RIM: f32 = 10.0;

pub struct OverlayLayout {
    pub form_factor: FormFactor,
    /// The corner or side by which the tools are held, and where.
    pub tools: Option<(Align2, Pos2)>,
    /// The top-right corner of the strips.
    pub menu_corner: Pos2,
    /// Whether only the menu fits there.
    pub is_tiny: bool,
    /// Whether the strips have no room for words.
    pub is_narrow: bool,
    /// Whether the tool in hand shows its options in the lane.
    pub shows_tool_options: bool,
    /// `None` if there is no card, or if the side panel has taken its room.
    pub card_column: Option<Rect>,
    /// `None` where a newcomer is being shown round.
    pub status_line: Option<Rect>,
    /// What is left of the lane.
    pub stack_area: Rect,
    pub margins: Margins,
}

impl OverlayLayout {
    pub fn new(board: Rect, context: &Context, app: &AppAccess) -> Self {
        let has_lesson =
            app.try_get::<ActiveTour>().is_some() || app.try_get::<PuzzleAttempt>().is_some();
        let is_narrow = board.width() < 640.0;
        let has_card = (has_lesson || app.get::<ExplainMode>().is_on)
            && !(is_narrow && app.settings.panel_open);
        let mut overlays = match FormFactor::of(context) {
            FormFactor::Full => Self::roomy(board, icon_button_side(context), has_card, app),
            form => Self::compact(board, form, icon_button_side(context), has_card, app),
        };

        // A puzzle's tray turns its own stamps.
        let has_tray =
            app.try_get::<PuzzleAttempt>().is_some_and(|own| !own.puzzle.stamps.is_empty());
        let Editor { stamp, tool, .. } = app.get();
        overlays.shows_tool_options =
            if stamp.is_some() { !has_tray } else { *tool == Tool::Select };
        // A lesson's board stays clear of a notice, and of two rows of options under that.
        if has_lesson && overlays.shows_tool_options {
            overlays.margins.bottom_right.y +=
                f64::from(2.0 * (icon_button_side(context) + 2.0) + RIM + GAP);
        }
        overlays
    }

    fn roomy(board: Rect, icon: f32, has_card: bool, app: &AppAccess) -> Self {
        // From the board's edge to what lies beside a strip.
        let reach = MARGIN + icon + RIM + GAP;
        let inner = board.shrink(MARGIN);
        let is_narrow = board.width() < 640.0;
        let column = has_card.then(|| {
            Rect::from_min_max(
                pos2(inner.right() - card_width(board), board.top() + reach),
                inner.max,
            )
        });
        let right = column.map_or(if is_narrow { MARGIN } else { reach }, |column| {
            board.right() - column.left() + GAP
        });
        let stack = Rect::from_min_max(board.min + Vec2::splat(reach), inner.max);
        let mut stack = stack.with_max_x(board.right() - right);
        let readout = app.is_free_play().then(|| {
            let foot = board.bottom() - 4.0;
            stack.max.y = foot - status_line::HEIGHT - 4.0;
            let right = column.map_or(inner.right(), |_| stack.right());
            Rect::from_x_y_ranges(inner.left()..=right, foot - status_line::HEIGHT..=foot)
        });
        Self {
            form_factor: FormFactor::Full,
            tools: Some((Align2::LEFT_TOP, inner.left_top())),
            menu_corner: inner.right_top(),
            is_tiny: false,
            is_narrow,
            shows_tool_options: false,
            card_column: column,
            status_line: readout,
            stack_area: stack,
            margins: margins(Vec2::splat(reach), vec2(right.max(reach), reach)),
        }
    }

    fn compact(board: Rect, form: FormFactor, icon: f32, has_card: bool, app: &AppAccess) -> Self {
        let mut stack = board.shrink(6.0);
        let column = has_card.then(|| {
            let (rest, column) = match form {
                FormFactor::Portrait => {
                    let height = (0.42 * board.height()).clamp(240.0, 320.0).min(stack.height());
                    let (above, below) = stack.split_top_bottom_at_y(stack.bottom() - height);
                    (above.with_max_y(below.top() - COMPACT_GAP), below)
                }
                _ => {
                    let (left, right) = stack.split_left_right_at_x(
                        stack.right() - card_width(board).min(0.55 * board.width()),
                    );
                    (left.with_max_x(right.left() - COMPACT_GAP), right)
                }
            };
            stack = rest;
            column
        });
        let top = stack;
        let row = icon + RIM + COMPACT_GAP;
        stack.min.y += row;
        // The icons of the tools, and of both strips.
        let (own, others) = if app.grid().is_lent() { (3.0, 4.0) } else { (8.0, 7.0) };
        let fits = |icons: f32, strips: f32| {
            icons * icon + strips * (RIM + COMPACT_GAP) - COMPACT_GAP <= top.width()
        };
        let tools = if fits(own + others, 3.0) {
            Some((Align2::LEFT_TOP, top.left_top()))
        } else {
            (fits(own, 1.0) && stack.height() > 4.0 * row).then(|| {
                stack.max.y -= row;
                (Align2::CENTER_BOTTOM, top.center_bottom())
            })
        };
        stack.max.y = stack.max.y.max(stack.min.y);
        let is_tiny = !fits(others, 2.0) || top.height() < 3.0 * row;
        let top_left = if is_tiny { Vec2::ZERO } else { stack.min - board.min };
        // A lesson's board stays clear of a notice.
        let notice = vec2(0.0, if app.grid().is_lent() { 44.0 } else { 0.0 });
        Self {
            form_factor: form,
            tools,
            menu_corner: top.right_top(),
            is_tiny,
            is_narrow: true,
            shows_tool_options: false,
            card_column: column,
            status_line: None,
            stack_area: stack,
            margins: margins(top_left, board.max - stack.max + notice),
        }
    }

    /// Gives the foot of the lane to what was just shown there.
    pub fn reserve_in_stack(&mut self, shown: Rect) {
        self.stack_area.max.y -= shown.height() + GAP;
    }
}

fn card_width(board: Rect) -> f32 {
    (0.3 * board.width()).clamp(264.0, 330.0)
}

fn margins(top_left: Vec2, bottom_right: Vec2) -> Margins {
    let point = |by: Vec2| Point::new(by.x.into(), by.y.into());
    Margins { top_left: point(top_left), bottom_right: point(bottom_right) }
}
