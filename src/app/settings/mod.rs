//! The user's settings, which are kept in `settings.toml` from one launch to the next.

pub mod records;

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::picture::{Palette, Theme};

/// A page of the side panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PanelPage {
    #[default]
    Patterns,
    Board,
    Objects,
    /// Version 1 of the file calls this page `learn`, because it held the lessons.
    #[serde(alias = "learn")]
    Guide,
    Look,
    File,
}

/// What to do once the board has settled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WhenSettled {
    /// Stored settings may say `new-soup`, for a hunt that has long since ended.
    #[default]
    #[serde(alias = "new-soup")]
    KeepGoing,
    Pause,
}

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    pub theme: String,
    /// The speed that the user chose last, in generations per second. New boards start with it.
    pub speed: f64,
    /// The number of generations over which a dead cell fades.
    pub trail: u8,
    /// The strength of the glow around live cells, as a percentage.
    pub glow: u8,
    pub reduced_motion: bool,
    pub grid_lines: bool,
    pub labels: bool,
    pub envelope: bool,
    pub foresight: bool,
    pub when_settled: WhenSettled,
    pub announce_finds: bool,
    pub stop_at_rare_finds: bool,
    pub panel_open: bool,
    pub page: PanelPage,
    pub window_width: u32,
    pub window_height: u32,
    /// Whether a board from before version 6 of its file, which does not say so itself, was running.
    pub playing: bool,
    /// Whether the user has already been through the welcome screen, which offers the tour.
    pub tour_offered: bool,
    /// The files that were opened or saved last, newest first.
    pub recent_files: Vec<PathBuf>,
    /// The address of the site that links lead to, when they are copied on a desktop.
    pub site: String,
    pub favourite_rules: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: Theme::all()[0].name.clone(),
            speed: 12.0,
            trail: Palette::DEFAULT_TRAIL,
            glow: Palette::DEFAULT_GLOW,
            reduced_motion: false,
            grid_lines: true,
            labels: false,
            envelope: false,
            foresight: true,
            when_settled: WhenSettled::default(),
            announce_finds: true,
            stop_at_rare_finds: false,
            panel_open: false,
            page: PanelPage::default(),
            window_width: 1280,
            window_height: 720,
            playing: true,
            tour_offered: false,
            recent_files: Vec::new(),
            site: String::new(),
            favourite_rules: Vec::new(),
        }
    }
}

impl Settings {
    pub fn theme(&self) -> &'static Theme {
        Theme::named(&self.theme).unwrap_or(&Theme::all()[0])
    }

    pub fn trail(&self) -> u8 {
        self.trail.min(Palette::LONGEST_TRAIL)
    }

    pub fn open_page(&mut self, page: PanelPage) {
        self.panel_open = true;
        self.page = page;
    }

    /// Puts `newest` at the top of the recent files.
    pub fn add_recent_file(&mut self, newest: PathBuf) {
        const MAX_RECENT_FILES: usize = 8;
        // TOML cannot hold a path that is not Unicode.
        if newest.to_str().is_some() {
            self.remove_recent_file(&newest);
            self.recent_files.insert(0, newest);
            self.recent_files.truncate(MAX_RECENT_FILES);
        }
    }

    pub fn remove_recent_file(&mut self, path: &Path) {
        self.recent_files.retain(|recent| recent != path);
    }
}

impl records::Record for Settings {
    const FILE: &str = "settings.toml";
    const VERSION: u32 = 5;

    fn merged_with(self, saved: &Self, on_disk: Self) -> Self {
        // Only the files that another window has added are taken from the disk.
        let mut recent_files = on_disk.recent_files;
        recent_files.retain(|path| !saved.recent_files.contains(path));
        let tour_offered = self.tour_offered || on_disk.tour_offered;
        let added = on_disk
            .favourite_rules
            .into_iter()
            .filter(|rule| !saved.favourite_rules.contains(rule));
        let favourite_rules = union_of(self.favourite_rules, added);
        let mut merged = Self { recent_files, tour_offered, favourite_rules, ..self };
        self.recent_files.into_iter().rev().for_each(|path| merged.add_recent_file(path));
        merged
    }

    /// Takes the backup's favourite rules, and its look wherever the user has chosen nothing. The
    /// rest belongs to a device.
    fn with_backup(self, backup: Self) -> Self {
        fn choose<T: PartialEq>(own: T, unchosen: T, backup: T) -> T {
            if own == unchosen { backup } else { own }
        }
        let unchosen = Self::default();
        Self {
            theme: choose(self.theme, unchosen.theme, backup.theme),
            trail: choose(self.trail, unchosen.trail, backup.trail),
            glow: choose(self.glow, unchosen.glow, backup.glow),
            grid_lines: choose(self.grid_lines, unchosen.grid_lines, backup.grid_lines),
            reduced_motion: self.reduced_motion || backup.reduced_motion,
            favourite_rules: union_of(self.favourite_rules, backup.favourite_rules),
            ..self
        }
    }
}

fn union_of(mut rules: Vec<String>, more: impl IntoIterator<Item = String>) -> Vec<String> {
    let more: Vec<_> = more.into_iter().filter(|rule| !rules.contains(rule)).collect();
    rules.extend(more);
    rules
}
