//! Replication as Bevy systems. The game's transport carries the messages.

use crate::{
    content::{Content, Factory},
    events::{Action, fail},
    handles::MET_NO_PATH,
    waiting::run_waiting,
};
use bevy_app::{App, FixedPostUpdate, Plugin, PreUpdate};
use bevy_ecs::{
    lifecycle::HookContext,
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
    world::DeferredWorld,
};
use muster_bevy::Bevy;
use muster_core::Error;
use muster_net::{Client, Connection, Protocol, Server};
use std::{collections::BTreeMap, fmt, sync::Arc};

/// Replicates while the world has a [`ReplicationServer`] or a [`ReplicationClient`]. Add it beside `MusterPlugin`.
///
/// Your transport writes an [`Incoming`] for each message that arrives, before [`ReplicationSystems::Receive`], and
/// sends each [`Outgoing`], after [`ReplicationSystems::Send`].
#[derive(Resource, Debug, Clone)]
pub struct ReplicationPlugin {
    tick: InternedScheduleLabel,
    adjust: fn(Protocol<Bevy>) -> Protocol<Bevy>,
}

impl Default for ReplicationPlugin {
    /// A tick is a run of `FixedPostUpdate`.
    fn default() -> Self {
        Self { tick: FixedPostUpdate.intern(), adjust: |protocol| protocol }
    }
}

impl ReplicationPlugin {
    /// Sends in this schedule.
    #[must_use]
    pub fn ticking_in(self, schedule: impl ScheduleLabel) -> Self {
        Self { tick: schedule.intern(), ..self }
    }

    /// Changes the protocol's settings: `|protocol| protocol.packets_per_tick(32)`.
    #[must_use]
    pub fn protocol(self, adjust: fn(Protocol<Bevy>) -> Protocol<Bevy>) -> Self {
        Self { adjust, ..self }
    }
}

impl Plugin for ReplicationPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone())
            .add_message::<Incoming>()
            .add_message::<Outgoing>()
            .add_systems(
                PreUpdate,
                receive.in_set(ReplicationSystems::Receive).after(crate::MusterSystems),
            )
            .add_systems(self.tick, (serve, acknowledge).in_set(ReplicationSystems::Send));
    }
}

/// For ordering your transport's systems.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReplicationSystems {
    /// In `PreUpdate`. It takes every [`Incoming`].
    Receive,
    /// In the schedule of a tick.
    Send,
}

/// One message between a server and a client.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Packet {
    /// On a server, the client, by any number that your transport has for it. A client writes 0, and ignores it.
    pub peer: u64,
    /// Whether it goes over a reliable channel. Only a client's first does, which may be large.
    pub is_reliable: bool,
    /// The content.
    pub bytes: Vec<u8>,
}

impl Packet {
    /// A packet as your transport received it. A server knows a new client by its reliable first packet.
    pub fn new(peer: u64, is_reliable: bool, bytes: Vec<u8>) -> Self {
        Self { peer, is_reliable, bytes }
    }
}

/// A packet that has arrived.
#[derive(Message, Debug, Clone)]
pub struct Incoming(pub Packet);

/// A packet to send.
#[derive(Message, Debug, Clone)]
pub struct Outgoing(pub Packet);

type Shows = Arc<dyn Fn(&World, u64, Entity) -> bool + Send + Sync>;

/// Insert this resource to be a server, and remove it to stop.
#[derive(Resource, Default)]
pub struct ReplicationServer {
    state: State<Server<Bevy>>,
    connections: BTreeMap<u64, Connection>,
    shows: Option<Shows>,
    /// The hellos that came before the content had been read.
    early: BTreeMap<u64, Packet>,
    /// The error of the last update, which is reported only when it is new.
    last_error: Option<Error>,
    has_warned_of_handles: bool,
}

impl ReplicationServer {
    /// A server that sends a client only the entities for which `shows(world, peer, entity)` is true.
    pub fn showing(shows: impl Fn(&World, u64, Entity) -> bool + Send + Sync + 'static) -> Self {
        Self { shows: Some(Arc::new(shows)), ..Self::default() }
    }

    /// Forgets a client. Call it when your transport has lost that.
    pub fn disconnect(&mut self, peer: u64) {
        self.connections.remove(&peer);
        self.early.remove(&peer);
    }

    /// A client's connection, once its hello has been accepted.
    pub fn connection(&self, peer: u64) -> Option<&Connection> {
        self.connections.get(&peer)
    }

    /// The server, once it has started, for the `NetId` of an entity.
    pub fn server(&self) -> Option<&Server<Bevy>> {
        self.state.running()
    }
}

/// Insert this resource once your transport is connected. Removing or replacing it despawns all that the server sent.
#[derive(Resource, Debug, Default)]
#[component(on_discard = despawn_replicas)]
pub struct ReplicationClient {
    state: State<Client<Bevy>>,
}

impl ReplicationClient {
    /// The client, once it has started, for the entity of a `NetId`. `None` too while it applies a packet.
    pub fn client(&self) -> Option<&Client<Bevy>> {
        self.state.running()
    }
}

fn despawn_replicas(mut world: DeferredWorld<'_>, context: HookContext) {
    if let Some(client) =
        world.get_mut::<ReplicationClient>(context.entity).and_then(|mut held| held.state.lend())
    {
        world.commands().queue(|world: &mut World| client.despawn(world));
    }
}

#[derive(Debug, Default)]
enum State<T> {
    /// The protocol needs the archetypes.
    #[default]
    Unstarted,
    Running(T),
    /// It is at work on the world.
    Away,
    /// It is tried again when the content has changed.
    Failed,
}

