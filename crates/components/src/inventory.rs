//! Items that an entity carries.

use std::collections::BTreeMap;

/// What the entity carries and wears.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Inventory {
    pub items: Vec<ItemStack>,
    pub equipped: BTreeMap<EquipmentSlot, String>,
    pub capacity: f32,
}

impl Default for Inventory {
    fn default() -> Self {
        Self { items: Vec::new(), equipped: BTreeMap::new(), capacity: 30.0 }
    }
}

impl Inventory {
    /// How many of an item it carries.
    pub fn count(&self, id: &str) -> u32 {
        self.items
            .iter()
            .filter(|stack| stack.id == id)
            .fold(0, |sum, stack| sum.saturating_add(stack.count))
    }

    /// Adds to the item's stack, or starts one, and returns the size of that stack.
    pub fn add(&mut self, id: &str, count: u32) -> Result<u32, String> {
        let stack = self.items.iter_mut().find(|stack| stack.id == id);
        let total = count.saturating_add(stack.as_ref().map_or(0, |stack| stack.count));
        match stack {
            _ if !(1..=ItemStack::MOST).contains(&total) => {
                return Err(format!("a stack holds 1 to {}, not {total}", ItemStack::MOST));
            }
            Some(stack) => stack.count = total,
            None => self.items.push(ItemStack { id: id.into(), count }),
        }
        Ok(total)
    }
}

/// Some number of one item.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ItemStack {
    pub id: String,
    pub count: u32,
}

impl ItemStack {
    /// The size of a full stack.
    pub const MOST: u32 = 9999;
}

/// Where an item is worn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EquipmentSlot {
    Head,
    Body,
    MainHand,
    OffHand,
}
