//! Tests that nothing covers a control or a puzzle's zone, in every mode and at every window size.

use bevy_egui::egui::{self, Key, Rect, accesskit::Role, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::{
    panels::{MARGIN, Window, drawn_texts, open_sized, press},
    *,
};
use crate::{
    app::{
        edit::{Editor, Stamp},
        game::{self, ActiveTour, PuzzleAttempt},
        notices::Notice,
        settings::{PanelPage, Settings},
        view::View,
    },
    lessons::{self, Lesson},
    life::Area,
};

const SIZES: [(f32, f32); 6] = [
    (720.0, 480.0),
    (800.0, 600.0),
    (1280.0, 720.0),
    (390.0, 844.0),
    (390.0, 720.0),
    (844.0, 390.0),
];

fn on_screen(window: &Window, area: Area) -> Rect {
    let view = window.state().get::<View>().current;
    let [min, max] = [area.min, area.max + Offset::new(1, 1)].map(|cell| view.corner_of(cell));
    let corner = |at: crate::picture::Point| pos2(at.x as f32 + MARGIN, at.y as f32 + MARGIN);
    Rect::from_min_max(corner(min), corner(max))
}

/// Returns the name and rectangle of each floating overlay, and of the lesson's board if any.
fn surfaces(window: &Window) -> Vec<(String, Rect)> {
    let mut all = window.ctx.memory(|memory| {
        let layers = memory.areas().visible_layer_ids().into_iter();
        let floating = layers.filter(|layer| layer.order != egui::Order::Background);
        Vec::from_iter(
            floating.filter_map(|layer| Some((format!("{layer:?}"), memory.area_rect(layer.id)?))),
        )
    });
    let world = window.state().world();
    let sketch = match (world.get_resource::<PuzzleAttempt>(), world.get_resource::<ActiveTour>()) {
        (Some(attempt), _) => Some(&attempt.puzzle.board),
        (_, touring) => touring.and_then(|touring| touring.step().board.as_ref()),
    };
    all.extend(sketch.map(|sketch| ("the lesson".into(), on_screen(window, sketch.bounds))));
    all
}

fn assert_no_overlap(window: &mut Window, mode: &str) {
    window.run_steps(50);
    let size = window.state().get::<View>().current.size;
    let board = Rect::from_min_size(pos2(MARGIN, MARGIN), vec2(size.x as f32, size.y as f32));
    let surfaces = surfaces(window);
    for (name, rect) in &surfaces {
        assert!(board.contains_rect(*rect), "{mode}: {name} at {rect:?} leaves {board:?}");
    }
    // The side panel's controls scroll under its edges, so they are left out.
    let has_sheet = window.ctx.content_rect().bottom() - board.bottom() > 200.0;
    let is_control = |node: &egui_kittest::Node| {
        matches!(node.accesskit_node().role(), Role::Button | Role::Slider | Role::CheckBox)
            && !(has_sheet && node.rect().bottom() > board.bottom())
            && (node.rect().left() < board.right()
                || node.accesskit_node().label().as_deref() == Some("Go to generation"))
    };
    let controls = window.root().children_recursive().filter(is_control);
    let controls =
        controls.map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect()));
    for group in [surfaces, controls.collect()] {
        assert!(group.len() >= 3);
        for (index, (name, rect)) in group.iter().enumerate() {
            let clash = group[..index].iter().find(|other| other.1.intersects(rect.shrink(0.5)));
            assert_eq!(clash, None, "{mode} in {board:?}: {name} at {rect:?}");
        }
    }
}

/// Checks that no text runs off either side of its panel, or of the window.
fn assert_no_text_runs_off(window: &Window, mode: &str) {
    // Signs on the board itself go wherever their cells are.
    let board = window.state().get::<View>().current.size;
    let is_on_board = |clip: &Rect| clip.size() == vec2(board.x as f32, board.y as f32);
    for (text, clip) in drawn_texts(window).filter(|(_, clip)| !is_on_board(clip)) {
        let rect = text.visual_bounding_rect();
        let room = clip.intersect(window.ctx.content_rect().shrink(MARGIN)).expand(0.5).x_range();
        let is_within =
            !rect.is_positive() || room.contains(rect.left()) && room.contains(rect.right());
        assert!(is_within, "{mode}: {:?} at {rect:?} leaves {room:?}", text.galley.text());
    }
}

/// Checks that a lesson's card cuts no line of text. An upright phone must show all of it.
fn assert_card_is_legible(window: &Window, mode: &str) {
    let card = window.ctx.memory(|memory| memory.area_rect("cards")).unwrap();
    let is_upright = window.ctx.content_rect().aspect_ratio() < 1.0;
    for (text, clip) in
        drawn_texts(window).filter(|(_, clip)| card.expand(8.0).contains_rect(*clip))
    {
        for row in &text.galley.rows {
            // The letters leave a little of the row's height free.
            let line = row.rect().translate(text.pos.to_vec2()).shrink(3.5);
            let is_legible = clip.contains_rect(line) || !is_upright && !clip.intersects(line);
            assert!(is_legible, "{mode}: {:?} at {line:?} is cut by {clip:?}", row.text());
        }
    }
}

