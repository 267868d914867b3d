//! Decides where each overlay goes, so that none covers another, or a lesson's board.
//!
//! Any tabs take the top edge. The tools take the left edge, and two toolbars take the top right.
//! Cards go in a column below those toolbars. Toasts and tool options pile upwards from the bottom of
//! the "stack area", which lies between the tools and the cards. The view fits patterns into the
//! space that is left.
//!
//! In a compact window the tools form a row: beside the top toolbars if there is room, or else
//! along the bottom. In portrait, the cards lie below everything. What does not fit is left out.

use bevy_egui::egui::{Align2, Context, Pos2, Rect, Vec2, pos2, vec2};

use super::{
    app_access::AppAccess,
    form_factor::{FormFactor, icon_button_side},
    status_line,
};
use crate::{
    app::{
        edit::{Editor, Tool},
        game::{PuzzleAttempt, maker::Marking},
        insight::{Aim, ExplainMode},
        view::Margins,
    },
    picture::Point,
};

/// The id of the area that holds the cards.
pub const CARDS_ID: &str = "cards";
const MARGIN: f32 = 12.0;
const TABS_HEIGHT: f32 = 40.0;
/// A lower board has no room for the tools between the tabs and the status line.
const MIN_HEIGHT_FOR_TABS: f32 = 435.0;
/// A lower board has no room for a button for the symmetries among the tools.
const MIN_HEIGHT_FOR_ALL_TOOLS: f32 = 435.0;
/// A narrower board has no words on its buttons, and no room for cards beside the side panel.
pub const NARROW_WIDTH: f32 = 640.0;
const MIN_WIDTH_FOR_ZOOM_BUTTONS: f32 = 700.0;
/// The share of an upright phone's board that a card may take.
const MAX_CARD_SHARE: f32 = 0.66;
pub const GAP: f32 = 8.0;
pub const COMPACT_GAP: f32 = 4.0;
/// What a toolbar's frame adds to the width and the height of its buttons.
const TOOLBAR_PADDING: f32 = 10.0;

pub struct OverlayLayout {
    pub form_factor: FormFactor,
    /// The tabs' rectangle, or `None` if there is only one board or no room for them.
    pub tabs: Option<Rect>,
    /// The pivot and the position of the tools' toolbar, or `None` if it does not fit.
    pub tools: Option<(Align2, Pos2)>,
    /// The top-right corner of the top toolbars.
    pub menu_corner: Pos2,
    /// Whether the top toolbars have room only for the menu button.
    pub is_tiny: bool,
    /// Whether the top toolbars have no room for words.
    pub is_narrow: bool,
    /// Whether the top toolbars have room for the zoom buttons. Otherwise they are in the menu.
    pub has_zoom_buttons: bool,
    /// Whether the symmetries have a button of their own. Otherwise they are behind the brush's.
    pub has_symmetry_button: bool,
    /// Whether the current tool shows its options in the stack area.
    pub shows_tool_options: bool,
    /// The cards' rectangle, or `None` if there is no card or the side panel has taken its room.
    pub card_column: Option<Rect>,
    /// The status line's rectangle, or `None` in a compact window, a lesson or the welcome screen.
    pub status_line: Option<Rect>,
    /// The part of the stack area that is still free.
    pub stack_area: Rect,
    /// The margins that the view keeps clear when it fits a pattern.
    pub margins: Margins,
}

