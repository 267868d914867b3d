use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::life::{CellStore, Cells, Offset, Pattern, Rule, Tree, Universe, arbitrary, naive};

/// The plainest record of a run: it holds every generation, and is copied whole for each edit.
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
    /// One step of undo, made of patches that each erase and then draw.
    Patches(Vec<(Cells, Cells)>),
    SetRule(Rule),
    /// Makes a new timeline from the parts that are stored of this one.
    Reopen,
    /// Draws, plays on, and then goes back to the log from before the drawing.
    Discard(Cells, u64),
}

fn operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
           30 => (1..150u64).prop_map(Operation::Play),
           20 => any::<Index>().prop_map(Operation::Seek),
           20 => Just(Operation::Undo),
           10 => Just(Operation::Redo),
           10 => vec((small_cells(), small_cells()), 1..4).prop_map(Operation::Patches),
           7 => arbitrary::rule().prop_map(Operation::SetRule),
           3 => Just(Operation::Reopen),
    4 => (small_cells(), 0..9u64).prop_map(|(cells, played)| Operation::Discard(cells, played)),
       ]
}

fn small_board() -> impl Strategy<Value = Pattern> {
    arbitrary::board(Just("T14,11".parse().unwrap()))
}

fn small_cells() -> impl Strategy<Value = Cells> {
    small_board().prop_map(|board| board.into_live())
}

fn recording(pattern: Pattern) -> Recording {
    Recording::new(pattern, Metadata::default(), MemoryLimit::DEFAULT)
}

fn finish_seek(timeline: &mut Timeline) {
    timeline.seek(timeline.target_generation()).unwrap();
}

proptest! {
    #![proptest_config(arbitrary::config(30))]
    #[test]
    fn any_mix_of_play_edits_seeks_and_undo_equals_a_naive_replay(
        first in small_board(),
        operations in vec(operation(), 1..120),
    ) {
        let mut timeline = Timeline::new(first.clone());
        let mut models = vec![NaiveTimeline::starting_at(first)];
        // Where each timeline was when the next edit left it.
        let mut left_at = vec![];
        let mut current = 0;
        let mut envelope = Envelope::default();
        for operation in operations {
            let model = &mut models[current];
            let mut edit = None;
            match operation {
                Operation::Play(generations) => {
                    timeline.advance(generations).unwrap();
                    (0..generations).for_each(|_| model.play());
                }
                Operation::Seek(place) => {
                    let wanted = place.index(model.boards.len() + 5);
                    timeline.seek(wanted as u64).unwrap();
                    model.now = wanted.min(model.boards.len() - 1);
                }
                Operation::Patches(patches) => {
                    let mut undo_step = UndoStep::New;
                    for (erase, draw) in &patches {
                        timeline.patch(erase.clone(), draw.clone(), undo_step);
                        undo_step = UndoStep::Continued;
                        // An envelope that has seen part of the edit must still come out right.
                        let last = timeline.log().last_generation();
                        envelope.catch_up(timeline.log(), last, 50, MemoryLimit::DEFAULT).unwrap();
                    }
                    edit = Some(model.edited(|board| {
                        for (erase, draw) in &patches {
                            *board.live_mut() = board.live().without(erase);
                            board.live_mut().add(draw);
                        }
                    }));
                }
                Operation::SetRule(rule) => {
                    let board = Pattern { rule, ..timeline.pattern() };
                    timeline.replace(board.clone(), Universe::new(&board).into(), UndoStep::New);
                    edit = Some(model.edited(|board| board.rule = rule));
                }
                Operation::Reopen => {
                    let Recording { present, log, position, .. } = timeline.recording();
                    let edits = log.in_order_made().map(|(edit, parent)| (edit.clone(), parent));
                    let log = EditLog::from_parts(edits, log.applied()).unwrap();
                    let run = Recording::from_parts(Metadata::default(), log, position, present);
                    timeline = Timeline::from_recording(run.unwrap(), MemoryLimit::DEFAULT);
                }
                Operation::Discard(cells, generations) => {
                    let before = timeline.log().clone();
                    timeline.patch(Cells::default(), cells, UndoStep::New);
                    timeline.advance(generations).unwrap();
                    timeline.restore_log(before);
                    (0..generations).for_each(|_| model.play());
                }
Operation::Undo => {
                    timeline.undo();
                    if current > 0 {
                        current -= 1;
                        models[current].now = left_at[current];
                    }
                }
                Operation::Redo => {
                    timeline.redo();
                    if current + 1 < models.len() {
                        current += 1;
                        models[current].now = models[current].last_edit();
                    }
                }
            }
            if let Some(edited) = edit {
                left_at.truncate(current);
                left_at.push(models[current].now);
                current += 1;
                models.truncate(current);
                models.push(edited);
            }
            finish_seek(&mut timeline);
            let model = &models[current];
            prop_assert_eq!(&timeline.pattern(), &model.boards[model.now]);
            prop_assert_eq!(timeline.log().last_generation(), model.boards.len() as u64 - 1);
            for sample in timeline.log().population_graph() {
                let board = &model.boards[sample.generation as usize];
                prop_assert_eq!(sample.population, board.live().population().into());
            }
            let run = timeline.recording();
            let last = timeline.log().last_generation();
            while !envelope.catch_up(run.log(), last, 50, MemoryLimit::DEFAULT).unwrap() {}
            let mut lived = Cells::default();
            model.boards.iter().for_each(|board| lived.add(&board.live()));
            prop_assert_eq!(envelope.cells(), lived);
        }
    }
}

