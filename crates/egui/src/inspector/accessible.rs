//! Names of widgets, for screen readers and for tests.

use super::egui::Response;

/// Not every version of egui has a call for this.
pub trait Accessible {
    fn accessible_as(self, name: impl Into<String>) -> Self;
}

impl Accessible for Response {
    fn accessible_as(self, name: impl Into<String>) -> Self {
        self.ctx.accesskit_node_builder(self.id, |node| node.set_label(name.into()));
        self
    }
}
