//! Writes the tuned numbers into the scene's own text, so that the rest of it, comments too, is as it was.

use std::error::Error;

use eframe::egui::Ui;
use shoaling::{Simulation, Species};
use toml_edit::{DocumentMut, value};

use crate::source::Source;
use crate::world::World;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Export {
    /// Beside the scene at first, where the path to its terrain file still holds.
    #[cfg(not(target_arch = "wasm32"))]
    path: String,
    outcome: Option<Result<&'static str>>,
}

impl Export {
    #[cfg_attr(target_arch = "wasm32", expect(unused_variables))]
    pub fn new(source: &Source) -> Self {
        Self {
            #[cfg(not(target_arch = "wasm32"))]
            path: source.path.with_extension("tuned.toml").display().to_string(),
            outcome: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        let text = || scene_text(&world.source.text, &world.simulation);
        ui.horizontal(|ui| {
            if ui.button("Copy scene").clicked() {
                self.outcome = Some(text().map(|text| ui.copy_text(text)).and(Ok("Copied.")));
            }
            #[cfg(not(target_arch = "wasm32"))]
            {
                let exists = std::path::Path::new(&self.path).exists();
                if ui.button(if exists { "Overwrite" } else { "Save as" }).clicked() {
                    self.outcome =
                        Some(text().and_then(|text| Ok(std::fs::write(&self.path, text)?)).and(Ok("Saved.")));
                }
                ui.text_edit_singleline(&mut self.path);
            }
        });
        match &self.outcome {
            Some(Ok(done)) => ui.weak(*done),
            Some(Err(error)) => ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
            None => ui.weak("Exports the scene, with the numbers below."),
        };
    }
}

/// The scene that a simulation was started from, with every number of each live school. Spelling them all out keeps
/// the file true if a preset changes.
fn scene_text(scene: &str, simulation: &Simulation) -> Result<String> {
    let mut document: DocumentMut = scene.parse()?;
    for (_, school) in simulation.schools() {
        let table = document.get_mut("school").and_then(|schools| schools.get_mut(school.label as usize));
        let table = table.ok_or("a live school is not in the scene")?;
        for parameter in Species::PARAMETERS {
            // By way of its shortest decimal, or 0.3 would be written as 0.30000001192092896.
            table[parameter.name()] = value(parameter.get(&school.species).to_string().parse::<f64>()?);
        }
        table["look"] = value(i64::from(school.species.look));
    }
    Ok(document.to_string())
}

#[cfg(test)]
mod tests {
    use shoaling::{Headless, Scene, School};

    use super::*;

    const INLINE: &str = r#"school = [{ preset = "koi", count = 3, home = [0, 0], home_radius = 4, glow = 2 }]"#;

    fn schools(simulation: &Simulation) -> Vec<School> {
        simulation.schools().map(|(_, school)| school.clone()).collect()
    }

    #[test]
    fn an_export_reads_back_to_the_tuned_schools() -> Result<()> {
        let gpu = Headless::new()?;
        for (name, text) in Source::BUILT_IN.into_iter().chain([("inline", INLINE)]) {
            let mut tuned = Scene::from_text(name, text)?.start(gpu.device())?;
            for (index, id) in (1u8..).zip(Vec::from_iter(tuned.schools().map(|(id, _)| id))) {
                tuned.edit(id, |School { species, .. }| {
                    for parameter in Species::PARAMETERS {
                        let tuned = parameter.get(species) * 1.01 + f32::from(index) / 300.0;
                        parameter.set(species, tuned.min(*parameter.range().end()));
                    }
                    species.look += 5;
                })?;
            }
            let read = Scene::from_text(name, &scene_text(text, &tuned)?)?.start(gpu.device())?;

            assert_eq!(schools(&read), schools(&tuned), "{name}");
        }
        Ok(())
    }

    #[test]
    fn an_export_keeps_the_rest_of_the_scene() -> Result<()> {
        let pond = Source::built_in("pond").unwrap();
        let simulation = Scene::from_text(&pond.path, &pond.text)?.start(Headless::new()?.device())?;
        let exported = scene_text(&pond.text, &simulation)?;
        let mut lines = exported.lines();
        assert!(pond.text.lines().all(|line| lines.any(|kept| kept == line)), "{exported}");
        assert!(exported.contains("\ncruise_speed = 0.6\n"), "{exported}");
        assert_eq!(scene_text(&exported, &simulation)?, exported);
        Ok(())
    }
}