#[test]
fn a_stroke_across_generations_is_one_step_of_undo() {
    let mut timeline = Timeline::new(naive::drawn(naive::R_PENTOMINO).into());
    timeline.advance(5).unwrap();
    let before = timeline.pattern();
    for (x, step) in [(20, UndoStep::New), (30, UndoStep::Continued), (40, UndoStep::Continued)] {
        timeline.patch(Cells::default(), naive::drawn("OO/OO").moved(Offset::new(x, 0)), step);
        timeline.advance(2).unwrap();
    }
    timeline.undo();
    finish_seek(&mut timeline);
    assert_eq!(timeline.pattern(), before);
    assert!(!timeline.log().can_undo());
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
        let mut timeline =
            Timeline::with_budget(recording(first), budget, MemoryLimit::DEFAULT);
        timeline.patch(Cells::default(), first_edit, UndoStep::New);
        let start = timeline.pattern();
        let mut before_last_edit = start.clone();
        for (generations, draw) in edits {
            timeline.advance(generations).unwrap();
            before_last_edit = timeline.pattern();
            timeline.patch(Cells::default(), draw, UndoStep::New);
            prop_assert!(timeline.memory() <= budget.0);
        }
        timeline.undo();
        finish_seek(&mut timeline);
        prop_assert_eq!(timeline.pattern(), before_last_edit);
        timeline.seek(0).unwrap();
        prop_assert_eq!(timeline.pattern(), start);
    }
}

#[test]
fn thinned_keyframes_still_give_exact_seeks() {
    let glider = naive::drawn(naive::GLIDER);
    let mut timeline = Timeline::with_budget(
        recording(glider.clone().into()),
        Bytes(60_000),
        MemoryLimit::DEFAULT,
    );
    timeline.advance(400_000).unwrap();
    assert!(timeline.memory() <= 60_000 && timeline.log().population_graph().count() <= 1024);
    for cells in [99_999, 3, 50_000, 0] {
        timeline.seek(4 * cells as u64).unwrap();
        assert_eq!(timeline.pattern().into_live(), glider.moved(Offset::new(cells, cells)));
    }
}

