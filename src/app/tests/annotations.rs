//! Tests of labels and arrows: making, moving, undoing, storing and exporting them.

use bevy_egui::egui::{Key, Modifiers};
use proptest::prelude::*;

use super::{
    panels::{Window, *},
    *,
};
use crate::{
    app::{
        edit::{Editor, Motion, Tool, annotating},
        files::{
            link,
            pasting::{self, PasteMode},
        },
    },
    formats::{Document, Format},
    life::{Annotation, Orientation, arbitrary},
};

fn label(x: i64, y: i64, text: &str) -> Annotation {
    Annotation::label(Pos::new(x, y), text).unwrap()
}

fn arrow(from: (i64, i64), to: (i64, i64)) -> Annotation {
    Annotation::Arrow { from: Pos::new(from.0, from.1), to: Pos::new(to.0, to.1) }
}

impl Game {
    pub fn annotations(&self) -> Vec<Annotation> {
        self.grid().metadata().annotations.clone()
    }

    fn annotate(&mut self, annotation: Annotation) {
        self.run_with(annotating::replace_all, [self.annotations(), vec![annotation]].concat());
    }

    fn use_tool(&mut self, tool: Tool) {
        self.change(move |editor: &mut Editor| editor.set_tool(tool));
    }
}

#[test]
fn the_tool_adds_moves_edits_and_removes_labels_and_arrows() {
    let mut window = open(Game::with(naive::drawn(naive::ACORN)), 1.0);
    press_keys(&mut window, Modifiers::NONE, &[Key::Z]);
    let write = |window: &mut Window, cell, text| {
        click_at(window, middle_of(window, cell));
        type_into_field(window, 0, text);
        press_keys(window, Modifiers::NONE, &[Key::Enter]);
    };
    write(&mut window, Pos::new(2, -2), "Acron");
    write(&mut window, Pos::new(2, -2), "Acorn");
    assert!(shows_text(&window, "Acorn"));
    let beside = middle_of(&window, Pos::new(-4, 6));
    for keeps in [false, true] {
        click_at(&mut window, beside);
        type_into_field(&mut window, 0, "Typed");
        if keeps {
            click_at(&mut window, beside)
        } else {
            press_keys(&mut window, Modifiers::NONE, &[Key::Escape])
        }
        assert_eq!(window.state().annotations().len(), 1 + usize::from(keeps));
    }
    window.state_mut().undo();
    let game = window.state_mut();
    game.drag(&[(2, -2), (3, -4)]);
    game.drag(&[(9, 4), (6, 2)]);
    game.drag(&[(6, 2), (7, 2)]);
    assert_eq!(game.annotations(), [label(3, -4, "Acorn"), arrow((9, 4), (7, 2))]);
    game.drag(&[(9, 4)]);
    let at = middle_of(&window, Pos::new(3, -4));
    click_at(&mut window, at);
    press(&mut window, "Remove it");
    assert_eq!(
        (window.state().annotations(), window.state().cells()),
        (vec![], naive::drawn(naive::ACORN))
    );
}

#[test]
fn a_selection_takes_its_annotations_along_and_passes_over_others() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 3);
    let start = [label(1, 1, "own"), label(6, 1, "other"), arrow((20, 20), (3, 0))];
    start.iter().for_each(|annotation| game.annotate(annotation.clone()));
    game.use_tool(Tool::Select);
    game.drag(&[(1, -1), (3, 1)]);
    (0..9).for_each(|_| {
        game.run_with(transform::move_stamp_or_selection, Motion::Nudge(Offset::new(1, 0)))
    });
    let nudged = [label(10, 1, "own"), start[1].clone(), arrow((20, 20), (12, 0))];
    assert_eq!(game.annotations(), nudged);
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::CLOCKWISE));
    assert_eq!(
        game.annotations(),
        [label(10, -1, "own"), start[1].clone(), arrow((20, 20), (11, 1))]
    );
    game.run(transform::delete_selection);
    assert_eq!(game.annotations().len(), 2);

    let mut game = game.restart(&["--paused"]);
    game.undo();
    game.undo();
    assert_eq!(game.annotations(), nudged);
    game.undo();
    assert_eq!((game.annotations(), game.cells()), (start.into(), naive::drawn(".OOO")));
}

#[test]
fn a_label_in_the_past_costs_no_later_edit_and_its_undo_stays_in_the_present() {
    let mut game = Game::with(naive::drawn("OO/OO"));
    game.step(5);
    game.drag(&[(9, 9), (11, 9)]);
    game.run_with(playback::seek, 2);
    game.annotate(label(0, 0, "Block"));
    game.run_with(playback::seek, 5);
    game.undo();
    assert_eq!((game.generation(), game.cells().population(), game.annotations()), (5, 7, vec![]));
}

proptest! {
    #![proptest_config(arbitrary::config(24))]

    /// The model is a list of whole states.
    #[test]
    fn undo_and_redo_keep_cells_and_annotations_in_one_order(actions in prop::collection::vec(0..5_u8, 1..30)) {
        let mut game = Game::with(naive::drawn("OO/OO"));
        let state = |game: &Game| (game.cells(), game.annotations());
        let mut states = vec![state(&game)];
        let mut at = 0;
        for (x, action) in (2..).zip(actions) {
            match action {
                0 => game.drag(&[(x, -50)]),
                1 => game.annotate(label(x, 1, "A")),
                2 => {
                    game.use_tool(Tool::Select);
                    game.drag(&[(-99, 0), (99, 99)]);
                    game.run_with(transform::move_stamp_or_selection, Motion::Shift(Offset::new(0, 1)));
                    game.use_tool(Tool::Draw);
                }
                3 => {
                    game.run(undo::undo);
                    at = at.max(1) - 1;
                }
                _ => {
                    game.run(undo::redo);
                    at = (at + 1).min(states.len() - 1);
                }
            }
            if action < 3 {
                at += 1;
                states.splice(at.., [state(&game)]);
            }
            prop_assert_eq!(&state(&game), &states[at]);
        }
    }
}

#[test]
fn a_link_and_a_pasted_stamp_bring_their_annotations() {
    let metadata = Metadata {
        annotations: vec![label(41, 38, "Mine ]] \"too\""), arrow((30, 30), (40, 40))],
        ..default()
    };
    let cells = naive::drawn("OOO").moved(Offset::new(40, 40));
    let text = Format::Rle
        .write_to_string(Document::new(cells.into(), metadata), MemoryLimit::DEFAULT)
        .unwrap();
    let mut game = Game::with(Cells::default());
    game.follow(&link::encode("", &text, 1.0, true).unwrap());
    assert_eq!(game.annotations(), [label(1, -2, "Mine ]] \"too\""), arrow((-10, -10), (0, 0))]);
    game.run_with(pasting::paste_text, (PasteMode::AsStamp, text));
    game.drag(&[(101, 100)]);
    assert_eq!(
        game.annotations()[2..],
        [label(101, 98, "Mine ]] \"too\""), arrow((90, 90), (100, 100))]
    );
    game.undo();
    assert_eq!((game.annotations().len(), game.cells().population()), (2, 3));
}
