//! What the model test expects after a quit or a crash.

use super::*;
use crate::app::tests::storing::visit_stored_boards;

/// Returns the name, the key and the steps of each stored board, as the app reads them back.
fn stored_boards(folder: &Path) -> Vec<(String, String, StepCells)> {
    let mut boards = Vec::new();
    visit_stored_boards(folder, |game, name| {
        game.run_with(playback::seek, u64::MAX);
        while game.grid().is_seeking() {
            game.update_and_finish_jobs();
        }
        let steps = recorded_steps(game);
        if let Some((_, cells)) = steps.last() {
            assert_eq!(game.grid().present().live_within(piece_area(game)), *cells);
        }
        boards.push((name.into(), game.boards().shown().key().into(), steps));
    });
    boards
}

impl Session<'_> {
    /// Quits and launches again. Every board must come back as it last was.
    pub(super) fn quit(self) -> Self {
        let tabs = (self.open_keys(), self.key());
        assert!(self.game.quit());
        let model = recovered_model(self.folder, &self.moments[self.moments.len() - 1..]);
        let session = Self::new(self.folder, launch(self.folder), model);
        assert_eq!((session.open_keys(), session.key()), tabs);
        assert!(Fingerprint::of(&session.game).matches(&self.moments.last().unwrap().fingerprint));
        session
    }

    /// Crashes and launches again. Every board must come back as it was at some moment, no earlier
    /// than the last completed autosave. The model returns to those moments.
    pub(super) fn crash(self) -> Self {
        self.game.crash();
        let moments = &self.moments[self.saved_moment..];
        let model = recovered_model(self.folder, moments);
        let game = launch(self.folder);
        let fingerprint = Fingerprint::of(&game);
        assert!(
            moments.iter().any(|moment| moment.fingerprint.matches(&fingerprint)),
            "since the last autosave, the board on show has never been {fingerprint:?}"
        );
        Self::new(self.folder, game, model)
    }

    pub(super) fn crash_during_autosave(mut self, written: FilesWritten) -> Self {
        match (self.wait_for_autosave(), written) {
            (None, _) | (_, FilesWritten::None) => {}
            (Some(index), FilesWritten::OnlyBoards) => {
                keeping_old_files(self.folder, || self.game.run_job(index))
            }
            (Some(index), FilesWritten::All) => self.run_job(index),
        }
        self.crash()
    }

    pub(super) fn crash_at_rest(mut self) -> Self {
        self.request(|commands| commands.change(Playback::pause));
        for _ in 0..3 * FRAMES_UNTIL_AUTOSAVE {
            while let Some(&index) = self.game.ready_jobs().first() {
                self.finish_job(index);
            }
            self.run_frame();
        }
        recovered_model(self.folder, &self.moments[self.moments.len() - 1..]);
        let tabs = self.open_keys();
        let session = self.crash();
        assert_eq!(session.open_keys(), tabs);
        session
    }
}

/// Checks that each board is stored as it was in one of `moments`, and returns the model of that.
fn recovered_model(folder: &Path, moments: &[Moment]) -> Model {
    let listed = fs::read_to_string(folder.join("open-boards.json")).unwrap_or_default();
    let mut stored = stored_boards(folder);
    stored.sort_by_key(|(name, ..)| !listed.contains(name));
    let mut model = Model::default();
    for (name, key, steps) in stored {
        let mut candidates = moments.iter().map(|moment| moment.model.steps(&key));
        let found = candidates.find(|candidate| expected_steps(candidate) == steps);
        let has_pieces = steps.iter().any(|(_, cells)| !cells.is_empty());
        assert!(
            found.is_some() || !has_pieces,
            "since the last autosave, {name} has never had {steps:?}"
        );
        // A crash can leave a board twice, and the model knows only one of each.
        if model.boards.contains_key(&key) || found.is_none() {
            fs::remove_file(folder.join(name)).unwrap();
        } else {
            model.boards.insert(key, found.unwrap_or_default().to_vec());
        }
    }
    let always_had_work = |key: &&String| moments.iter().all(|moment| moment.model.has_work(key));
    for key in moments[0].model.boards.keys().filter(always_had_work) {
        assert!(model.has_work(key), "the board {key} was lost");
    }
    model
}

/// Runs `autosave`, and then puts back the files that it has replaced or removed.
fn keeping_old_files(folder: &Path, autosave: impl FnOnce()) {
    let backup = tempfile::tempdir().unwrap();
    stored_versions::copy_folder(folder, backup.path());
    autosave();
    let _ = fs::remove_file(folder.join("open-boards.json"));
    stored_versions::copy_folder(backup.path(), folder);
}
