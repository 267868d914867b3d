//! Shorthands on [`Commands`] for asking a feature to do something.
//!
//! A request is a Bevy [`Command`] that runs one of the feature's systems, or changes one of its
//! resources. Requests are applied in order, and any commands that one queues are applied before
//! the next request.

use bevy::{
    ecs::{component::Mutable, system::command},
    prelude::*,
};

pub trait Request {
    /// Queues one run of `system`.
    fn run<M: 'static>(&mut self, system: impl IntoSystem<(), (), M> + Send + 'static);

    /// Queues one run of `system`, which receives `input` as its [`In`] parameter.
    fn run_with<T: Send + 'static, M: 'static>(
        &mut self,
        system: impl IntoSystem<In<T>, (), M> + Send + 'static,
        input: T,
    );

    /// Queues a call of `change` on the resource `R`.
    fn change<R: Resource<Mutability = Mutable>>(
        &mut self,
        change: impl FnOnce(&mut R) + Send + 'static,
    );
}

impl Request for Commands<'_, '_> {
    fn run<M: 'static>(&mut self, system: impl IntoSystem<(), (), M> + Send + 'static) {
        self.queue(command::run_system_cached(system));
    }

    fn run_with<T: Send + 'static, M: 'static>(
        &mut self,
        system: impl IntoSystem<In<T>, (), M> + Send + 'static,
        input: T,
    ) {
        self.queue(command::run_system_cached_with(system, input));
    }

    fn change<R: Resource<Mutability = Mutable>>(
        &mut self,
        change: impl FnOnce(&mut R) + Send + 'static,
    ) {
        self.queue(|world: &mut World| change(&mut world.resource_mut()));
    }
}
