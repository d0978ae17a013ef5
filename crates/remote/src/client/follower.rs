//! [`Follower`]: a thread that keeps looking at a running game.

use super::{
    Client, ClientError,
    live::{GameSchema, LiveWorld},
};
use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

/// The least time between two looks, and the time between two attempts to reach a game that is not there.
const PAUSES: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(250)];

/// The game at one moment.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Look {
    pub types: Arc<GameSchema>,
    pub world: LiveWorld,
    /// How many edits had been [counted](Follower::count_edit) when it began. It may be from before the later ones.
    pub edits: u64,
}

#[derive(Debug, Default)]
struct Shared {
    latest: Mutex<Option<Result<Look, ClientError>>>,
    edits: AtomicU64,
    /// The microseconds that it took to show the last look.
    cost: AtomicU64,
}

impl Shared {
    fn latest(&self) -> MutexGuard<'_, Option<Result<Look, ClientError>>> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It waits for a game that is not there yet, or not any more. Its thread ends soon after it is dropped.
#[derive(Debug)]
pub struct Follower {
    /// The client that it looks through.
    pub client: Client,
    shared: Arc<Shared>,
}

impl Follower {
    /// `wake` is called on the other thread whenever there is something to [`take`](Self::take).
    pub fn start(client: Client, wake: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        let follower = Self { client: client.clone(), shared: Arc::default() };
        let shared = Arc::clone(&follower.shared);
        thread::Builder::new()
            .name("muster-follower".into())
            .spawn(move || follow(&client, &shared, &wake))?;
        Ok(follower)
    }

    /// The latest look, or why there is none, if that has changed since the last call.
    pub fn take(&self) -> Option<Result<Look, ClientError>> {
        self.shared.latest().take()
    }

    /// For after each edit that the game has made. Returns how many there have been.
    pub fn count_edit(&self) -> u64 {
        self.shared.edits.fetch_add(1, Ordering::AcqRel) + 1
    }

    /// Says how long showing a look took. A large world is looked at less often, so that the game and the window both
    /// have most of their time.
    pub fn report_cost(&self, cost: Duration) {
        self.shared.cost.store(cost.as_micros() as u64, Ordering::Relaxed);
    }
}

fn look(client: &Client, last: Option<&Look>, edits: u64) -> Result<Look, ClientError> {
    if let Some(last) = last
        && let Ok(world) = client.world(&last.types.schema, None, &last.world)
        && world.run == last.types.run
    {
        return Ok(Look { types: Arc::clone(&last.types), world, edits });
    }
    let types = Arc::new(client.schema()?);
    let world = client.world(&types.schema, None, &LiveWorld::default())?;
    match world.run == types.run {
        true => Ok(Look { types, world, edits }),
        false => Err(client.no_answer("it has just been restarted")),
    }
}

fn follow(client: &Client, shared: &Arc<Shared>, wake: &dyn Fn()) {
    let mut last = None;
    while Arc::strong_count(shared) > 1 {
        let start = Instant::now();
        let now = look(
            client,
            last.as_ref().and_then(|last: &Result<Look, _>| last.as_ref().ok()),
            shared.edits.load(Ordering::Acquire),
        );
        let is_news = match (&last, &now) {
            (Some(Ok(last)), Ok(now)) => last.edits != now.edits || !now.world.is_same(&last.world),
            (Some(Err(last)), Err(now)) => last != now,
            _ => true,
        };
        if is_news {
            *shared.latest() = Some(now.clone());
            wake();
        }
        let spent = start.elapsed() + Duration::from_micros(shared.cost.swap(0, Ordering::Relaxed));
        thread::sleep(if now.is_ok() {
            (2 * spent).clamp(PAUSES[0], 8 * PAUSES[1])
        } else {
            PAUSES[1]
        });
        last = Some(now);
    }
}
