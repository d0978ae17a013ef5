//! [`Protocol`]: what a server and its clients must agree on.

use crate::layout::{self, Component};
use foldhash::HashMap;
use muster_codec::instantiate;
use muster_core::{Adapter, ComponentFactory, EntityId, Error, OwnedValue, Schema, Value};
use muster_data::{Archetype, Diagnostics, Library};
use muster_model::each_entity;
use std::{fmt, sync::Arc};

/// The components, archetypes and sizes of a game's connections. Each end makes its own, and the
/// handshake compares them. Clones share everything.
pub struct Protocol<A: Adapter> {
    pub(crate) factory: ComponentFactory<A>,
    pub(crate) catalogue: Arc<Catalogue>,
    pub(crate) sizes: Sizes,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    pub packet: usize,
    pub packets_per_tick: usize,
    pub entity: usize,
}

pub(crate) struct Catalogue {
    pub schema: Schema,
    pub components: Vec<Component>,
    /// For each place in the registry, the place in `components`.
    pub on_wire: Vec<usize>,
    /// Each entity of each archetype, by the archetype's name and then in its own order.
    pub origins: Vec<Origin>,
    /// By the archetype's name, and then the entity's path.
    pub origin_of: HashMap<String, HashMap<String, usize>>,
    /// The records, each with its kind before its name. They are only compared.
    pub records: Vec<(String, Arc<Archetype>)>,
}

/// One entity of an archetype, which both ends can make.
pub(crate) struct Origin {
    pub archetype: Arc<Archetype>,
    pub index: usize,
    /// By their place on the wire. A reference in them is a place in the archetype.
    pub components: Vec<(usize, OwnedValue)>,
    /// The component, part and value of each field that is not replicated and has such a reference.
    pub references: Vec<(usize, usize, Value)>,
    /// The places that those refer to, in order.
    pub targets: Vec<EntityId>,
}

impl<A: Adapter> Protocol<A> {
    /// The protocol for these components and archetypes. A game with no archetypes passes `None`.
    ///
    /// It fails if an archetype has an error, or if a field is marked `replicated` where it could
    /// not be sent.
    pub fn new(
        factory: &ComponentFactory<A>,
        archetypes: Option<&Library>,
    ) -> Result<Self, Diagnostics> {
        let components = layout::components(factory.registry())?;
        let mut on_wire = vec![0; components.len()];
        components.iter().enumerate().for_each(|(id, component)| on_wire[component.index] = id);
        let schema = layout::wire_schema(factory.registry().schema());
        let (origins, origin_of, records) = Default::default();
        let mut catalogue = Catalogue { schema, components, on_wire, origins, origin_of, records };
        if let Some(library) = archetypes {
            let mut names: Vec<_> = library.names().collect();
            names.sort_unstable();
            for name in names {
                catalogue.add(&library.get(name)?)?;
            }
            for record in library.listed().filter(|one| one.kind.is_some() && !one.is_abstract) {
                catalogue.records.push((record.key.into(), library.get(record.key)?));
            }
        }
        let sizes = Sizes { packet: 1200, packets_per_tick: 64, entity: 4 << 20 };
        Ok(Self { factory: factory.clone(), catalogue: Arc::new(catalogue), sizes })
    }

    /// The most bytes in a packet, either way: 1,200 unless set, and at least 64.
    #[must_use]
    pub fn packet_size(mut self, bytes: usize) -> Self {
        self.sizes.packet = bytes.max(64);
        self
    }

    /// The most packets that one client is sent in a tick: 64 unless set, and at least 2. What does
    /// not fit waits, and entities take turns.
    #[must_use]
    pub fn packets_per_tick(mut self, packets: usize) -> Self {
        self.sizes.packets_per_tick = packets.max(2);
        self
    }

    /// The most bytes of replicated fields on one entity: 4 MiB unless set. It also bounds what a
    /// client holds of entities that are too large for one packet.
    #[must_use]
    pub fn entity_size(mut self, bytes: usize) -> Self {
        self.sizes.entity = bytes;
        self
    }
}

impl Catalogue {
    fn add(&mut self, archetype: &Arc<Archetype>) -> Result<(), Error> {
        for (index, entity) in archetype.entities().iter().enumerate() {
            let (mut components, mut references, mut targets) =
                (Vec::new(), Vec::new(), Vec::new());
            for (name, value) in &entity.components {
                let names = || self.components.iter().map(|known| known.info.name());
                let id = names().position(|known| known == name);
                let id = id.ok_or_else(|| Error::unknown("component", name, names()))?;
                let (component, layout) =
                    (instantiate(self.components[id].info, value)?, &self.components[id]);
                for (part, silent) in layout.parts.iter().enumerate().skip(layout.replicated) {
                    let (value, before) =
                        (component.view().get_value(&silent.path)?, targets.len());
                    each_entity(&value, &mut |place| targets.push(place));
                    references.extend((targets.len() > before).then_some((id, part, value)));
                }
                components.push((id, component));
            }
            components.sort_by_key(|component| component.0);
            targets.sort_unstable();
            targets.dedup();
            let paths = self.origin_of.entry(archetype.name().into()).or_default();
            paths.insert(entity.path.clone(), self.origins.len());
            let archetype = Arc::clone(archetype);
            self.origins.push(Origin { archetype, index, components, references, targets });
        }
        Ok(())
    }
}

impl<A: Adapter> Clone for Protocol<A> {
    fn clone(&self) -> Self {
        Self { factory: self.factory.clone(), catalogue: Arc::clone(&self.catalogue), ..*self }
    }
}

impl<A: Adapter> fmt::Debug for Protocol<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Protocol").field(&self.factory).field(&self.sizes).finish()
    }
}
