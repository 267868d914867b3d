//! A lesson's board is replaced only once the user has agreed to leave the lesson.

use bevy::prelude::*;

use crate::app::{request::Request, simulation::Grid};

type Replacement = Box<dyn FnOnce(&mut Commands) + Send + Sync>;

/// Requests for another board that wait for the user's answer. Removing this resource drops them.
#[derive(Resource)]
pub struct AwaitingConsent(Option<Replacement>);

/// Makes `requests` now, or after consent if a lesson is on show. Every request that would end a
/// lesson goes through here, except for the tour's own last step.
pub fn replace_board_with_consent(
    commands: &mut Commands,
    requests: impl FnOnce(&mut Commands) + Send + Sync + 'static,
) {
    commands.run_with(ask_or_replace, Box::new(requests) as Replacement);
}

fn ask_or_replace(In(requests): In<Replacement>, grid: Res<Grid>, mut commands: Commands) {
    if grid.is_lent() {
        commands.insert_resource(AwaitingConsent(Some(requests)));
    } else {
        requests(&mut commands);
    }
}

pub fn grant_consent(mut awaiting: ResMut<AwaitingConsent>, mut commands: Commands) {
    commands.remove_resource::<AwaitingConsent>();
    awaiting.0.take().into_iter().for_each(|requests| requests(&mut commands));
}
