//! Numbers, and what is made of them: vectors, rotations and colours.

use super::super::{
    accessible::Accessible,
    blank::clamped,
    egui,
    form::leaves::{for_all, text},
    form::{FormChange, FormField},
    newer,
};
use egui::{
    Color32, DragValue, RichText, Slider, SliderClamping, Ui, color_picker,
    ecolor::{HsvaGamma, gamma_from_linear, linear_from_gamma},
};
use muster_core::{
    FieldType as T, Fields, Range, Schema, Value,
    glam::{DQuat, EulerRot},
};

const AXES: [(&str, &str, Color32); 4] = [
    ("x", "X", Color32::from_rgb(226, 104, 104)),
    ("y", "Y", Color32::from_rgb(128, 190, 96)),
    ("z", "Z", Color32::from_rgb(104, 152, 236)),
    ("w", "W", Color32::from_rgb(170, 170, 170)),
];

/// Where rotations differ, a change to one angle is a struct with one of these fields.
pub const ANGLES: [&str; 3] = ["(pitch)", "(yaw)", "(roll)"];

/// Up to here an `f64`, which egui's widgets work in, holds every integer.
const EXACT: f64 = 9e15;

fn bounds(ty: &T, range: Option<&Range>) -> [f64; 2] {
    let (min, max) = match (ty.integer_bounds(), ty) {
        (Some((min, max)), _) => (min as f64, max as f64),
        (None, T::F32) => (f32::MIN.into(), f32::MAX.into()),
        _ => (f64::MIN, f64::MAX),
    };
    let limit = |pick: fn(&Range) -> &Option<Value>| pick(range?).as_ref()?.as_f64();
    [limit(|range| &range.min).unwrap_or(min), limit(|range| &range.max).unwrap_or(max)]
}

fn typed(ty: &T, x: f64, range: Option<&Range>) -> Option<Value> {
    let number = match ty {
        _ if !x.is_finite() => return None,
        T::F32 => Value::F32(x as f32),
        T::F64 => Value::F64(x),
        _ => ty.coerce(&x.round().into()).ok()?,
    };
    Some(clamped(number, range))
}

/// With all its digits, so that a click in the field and out again changes nothing.
fn spelt(ty: &T, x: f64) -> String {
    typed(ty, x, None).map_or_else(|| x.to_string(), |number| number.to_string())
}

/// A slider if the range has both ends and there is room, and otherwise a field to drag or type in.
pub fn number(ui: &mut Ui, slot: &FormField<'_>, value: &Value, width: f32) -> Option<Value> {
    let (ty, [min, max], mut x) = (slot.ty, bounds(slot.ty, slot.range), value.as_f64()?);
    let (whole, height) = (ty.integer_bounds().is_some(), ui.spacing().interact_size.y);
    if slot.is_mixed() {
        let digits = for_all(ui, slot, width)?;
        let exact = digits.trim().parse::<i128>().ok().filter(|_| whole);
        let exact = exact.and_then(|number| ty.coerce(&clamped(number.into(), slot.range)).ok());
        return exact.or_else(|| typed(ty, digits.trim().parse().ok()?, slot.range));
    }
    if whole && (min < -EXACT || max > EXACT) {
        let digits = text(ui, slot, &value.to_string(), width)?;
        let digits = digits.trim();
        let number =
            digits.parse::<i128>().map(Value::from).or(digits.parse::<u128>().map(Value::from));
        return ty.coerce(&clamped(number.ok()?, slot.range)).ok().filter(|new| new != value);
    }
    let closed = slot.range.is_some_and(|range| range.min.is_some() && range.max.is_some());
    let mut changed = false;
    let mut width = width;
    if closed && width > 130.0 {
        ui.spacing_mut().slider_width = width - 64.0 - ui.spacing().item_spacing.x;
        let slider = Slider::new(&mut x, min..=max).clamping(SliderClamping::Edits);
        let slider = slider.logarithmic(min >= 0.0 && max - min > 1000.0).smallest_positive(0.1);
        let slider = if whole { slider.integer() } else { slider.max_decimals(4) };
        changed = ui.add(slider.show_value(false).trailing_fill(true)).changed();
        width = 64.0;
    }
    let speed = match whole {
        true => 0.2,
        false if closed => ((max - min) / 300.0).min(1.0),
        false => (x.abs() / 200.0).clamp(0.02, 1e6),
    };
    let field = DragValue::new(&mut x).speed(speed).range(min..=max).clamp_existing_to_range(false);
    let field = field.custom_formatter(|x, _| spelt(ty, x));
    changed |= newer::add_clipped(ui, [width, height], field).accessible_as(&slot.name).changed();
    typed(ty, x, slot.range).filter(|new| changed && new != value)
}