/// Checks that the button can be clicked without scrolling.
fn assert_in_reach(window: &Window, label: &str) {
    let card = window.ctx.memory(|memory| memory.area_rect("cards")).unwrap();
    assert!(card.contains_rect(window.get_by_label(label).rect()), "{label} is outside {card:?}");
}

fn show_notice(window: &mut Window) {
    window
        .state_mut()
        .request(|commands| commands.queue(Notice::info("Cells go inside the marked area")));
}

/// Checks a mode as a stamp, a selection, explain mode and the side panel are added in turn.
fn assert_no_overlap_with_extras(window: &mut Window, mode: &str) {
    let extras: [(&str, fn(&mut Window)); 6] = [
        ("alone", |_| {}),
        ("a stamp", |window| {
            let stamp = Stamp::new(naive::drawn(naive::GLIDER));
            window.state_mut().change(|editor: &mut Editor| editor.set_stamp(stamp))
        }),
        ("a selection", |window| window.state_mut().change(Editor::select_all)),
        ("explain", |window| window.key_press(Key::E)),
        ("the panel", |window| {
            window.state_mut().change(|settings: &mut Settings| settings.open_page(PanelPage::Look))
        }),
        ("the panel alone", |window| window.key_press(Key::E)),
    ];
    for (extra, add) in extras {
        add(window);
        window.run_steps(2);
        show_notice(window);
        assert_no_overlap(window, &format!("{mode}, {extra}"));
    }
}

#[test]
fn the_sandbox_and_the_front_door_are_tidy() {
    for size in SIZES {
        let mut window = open_sized(Game::launch(&["--paused"], None), size);
        assert_no_overlap_with_extras(&mut window, "the front door");
        let mut window = open_sized(Game::with(naive::drawn(naive::ACORN)), size);
        window.state_mut().run(crate::app::game::watch::watch_from_shown_board);
        window.state_mut().change(Playback::pause);
        assert_no_overlap_with_extras(&mut window, "a hunt");
        for lesson in [None, lessons::puzzles().next().cloned().map(Lesson::Puzzle)] {
            let mut game = Game::with(naive::drawn(naive::ACORN));
            (0..12).for_each(|_| game.run_with(new::open_empty, Placement::Beside));
            lesson.into_iter().for_each(|lesson| game.begin(lesson));
            let mut window = open_sized(game, size);
            assert_no_overlap_with_extras(&mut window, "many boards");
        }
    }
}

#[test]
fn every_puzzle_is_tidy_before_a_run_and_after_a_loss_or_a_win() {
    for size in SIZES {
        let mut window = open_sized(Game::with(Cells::default()), size);
        for puzzle in lessons::puzzles() {
            window.state_mut().begin(Lesson::Puzzle(puzzle.clone()));
            window.run_steps(3);
            press(&mut window, "Hint");
            show_notice(&mut window);
            assert_no_overlap(&mut window, &puzzle.title);
            assert_card_is_legible(&window, &puzzle.title);
            let [start, after_loss] =
                if puzzle.is_prediction() { ["Check"; 2] } else { ["Run it", "Rewind"] };
            assert_in_reach(&window, start);
            for (cells, button) in
                [(&Cells::default(), after_loss), (&puzzle.board.solution, "Rewind")]
            {
                window.state_mut().click_cells(cells);
                window.state_mut().play_to_verdict();
                assert_no_overlap(&mut window, &puzzle.title);
                assert_card_is_legible(&window, &puzzle.title);
                assert_in_reach(&window, button);
                press(&mut window, button);
            }
        }
        assert_no_overlap_with_extras(&mut window, "the last puzzle");
    }
}

#[test]
fn a_huge_brief_leaves_the_zone_and_the_buttons_in_reach() {
    let title = "Title ".repeat(999);
    let brief = "Word after word.\n".repeat(5000);
    let text = format!(
        "version = 1\ntitle = '{title}'\n[challenge]\nbrief = '''{brief}'''\nhint = '''{brief}'''\ncells = 1\ngoal = {{ kind = 'vanish' }}\nboard = 'O++'"
    );
    let mut window = open_sized(Game::with(Cells::default()), SIZES[0]);
    window.state_mut().begin(Lesson::read(text.as_bytes()).unwrap());
    assert_no_overlap(&mut window, "a huge brief");
    ["Run it", "Hint", "Leave the puzzle"].iter().for_each(|label| assert_in_reach(&window, label));
}

