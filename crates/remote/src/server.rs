//! [`Server`].

use crate::{
    dispatch::Dispatcher,
    http::{
        Caller, Reply, Task, Ticket,
        access::check_origin_and_host,
        listener::Listener,
        message::{RequestHead, read_body},
    },
    limits::BODY_BYTES,
    options::Options,
    rpc::{self, Body},
};
use muster_core::{Adapter, ComponentFactory};
use muster_data::Library;
use muster_syntax::{Code, Diagnostic};
use std::{
    fmt,
    io::ErrorKind,
    net::SocketAddr,
    sync::{
        Mutex, PoisonError,
        mpsc::{Receiver, channel, sync_channel},
    },
    time::Duration,
};

/// Serves one world to the clients of the Bevy Remote Protocol. Dropping it stops that.
///
/// ```
/// # use muster::{Hecs, hecs::World, prelude::*};
/// # use muster_components::Components;
/// use muster::remote::{Options, Server};
///
/// let (factory, mut world) = (Components::factory::<Hecs>(), World::new());
/// let mut server = Server::start(&factory, Options::default().port(0))?;
/// assert!(server.address().ip().is_loopback());
/// // At the end of each frame:
/// server.serve(&mut world, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server<A: Adapter> {
    listener: Listener,
    /// The mutex is never locked. It lets an ECS keep the server among what its threads share.
    tasks: Mutex<Receiver<Task>>,
    dispatcher: Dispatcher<A>,
}

impl<A: Adapter> Server<A> {
    /// Starts listening. It fails if the port is taken, or if other machines could connect and there is no token.
    pub fn start(factory: &ComponentFactory<A>, options: Options) -> Result<Self, Diagnostic> {
        options.check()?;
        let (sender, tasks) = channel();
        let listener = Listener::start(options.clone(), sender).map_err(|why| {
            let problem =
                Diagnostic::new(Code::Io, format!("cannot listen on {}: {why}", options.address));
            match why.kind() {
                ErrorKind::AddrInUse => problem
                    .with_help("another game may be running; stop it, or choose another port"),
                _ => problem,
            }
        })?;
        let dispatcher =
            Dispatcher::new(factory, &Options { address: listener.address, ..options });
        Ok(Self { listener, tasks: tasks.into(), dispatcher })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// Answers the requests that wait, and tells the watches what has changed. Call it once a frame, with the same world.
    /// What does not fit into the [`budget`](Options::budget) goes on in the next frame.
    ///
    /// With the `archetypes`, clients can spawn those, and learn the file and the line that a value came from.
    pub fn serve(&mut self, world: &mut A::World, archetypes: Option<&Library>) {
        let tasks = self.tasks.get_mut().unwrap_or_else(PoisonError::into_inner);
        tasks.try_iter().for_each(|task| self.dispatcher.take(task));
        self.dispatcher.run(world, archetypes);
    }

    /// For a program that has no frames: returns when there is something to serve, or after `most`.
    #[doc(hidden)]
    pub fn wait(&mut self, most: Duration) {
        let tasks = self.tasks.get_mut().unwrap_or_else(PoisonError::into_inner);
        if !self.dispatcher.is_busy()
            && let Ok(task) = tasks.recv_timeout(most)
        {
            self.dispatcher.take(task);
        }
    }
}

impl<A: Adapter> fmt::Debug for Server<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Server").field(&self.address()).finish()
    }
}

/// For the fuzzer: reads `bytes` as a connection would, and reports the first answer to each request, with the world after it.
pub fn answer_without_socket<A: Adapter>(
    factory: &ComponentFactory<A>,
    (world, archetypes): (&mut A::World, &Library),
    mut bytes: &[u8],
    mut report: impl FnMut(&[u8], &A::World),
) {
    let options = Options::default();
    let mut dispatcher = Dispatcher::new(factory, &options);
    let mut next_body = || {
        let head = RequestHead::read(&mut bytes)?;
        check_origin_and_host(&options, &head, options.address.ip())?;
        read_body(&mut bytes, head.headers.framing(BODY_BYTES)?, BODY_BYTES)
    };
    let mut watchers = Vec::new();
    while let Ok(body) = next_body() {
        let ((replies, answers), ticket) = (sync_channel(2), Ticket::default());
        match Body::parse(body) {
            Ok(body) => {
                dispatcher.take(Task { body, caller: Caller { replies, ticket: ticket.clone() } })
            }
            Err(error) => report(&rpc::answer(None, &Err(error)), world),
        }
        while dispatcher.is_busy() {
            dispatcher.run(world, Some(archetypes));
        }
        if let Ok(Reply::Whole(answer)) = answers.try_recv() {
            report(&answer, world);
        }
        watchers.push((answers, ticket));
    }
}
