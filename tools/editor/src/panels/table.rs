//! Archetypes or records against chosen fields, to sort and to edit in place.

use crate::desk::Desk;
use foldhash::HashMap;
use muster::{
    FieldType, Value,
    egui::{
        Align, Button, Key, Label, Layout, Modifiers, Popup, RichText, ScrollArea, Shape, Stroke,
        TextEdit, Ui, UiBuilder, Vec2,
        text::{CCursor, CCursorRange},
        text_edit::TextEditState,
    },
    plain::{Choice, pick},
};
use muster_ide::editing::{Cell, columns};
use std::sync::Arc;

const NAME_WIDTH: f32 = 150.0;
const HEIGHT: f32 = 20.0;

type Row = Arc<[Option<Cell>]>;

/// The cell that is being typed in.
struct Typing {
    name: String,
    column: usize,
    /// `None` until the cell has been drawn.
    text: Option<String>,
}

#[derive(Default)]
pub struct Table {
    columns: Vec<String>,
    widths: Vec<f32>,
    search: String,
    /// A column, or else the name; and whether the greatest come first.
    sort: (Option<String>, bool),
    /// They are not sorted again after an edit, so that a row stays under the pointer.
    rows: Vec<String>,
    /// The version of the catalog that those are for.
    listed: Option<u64>,
    /// The cells of the rows that have been on screen, and the version of the project that they are of.
    cells: (HashMap<String, Row>, u64),
    typing: Option<Typing>,
}

/// Draws in a space of a fixed size, whatever the widget wants.
fn slot<R>(ui: &mut Ui, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    let (_, rect) = ui.allocate_space(Vec2::new(width, HEIGHT));
    add(&mut ui
        .new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center))))
}

impl Table {
    fn set_columns(&mut self, change: impl FnOnce(&mut Vec<String>)) {
        change(&mut self.columns);
        self.sort.0.take_if(|column| !self.columns.contains(column));
        (self.listed, self.typing) = (None, None);
        self.cells.0.clear();
    }

    pub fn toolbar(&mut self, desk: &Desk, ui: &mut Ui) {
        let all = || {
            Vec::from_iter(
                columns(desk.level().schema())
                    .into_iter()
                    .filter(|column| !self.columns.contains(column)),
            )
        };
        let choices =
            || all().into_iter().map(|column| Choice::new(column.clone(), column)).collect();
        if let Some(column) = pick(&ui.button("Add a column"), choices) {
            self.set_columns(|columns| columns.push(column));
        }
        let types = || desk.level().schema().components().chain(desk.level().schema().records());
        let choices = || {
            types()
                .map(|ty| Choice::new(ty.name.clone(), &ty.name).note(ty.role().into()))
                .collect()
        };
        if let Some(name) = pick(&ui.button("Add a whole type"), choices) {
            let own = Vec::from_iter(
                columns(desk.level().schema())
                    .into_iter()
                    .filter(|column| column.split('.').next() == Some(&name)),
            );
            self.set_columns(|columns| {
                columns.retain(|column| !own.contains(column));
                columns.extend(own);
            });
        }
        let field = TextEdit::singleline(&mut self.search)
            .hint_text("Name or category")
            .desired_width(130.0);
        if ui.add(field).accessible_name("Search the table").changed() {
            self.listed = None;
        }
        ui.weak(format!("{} rows", self.rows.len()));
    }

