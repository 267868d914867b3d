use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::life::{Offset, Rule, arbitrary, naive};

/// The plainest history: every generation of the timeline, and a whole copy of that per edit.
#[derive(Clone)]
struct NaiveTimeline {
    boards: Vec<Pattern>,
    edited: Vec<bool>,
    now: usize,
}

impl NaiveTimeline {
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

#[derive(Clone, Debug)]
enum Operation {
    Play(u64),
    /// To a generation of the timeline, or a little past its end.
    Seek(Index),
    Undo,
    Redo,
    Patch {
        erase: Cells,
        draw: Cells,
    },
    SetRule(Rule),
    Start(Pattern),
}

fn operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
        30 => (1..150u64).prop_map(Operation::Play),
        20 => any::<Index>().prop_map(Operation::Seek),
        20 => Just(Operation::Undo),
        10 => Just(Operation::Redo),
        10 => (small_cells(), small_cells())
            .prop_map(|(erase, draw)| Operation::Patch { erase, draw }),
        7 => arbitrary::rule().prop_map(Operation::SetRule),
        3 => small_board().prop_map(Operation::Start),
    ]
}

fn small_board() -> impl Strategy<Value = Pattern> {
    arbitrary::board(Just("T14,11".parse().unwrap()))
}

fn small_cells() -> impl Strategy<Value = Cells> {
    small_board().prop_map(|board| board.cells)
}

fn recording(pattern: Pattern) -> Recording {
    Recording::new(pattern, Metadata::default(), MemoryLimit::DEFAULT)
}

fn finish_seek(history: &mut Timeline) {
    history.seek(history.destination()).unwrap();
}

proptest! {
    #![proptest_config(arbitrary::config(30))]
    #[test]
    fn any_mix_of_play_edits_seeks_and_undo_equals_a_naive_replay(
        first in small_board(),
        operations in vec(operation(), 1..120),
    ) {
        let mut history = Timeline::new(first.clone());
        let mut timelines = vec![NaiveTimeline::starting_at(first)];
        // Where each timeline was when the next edit left it.
        let mut left_at = vec![];
        let (mut current, mut envelope) = (0, Envelope::default());
        for operation in operations {
            let timeline = &mut timelines[current];
            let mut edit = None;
            match operation {
                Operation::Play(generations) => {
                    history.advance(generations).unwrap();
                    (0..generations).for_each(|_| timeline.play());
                }
                Operation::Seek(place) => {
                    let wanted = place.index(timeline.boards.len() + 5);
                    history.seek(wanted as u64).unwrap();
                    timeline.now = wanted.min(timeline.boards.len() - 1);
                }
                Operation::Patch { erase, draw } => {
                    history.patch(erase.clone(), draw.clone(), UndoStep::New);
                    edit = Some(timeline.edited(|board| {
                        board.cells = board.cells.without(&erase);
                        board.cells.add(&draw);
                    }));
                }
                Operation::SetRule(rule) => {
                    let board = Pattern { rule, ..history.universe().pattern() };
                    history.replace(board.clone().into(), Universe::new(&board).into(), UndoStep::New);
                    edit = Some(timeline.edited(|board| board.rule = rule));
                }
                Operation::Start(board) => {
                    history.start(recording(board.clone()));
                    edit = Some(NaiveTimeline::starting_at(board));
                }
                Operation::Undo => {
                    history.undo();
                    if current > 0 {
                        current -= 1;
                        timelines[current].now = left_at[current];
                    }
                }
                Operation::Redo => {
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
            prop_assert_eq!(&history.universe().pattern(), &timeline.boards[timeline.now]);
            prop_assert_eq!(history.last_generation(), timeline.boards.len() as u64 - 1);
            for sample in history.graph() {
                let board = &timeline.boards[sample.generation as usize];
                prop_assert_eq!(sample.population, board.cells.population().into());
            }
            let (run, last) = (history.recording(), history.last_generation());
            while !envelope.catch_up(run.edits(), last, 50, MemoryLimit::DEFAULT).unwrap() {}
            let mut lived = Cells::default();
            timeline.boards.iter().for_each(|board| lived.add(&board.cells));
            prop_assert_eq!(envelope.cells(), lived);
        }
    }
}

#[test]
fn a_stroke_across_generations_is_one_step_of_undo() {
    let mut history = Timeline::new(naive::drawn(naive::R_PENTOMINO).into());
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

proptest! {
    #![proptest_config(arbitrary::config(4))]
    #[test]
    fn a_small_budget_holds_and_keeps_the_start_and_the_last_undo(
        first in small_board(),
        first_edit in small_cells(),
        // Always enough to overrun the budget.
        edits in vec((1..400u64, small_cells()), 300),
    ) {
        let budget = Bytes(200_000);
        let mut history =
            Timeline::with_limits(recording(first), budget, MemoryLimit::DEFAULT);
        history.patch(Cells::default(), first_edit, UndoStep::New);
        let start = history.universe().pattern();
        let mut before_last_edit = start.clone();
        for (generations, draw) in edits {
            history.advance(generations).unwrap();
            before_last_edit = history.universe().pattern();
            history.patch(Cells::default(), draw, UndoStep::New);
            prop_assert!(history.memory() <= budget.0);
        }
        history.undo();
        finish_seek(&mut history);
        prop_assert_eq!(history.universe().pattern(), before_last_edit);
        history.seek(0).unwrap();
        prop_assert_eq!(history.universe().pattern(), start);
    }
}

#[test]
fn thinned_keyframes_still_give_exact_seeks() {
    let glider = naive::drawn(naive::GLIDER);
    let mut history = Timeline::with_limits(
        recording(glider.clone().into()),
        Bytes(60_000),
        MemoryLimit::DEFAULT,
    );
    history.advance(400_000).unwrap();
    assert!(history.memory() <= 60_000 && history.graph().count() <= 1024);
    for cells in [99_999, 3, 50_000, 0] {
        history.seek(4 * cells as u64).unwrap();
        assert_eq!(history.universe().live_cells(), glider.moved(Offset::new(cells, cells)));
    }
}

#[test]
fn a_seek_works_out_what_a_jump_passed_over() {
    let glider = naive::drawn(naive::GLIDER);
    let mut history = Timeline::new(glider.clone().into());
    history.advance(10).unwrap();
    let far = Pattern { generation: 600, ..glider.moved(Offset::new(150, 150)).into() };
    history.replace(far.clone().into(), Universe::new(&far).into(), UndoStep::New);
    history.seek(596).unwrap();
    assert_eq!(history.universe().live_cells(), glider.moved(Offset::new(149, 149)));
    history.seek(u64::MAX).unwrap();
    assert_eq!(history.universe().pattern(), far);
}

#[test]
fn a_start_that_has_taken_in_forgotten_edits_no_longer_counts_as_unedited() {
    let mut history =
        Timeline::with_limits(recording(Pattern::default()), Bytes(8000), MemoryLimit::DEFAULT);
    let unedited = history.work_until(0);
    for x in 0..40 {
        history.patch(Cells::default(), naive::drawn("O").moved(Offset::new(x, 0)), UndoStep::New);
    }
    while history.can_undo() {
        history.undo();
    }
    assert!(history.universe().live_count() > 0 && history.work_until(0) != unedited);
}
