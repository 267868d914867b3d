//! The puzzles and sets that the user has made or been sent, stored between runs of the program.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    app::settings::records::Record,
    lessons::{Lesson, Puzzle},
};

#[derive(Resource, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedPuzzles {
    /// The newest is first.
    pub entries: Vec<SavedLesson>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct SavedLesson {
    pub is_mine: bool,
    pub lesson: Lesson,
}

impl SavedLesson {
    /// Whether the two set the same tasks, whatever their words and solutions.
    fn has_same_tasks_as(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|entry| entry.lesson.puzzles().iter().map(|puzzle| &puzzle.id));
        own.eq(others)
            && std::mem::discriminant(&self.lesson) == std::mem::discriminant(&other.lesson)
    }
}

impl SavedPuzzles {
    /// Adds an entry, in place of any with the same tasks. What the user has made is replaced only by
    /// what they make.
    pub fn add(&mut self, new: SavedLesson) {
        match self.entries.iter_mut().find(|entry| entry.has_same_tasks_as(&new)) {
            Some(old) if old.is_mine && !new.is_mine => {}
            Some(old) => *old = new,
            None => self.entries.insert(0, new),
        }
    }

    pub fn remove(&mut self, entry: &SavedLesson) {
        self.entries.retain(|other| other != entry);
    }

    /// Returns the user's own copy of `puzzle`, with their solution, if they made it.
    pub fn made_copy_of(&self, puzzle: &Puzzle) -> Option<&Arc<Puzzle>> {
        self.entries.iter().filter(|entry| entry.is_mine).find_map(|entry| match &entry.lesson {
            Lesson::Puzzle(made) if made.id == puzzle.id => Some(made),
            _ => None,
        })
    }

    /// Returns the puzzles of the set that has this very puzzle.
    pub fn set_with(&self, puzzle: &Arc<Puzzle>) -> Option<&[Arc<Puzzle>]> {
        let wanted = Lesson::Puzzle(puzzle.clone());
        let is_wanted =
            |own: &Arc<Puzzle>| own.id == puzzle.id && Lesson::Puzzle(own.clone()) == wanted;
        let sets = self.entries.iter().filter(|entry| matches!(entry.lesson, Lesson::Set(_)));
        sets.map(|entry| entry.lesson.puzzles()).find(|puzzles| puzzles.iter().any(is_wanted))
    }
}

impl Record for SavedPuzzles {
    const FILE: &str = "puzzles.toml";
    const VERSION: u32 = 1;

    fn merged_with(mut self, saved: &Self, on_disk: Self) -> Self {
        for entry in on_disk.entries {
            // What this window has read and no longer has, the user has removed.
            let is_known =
                |own: &SavedLesson| own.has_same_tasks_as(&entry) && own.is_mine >= entry.is_mine;
            if !saved.entries.iter().chain(&self.entries).any(is_known) {
                self.add(entry);
            }
        }
        self
    }

    fn with_backup(self, backup: Self) -> Self {
        self.merged_with(&Self::default(), backup)
    }
}
