//! A server and three clients, over UDP on loopback with renet: 1,000 moving entities, a fifth of the
//! packets dropped each way, and one client that joins late. It fails unless all end equal.

use muster::{
    Hecs, Library,
    glam::Vec3,
    hecs::{Entity, World},
    net::{Client, Connection, NetId, Protocol, Server},
    prelude::*,
};
use renet::{ConnectionConfig, DefaultChannel::*, RenetClient, RenetServer};
use renet_netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeServerTransport, ServerAuthentication,
    ServerConfig,
};
use std::{
    collections::{BTreeMap, HashMap},
    net::{SocketAddr, UdpSocket},
    time::Duration,
};

#[derive(Debug, Clone, Default, PartialEq)]
struct Drone {
    position: Vec3,
    model: String,
    /// Only the server knows where a drone is going.
    velocity: Vec3,
}

reflect_type!(Drone, {
    reflect_field!(position, replicated);
    reflect_field!(model);
    reflect_field!(velocity);
});
register_components! { struct Components { all: [Drone] } }

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const TICK: Duration = Duration::from_millis(16);
const MOVING_TICKS: u64 = 120;

/// Loopback loses nothing by itself.
struct Weather(u32);

impl Weather {
    fn lets_through(&mut self) -> bool {
        self.0 = self.0.wrapping_mul(1664525).wrapping_add(1013904223);
        !(self.0 >> 16).is_multiple_of(5)
    }
}

struct Player {
    link: RenetClient,
    transport: NetcodeClientTransport,
    client: Client<Hecs>,
    world: World,
}

impl Player {
    fn join(client_id: u64, server_addr: SocketAddr, protocol: &Protocol<Hecs>) -> Outcome<Self> {
        let login = ClientAuthentication::Unsecure {
            protocol_id: 0,
            client_id,
            server_addr,
            user_data: None,
        };
        let transport =
            NetcodeClientTransport::new(Duration::ZERO, login, UdpSocket::bind("127.0.0.1:0")?)?;
        let (mut link, client) =
            (RenetClient::new(ConnectionConfig::default()), Client::new(protocol));
        link.send_message(ReliableOrdered, client.hello());
        Ok(Self { link, transport, client, world: World::new() })
    }

    fn tick(&mut self, weather: &mut Weather) -> Outcome {
        self.link.update(TICK);
        self.transport.update(TICK, &mut self.link)?;
        if self.link.is_connected() {
            while let Some(packet) = self.link.receive_message(Unreliable) {
                self.client.receive(&mut self.world, &packet)?;
            }
            let acknowledgement = self.client.acknowledgement();
            if weather.lets_through() {
                self.link.send_message(Unreliable, acknowledgement);
            }
            self.transport.send_packets(&mut self.link)?;
        }
        Ok(())
    }
}

fn seen(
    world: &World,
    id: impl Fn(Entity) -> Option<NetId>,
) -> BTreeMap<Option<NetId>, (Vec3, String)> {
    let mut drones = world.query::<(Entity, &Drone)>();
    drones
        .iter()
        .map(|(entity, drone)| (id(entity), (drone.position, drone.model.clone())))
        .collect()
}

fn main() -> Outcome {
    let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
    let scout = ("Scout.ron", r#"Archetype(components: { "Drone": (model: "scout.glb") })"#);
    let library = Library::from_texts([scout], factory.registry().schema());
    // renet slices a longer message, and loses all of it with any one slice.
    let protocol = Protocol::new(&factory, Some(&library))?.packet_size(1150).packets_per_tick(40);
    for (n, drone) in library
        .compile(&factory)?
        .get("Scout")?
        .spawn_batch(&mut world, 1000)?
        .into_iter()
        .enumerate()
    {
        world.get::<&mut Drone>(drone)?.velocity =
            Vec3::new((n as f32).cos(), 0.1, (n as f32).sin());
    }

    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let address = socket.local_addr()?;
    let config = ServerConfig {
        current_time: Duration::ZERO,
        max_clients: 3,
        protocol_id: 0,
        public_addresses: vec![address],
        authentication: ServerAuthentication::Unsecure,
    };
    let (mut link, mut transport) = (
        RenetServer::new(ConnectionConfig::default()),
        NetcodeServerTransport::new(config, socket)?,
    );
    let (mut server, mut connections) = (Server::new(&protocol), HashMap::<u64, Connection>::new());
    let (mut players, mut weather, mut last_bytes) = (Vec::new(), Weather(1), 0);

    for tick in 1..=MOVING_TICKS + 600 {
        if [1, 2, 60].contains(&tick) {
            players.push(Player::join(tick, address, &protocol)?);
        }
        if tick <= MOVING_TICKS {
            world
                .query_mut::<&mut Drone>()
                .into_iter()
                .for_each(|drone| drone.position += drone.velocity);
        }
        link.update(TICK);
        transport.update(TICK, &mut link)?;
        server.update(&world)?;
        let mut bytes = 0;
        for id in link.clients_id() {
            if let Some(hello) = link.receive_message(id, ReliableOrdered) {
                connections.insert(id, server.accept(&hello)?);
            }
            let Some(connection) = connections.get_mut(&id) else { continue };
            while let Some(acknowledgement) = link.receive_message(id, Unreliable) {
                connection.acknowledge(&acknowledgement)?;
            }
            for packet in server.packets(connection) {
                bytes += packet.len();
                if weather.lets_through() {
                    link.send_message(id, Unreliable, packet);
                }
            }
        }
        transport.send_packets(&mut link);
        std::thread::sleep(Duration::from_millis(1));
        players.iter_mut().try_for_each(|player| player.tick(&mut weather))?;

        last_bytes = bytes / connections.len().max(1);
        if tick.is_multiple_of(20) {
            println!(
                "tick {tick:3}: {last_bytes:5} bytes for each of {} clients",
                connections.len()
            );
        }
        if tick > MOVING_TICKS
            && connections.len() == 3
            && connections.values().all(Connection::is_in_step)
        {
            break;
        }
    }

    let truth = seen(&world, |entity| server.net_id(entity));
    if players
        .iter()
        .any(|player| seen(&player.world, |entity| player.client.net_id(entity)) != truth)
    {
        return Err("a client differs from the server".into());
    }
    println!(
        "tick {:3}: {last_bytes:5} bytes when idle; all 3 clients equal the server's {} entities",
        server.tick(),
        truth.len()
    );
    Ok(())
}
