//! A borrowed board is given up only once the user has agreed.

use bevy::prelude::*;

use crate::app::{request::Request, simulation::Grid};

type Replacement = Box<dyn FnOnce(&mut Commands) + Send + Sync>;

/// Requests for another board, which wait while this exists. Removing it forgets them.
#[derive(Resource)]
pub struct AwaitingConsent(Option<Replacement>);

/// All requests that end in another board go through here.
pub fn replace_board_with_consent(
    commands: &mut Commands,
    requests: impl FnOnce(&mut Commands) + Send + Sync + 'static,
) {
    commands.run_with(hold_or_pass, Box::new(requests) as Replacement);
}

fn hold_or_pass(In(requests): In<Replacement>, grid: Res<Grid>, mut commands: Commands) {
    if grid.is_lent() {
        commands.insert_resource(AwaitingConsent(Some(requests)));
    } else {
        requests(&mut commands);
    }
}

pub fn grant_consent(mut held: ResMut<AwaitingConsent>, mut commands: Commands) {
    commands.remove_resource::<AwaitingConsent>();
    held.0.take().into_iter().for_each(|requests| requests(&mut commands));
}
