//! Reflected methods: their arguments, a button, and the last result.

use super::{
    blank::{blank, settable},
    egui,
    form::{Form, FormField},
};
use egui::{CollapsingHeader, Id, Ui};
use muster_core::{MethodInfo, TypeInfo, Value};

/// A call that the user asked for, and where [`show_result`] is to put what it returns.
pub struct Call {
    pub method: &'static str,
    pub args: Vec<Value>,
    pub result: Id,
}

pub fn show_result(ui: &Ui, at: Id, result: Option<&Value>) {
    let text = result.filter(|result| **result != Value::EMPTY).map(|result| format!("= {result}"));
    ui.data_mut(|data| data.insert_temp(at, text));
}

/// A closed section for each category.
pub fn methods(form: &Form<'_>, ui: &mut Ui, info: &'static TypeInfo) -> Option<Call> {
    let (mut sections, mut call) = (Vec::new(), None);
    let section = |method: &MethodInfo| method.category().unwrap_or("Methods");
    for title in info.methods().iter().map(section) {
        sections.extend((!sections.contains(&title)).then_some(title));
    }
    for title in sections {
        CollapsingHeader::new(title).id_salt(("methods", title)).show(ui, |ui| {
            for one in info.methods().iter().filter(|one| section(one) == title) {
                call = ui.push_id(one.name(), |ui| method(form, ui, one)).inner.or(call.take());
            }
        });
    }
    call
}

fn method(form: &Form<'_>, ui: &mut Ui, method: &'static MethodInfo) -> Option<Call> {
    let argument = |param: &muster_core::ParamInfo| {
        let (info, id) = (param.type_info(), ui.make_persistent_id(param.name()));
        let (schema, ty) = (info.schema(), info.field_type());
        let mut value =
            ui.data(|data| data.get_temp(id)).unwrap_or_else(|| blank(schema, ty, None));
        let name = format!("{} {}", method.display_name(), param.name());
        let slot = FormField { name, ..FormField::new(ty, param.name()) };
        Form { schema, ..*form }.detached(ui, &slot, &mut value, &mut |_| None);
        ui.data_mut(|data| data.insert_temp(id, value.clone()));
        settable(schema, ty, &mut value);
        value
    };
    let args = method.params().iter().map(argument).collect();
    let result = ui.make_persistent_id("the result");
    let clicked = ui.horizontal(|ui| {
        let help = method.tooltip().map_or(method.to_string(), |tip| format!("{tip}\n{method}"));
        let clicked = ui.button(method.display_name()).on_hover_text(help).clicked();
        let last = ui.data(|data| data.get_temp::<Option<String>>(result)).flatten();
        last.into_iter().for_each(|text| _ = ui.add(egui::Label::new(text).truncate()));
        clicked
    });
    clicked.inner.then_some(Call { method: method.name(), args, result })
}
