//! The models that a scene's schools are drawn as, and the looks that they take.

use std::path::{Path, PathBuf};

use super::table::Table;
use super::timed::{SceneSchool, Timed};
use crate::Species;
use crate::formats::file::Fault;
#[cfg(all(feature = "render", feature = "mesh"))]
use crate::render::{BakedModel, FishRenderer, Look, Model};

pub const KEYS: [&str; 5] = ["mesh", "mesh_distant", "mesh_nose", "mesh_tints", "mesh_clip"];
/// Models take these looks from the last down, and then the others. A snapshot knows a school's model by its look.
const FIRST_LOOKS: usize = 16;

/// What a school's table says of its model.
#[derive(Clone, PartialEq)]
pub struct Description {
    files: [Option<PathBuf>; 2],
    nose: Option<[f64; 3]>,
    clip: Option<String>,
    tints: [[f64; 3]; 2],
    /// The preset's own look, which gives the model its sway, shine and glow.
    pub base: u32,
}

#[derive(Clone)]
pub struct Dress {
    pub look: u32,
    pub description: Description,
    #[cfg(all(feature = "render", feature = "mesh"))]
    model: std::sync::Arc<BakedModel>,
}

/// Gives each different model a look that no other school has, unless its table names one.
#[cfg_attr(not(all(feature = "render", feature = "mesh")), expect(unused_variables, clippy::ptr_arg))]
pub fn dresses(
    tables: &[Table<'_>],
    schools: &mut [Timed<SceneSchool>],
    path: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<Dress>, Fault> {
    let mut is_taken = [false; Species::LOOKS as usize];
    let mut is_plain = is_taken;
    for (table, school) in tables.iter().zip(&*schools) {
        let look = school.item.school.species.look as usize;
        is_plain[look] |= !table.has("mesh");
        is_taken[look] |= !table.has("mesh") || table.has("look");
    }
    let mut dresses: Vec<Dress> = Vec::new();
    for (table, school) in tables.iter().zip(schools) {
        let Some(description) = describe(table, school.item.preset_look, path)? else { continue };
        let look = &mut school.item.school.species.look;
        if !table.has("look") {
            let known = dresses.iter().find(|dress| dress.description == description).map(|dress| dress.look);
            let mut in_turn = (0..FIRST_LOOKS).rev().chain(FIRST_LOOKS..is_taken.len());
            let free = || in_turn.find(|look| !is_taken[*look]).map(|look| look as u32);
            let none_left =
                || table.fault("mesh", format!("this `mesh` needs a look, and all {} are taken", Species::LOOKS));
            *look = known.or_else(free).ok_or_else(none_left)?;
            is_taken[*look as usize] = true;
        }
        match dresses.iter().find(|dress| dress.look == *look) {
            Some(dress) if dress.description == description => {}
            None if !is_plain[*look as usize] => dresses.push(Dress {
                look: *look,
                #[cfg(all(feature = "render", feature = "mesh"))]
                model: read_model(table, &description, |doubt| warnings.push(table.warning(path, "mesh", doubt)))?
                    .into(),
                description,
            }),
            _ => {
                return Err(
                    table.fault("look", format!("`look` is {look}, as for a school without this `mesh`: leave it out"))
                );
            }
        }
    }
    Ok(dresses)
}

fn describe(table: &Table<'_>, base: u32, path: &Path) -> Result<Option<Description>, Fault> {
    if !table.has_with(&KEYS)? {
        return Ok(None);
    }
    let not_two = |_| table.fault("mesh_tints", "`mesh_tints` must be two colours, each [red, green, blue]");
    Ok(Some(Description {
        files: [table.text("mesh")?, table.text("mesh_distant")?].map(|file| Some(path.with_file_name("").join(file?))),
        nose: table.numbers("mesh_nose")?,
        clip: table.text("mesh_clip")?.map(Into::into),
        tints: table.points("mesh_tints")?.map_or(Ok([[1.0; 3]; 2]), TryInto::try_into).map_err(not_two)?,
        base,
    }))
}

#[cfg(all(feature = "render", feature = "mesh"))]
fn read_model(table: &Table<'_>, description: &Description, warn: impl FnMut(String)) -> Result<BakedModel, Fault> {
    let at = |key: &'static str| move |error| table.fault(key, format!("`{key}`: {error}"));
    let single = |vector: [f64; 3]| vector.map(|number| number as f32);
    let [near, distant] = description.files.each_ref().map(|file| file.as_ref().map(Model::read).transpose());
    let model = table.require("mesh", |_, _| near.map_err(at("mesh")))?;
    let model = description.nose.map(single).into_iter().try_fold(model, Model::with_nose).map_err(at("mesh_nose"))?;
    let model = description.clip.as_deref().into_iter().try_fold(model, Model::with_clip).map_err(at("mesh_clip"))?;
    let model = distant.map_err(at("mesh_distant"))?.into_iter().fold(model, Model::with_distant);
    let [first, second] = description.tints.map(single);
    let model = model.with_tints(first, second).map_err(at("mesh_tints"))?;
    model.warnings().iter().map(|doubt| format!("`mesh`: {doubt}")).for_each(warn);
    model.bake().map_err(|error| match &error {
        crate::Error::Invalid { field, .. } if field == "clip" => at("mesh_clip")(error),
        _ => at("mesh_nose")(error),
    })
}

#[cfg(all(feature = "render", feature = "mesh"))]
impl Dress {
    pub fn put_on(&self, queue: &crate::wgpu::Queue, renderer: &mut FishRenderer) -> crate::Result<()> {
        renderer.set_look(queue, self.look, &Look::at_first(self.description.base))?;
        renderer.set_baked(queue, self.look, &self.model)
    }

    pub fn set_motion(&self, instances: &mut crate::Instances) -> crate::Result<()> {
        instances.set_motion(self.look, self.model.clip.seconds, self.model.radius)
    }

    #[cfg(feature = "usd")]
    pub fn model(&self) -> Option<(&BakedModel, &Path)> {
        Some((&self.model, self.description.files[0].as_ref()?))
    }
}
