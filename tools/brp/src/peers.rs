//! The three servers, each on a port of its own, and one plain client for all of them.

use crate::component_reflection::{Components, register_with_bevy};
use bevy_app::{App, TaskPoolPlugin};
use bevy_remote::{RemotePlugin, http::RemoteHttpPlugin};
use muster::{
    Adapter, ListFor,
    remote::{Options, Server},
};
use serde_json::Value as Json;
use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    thread,
    time::{Duration, Instant},
};

pub struct Peer {
    pub name: &'static str,
    port: u16,
    frame: Box<dyn FnMut()>,
}

pub struct Exchange {
    pub response: Vec<u8>,
    /// From the request's first byte to the response's last.
    pub round_trip: Duration,
    /// How long each frame took meanwhile.
    pub frames: Vec<Duration>,
}

impl Peer {
    pub fn bevy(fill: impl FnOnce(&mut bevy_ecs::world::World)) -> Self {
        let port =
            TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr()).unwrap().port();
        let mut app = App::new();
        app.add_plugins((
            TaskPoolPlugin::default(),
            RemotePlugin::default(),
            RemoteHttpPlugin::default().with_port(port),
        ));
        register_with_bevy(&mut app);
        fill(app.world_mut());
        app.finish();
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            app.update();
        }
        Self { name: "bevy_remote", port, frame: Box::new(move || app.update()) }
    }

    pub fn muster<A: Adapter>(name: &'static str, mut world: A::World) -> Self
    where
        Components: ListFor<A>,
    {
        let mut server =
            Server::start(&Components::factory::<A>(), Options::default().port(0)).unwrap();
        Self {
            name,
            port: server.address().port(),
            frame: Box::new(move || server.serve(&mut world, None)),
        }
    }

    pub fn frame(&mut self) -> Duration {
        let start = Instant::now();
        (self.frame)();
        start.elapsed()
    }

    pub fn send(&self, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let head = format!(
            "POST / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all((head + body).as_bytes()).map(|()| stream).unwrap()
    }

    /// Frames follow each other with a short pause, which leaves a core to the other threads.
    pub fn exchange(&mut self, body: &str) -> Exchange {
        let (start, mut stream, mut frames) = (Instant::now(), self.send(body), Vec::new());
        let reader = thread::spawn(move || {
            let mut response = Vec::new();
            stream.read_to_end(&mut response).map(|_| (response, start.elapsed())).unwrap()
        });
        while !reader.is_finished() {
            frames.push(self.frame());
            thread::sleep(Duration::from_micros(100));
        }
        let (response, round_trip) = reader.join().unwrap();
        Exchange { response, round_trip, frames }
    }

    pub fn answer(&mut self, body: &str) -> Json {
        self.exchange(body).body()
    }

    /// The events that a watch has after some more frames.
    pub fn events(&mut self, watch: &mut TcpStream) -> Vec<Json> {
        for _ in 0..4 {
            self.frame();
            thread::sleep(Duration::from_millis(10));
        }
        let mut text = String::new();
        watch.set_nonblocking(true).unwrap();
        let _ = watch.read_to_string(&mut text);
        text.lines()
            .filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
            .collect()
    }
}

impl Exchange {
    /// Bevy sends it as one chunk, and Muster whole. It has no line break of its own.
    pub fn body(&self) -> Json {
        let (head, body) =
            std::str::from_utf8(&self.response).unwrap().split_once("\r\n\r\n").unwrap();
        serde_json::from_str(body.lines().nth(usize::from(head.contains("chunked"))).unwrap())
            .unwrap()
    }
}