impl OverlayLayout {
    pub fn new(board: Rect, context: &Context, app: &AppAccess) -> Self {
        let has_lesson = app.is_lesson();
        let is_narrow = board.width() < NARROW_WIDTH;
        let has_card = (has_lesson
            || app.boards().shown().details.shown_draft().is_some()
            || app.past_with_card().is_some()
            || app.get::<ExplainMode>().is_on
            || app.try_get::<Aim>().is_some())
            && !(is_narrow && app.settings.panel_open);
        let mut overlays = match FormFactor::of(context) {
            FormFactor::Full
                if app.boards().open().count() > 1
                    && board.height() >= MIN_HEIGHT_FOR_TABS
                    && !app.shared.hides_controls =>
            {
                let (tabs, rest) = board.split_top_bottom_at_y(board.top() + TABS_HEIGHT);
                let mut overlays = Self::full(rest, icon_button_side(context), has_card, app);
                overlays.tabs = Some(tabs);
                overlays.margins.top_left.y += f64::from(TABS_HEIGHT);
                overlays
            }
            FormFactor::Full => Self::full(board, icon_button_side(context), has_card, app),
            form_factor => {
                Self::compact(board, form_factor, icon_button_side(context), has_card, app)
            }
        };

        overlays.shows_tool_options = shows_tool_options(app);
        // A lesson's board leaves room for a notice, and for two rows of options under the notice.
        if has_lesson && overlays.shows_tool_options {
            overlays.margins.bottom_right.y +=
                f64::from(2.0 * (icon_button_side(context) + 2.0) + TOOLBAR_PADDING + GAP);
        } else if app.has_message_bar() {
            overlays.margins.bottom_right.y +=
                f64::from(icon_button_side(context) + TOOLBAR_PADDING);
        }
        overlays
    }

    fn full(board: Rect, icon_side: f32, has_card: bool, app: &AppAccess) -> Self {
        // This is the distance from the board's edge to whatever lies beside a toolbar.
        let inset = MARGIN + icon_side + TOOLBAR_PADDING + GAP;
        let inner = board.shrink(MARGIN);
        let is_narrow = board.width() < NARROW_WIDTH;
        let column = has_card.then(|| {
            Rect::from_min_max(
                pos2(inner.right() - card_width(board), board.top() + inset),
                inner.max,
            )
        });
        let right = column.map_or(if is_narrow { MARGIN } else { inset }, |column| {
            board.right() - column.left() + GAP
        });
        let stack = Rect::from_min_max(board.min + Vec2::splat(inset), inner.max);
        let mut stack = stack.with_max_x(board.right() - right);
        let status_line = app.is_free_play().then(|| {
            let bottom = board.bottom() - 4.0;
            stack.max.y = bottom - status_line::HEIGHT - 4.0;
            let right = column.map_or(inner.right(), |_| stack.right());
            Rect::from_x_y_ranges(inner.left()..=right, bottom - status_line::HEIGHT..=bottom)
        });
        Self {
            form_factor: FormFactor::Full,
            tabs: None,
            tools: Some((Align2::LEFT_TOP, inner.left_top())),
            menu_corner: inner.right_top(),
            is_tiny: false,
            is_narrow,
            has_zoom_buttons: board.width() >= MIN_WIDTH_FOR_ZOOM_BUTTONS,
            has_symmetry_button: board.height() >= MIN_HEIGHT_FOR_ALL_TOOLS,
            shows_tool_options: false,
            card_column: column,
            status_line,
            stack_area: stack,
            margins: margins(Vec2::splat(inset), vec2(right.max(inset), inset)),
        }
    }