#[test]
fn a_seek_works_out_what_a_jump_passed_over() {
    let glider = naive::drawn(naive::GLIDER);
    let mut timeline = Timeline::new(glider.clone().into());
    timeline.advance(10).unwrap();
    let far = Pattern { generation: 600, ..glider.moved(Offset::new(150, 150)).into() };
    timeline.replace(far.clone(), Universe::new(&far).into(), UndoStep::New);
    timeline.seek(596).unwrap();
    assert_eq!(timeline.pattern().into_live(), glider.moved(Offset::new(149, 149)));
    timeline.seek(u64::MAX).unwrap();
    assert_eq!(timeline.pattern(), far);
}

#[test]
fn a_start_that_has_taken_in_forgotten_edits_no_longer_counts_as_unedited() {
    let mut timeline =
        Timeline::with_budget(recording(Pattern::default()), Bytes(8000), MemoryLimit::DEFAULT);
    let unedited = timeline.log().last_edit_by(0);
    for x in 0..40 {
        timeline.patch(Cells::default(), naive::drawn("O").moved(Offset::new(x, 0)), UndoStep::New);
    }
    while timeline.log().can_undo() {
        timeline.undo();
    }
    assert!(timeline.present().population() > 0 && timeline.log().last_edit_by(0) != unedited);
}

#[test]
fn a_stroke_in_one_generation_is_one_edit() {
    let mut timeline = Timeline::new(Pattern::default());
    let dot = |x| naive::drawn("O").moved(Offset::new(x, 0));
    timeline.patch(Cells::default(), dot(0), UndoStep::New);

    for x in 1..200 {
        let before = timeline.edit_at_present();
        timeline.patch(Cells::default(), dot(x), UndoStep::Continued);
        assert_ne!(timeline.edit_at_present(), before);
    }
    assert_eq!(timeline.log().iter().len(), 2);
    timeline.undo();
    assert_eq!(timeline.pattern(), Pattern::default());
    timeline.redo();
    assert_eq!(timeline.pattern(), naive::drawn(&"O".repeat(200)).into());
}

#[test]
fn a_stroke_that_is_forgotten_behind_jumps_still_counts_as_work() {
    let block = naive::drawn("OO/OO");
    let mut timeline =
        Timeline::with_budget(recording(block.clone().into()), Bytes(8000), MemoryLimit::DEFAULT);
    let unedited = timeline.log().last_edit_by(u64::MAX);
    timeline.advance(10).unwrap();
    timeline.patch(Cells::default(), block.moved(Offset::new(9, 0)), UndoStep::New);
    for generation in 11..40 {
        let later = Pattern { generation, ..timeline.pattern() };
        timeline.replace(later.clone(), Universe::new(&later).into(), UndoStep::New);
        assert_ne!(timeline.log().last_edit_by(u64::MAX), unedited);
    }
    assert!(timeline.log().times_trimmed() > 1);
}

#[test]
fn an_envelope_skips_periods_again_when_the_run_goes_on() {
    let timeline = Timeline::new(naive::drawn("OOO").into());
    let mut envelope = Envelope::default();
    for generation in [1_000_000_000, 1_500_000_001] {
        let has_arrived = envelope.catch_up(timeline.log(), generation, 5000, MemoryLimit::DEFAULT);
        assert_eq!(has_arrived, Ok(true));
    }
    assert_eq!(envelope.cells(), naive::drawn(".O/OOO/.O").moved(Offset::new(0, -1)));
}

#[test]
fn a_timeline_plays_and_seeks_a_tree() {
    let glider = naive::drawn(naive::GLIDER);
    let tree = Pattern { cells: CellStore::Tree(Tree::from_cells(&glider)), ..Pattern::default() };
    let mut run = recording(glider.clone().into());
    run.present = Snapshot::Tree(tree);
    let mut timeline = Timeline::from_recording(run, MemoryLimit::DEFAULT);
    timeline.advance(4_000_000_000).unwrap();
    assert!(timeline.present().is_tree());
    assert_eq!(timeline.pattern().into_live(), glider.moved(Offset::new(1, 1) * 1_000_000_000));
    timeline.seek(400).unwrap();
    assert_eq!(timeline.pattern().into_live(), glider.moved(Offset::new(100, 100)));
}
