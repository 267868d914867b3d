//! Tells the real-window tests where the board and each named control are.
//!
//! If the environment variable `LIFESCOPE_LAYOUT_FILE` names a file, that file is kept up to date
//! with a [`LayoutReport`] in JSON. The names come from egui's AccessKit tree, as they do in the
//! tests of the panels. Without the variable, nothing here runs.

use std::{fs, path::PathBuf};

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiOutput, EguiPostUpdateSet, egui::accesskit::Node};
use serde::Serialize;

use crate::app::view::{Margins, View};

pub fn plugin(app: &mut App) {
    if let Some(path) = std::env::var_os("LIFESCOPE_LAYOUT_FILE") {
        app.insert_resource(ReportFile(path.into()));
        app.add_systems(PostUpdate, write_report.after(EguiPostUpdateSet::ProcessOutput));
    }
}

#[derive(Resource)]
struct ReportFile(PathBuf);

/// The left, top, right and bottom of a rectangle, in points from the window's top-left corner.
type Sides = [f64; 4];

#[derive(Default, PartialEq, Serialize)]
struct LayoutReport {
    board: Sides,
    /// The part of the board that patterns are fitted into, which no overlay covers.
    clear_area: Sides,
    /// The enabled controls, by name.
    controls: Vec<(String, Sides)>,
}

fn write_report(
    egui: Single<(&mut EguiContext, &EguiOutput)>,
    view: Res<View>,
    file: Res<ReportFile>,
    mut last_written: Local<LayoutReport>,
) -> Result {
    let (mut context, output) = egui.into_inner();
    context.get_mut().enable_accesskit();
    let Some(tree) = &output.platform_output.accesskit_update else { return Ok(()) };
    let size = view.current.size;
    let Margins { top_left, bottom_right } = view.margins;
    let report = LayoutReport {
        board: [0.0, 0.0, size.x, size.y],
        clear_area: [top_left.x, top_left.y, size.x - bottom_right.x, size.y - bottom_right.y],
        controls: tree.nodes.iter().filter_map(|(_, node)| named_control(node)).collect(),
    };
    if report != *last_written {
        // Renaming ensures that a test never reads half a report.
        let partial = file.0.with_extension("partial");
        fs::write(&partial, serde_json::to_vec(&report)?)?;
        fs::rename(partial, &file.0)?;
        *last_written = report;
    }
    Ok(())
}

/// Returns the name and the sides of an enabled control. A text field is named by its hint.
fn named_control(node: &Node) -> Option<(String, Sides)> {
    let name = node.label().or(node.placeholder())?;
    let bounds = node.bounds().filter(|_| !node.is_disabled())?;
    Some((name.to_owned(), [bounds.x0, bounds.y0, bounds.x1, bounds.y1]))
}