/// The axes side by side, each after its letter.
fn axes(ui: &mut Ui, slot: &FormField<'_>, axis: &T, values: &[Value]) -> Option<(usize, Value)> {
    const LETTER: f32 = 9.0;
    ui.spacing_mut().item_spacing.x = 3.0;
    let width = (ui.available_width() + 3.0) / values.len() as f32 - LETTER - 6.0;
    ui.spacing_mut().interact_size.x = 0.0;
    values.iter().zip(AXES).enumerate().fold(
        None,
        |change, (index, (value, (name, label, colour)))| {
            let letter =
                egui::Label::new(RichText::new(label).small().color(colour)).selectable(false);
            ui.add_sized([LETTER, ui.spacing().interact_size.y], letter);
            let slot = slot.part(axis, name, label);
            let new = match *value {
                Value::Bool(mut on) => ui
                    .checkbox(&mut on, "")
                    .accessible_as(&slot.name)
                    .changed()
                    .then_some(on.into()),
                _ => number(ui, &slot, value, width.clamp(16.0, 130.0)),
            };
            change.or(new.map(|new| (index, new)))
        },
    )
}

pub fn vector(ui: &mut Ui, slot: &FormField<'_>, axis: &T, values: &[Value]) -> Option<FormChange> {
    axes(ui, slot, axis, values).map(|(index, new)| slot.part(axis, AXES[index].0, "").to(new))
}

/// A quaternion as degrees round each axis, which go in the order Y, X, Z.
pub fn rotation(
    ui: &mut Ui,
    slot: &FormField<'_>,
    axis: &T,
    values: &[Value],
) -> Option<FormChange> {
    if slot.is_mixed() {
        let mixed = AXES.map(|axis| slot.part(&T::F64, axis.0, "").path);
        let slot = FormField { range: None, mixed: &mixed, ..slot.clone() };
        let (index, degrees) = axes(ui, &slot, &T::F64, &[0.0; 3].map(Value::F64))?;
        return Some(slot.to(Value::fields([(ANGLES[index], degrees)])));
    }
    // Many angles give one rotation, so those that were typed stay for as long as it does.
    let (id, numbers) = (slot.id(ui).with("angles"), values.iter().filter_map(Value::as_f64));
    let remembered = ui.data(|data| data.get_temp::<(Vec<Value>, [f64; 3])>(id));
    let mut degrees = match remembered.filter(|last| last.0 == values) {
        Some(last) => last.1,
        None => {
            let quat = DQuat::from_array(Vec::from_iter(numbers).try_into().ok()?);
            let quat = if quat.length() > 1e-9 { quat.normalize() } else { DQuat::IDENTITY };
            let (y, x, z) = quat.to_euler(EulerRot::YXZ);
            [x, y, z].map(|angle| (angle.to_degrees() * 1e3).round() / 1e3 + 0.0)
        }
    };
    let (index, new) =
        axes(ui, &FormField { range: None, ..slot.clone() }, &T::F64, &degrees.map(Value::F64))?;
    degrees[index] = new.as_f64()?;
    let [x, y, z] = degrees.map(f64::to_radians);
    let parts = DQuat::from_euler(EulerRot::YXZ, y, x, z).to_array();
    let parts = parts.map(|x| typed(axis, if x.abs() < 1e-15 { 0.0 } else { x }, None));
    let parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
    ui.data_mut(|data| data.insert_temp(id, (parts.clone(), degrees)));
    Some(slot.to(Value::Tuple(parts)))
}