    pub fn ui(&mut self, desk: &mut Desk, ui: &mut Ui) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, ui.visuals().extreme_bg_color);
        if self.columns.is_empty() {
            let help = "Add a column. The table then has a row for each archetype or record with that field.";
            ui.centered_and_justified(|ui| ui.weak(help));
            return;
        }
        if self.listed.replace(desk.session.catalog.version) != self.listed {
            self.rows = desk.session.table_rows(
                &self.columns,
                &self.search,
                self.sort.0.as_deref(),
                self.sort.1,
            );
            self.fit_columns(desk);
            ui.request_repaint();
        }
        if std::mem::replace(&mut self.cells.1, desk.session.content_version) != self.cells.1 {
            self.cells.0.clear();
            self.fit_columns(desk);
        }
        ui.spacing_mut().item_spacing = Vec2::new(4.0, 1.0);
        ScrollArea::horizontal().id_salt("columns").auto_shrink(false).show(ui, |ui| {
            ui.add_space(3.0);
            ui.horizontal(|ui| self.header(ui));
            ui.separator();
            ScrollArea::vertical().id_salt("rows").auto_shrink([true, false]).show_rows(
                ui,
                HEIGHT,
                self.rows.len(),
                |ui, shown| {
                    for place in shown {
                        let stripe = ui.painter().add(Shape::Noop);
                        let row = ui
                            .push_id(self.rows[place].clone(), |ui| {
                                ui.horizontal(|ui| self.row(desk, ui, place))
                            })
                            .response
                            .rect;
                        if place % 2 == 1 {
                            ui.painter().set(
                                stripe,
                                Shape::rect_filled(row, 0.0, ui.visuals().faint_bg_color),
                            );
                        }
                    }
                },
            );
        });
    }

    /// By their titles and their first rows.
    fn fit_columns(&mut self, desk: &Desk) {
        let sample = Vec::from_iter(
            self.rows.iter().take(30).map(|name| desk.session.cells(name, &self.columns)),
        );
        let width = |(place, column): (usize, &String)| {
            let lengths = sample
                .iter()
                .filter_map(|row| row[place].as_ref())
                .map(|cell| cell.text.len() + cell.operation.as_ref().map_or(0, String::len));
            let title = column
                .split_once('.')
                .map_or(column.len(), |(owner, field)| field.len().max(owner.len() * 2 / 3));
            (lengths.fold(title, usize::max) as f32 * 7.0 + 36.0).clamp(96.0, 280.0)
        };
        self.widths = self.columns.iter().enumerate().map(width).collect();
    }

    fn header(&mut self, ui: &mut Ui) {
        let columns = self.columns.clone().into_iter().map(Some).zip(self.widths.clone());
        for (column, width) in [(None, NAME_WIDTH)].into_iter().chain(columns) {
            let name = column.as_deref().unwrap_or("Name");
            let (owner, field) = name.split_once('.').unwrap_or(("", name));
            let (_, rect) = ui.allocate_space(Vec2::new(width, 1.7 * HEIGHT));
            let mut ui = ui.new_child(
                UiBuilder::new().max_rect(rect).layout(Layout::top_down_justified(Align::Min)),
            );
            ui.add(
                Label::new(RichText::new(format!(" {owner}")).small().weak())
                    .truncate()
                    .selectable(false),
            );
            let button =
                ui.add(Button::selectable(false, RichText::new(field).strong()).truncate());
            let button = button
                .accessible_name(format!("Sort by {name}"))
                .on_hover_text(format!("{name}\nClick to sort, and right-click to remove."));
            if self.sort.0 == column {
                let way = if self.sort.1 { 1.0 } else { -1.0 };
                let corner =
                    |(x, y): (f32, f32)| button.rect.right_center() + Vec2::new(x - 10.0, y * way);
                let corners = [(-4.0, -2.0), (4.0, -2.0), (0.0, 3.0)].map(corner).into();
                ui.painter().add(Shape::convex_polygon(
                    corners,
                    ui.visuals().text_color(),
                    Stroke::NONE,
                ));
            }
            if button.clicked() {
                (self.sort, self.listed) =
                    ((column.clone(), self.sort.0 == column && !self.sort.1), None);
                ui.request_repaint();
            }
            button.context_menu(|ui| {
                if column.is_some() && ui.button("Remove this column").clicked() {
                    self.set_columns(|columns| columns.retain(|other| other != name));
                }
                if ui.button("Remove all columns").clicked() {
                    self.set_columns(Vec::clear);
                }
            });
        }
    }

    fn row(&mut self, desk: &mut Desk, ui: &mut Ui, place: usize) {
        let name = self.rows[place].clone();
        let button = Button::selectable(desk.selection.archetype() == Some(&name), &name)
            .right_text("")
            .truncate();
        if slot(ui, NAME_WIDTH, |ui| ui.add_sized(ui.available_size(), button))
            .accessible_name(format!("Row {name}"))
            .clicked()
        {
            desk.select_archetype(&name, "");
        }
        let cells = self
            .cells
            .0
            .entry(name.clone())
            .or_insert_with(|| desk.session.cells(&name, &self.columns).into());
        for (column, cell) in Arc::clone(cells).iter().enumerate() {
            let typed =
                slot(ui, self.widths.get(column).copied().unwrap_or_default(), |ui| match cell {
                    Some(cell) => {
                        ui.push_id(column, |ui| self.cell(desk, ui, (place, column), cell)).inner
                    }
                    None => None,
                });
            if let Some((cell, typed)) = cell.as_ref().zip(typed) {
                let column = &self.columns[column];
                desk.edit(&format!("set {column} of {name}"), |session| {
                    session.set_cell(&name, column, &cell.ty, &typed)
                });
            }
        }
    }

    /// Returns the text of a new value.
    fn cell(
        &mut self,
        desk: &mut Desk,
        ui: &mut Ui,
        (place, column): (usize, usize),
        cell: &Cell,
    ) -> Option<String> {
        let (name, target) = (self.rows[place].clone(), self.columns[column].clone());
        let label = format!("{target} of {name}");
        if self
            .typing
            .as_ref()
            .is_some_and(|typing| (&typing.name, typing.column) == (&name, column))
        {
            return self.field(ui, place, cell, &label);
        }
        // What is inherited is faint, and what the archetype sets itself has a bar, as in the inspector.
        let text =
            RichText::new(if cell.value == Value::Unreflected { "left open" } else { &cell.text });
        let text = if cell.is_own { text.strong() } else { text.weak().italics() };
        if cell.is_own {
            ui.painter().vline(
                ui.max_rect().left(),
                ui.max_rect().y_range().shrink(2.0),
                (2.0, ui.visuals().warn_fg_color),
            );
        }
        let schema = Arc::clone(desk.level().schema());
        let variants = if let FieldType::Named(ty) = &cell.ty {
            schema.find(ty).map_or(&[][..], |ty| &ty.variants)
        } else {
            &[]
        };
        let operation = RichText::new(cell.operation.as_deref().unwrap_or_default()).small().weak();
        let response = ui.add_sized(
            ui.available_size(),
            Button::selectable(false, text).right_text(operation).truncate(),
        );
        let chosen = match &cell.value {
            Value::Bool(on) => response.clicked().then(|| (!on).to_string()),
            _ if !variants.is_empty()
                && variants.iter().all(|variant| variant.fields.is_empty()) =>
            {
                let list = Popup::menu(&response).id(response.id.with("variants")).show(|ui| {
                    let clicked = variants.iter().filter(|one| {
                        ui.selectable_label(one.name == cell.text, &one.name).clicked()
                    });
                    clicked.last().map(|variant| variant.name.clone())
                });
                list.and_then(|list| list.inner)
            }
            _ => {
                if response.clicked() {
                    self.typing = Some(Typing { name: name.clone(), column, text: None });
                }
                None
            }
        };
        let origin = match (cell.is_own, cell.set_by.last()) {
            (true, _) => "set here".into(),
            (false, Some(by)) => format!("from {by}"),
            (false, None) => "the default".into(),
        };
        let response = response
            .accessible_name(format!("{label}: {}, {origin}", cell.text))
            .on_hover_text(format!("{}\n{origin}", cell.text));
        response.context_menu(|ui| {
            if ui.add_enabled(cell.is_own, Button::new("Inherit it instead")).clicked() {
                desk.edit(&format!("revert {label}"), |session| {
                    session.unset_in_archetype(&name, &target)
                });
            }
        });
        chosen
    }

    /// Enter goes on in the row below, and Escape changes nothing.
    fn field(&mut self, ui: &mut Ui, place: usize, cell: &Cell, label: &str) -> Option<String> {
        let (typing, id) = (self.typing.as_mut()?, ui.make_persistent_id("typing"));
        if typing.text.is_none() {
            let mut state = TextEditState::default();
            state.cursor.set_char_range(Some(CCursorRange::two(
                CCursor::new(0),
                CCursor::new(cell.text.chars().count()),
            )));
            state.store(ui.ctx(), id);
            // The Enter that led here is not for this cell.
            ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let text = typing.text.get_or_insert_with(|| cell.text.clone());
        let field = ui
            .add_sized(ui.available_size(), TextEdit::singleline(text).id(id))
            .accessible_name(label);
        if field.has_focus() && !field.lost_focus() {
            return None;
        }
        let [is_entered, is_cancelled] =
            [Key::Enter, Key::Escape].map(|key| ui.input(|input| input.key_pressed(key)));
        let typing = self.typing.take()?;
        let below = self.rows.get(place + 1).filter(|_| is_entered);
        self.typing =
            below.map(|name| Typing { name: name.clone(), column: typing.column, text: None });
        typing.text.filter(|text| !is_cancelled && *text != cell.text)
    }
}
