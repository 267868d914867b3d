//! The things that the model test does to the app, and how often it does each.

use proptest::{prelude::*, sample::Index};

use super::TOWER_BLOCKS;

#[derive(Clone, Debug)]
pub enum Operation {
    Place {
        blocks: i64,
        ending: Ending,
    },
    /// Selects the pieces from one index to the other, and moves them down or up.
    Move {
        range: [Index; 2],
        rows: i64,
        by: MoveBy,
        ending: Ending,
    },
    Undo,
    Step(u64),
    Rewind,
    Jump,
    Clear,
    Open,
    Soup,
    Save,
    Puzzle,
    Hunt,
    Switch(Index),
    Close(Index),
    Reopen(Index),
    GoBack,
    FinishJob(Index),
    Idle,
    Autosave,
    Quit,
    /// Crashes with whatever jobs are waiting.
    Crash,
    /// Waits for an autosave, and crashes before the app hears that it is done.
    CrashDuringAutosave(FilesWritten),
    /// Crashes after everything has had time to be saved.
    CrashAtRest,
}

/// How far an autosave has come. It writes the boards, then their list, and then removes old files.
#[derive(Clone, Copy, Debug)]
pub enum FilesWritten {
    None,
    OnlyBoards,
    All,
}

#[derive(Clone, Copy, Debug)]
pub enum MoveBy {
    Dragging,
    /// Two presses of an arrow key, which make one undo step.
    NudgingTwice,
}

/// What happens while an edit is pending, if it is large enough to be a job.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    Finish,
    Undo,
    Quit,
    Crash,
    /// The edit finishes after another board has been opened.
    Leave,
    /// The edit finishes after its board has been closed.
    Close,
}

pub fn operation() -> impl Strategy<Value = Operation> {
    use Operation::*;
    let ending = || {
        let interruptions = prop::sample::select(&[
            Ending::Undo,
            Ending::Quit,
            Ending::Crash,
            Ending::Leave,
            Ending::Close,
        ]);
        prop_oneof![1 => Just(Ending::Finish), 1 => interruptions]
    };
    let blocks = prop_oneof![4 => Just(1), 1 => Just(TOWER_BLOCKS)];
    let rows = prop_oneof![1..100i64, -100..0i64];
    let move_by = prop::sample::select(&[MoveBy::Dragging, MoveBy::NudgingTwice]);
    let requests = vec![Undo, Undo, Rewind, Jump, Jump, Clear, Open, Open, Soup, Save];
    let files_written = &[FilesWritten::None, FilesWritten::OnlyBoards, FilesWritten::All];
    prop_oneof![
            9 => (blocks, ending()).prop_map(|(blocks, ending)| Place { blocks, ending }),
            5 => (any::<[Index; 2]>(), rows, move_by, ending())
                .prop_map(|(range, rows, by, ending)| Move { range, rows, by, ending }),
            2 => (1..40u64).prop_map(Step),
            6 => any::<Index>().prop_map(FinishJob),
            3 => prop::sample::select(vec![Puzzle, Hunt, GoBack]),
    4 => any::<Index>().prop_map(Switch),
    2 => any::<Index>().prop_map(Close),
    2 => any::<Index>().prop_map(Reopen),
            4 => prop::sample::select(vec![Idle, Autosave]),
            10 => prop::sample::select(requests),
            3 => prop::sample::select(vec![Quit, Crash, CrashAtRest]),
            2 => prop::sample::select(files_written).prop_map(CrashDuringAutosave),
        ]
}
