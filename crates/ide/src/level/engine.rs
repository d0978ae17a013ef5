//! [`Engine`]: what an engine's own build adds to a schema.

use muster_core::{
    EntityId, Error, OwnedValue, Rules, Schema, TypeInfo, TypeRegistry, TypeSchema, Value,
};
use muster_model::{Patch, remap};
use muster_syntax::{Code, Diagnostic};
use std::sync::Arc;

/// The linked types of those of a schema's components that are as the schema has them.
#[derive(Debug)]
pub struct Engine {
    schema: Arc<Schema>,
    /// By their places in the schema.
    linked: Vec<Option<&'static TypeInfo>>,
}

/// A component as its Rust type.
#[derive(Debug)]
pub struct Live {
    pub value: OwnedValue,
    /// An ECS may not take a level's ids, so the value has its references as places in this.
    targets: Vec<EntityId>,
}

impl Live {
    /// A plain value with its references as the live one has them.
    fn enter(targets: &mut Vec<EntityId>, mut value: Value) -> Value {
        remap(&mut value, |id| {
            let place = targets.iter().position(|known| *known == id).unwrap_or(targets.len());
            targets.extend((place == targets.len()).then_some(id));
            Some(EntityId::new(place as u32, 0))
        });
        value
    }

    /// The whole value, with its computed fields.
    pub fn to_value(&self) -> Value {
        let mut value = self.value.view().to_value();
        remap(&mut value, |place| self.targets.get(place.index() as usize).copied());
        value
    }

    pub fn call(&mut self, method: &str, args: &[Value]) -> Result<Value, Error> {
        let args =
            Vec::from_iter(args.iter().map(|arg| Self::enter(&mut self.targets, arg.clone())));
        self.value.view_mut().call(method, &args)
    }
}

impl Engine {
    pub(crate) fn new(schema: &Arc<Schema>, registry: Option<&'static TypeRegistry>) -> Self {
        let link = |ty: &TypeSchema| {
            let registry = registry.filter(|_| ty.is_versioned())?;
            let is_the_same = |ty: &&TypeSchema| registry.schema().find(&ty.name) == Some(*ty);
            schema.types_within(ty, |_| true).iter().all(is_the_same).then_some(())?;
            registry
                .listed()
                .iter()
                .chain(registry.records())
                .copied()
                .find(|info| info.name() == ty.name)
        };
        Self { schema: Arc::clone(schema), linked: schema.types().iter().map(link).collect() }
    }

    pub fn info(&self, component: usize) -> Option<&'static TypeInfo> {
        self.linked[component]
    }

    /// `None` if the component is not linked.
    pub fn live(&self, component: usize, value: &Value) -> Option<Result<Live, Error>> {
        let (info, mut targets) = (self.info(component)?, Vec::new());
        let settable = Patch::from_value(&self.schema, info.field_type(), value)
            .component_value(&self.schema, component);
        let made = info.create_from(&Live::enter(&mut targets, settable), Rules::Stored);
        Some(made.map(|value| Live { value, targets }))
    }

    /// What the type's conversions, setters and `validate` have against a value, each with its path.
    pub(crate) fn refusals(&self, component: usize, value: &Value) -> Vec<(String, Diagnostic)> {
        let problem = |error: &Error| {
            let path = error.path().split_once('.').map_or("", |(_, path)| path);
            (path.to_owned(), Diagnostic::new(Code::Refused, error.message()))
        };
        match self.live(component, value) {
            Some(Ok(live)) => {
                let failures = live.value.view().failed_validations().map(|error| problem(&error));
                failures.map(|(path, problem)| (path, problem.into_warning())).collect()
            }
            Some(Err(error)) => vec![problem(&error)],
            None => Vec::new(),
        }
    }
}
