//! A request is a Bevy [`Command`] that runs a feature's own system, or a method of its resource.
//! Requests are carried out in order, each with all that it asks for in turn.

use bevy::{
    ecs::{component::Mutable, system::command},
    prelude::*,
};

pub trait Request {
    fn run<M: 'static>(&mut self, system: impl IntoSystem<(), (), M> + Send + 'static);

    fn run_with<T: Send + 'static, M: 'static>(
        &mut self,
        system: impl IntoSystem<In<T>, (), M> + Send + 'static,
        input: T,
    );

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
