//! Running Muster's commands in their order, each as soon as it can be.

use crate::content::Content;
use bevy_ecs::prelude::*;
use std::collections::VecDeque;

type Job = Box<dyn FnOnce(&mut World) + Send + Sync>;

/// Each command needs the content, and no entity to be half made.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Needs {
    NothingMore,
    /// It saves or replaces the world, which must have the scenes that were asked for before.
    EarlierLoads,
}

#[derive(Resource, Default)]
pub(crate) struct Waiting {
    jobs: VecDeque<(Needs, Job)>,
    /// How many scenes are being read.
    pub loads: usize,
    /// A command that an observer gives meanwhile comes after those that wait already.
    is_running: bool,
}

pub(crate) fn when_ready(
    world: &mut World,
    needs: Needs,
    job: impl FnOnce(&mut World) + Send + Sync + 'static,
) {
    match world.get_resource_mut::<Waiting>() {
        Some(mut waiting) => waiting.jobs.push_back((needs, Box::new(job))),
        None => {
            log::error!(target: "muster", "a command of Muster's does nothing, as this app has no `MusterPlugin`")
        }
    }
    run_waiting(world);
}

pub(crate) fn run_waiting(world: &mut World) {
    if !world.contains_resource::<Content>() || muster_bevy::is_assembling() {
        return;
    }
    while let Some(waiting) =
        world.get_resource_mut::<Waiting>().filter(|waiting| !waiting.is_running)
    {
        let Waiting { jobs, loads, is_running } = waiting.into_inner();
        let Some((_, job)) = jobs.pop_front_if(|next| next.0 == Needs::NothingMore || *loads == 0)
        else {
            return;
        };
        *is_running = true;
        job(world);
        world.flush();
        world.resource_mut::<Waiting>().is_running = false;
    }
}
