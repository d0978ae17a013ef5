//! Accepting connections, and giving each a thread.

use super::{
    Refusal, Task,
    connection::{Connection, UNAVAILABLE, send_refusal},
};
use crate::{limits::CONNECTIONS, options::Options};
use std::{
    collections::VecDeque,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc::Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// An inspector opens a connection for each entity at once. So while others are ending, one too many waits this long
/// for a place.
const PATIENCE: Duration = Duration::from_millis(500);
/// How many refused sockets stay open, so that their clients can read why.
const LINGERING: usize = 16;

struct Shared {
    options: Options,
    tasks: Sender<Task>,
    state: Mutex<State>,
    has_room: Condvar,
}

struct State {
    open: Vec<Arc<TcpStream>>,
    /// When a connection last began or ended.
    last_change: Instant,
    is_stopping: bool,
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A connection's place among the open ones, which it gives up when dropped.
struct Place(Arc<Shared>, Arc<TcpStream>);

impl Drop for Place {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.open.retain(|other| !Arc::ptr_eq(other, &self.1));
        state.last_change = Instant::now();
        self.0.has_room.notify_all();
    }
}

/// Dropping it closes every connection, and frees the port.
pub struct Listener {
    pub address: SocketAddr,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Listener {
    pub fn start(options: Options, tasks: Sender<Task>) -> io::Result<Self> {
        let socket = TcpListener::bind(options.address)?;
        let state = State { open: Vec::new(), last_change: Instant::now(), is_stopping: false };
        let shared =
            Arc::new(Shared { options, tasks, state: state.into(), has_room: Condvar::new() });
        let (address, theirs) = (socket.local_addr()?, Arc::clone(&shared));
        let thread = new_thread().spawn(move || accept(&socket, &theirs))?;
        Ok(Self { address, shared, thread: Some(thread) })
    }
}

fn new_thread() -> thread::Builder {
    thread::Builder::new().name("muster-remote".into())
}

fn accept(socket: &TcpListener, shared: &Arc<Shared>) {
    let mut refused = VecDeque::new();
    loop {
        let accepted = socket.accept();
        let state = shared.state();
        let patience = PATIENCE.saturating_sub(state.last_change.elapsed());
        let is_full = |state: &mut State| state.open.len() >= CONNECTIONS && !state.is_stopping;
        let waited = shared.has_room.wait_timeout_while(state, patience, is_full);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
        match accepted {
            _ if state.is_stopping => return,
            // The process may be out of file descriptors for a moment.
            Err(_) => {
                drop(state);
                thread::sleep(Duration::from_millis(20));
            }
            Ok((stream, _)) if is_full(&mut state) => {
                drop(state);
                let message =
                    format!("the game has {CONNECTIONS} connections open, which is the limit");
                let refusal = Refusal::new(UNAVAILABLE, message);
                let _ =
                    stream.set_nonblocking(true).and_then(|()| send_refusal(&stream, "", &refusal));
                refused.push_front(stream);
                refused.truncate(LINGERING);
            }
            Ok((stream, _)) => {
                let place = Place(Arc::clone(shared), Arc::new(stream));
                state.open.push(Arc::clone(&place.1));
                state.last_change = Instant::now();
                drop(state);
                let _ = new_thread().spawn(move || serve(&place));
            }
        }
    }
}

fn serve(Place(shared, stream): &Place) {
    let is_crowded = || shared.state().open.len() > CONNECTIONS / 2;
    // An error means that the client is gone, so there is nobody to tell.
    let _ = Connection::new(stream, &shared.options).serve(&shared.tasks, is_crowded);
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut state = self.shared.state();
        state.is_stopping = true;
        state.open.iter().for_each(|stream| _ = stream.shutdown(Shutdown::Both));
        drop(state);
        self.shared.has_room.notify_all();
        // Only a connection wakes a thread that waits in `accept`.
        let own: IpAddr = match self.address.ip() {
            IpAddr::V4(any) if any.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(any) if any.is_unspecified() => Ipv6Addr::LOCALHOST.into(),
            own => own,
        };
        if TcpStream::connect_timeout(&(own, self.address.port()).into(), PATIENCE).is_ok() {
            let _ = self.thread.take().map(JoinHandle::join);
        }
    }
}