    fn compact(
        board: Rect,
        form_factor: FormFactor,
        icon_side: f32,
        has_card: bool,
        app: &AppAccess,
    ) -> Self {
        let mut stack = board.shrink(6.0);
        let column = has_card.then(|| {
            let (rest, column) = match form_factor {
                FormFactor::Portrait => {
                    let usual = (0.42 * board.height()).clamp(240.0, 320.0).min(stack.height());
                    let is_explaining = app.get::<ExplainMode>().is_on;
                    // A lesson's long text takes room from the board, unless that is short of room.
                    let can_grow = app.is_lesson() && !is_explaining && !shows_tool_options(app);
                    let most =
                        if can_grow { usual.max(MAX_CARD_SHARE * board.height()) } else { usual };
                    let cards = app.context.memory(|memory| memory.area_rect(CARDS_ID));
                    // Other cards change their height as they are used, which must not move the board.
                    let is_steady = match is_explaining {
                        true => !app.is_lesson() && app.grid().ruleset().rule.table().is_some(),
                        false => app.past_with_card().is_some(),
                    };
                    let least = if is_steady { 0.0 } else { usual };
                    let taken = cards.map_or(usual, |cards| cards.height().clamp(least, most));
                    (
                        stack.with_max_y(stack.bottom() - taken - COMPACT_GAP),
                        stack.with_min_y(stack.bottom() - most),
                    )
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
        let row = icon_side + TOOLBAR_PADDING + COMPACT_GAP;
        stack.min.y += row;
        // These are the numbers of buttons in `toolbars::row_of_tools` and in `menu::show`.
        let (tool_icons, top_icons) = if app.is_lesson() { (3.0, 4.0) } else { (8.0, 7.0) };
        let fits = |icons: f32, toolbars: f32| {
            icons * icon_side + toolbars * (TOOLBAR_PADDING + COMPACT_GAP) - COMPACT_GAP
                <= top.width()
        };
        let tools = if fits(tool_icons + top_icons, 3.0) {
            Some((Align2::LEFT_TOP, top.left_top()))
        } else {
            // While aiming, the board needs the room more than the tools do.
            let is_aiming = app.try_get::<Aim>().is_some();
            (fits(tool_icons, 1.0) && stack.height() > 4.0 * row && !is_aiming).then(|| {
                stack.max.y -= row;
                (Align2::CENTER_BOTTOM, top.center_bottom())
            })
        };
        stack.max.y = stack.max.y.max(stack.min.y);
        let is_tiny = !fits(top_icons, 2.0) || top.height() < 3.0 * row;
        let top_left = if is_tiny { Vec2::ZERO } else { stack.min - board.min };
        // A lesson's board leaves room for one notice.
        let notice = vec2(0.0, if app.is_lesson() { 44.0 } else { 0.0 });
        Self {
            form_factor,
            tabs: None,
            tools,
            menu_corner: top.right_top(),
            is_tiny,
            is_narrow: true,
            has_zoom_buttons: false,
            has_symmetry_button: false,
            shows_tool_options: false,
            card_column: column,
            status_line: None,
            stack_area: stack,
            margins: margins(top_left, board.max - stack.max + notice),
        }
    }

    /// Returns the part of `board` that lies within the margins.
    pub fn clear_area(&self, board: Rect) -> Rect {
        let [min, max] = [self.margins.top_left, self.margins.bottom_right]
            .map(|by| vec2(by.x as f32, by.y as f32));
        Rect::from_two_pos(board.min + min, board.max - max)
    }

    /// Removes the height of `shown` from the bottom of the stack area.
    pub fn reserve_in_stack(&mut self, shown: Rect) {
        self.stack_area.max.y -= shown.height() + GAP;
    }
}

fn shows_tool_options(app: &AppAccess) -> bool {
    // A puzzle's card has its own buttons for turning its stamps.
    let has_puzzle_stamps =
        app.try_get::<PuzzleAttempt>().is_some_and(|attempt| !attempt.puzzle.stamps.is_empty());
    let Editor { stamp, tool, .. } = app.get();
    // Aim turns and times the stamp itself, and its card needs the room.
    let is_aiming = app.try_get::<Aim>().is_some();
    if stamp.is_some() {
        !has_puzzle_stamps && !is_aiming
    } else {
        matches!(tool, Tool::Select | Tool::Annotate) && app.try_get::<Marking>().is_none()
    }
}

fn card_width(board: Rect) -> f32 {
    (0.3 * board.width()).clamp(264.0, 330.0)
}

fn margins(top_left: Vec2, bottom_right: Vec2) -> Margins {
    let point = |by: Vec2| Point::new(by.x.into(), by.y.into());
    Margins { top_left: point(top_left), bottom_right: point(bottom_right) }
}