fn channels(value: &Value) -> Option<Vec<&Value>> {
    let parts: Vec<_> = match value {
        Value::Tuple(parts) => parts.iter().collect(),
        Value::Struct(fields) => fields.iter().map(|field| &field.1).collect(),
        _ => return None,
    };
    let floats = parts.iter().all(|part| matches!(part, Value::F32(_)));
    (floats && (3..=4).contains(&parts.len())).then_some(parts)
}

/// Three or four `f32`s: a vector whose name says "colour" or "tint", or a struct of `r`, `g`, `b`.
pub fn is_colour(schema: &Schema, slot: &FormField<'_>, value: &Value) -> bool {
    let says_so = |text: &str| {
        let mut words = text.split(|c: char| !c.is_alphabetic()).map(str::to_lowercase);
        words.any(|word| matches!(word.trim_end_matches('s'), "color" | "colour" | "tint"))
    };
    channels(value).is_some()
        && match Fields::of(schema, slot.ty) {
            Some(fields) if fields.count() > 0 && fields.declared(0).is_some() => fields
                .names()
                .zip(["red", "green", "blue", "alpha"])
                .all(|(name, channel)| name == channel || name == &channel[..1]),
            _ => matches!(slot.ty, T::Vector(..)) && (says_so(&slot.name) || says_so(&slot.path)),
        }
}

/// A swatch that opens a picker, and the channels as numbers, which may be above 1.
pub fn colour(ui: &mut Ui, slot: &FormField<'_>, value: &Value) -> Option<FormChange> {
    let (mut parts, id) =
        (channels(value)?.into_iter().cloned().collect::<Vec<_>>(), slot.id(ui).with("hue"));
    let channel = |index: usize| parts.get(index).and_then(Value::as_f64).map_or(1.0, |x| x as f32);
    let [r, g, b, a] = [0, 1, 2, 3].map(|index| channel(index).clamp(0.0, 1.0));
    // Channels are linear, unless the type has a name like Bevy's `Srgba`.
    let is_srgb = slot.ty.to_string().to_lowercase().starts_with("srgb");
    let [r, g, b] = [r, g, b].map(|one| if is_srgb { linear_from_gamma(one) } else { one });
    // Grey has no hue, so the picker's own is kept for as long as the colour stays.
    let remembered = ui.data(|data| data.get_temp::<(Vec<Value>, HsvaGamma)>(id));
    let mut hsva = match remembered.filter(|last| last.0 == parts) {
        Some(last) => last.1.into(),
        None => egui::ecolor::Hsva::from_rgba_unmultiplied(r, g, b, a),
    };
    let alpha = [color_picker::Alpha::Opaque, color_picker::Alpha::OnlyBlend][parts.len() - 3];
    ui.spacing_mut().interact_size.x = 26.0;
    let swatch = color_picker::color_edit_button_hsva(ui, &mut hsva, alpha);
    let picked = swatch.accessible_as(format!("{} picker", slot.name)).changed();
    if picked {
        let [r, g, b, a] = hsva.to_rgba_unmultiplied();
        let [r, g, b] = [r, g, b].map(|one| if is_srgb { gamma_from_linear(one) } else { one });
        for (part, new) in parts.iter_mut().zip([r, g, b, a]) {
            *part = clamped(Value::F32((new * 1e3).round() / 1e3), slot.range);
        }
        ui.data_mut(|data| data.insert_temp(id, (parts.clone(), HsvaGamma::from(hsva))));
    }
    ui.spacing_mut().item_spacing.x = 3.0;
    let (width, mut changed) = ((ui.available_width() + 3.0) / parts.len() as f32 - 3.0, picked);
    ui.spacing_mut().interact_size.x = 0.0;
    for (part, label) in parts.iter_mut().zip(["R", "G", "B", "A"]) {
        if let Some(new) =
            number(ui, &slot.part(&T::F32, label, label), part, width.clamp(16.0, 130.0))
        {
            (*part, changed) = (new, true);
        }
    }
    changed.then(|| match value {
        Value::Struct(fields) => {
            slot.to(Value::fields(fields.iter().map(|one| one.0.clone()).zip(parts)))
        }
        _ => slot.to(Value::Tuple(parts)),
    })
}
