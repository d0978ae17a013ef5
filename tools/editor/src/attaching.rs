//! [`Attaching`]: the page that is shown until a game first answers.

use crate::window::Waker;
use muster::{
    Diagnostic,
    egui::{CentralPanel, RichText, Ui},
    remote::__private::{Client, Follower, Look},
};
use muster_ide::editing::Folders;

pub struct Attaching {
    pub follower: Follower,
    pub folders: Folders,
    /// Why the game has not answered yet.
    reason: Option<Diagnostic>,
}

impl Attaching {
    pub fn start(client: Client, folders: Folders, waker: &Waker) -> Result<Self, Diagnostic> {
        let follower = Follower::start(client, waker.function());
        let follower =
            follower.map_err(|why| Diagnostic::error(format!("cannot start a thread: {why}")))?;
        Ok(Self { follower, folders, reason: None })
    }

    /// Returns the first look at the game, once there is one.
    pub fn page(&mut self, ui: &mut Ui) -> Option<Look> {
        match self.follower.take() {
            Some(Ok(look)) => return Some(look),
            Some(Err(why)) => self.reason = Some(why.into()),
            None => {}
        }
        CentralPanel::default().show(ui, |ui| {
            ui.vertical_centered(|ui| {
                ui.add_space(ui.available_height() * 0.3);
                ui.label(
                    RichText::new(format!(
                        "Waiting for the game at {}",
                        self.follower.client.address()
                    ))
                    .size(22.0)
                    .strong(),
                );
                ui.add_space(8.0);
                let lines = self
                    .reason
                    .iter()
                    .flat_map(|reason| [reason.message()].into_iter().chain(reason.help()));
                lines.for_each(|line| _ = ui.weak(line));
            })
        });
        None
    }
}
