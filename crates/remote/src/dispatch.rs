//! Sharing a frame's budget among the requests and the watches.

use crate::{
    http::{Caller, Reply, Task},
    json::Json,
    limits::{ANSWER_BYTES, WATCHES},
    methods::{Answer, Methods, scan::Scan, watch::Watch},
    options::Options,
    rpc::{self, Request, RpcError, code},
};
use muster_core::{Adapter, ComponentFactory};
use muster_data::Library;
use std::{
    collections::VecDeque,
    time::{Duration, Instant},
    vec,
};

/// A body, and its answer so far.
struct Job<A: Adapter> {
    caller: Caller,
    requests: vec::IntoIter<Request>,
    is_batch: bool,
    is_started: bool,
    out: Vec<u8>,
    /// The request that is being answered an entity at a time: its id, and where its answer starts.
    scan: Option<(Scan<A>, Option<Json>, usize)>,
}

struct Watcher<A: Adapter> {
    caller: Caller,
    id: Option<Json>,
    watch: Watch<A>,
    /// An event that the client has no room for yet.
    unsent: Option<Reply>,
}

pub struct Dispatcher<A: Adapter> {
    methods: Methods<A>,
    budget: Duration,
    /// Both go round, so that what was not reached in one frame is the first in the next.
    jobs: VecDeque<Job<A>>,
    watchers: VecDeque<Watcher<A>>,
}

impl<A: Adapter> Dispatcher<A> {
    pub fn new(factory: &ComponentFactory<A>, options: &Options) -> Self {
        let (jobs, watchers) = Default::default();
        Self { methods: Methods::new(factory, options), budget: options.budget, jobs, watchers }
    }

    pub fn take(&mut self, Task { body, caller }: Task) {
        let (requests, is_batch) = (body.requests.into_iter(), body.is_batch);
        let out = Vec::from_iter(is_batch.then_some(b'['));
        self.jobs.push_back(Job { caller, requests, is_batch, is_started: false, out, scan: None });
    }

    pub fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    /// Each frame takes at least one step of a job and looks at one watch, however small the budget is.
    pub fn run(&mut self, world: &mut A::World, archetypes: Option<&Library>) {
        if self.jobs.is_empty() && self.watchers.is_empty() {
            return;
        }
        let (start, budget) = (Instant::now(), self.budget);
        let for_jobs = if self.watchers.is_empty() { budget } else { budget / 2 };
        let has_time = || start.elapsed() < for_jobs;
        while let Some(mut job) = self.jobs.pop_front() {
            let is_wanted =
                std::mem::replace(&mut job.is_started, true) || job.caller.ticket.take();
            if is_wanted && let Some(unfinished) = self.advance(job, world, archetypes, &has_time) {
                self.jobs.push_back(unfinished);
            }
            if !has_time() {
                break;
            }
        }
        for _ in 0..self.watchers.len() {
            let lasting = self.watchers.pop_front().and_then(|watcher| self.tell(watcher, world));
            self.watchers.extend(lasting);
            if start.elapsed() >= budget {
                break;
            }
        }
    }

    /// Takes one step: a request, or as much of a scan as there is time for. Returns the job unless it is done.
    fn advance(
        &mut self,
        mut job: Job<A>,
        world: &mut A::World,
        archetypes: Option<&Library>,
        has_time: &dyn Fn() -> bool,
    ) -> Option<Job<A>> {
        if job.scan.is_none()
            && let Some(Request { id, call }) = job.requests.next()
        {
            job.out.extend((job.is_batch && job.out.len() > 1).then_some(b','));
            let is_watch = call.as_ref().is_ok_and(|call| call.is_watch());
            let outcome = call.and_then(|call| match is_watch {
                true if job.is_batch => {
                    Err(RpcError::new(code::BAD_REQUEST, "a watch cannot be in a batch"))
                }
                _ if job.out.len() > ANSWER_BYTES => Err(too_large()),
                _ => self.methods.call(world, archetypes, call),
            });
            match outcome {
                Ok(Answer::Value(result)) => {
                    let answer = Some(rpc::answer(id.as_ref(), &Ok(result)))
                        .filter(|answer| answer.len() <= ANSWER_BYTES);
                    job.out.extend(
                        answer.unwrap_or_else(|| rpc::answer(id.as_ref(), &Err(too_large()))),
                    );
                }
                Ok(Answer::Scan(scan)) => {
                    let start = job.out.len();
                    rpc::begin_answer(&mut job.out, id.as_ref(), "result");
                    job.scan = Some((scan, id, start));
                }
                Ok(Answer::Watch(watch)) => return self.start_watch(job.caller, id, Ok(watch)),
                Err(error) if is_watch && !job.is_batch => {
                    return self.start_watch(job.caller, id, Err(error));
                }
                Err(error) => job.out.extend(rpc::answer(id.as_ref(), &Err(error))),
            }
        }
        if let Some((scan, id, start)) = &mut job.scan {
            loop {
                if !scan.write_next(&self.methods, world, &mut job.out) {
                    job.out.push(b'}');
                    break;
                } else if job.out.len() > ANSWER_BYTES {
                    job.out.truncate(*start);
                    job.out.extend(rpc::answer(id.as_ref(), &Err(too_large())));
                    break;
                } else if !has_time() {
                    return Some(job);
                }
            }
            job.scan = None;
        }
        if job.requests.len() > 0 {
            return Some(job);
        }
        job.out.extend(job.is_batch.then_some(b']'));
        let _ = job.caller.replies.try_send(Reply::Whole(job.out));
        None
    }

    /// As in Bevy, an error is an event of the stream.
    fn start_watch(
        &mut self,
        caller: Caller,
        id: Option<Json>,
        watch: Result<Watch<A>, RpcError>,
    ) -> Option<Job<A>> {
        self.watchers.retain(|watcher| !watcher.caller.ticket.is_other_side_gone());
        let _ = caller.replies.try_send(Reply::Stream);
        let too_many = || {
            RpcError::new(
                code::LIMIT,
                format!("the game has {WATCHES} watches, which is the limit"),
            )
        };
        match watch
            .and_then(|watch| (self.watchers.len() < WATCHES).then_some(watch).ok_or_else(too_many))
        {
            Ok(watch) => self.watchers.push_back(Watcher { caller, id, watch, unsent: None }),
            Err(error) => {
                _ = caller.replies.try_send(Reply::Event(rpc::answer(id.as_ref(), &Err(error))))
            }
        }
        None
    }

    /// Returns the watcher unless it has ended.
    fn tell(&self, mut watcher: Watcher<A>, world: &A::World) -> Option<Watcher<A>> {
        if watcher.caller.ticket.is_other_side_gone() {
            return None;
        }
        let news = || {
            let outcome = watcher.watch.news(&self.methods, world).transpose()?;
            Some(Reply::Event(rpc::answer(watcher.id.as_ref(), &outcome)))
        };
        if let Some(event) = watcher.unsent.take().or_else(news)
            && let Err(std::sync::mpsc::TrySendError::Full(event)) =
                watcher.caller.replies.try_send(event)
        {
            watcher.unsent = Some(event);
        }
        (watcher.unsent.is_some() || !watcher.watch.has_ended).then_some(watcher)
    }
}

fn too_large() -> RpcError {
    let message =
        format!("an answer has at most {ANSWER_BYTES} bytes; ask for fewer entities or components");
    RpcError::new(code::LIMIT, message)
}