impl<T> State<T> {
    fn running(&self) -> Option<&T> {
        if let Self::Running(running) = self { Some(running) } else { None }
    }

    fn is_to_start(&self, is_content_new: bool) -> bool {
        matches!(self, Self::Unstarted) || is_content_new && matches!(self, Self::Failed)
    }

    fn lend(&mut self) -> Option<T> {
        self.running()?;
        if let Self::Running(running) = std::mem::replace(self, Self::Away) {
            Some(running)
        } else {
            None
        }
    }
}

/// `None` if the protocol cannot be made, which is reported.
fn protocol(world: &mut World) -> Option<Protocol<Bevy>> {
    let made =
        Protocol::new(world.resource::<Factory>(), Some(world.resource::<Content>().library()));
    let adjust = world.resource::<ReplicationPlugin>().adjust;
    made.map(adjust).map_err(|why| fail(world, Action::Replicate(None), why)).ok()
}

fn start(world: &mut World, is_content_new: bool) {
    if world
        .get_resource::<ReplicationServer>()
        .is_some_and(|one| one.state.is_to_start(is_content_new))
    {
        let state = protocol(world)
            .map_or(State::Failed, |protocol| State::Running(Server::new(&protocol)));
        if let Some(mut one) = world.get_resource_mut::<ReplicationServer>() {
            one.state = state;
        }
    }
    if world
        .get_resource::<ReplicationClient>()
        .is_some_and(|one| one.state.is_to_start(is_content_new))
    {
        let client = protocol(world).map(|protocol| Client::new(&protocol));
        world.write_message_batch(
            client.iter().map(|client| {
                Outgoing(Packet { peer: 0, is_reliable: true, bytes: client.hello() })
            }),
        );
        if let Some(mut one) = world.get_resource_mut::<ReplicationClient>() {
            one.state = client.map_or(State::Failed, State::Running);
        }
    }
}

fn receive(world: &mut World) {
    if let Some(is_content_new) =
        world.get_resource_ref::<Content>().map(|content| content.is_changed())
    {
        start(world, is_content_new);
    }
    let packets = Vec::from_iter(
        world.resource_mut::<Messages<Incoming>>().drain().map(|incoming| incoming.0),
    );
    let mut failures = Vec::new();
    if let Some(mut server) = world.get_resource_mut::<ReplicationServer>() {
        for packet in std::mem::take(&mut server.early).into_values().chain(packets) {
            let peer = packet.peer;
            failures.extend(server.take(packet).err().map(|why| (peer, why)));
        }
    } else if let Some(mut client) =
        world.get_resource_mut::<ReplicationClient>().and_then(|mut one| one.state.lend())
    {
        failures.extend(
            packets
                .iter()
                .filter_map(|packet| Some((0, client.receive(world, &packet.bytes).err()?))),
        );
        match world
            .get_resource_mut::<ReplicationClient>()
            .filter(|one| matches!(one.state, State::Away))
        {
            Some(mut one) => one.state = State::Running(client),
            // An observer has disconnected meanwhile.
            None => client.despawn(world),
        }
    }
    failures.into_iter().for_each(|(peer, why)| fail(world, Action::Replicate(Some(peer)), why));
    run_waiting(world);
}

impl ReplicationServer {
    fn take(&mut self, packet: Packet) -> Result<(), Error> {
        match (self.state.running(), self.connections.get_mut(&packet.peer)) {
            (Some(server), _) if packet.is_reliable => {
                _ = self.connections.insert(packet.peer, server.accept(&packet.bytes)?)
            }
            (None, _) if packet.is_reliable => _ = self.early.insert(packet.peer, packet),
            (_, Some(connection)) => connection.acknowledge(&packet.bytes)?,
            // It has overtaken the hello, or that was refused.
            (_, None) => {}
        }
        Ok(())
    }
}

fn serve(world: &mut World) {
    let Some(mut held) = world.get_resource_mut::<ReplicationServer>() else { return };
    let Some(mut server) = held.state.lend() else { return };
    let (mut connections, shows) = (std::mem::take(&mut held.connections), held.shows.clone());
    MET_NO_PATH.set(false);
    let (error, mut packets) = (server.update(world).err(), Vec::new());
    for (&peer, connection) in &mut connections {
        let sent = match &shows {
            Some(shows) => server.packets_showing(connection, |entity| shows(world, peer, entity)),
            None => server.packets(connection),
        };
        packets.extend(
            sent.into_iter().map(|bytes| Outgoing(Packet { peer, is_reliable: false, bytes })),
        );
    }
    world.write_message_batch(packets);
    let mut held = world.resource_mut::<ReplicationServer>();
    (held.state, held.connections) = (State::Running(server), connections);
    if MET_NO_PATH.get() && !std::mem::replace(&mut held.has_warned_of_handles, true) {
        log::warn!(target: "muster", "a replicated field has a handle to an asset that has no path, so clients get no asset for it");
    }
    if std::mem::replace(&mut held.last_error, error.clone()) != error
        && let Some(why) = error
    {
        fail(world, Action::Replicate(None), why);
    }
}

fn acknowledge(
    client: Option<ResMut<'_, ReplicationClient>>,
    mut outgoing: MessageWriter<'_, Outgoing>,
) {
    if let Some(State::Running(client)) = client.map(|client| &mut client.into_inner().state) {
        outgoing.write(Outgoing(Packet {
            peer: 0,
            is_reliable: false,
            bytes: client.acknowledgement(),
        }));
    }
}

impl fmt::Debug for ReplicationServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReplicationServer")
            .field("peers", &self.connections.keys())
            .finish_non_exhaustive()
    }
}
