//! Reflected methods: their arguments, a button, and the last result.

use super::{
    blank::{blank, settable},
    egui,
    form::{Form, FormField},
};
use egui::{CollapsingHeader, Id, Ui};
use muster_core::{FieldType, MethodInfo, ParamInfo, Schema, TypeInfo, Value};
use std::fmt::Display;

/// What is shown of a method, which may be one of another process.
#[allow(missing_docs, reason = "the names say it")]
pub struct Method<'a> {
    pub name: &'a str,
    pub display_name: &'a str,
    pub tooltip: Option<&'a str>,
    pub category: Option<&'a str>,
    pub signature: &'a dyn Display,
    /// Each with its type, and a schema that has that.
    pub params: Vec<(&'a str, &'a FieldType, &'a Schema)>,
}

impl Method<'static> {
    /// Those of a linked type.
    pub fn all_of(info: &'static TypeInfo) -> Vec<Self> {
        let param = |param: &ParamInfo| {
            (param.name(), param.type_info().field_type(), param.type_info().schema())
        };
        let describe = |method: &'static MethodInfo| Self {
            name: method.name(),
            display_name: method.display_name(),
            tooltip: method.tooltip(),
            category: method.category(),
            signature: method,
            params: method.params().iter().map(param).collect(),
        };
        info.methods().iter().map(describe).collect()
    }
}

/// A call that the user asked for, and where [`show_result`] is to put what it returns.
pub struct Call {
    pub method: String,
    pub args: Vec<Value>,
    pub result: Id,
}

pub fn show_result(ui: &Ui, at: Id, result: Option<&Value>) {
    let text = result.filter(|result| **result != Value::EMPTY).map(|result| format!("= {result}"));
    ui.data_mut(|data| data.insert_temp(at, text));
}

/// A closed section for each category.
pub fn methods<'a>(form: &Form<'_>, ui: &mut Ui, all: &[Method<'a>]) -> Option<Call> {
    let (mut sections, mut call) = (Vec::new(), None);
    let section = |method: &Method<'a>| method.category.unwrap_or("Methods");
    for title in all.iter().map(section) {
        sections.extend((!sections.contains(&title)).then_some(title));
    }
    for title in sections {
        CollapsingHeader::new(title).id_salt(("methods", title)).show(ui, |ui| {
            for one in all.iter().filter(|one| section(one) == title) {
                call = ui.push_id(one.name, |ui| method(form, ui, one)).inner.or(call.take());
            }
        });
    }
    call
}

fn method(form: &Form<'_>, ui: &mut Ui, method: &Method<'_>) -> Option<Call> {
    let argument = |&(param, ty, schema): &(&str, &FieldType, &Schema)| {
        let id = ui.make_persistent_id(param);
        let mut value =
            ui.data(|data| data.get_temp(id)).unwrap_or_else(|| blank(schema, ty, None));
        let name = format!("{} {}", method.display_name, param);
        let slot = FormField { name, ..FormField::new(ty, param) };
        Form { schema, ..*form }.detached(ui, &slot, &mut value, &mut |_| None);
        ui.data_mut(|data| data.insert_temp(id, value.clone()));
        settable(schema, ty, &mut value);
        value
    };
    let args = method.params.iter().map(argument).collect();
    let result = ui.make_persistent_id("the result");
    let clicked = ui.horizontal(|ui| {
        let signature = method.signature;
        let help =
            method.tooltip.map_or(signature.to_string(), |tip| format!("{tip}\n{signature}"));
        let clicked = ui.button(method.display_name).on_hover_text(help).clicked();
        let last = ui.data(|data| data.get_temp::<Option<String>>(result)).flatten();
        last.into_iter().for_each(|text| _ = ui.add(egui::Label::new(text).truncate()));
        clicked
    });
    clicked.inner.then(|| Call { method: method.name.into(), args, result })
}
