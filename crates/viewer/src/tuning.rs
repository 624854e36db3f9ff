//! Sliders for every number of a live school's species.

use eframe::egui::{CollapsingHeader, ComboBox, ScrollArea, Slider, SliderClamping, Ui};
use shoaling::{Parameter, School, Species};

use crate::world::World;

#[derive(Default)]
pub struct Tuning {
    /// Why the last change was not made.
    refusal: Option<shoaling::Error>,
}

impl Tuning {
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        let Some((id, school)) = world.tuned() else {
            ui.label("There is no school in the scene just now.");
            return;
        };
        let (before, mut species) = (school.species.clone(), school.species.clone());
        ComboBox::from_label("to tune").selected_text(describe(school)).show_ui(ui, |ui| {
            for (other, school) in world.simulation.schools() {
                ui.selectable_value(&mut world.picked, Some(other), describe(school));
            }
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for parameters in Species::PARAMETERS.chunk_by(|a, b| a.subject() == b.subject()) {
                CollapsingHeader::new(parameters[0].subject()).default_open(true).show(ui, |ui| {
                    parameters.iter().for_each(|parameter| slider(ui, parameter, &mut species));
                });
            }
            ui.add(Slider::new(&mut species.look, 0..=Species::LOOKS - 1).text("look"));
        });
        if species != before {
            self.refusal = world.simulation.edit(id, |school| school.species = species).err();
        }
    }

    pub fn refusal(&self) -> Option<&shoaling::Error> {
        self.refusal.as_ref()
    }
}

fn describe(school: &School) -> String {
    format!("school {}: {} fish", school.label, school.count)
}

fn slider(ui: &mut Ui, parameter: &Parameter, species: &mut Species) {
    let mut value = parameter.get(species);
    let label = match parameter.unit() {
        "" => parameter.name().to_owned(),
        unit => format!("{} ({unit})", parameter.name()),
    };
    // Most ranges span several powers of ten, with the useful values near the bottom.
    let is_wide = *parameter.range().end() > 50.0 * parameter.range().start().max(0.1);
    let slider = Slider::new(&mut value, parameter.range())
        .logarithmic(is_wide)
        .smallest_positive(0.01)
        .clamping(SliderClamping::Edits)
        .update_while_editing(false)
        .text(label);
    if ui.add(slider).on_hover_text(parameter.description()).changed() {
        parameter.set(species, value);
    }
}