/// Returns whether the last frame drew an outline of this width closely around `rect`.
fn is_ringed(window: &Window, rect: Rect, width: f32) -> bool {
    window.output().shapes.iter().any(|clipped| match &clipped.shape {
        egui::Shape::Rect(ring) => {
            ring.stroke.width == width
                && ring.rect.contains_rect(rect)
                && rect.expand(16.0).contains_rect(ring.rect)
        }
        _ => false,
    })
}

#[test]
fn each_step_of_the_tour_is_tidy_and_rings_the_control_that_it_names() {
    let named = [
        ("slider", "Speed slider"),
        ("Step", "Step one generation on"),
        ("Play", "Play or pause"),
        ("graph", "Timeline"),
    ];
    for size in SIZES {
        let mut window = open_sized(Game::with(Cells::default()), size);
        window.state_mut().begin(lessons::tour().unwrap());
        while let Some(touring) = window.state().world().get_resource::<ActiveTour>() {
            let text = touring.step().text.clone();
            let guide = touring.step().board.clone().unwrap().buildable;
            window.state_mut().click_cells(&guide);
            assert_no_overlap(&mut window, &text);
            assert_card_is_legible(&window, &text);
            assert_in_reach(&window, "Skip this step");
            let (_, control) = named.iter().find(|(word, _)| text.contains(word)).unwrap();
            assert!(is_ringed(&window, window.get_by_label(control).rect(), 3.0), "{text}");
            window.state_mut().run(game::continue_tour);
        }
    }
}

#[test]
fn the_timelines_tooltip_stays_off_the_bar() {
    let mut window = open_sized(Game::with(naive::drawn("OOO")), SIZES[0]);
    let timeline = window.get_by_label("Timeline").rect();
    window.hover_at(pos2(window.get_by_label("Play or pause").rect().left(), timeline.center().y));
    window.run_steps(9);
    assert!(window.get_by_label_contains("Drag to travel").rect().bottom() < timeline.top());
}

#[test]
fn every_stop_of_the_keyboard_is_a_control_with_a_ring() {
    let mut window = open_sized(Game::launch(&["--paused"], None), SIZES[2]);
    let mut stops = std::collections::HashSet::new();
    loop {
        window.key_press(Key::Tab);
        window.run_steps(2);
        let Some(id) = window.ctx.memory(|memory| memory.focused()).filter(|&id| stops.insert(id))
        else {
            break;
        };
        let rect = window.ctx.read_response(id).unwrap().rect;
        assert!(rect.height() < 40.0 && is_ringed(&window, rect, 2.0), "{rect:?}");
    }
    assert!(stops.len() > 20, "{}", stops.len());
}

#[test]
fn every_page_fits_the_side_panel_and_explain_keeps_its_key() {
    use PanelPage::*;
    for size in SIZES.into_iter().chain([(1280.0, 1600.0)]) {
        for rule in ["B3/S23", "B3/S23:P4,3", "345/2/4:K3000*,2000", "LifeHistory:T90000+7,60000"] {
            let mut window = open_sized(
                Game::with(Pattern::new(naive::drawn("OO/OO"), rule.parse().unwrap(), 0)),
                size,
            );
            window.key_press(Key::E);
            for page in [Patterns, Board, Objects, Guide, Look, File] {
                window.state_mut().change(move |settings: &mut Settings| settings.open_page(page));
                window.run_steps(6);
                let mode = format!("{page:?} under {rule} at {size:?}");
                assert_no_text_runs_off(&window, &mode);
                let close = window.get_by_label("Close the panel").rect();
                let is_inside = |node: &egui_kittest::Node| {
                    node.rect().right() <= close.right() + 0.5
                        || node.rect().top() < close.top()
                        || node.accesskit_node().label().as_deref() == Some("Go to generation")
                };
                let outside = window.get_all_by_role(Role::Button).find(|node| !is_inside(node));
                assert_eq!(
                    outside.map(|node| (node.accesskit_node().label(), node.rect())),
                    None,
                    "{mode}: {close:?}"
                );
                assert!(window.query_by_label("Dies of under-population").is_some(), "{mode}");
            }
        }
    }
}

#[test]
fn foresights_colours_differ_from_each_other_and_from_live_cells() {
    use crate::{app::ui::Colours, picture::Theme};
    for theme in Theme::all() {
        let colours = Colours::of(theme);
        let [added, removed] = [colours.foresight_added, colours.foresight_removed]
            .map(|colour| [colour.r(), colour.g(), colour.b()]);
        let pairs = theme.alive.iter().flat_map(|alive| [(alive.0, added), (alive.0, removed)]);
        for (one, other) in pairs.chain([(added, removed)]) {
            let distance: u32 =
                (0..3).map(|channel| u32::from(one[channel].abs_diff(other[channel]))).sum();
            assert!(distance > 90, "{}: {one:?} and {other:?}", theme.name);
        }
    }
}
