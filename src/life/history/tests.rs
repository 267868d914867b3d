use rand::RngExt;

use super::*;
use crate::life::{Offset, naive};

/// The plainest history: every generation of the timeline, and a whole copy of that per edit.
#[derive(Clone)]
struct Timeline {
    boards: Vec<Pattern>,
    edited: Vec<bool>,
    now: usize,
}

impl Timeline {
    fn starting_at(pattern: Pattern) -> Self {
        Self { boards: vec![pattern], edited: vec![true], now: 0 }
    }

    fn play(&mut self) {
        self.now += 1;
        if self.now == self.boards.len() {
            self.boards.push(naive::step(&self.boards[self.now - 1]));
            self.edited.push(false);
        }
    }

    fn edited(&self, change: impl FnOnce(&mut Pattern)) -> Self {
        let mut next = self.clone();
        next.boards.truncate(self.now + 1);
        next.edited.truncate(self.now + 1);
        change(&mut next.boards[self.now]);
        next.edited[self.now] = true;
        next
    }

    fn last_edit(&self) -> usize {
        self.edited.iter().rposition(|&edited| edited).unwrap()
    }
}

fn small_board(rng: &mut naive::Random) -> Pattern {
    let edges = "T14,11".parse().unwrap();
    Pattern { edges, ..naive::cells_on(rng, edges).into() }
}

fn finish_seek(history: &mut History) {
    history.seek(history.destination()).unwrap();
}

#[test]
fn any_mix_of_play_edits_seeks_and_undo_equals_a_naive_replay() {
    naive::for_seeds(30, |rng| {
        let first = small_board(rng);
        let mut history = History::new(first.clone());
        let mut timelines = vec![Timeline::starting_at(first)];
        // Where each timeline was when the next edit left it.
        let mut left_at = vec![];
        let mut current = 0;
        for _ in 0..60 {
            let timeline = &mut timelines[current];
            let mut edit = None;
            match rng.random_range(0..10) {
                0..3 => {
                    let generations = rng.random_range(1..150);
                    history.advance(generations).unwrap();
                    (0..generations).for_each(|_| timeline.play());
                }
                3 | 4 => {
                    let wanted = rng.random_range(0..timeline.boards.len() + 5);
                    history.seek(wanted as u64).unwrap();
                    timeline.now = wanted.min(timeline.boards.len() - 1);
                }
                5 => {
                    let (erase, draw) = (small_board(rng).cells, small_board(rng).cells);
                    history.patch(erase.clone(), draw.clone(), UndoStep::New);
                    edit = Some(timeline.edited(|board| {
                        board.cells = board.cells.without(&erase);
                        board.cells.add(&draw);
                    }));
                }
                6 if rng.random_bool(0.7) => {
                    let rule = naive::rule(rng);
                    let board = Pattern { rule, ..history.universe().pattern() };
                    history.replace(board.clone(), Universe::new(&board));
                    edit = Some(timeline.edited(|board| board.rule = rule));
                }
                6 => {
                    let board = small_board(rng);
                    history.start(board.clone(), Universe::new(&board), About::default());
                    edit = Some(Timeline::starting_at(board));
                }
                7 | 8 => {
                    history.undo();
                    if current > 0 {
                        current -= 1;
                        timelines[current].now = left_at[current];
                    }
                }
                _ => {
                    history.redo();
                    if current + 1 < timelines.len() {
                        current += 1;
                        timelines[current].now = timelines[current].last_edit();
                    }
                }
            }
            if let Some(edited) = edit {
                left_at.truncate(current);
                left_at.push(timelines[current].now);
                current += 1;
                timelines.truncate(current);
                timelines.push(edited);
            }
            finish_seek(&mut history);
            let timeline = &timelines[current];
            assert_eq!(history.universe().pattern(), timeline.boards[timeline.now]);
            assert_eq!(history.last_generation(), timeline.boards.len() as u64 - 1);
            for sample in history.graph() {
                let board = &timeline.boards[sample.generation as usize];
                assert_eq!(sample.population, board.cells.population());
            }
        }
    });
}

#[test]
fn a_stroke_across_generations_is_one_step_of_undo() {
    let mut history = History::new(naive::drawn(naive::R_PENTOMINO).into());
    history.advance(5).unwrap();
    let before = history.universe().pattern();
    for (x, step) in [(20, UndoStep::New), (30, UndoStep::Continued), (40, UndoStep::Continued)] {
        history.patch(Cells::default(), naive::drawn("OO/OO").moved(Offset::new(x, 0)), step);
        history.advance(2).unwrap();
    }
    history.undo();
    finish_seek(&mut history);
    assert_eq!(history.universe().pattern(), before);
    assert!(!history.can_undo());
}

#[test]
fn a_small_budget_holds_and_keeps_the_start_and_the_last_undo() {
    naive::for_seeds(4, |rng| {
        let budget = Bytes(200_000);
        let mut history =
            History::with_limits(small_board(rng), About::default(), budget, Bytes::DEFAULT_LIMIT);
        history.patch(Cells::default(), small_board(rng).cells, UndoStep::New);
        let start = history.universe().pattern();
        let mut before_last_edit = start.clone();
        for _ in 0..300 {
            history.advance(rng.random_range(1..400)).unwrap();
            before_last_edit = history.universe().pattern();
            history.patch(Cells::default(), small_board(rng).cells, UndoStep::New);
            assert!(history.memory() <= budget.0);
        }
        history.undo();
        finish_seek(&mut history);
        assert_eq!(history.universe().pattern(), before_last_edit);
        history.seek(0).unwrap();
        assert_eq!(history.universe().pattern(), start);
    });
}

#[test]
fn thinned_keyframes_still_give_exact_seeks() {
    let glider = naive::drawn(naive::GLIDER);
    let mut history = History::with_limits(
        glider.clone().into(),
        About::default(),
        Bytes(60_000),
        Bytes::DEFAULT_LIMIT,
    );
    history.advance(400_000).unwrap();
    assert!(history.memory() <= 60_000 && history.graph().count() <= 1024);
    for cells in [99_999, 3, 50_000, 0] {
        history.seek(4 * cells as u64).unwrap();
        assert_eq!(history.universe().cells(), glider.moved(Offset::new(cells, cells)));
    }
}

#[test]
fn a_jump_leaves_a_gap_that_seeks_do_not_replay() {
    let mut history = History::new(naive::drawn("OOO").into());
    history.advance(10).unwrap();
    let far = Pattern { generation: 1 << 40, ..history.universe().pattern() };
    history.replace(far.clone(), Universe::new(&far));
    history.seek(1 << 39).unwrap();
    assert_eq!(history.universe().generation(), 10);
    history.seek(u64::MAX).unwrap();
    assert_eq!(history.universe().generation(), 1 << 40);
}
