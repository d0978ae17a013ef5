//! Serving the app's world over the Bevy Remote Protocol.

use crate::{
    content::{Content, Factory},
    events::{Action, fail},
};
use bevy_app::{App, Last, Plugin};
use bevy_ecs::prelude::*;
use muster_bevy::Bevy;
use muster_remote::{Options, Server};
use std::{net::SocketAddr, sync::Arc};

/// Lets tools inspect and edit the running game, in place of Bevy's own `RemotePlugin`. It needs
/// [`MusterPlugin`](crate::MusterPlugin), and serves in `Last`. If it cannot listen, that is a [`Failed`](crate::Failed).
///
/// ```
/// # use muster::{plugin::RemotePlugin, remote::Options};
/// # let mut app = bevy_app::App::new();
/// app.add_plugins(RemotePlugin::new(Options::default().read_only()));
/// ```
#[derive(Debug, Clone, Default)]
pub struct RemotePlugin {
    options: Options,
}

/// Where the [`RemotePlugin`] listens. The world has this from the end of the first frame.
#[derive(Resource, Debug, Clone, Copy, PartialEq, Eq)]
pub struct RemoteAddress(pub SocketAddr);

impl RemotePlugin {
    /// The plugin with other options than the default, which is `127.0.0.1:15702`.
    pub fn new(options: Options) -> Self {
        Self { options }
    }
}

impl Plugin for RemotePlugin {
    fn build(&self, app: &mut App) {
        let (mut options, mut server) = (Some(self.options.clone()), None);
        app.add_systems(Last, move |world: &mut World| {
            // Not sooner, as other plugins still add to what the factory ignores.
            if let Some(options) = options.take() {
                server = start(world, options);
            }
            if let Some(server) = &mut server {
                let content =
                    world.get_resource::<Content>().map(|content| Arc::clone(&content.live));
                server.serve(world, content.as_ref().map(|content| content.library()));
            }
        });
    }
}

fn start(world: &mut World, options: Options) -> Option<Server<Bevy>> {
    let factory = world.get_resource::<Factory>().expect("`RemotePlugin` needs `MusterPlugin`");
    let server =
        Server::start(factory, options).map_err(|why| fail(world, Action::Serve, why)).ok()?;
    log::info!(target: "muster", "serving the remote protocol on {}", server.address());
    world.insert_resource(RemoteAddress(server.address()));
    Some(server)
}
