use crate::{Sprite, Transform};
use muster::prelude::*;

reflect_type!(Transform, {
    reflect_field!(position, replicated);
});
reflect_type!(Sprite, {
    reflect_field!(image, asset_path);
    reflect_field!(texture_handle, skip);
});

register_components! {
    pub struct EngineComponents {
        core: [Transform, Sprite],
    }
}
