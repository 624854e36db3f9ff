//! The ground, the water and the things in it.

use shoaling::{Flow, Heightfield, SceneTable, Threat};
use wasm_bindgen::prelude::*;

use crate::refusal::{Refusal, Result, array, items};
use crate::sea::Sea;

/// Triangles with their BVH, which solids share.
#[wasm_bindgen]
pub struct Mesh(shoaling::Mesh);

#[wasm_bindgen]
impl Mesh {
    #[wasm_bindgen(constructor)]
    pub fn new(positions: &[f32], indices: &[u32]) -> Result<Mesh> {
        Ok(Self(shoaling::Mesh::new(items::<_, 3>("positions", positions)?, items("indices", indices)?)?))
    }
}

/// A list that is built item by item, since wasm-bindgen cannot borrow a list of meshes.
#[wasm_bindgen]
#[derive(Default)]
pub struct Solids(Vec<shoaling::Solid>);

#[wasm_bindgen]
impl Solids {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Solids {
        Self::default()
    }

    pub fn push(&mut self, mesh: &Mesh, keys: &str) -> Result {
        self.0.push(SceneTable::new(keys).solid(&mesh.0)?);
        Ok(())
    }
}

/// The same for flows.
#[wasm_bindgen]
#[derive(Default)]
pub struct Flows(Vec<Flow>);

#[wasm_bindgen]
impl Flows {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Flows {
        Self::default()
    }

    pub fn push(&mut self, velocities: &[f32], size: &[u32], cell_size: f64, origin: &[f64]) -> Result {
        let flow = Flow::new(array("size", size)?, cell_size, items::<_, 3>("velocities", velocities)?)?;
        self.0.push(flow.with_origin(array::<_, 3>("origin", origin)?)?);
        Ok(())
    }
}

#[wasm_bindgen]
impl Sea {
    pub fn set_floor(&mut self, height: f32) -> Result {
        Ok(self.simulation.set_floor(height)?)
    }

    pub fn set_terrain(&mut self, heights: Vec<f32>, size: &[u32], cell_size: f64, origin: &[f64]) -> Result {
        Ok(self.simulation.set_heightfield(heightfield(heights, size, cell_size, origin)?)?)
    }

    pub fn set_surface(&mut self, heights: Vec<f32>, size: &[u32], cell_size: f64, origin: &[f64]) -> Result {
        Ok(self.simulation.set_surface(Some(heightfield(heights, size, cell_size, origin)?))?)
    }

    pub fn level_surface(&mut self) -> Result {
        Ok(self.simulation.set_surface(None)?)
    }

    pub fn set_flows(&mut self, flows: &Flows) -> Result {
        Ok(self.simulation.set_flows(&flows.0)?)
    }

    pub fn set_solids(&mut self, solids: &Solids) -> Result {
        Ok(self.simulation.set_solids(&solids.0)?)
    }

    pub fn set_obstacles(&mut self, tables: Vec<String>) -> Result {
        Ok(self.simulation.set_obstacles(&read("obstacle", &tables, SceneTable::obstacle)?)?)
    }

    pub fn set_threats(&mut self, tables: Vec<String>) -> Result {
        self.replace_threats(read("threat", &tables, SceneTable::threat)?, |kept| kept.shelter > 0.0)
    }

    pub fn set_refuges(&mut self, tables: Vec<String>) -> Result {
        self.replace_threats(read("refuge", &tables, SceneTable::refuge)?, |kept| kept.shelter == 0.0)
    }

    pub fn floor_height(&self, x: f64, z: f64) -> Option<f32> {
        self.simulation.floor_height([x, z])
    }

    /// Empty, or the share of the way, the centre and the normal.
    pub fn cast_sphere(&self, from: &[f64], to: &[f64], radius: f32) -> Result<Vec<f64>> {
        let hit = self.simulation.cast_sphere(array::<_, 3>("from", from)?, array::<_, 3>("to", to)?, radius)?;
        Ok(hit.map_or_else(Vec::new, |hit| {
            [&[hit.share.into()], &hit.centre.to_array()[..], &hit.normal.as_dvec3().to_array()].concat()
        }))
    }
}

impl Sea {
    /// The simulation has one list for threats and refuges, where a scene has two.
    fn replace_threats(&mut self, mut threats: Vec<Threat>, is_kept: fn(&Threat) -> bool) -> Result {
        threats.extend(self.simulation.threats().filter(is_kept));
        Ok(self.simulation.set_threats(&threats)?)
    }
}

fn heightfield(heights: Vec<f32>, size: &[u32], cell_size: f64, origin: &[f64]) -> Result<Heightfield> {
    Ok(Heightfield::new(array("size", size)?, cell_size, heights)?.with_origin(array::<_, 2>("origin", origin)?)?)
}

fn read<'a, T>(list: &str, tables: &'a [String], item: fn(SceneTable<'a>) -> shoaling::Result<T>) -> Result<Vec<T>> {
    let items = tables.iter().map(|keys| item(SceneTable::new(keys)).map_err(Refusal::from));
    items.enumerate().map(|(index, item)| item.map_err(|refusal| refusal.in_list(list, index))).collect()
}
