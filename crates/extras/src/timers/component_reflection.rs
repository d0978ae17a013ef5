use bevy_time::{Stopwatch, Timer, TimerMode};
use muster::prelude::*;
use std::time::Duration;

reflect_type!(Timer as Timer, value, stored_as(TimerState, to = TimerState::of, from = TimerState::into_timer));
reflect_type!(Stopwatch as Stopwatch, value, stored_as(StopwatchState, to = StopwatchState::of, from = StopwatchState::into_stopwatch));
reflect_type!(TimerMode as TimerMode, value, {
    reflect_variant!(Once);
    reflect_variant!(Repeating);
});
reflect_type!(TimerState, value, {
    reflect_field!(duration);
    reflect_field!(mode);
    reflect_field!(elapsed);
    reflect_field!(is_paused);
    reflect_field!(is_finished);
    reflect_field!(times_finished_this_tick);
});
reflect_type!(StopwatchState, value, {
    reflect_field!(elapsed);
    reflect_field!(is_paused);
});

register_components! {
    /// `Timer` and `Stopwatch`, as fields. It has no component.
    pub struct Timers {}
    left_out = [InspectorPanel, InspectorPlugin];
}

/// All that a `Timer` keeps in its private fields.
#[derive(Clone, Default)]
struct TimerState {
    duration: Duration,
    mode: TimerMode,
    elapsed: Duration,
    is_paused: bool,
    is_finished: bool,
    times_finished_this_tick: u32,
}

impl TimerState {
    fn of(timer: &Timer) -> Self {
        Self {
            duration: timer.duration(),
            mode: timer.mode(),
            elapsed: timer.elapsed(),
            is_paused: timer.is_paused(),
            is_finished: timer.is_finished(),
            times_finished_this_tick: timer.times_finished_this_tick(),
        }
    }

    fn into_timer(self) -> Result<Timer, std::convert::Infallible> {
        // Only a tick finishes a timer, so a short one is ticked, and then given its real times.
        let step = Duration::from_nanos(1);
        let mut timer = Timer::new(step, self.mode);
        if self.is_finished {
            timer.tick(step * self.times_finished_this_tick.max(1));
            if self.times_finished_this_tick == 0 {
                timer.tick(Duration::ZERO);
            }
        }
        timer.set_duration(self.duration);
        timer.set_elapsed(self.elapsed);
        if self.is_paused {
            timer.pause();
        }
        Ok(timer)
    }
}

#[derive(Clone, Default)]
struct StopwatchState {
    elapsed: Duration,
    is_paused: bool,
}

impl StopwatchState {
    fn of(stopwatch: &Stopwatch) -> Self {
        Self { elapsed: stopwatch.elapsed(), is_paused: stopwatch.is_paused() }
    }

    fn into_stopwatch(self) -> Result<Stopwatch, std::convert::Infallible> {
        let mut stopwatch = Stopwatch::new();
        stopwatch.set_elapsed(self.elapsed);
        if self.is_paused {
            stopwatch.pause();
        }
        Ok(stopwatch)
    }
}
