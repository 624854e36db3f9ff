//! Questions for the GPU. Each answer is a promise of numbers: one about the whole, and then a row for each item.

use js_sys::{Float64Array, Promise};
use shoaling::{Event, EventKind, Fish, FishState, Pending, Query, SchoolId, SchoolSummary};
use wasm_bindgen::prelude::*;

use crate::refusal::{Refusal, Result, array};
use crate::sea::Sea;

#[wasm_bindgen]
impl Sea {
    #[wasm_bindgen(unchecked_return_type = "Promise<Float64Array>")]
    pub fn census(&mut self) -> Result<Promise> {
        let pending = self.recorder.submit(|encoder| self.simulation.census(encoder))?;
        Ok(self.answer(pending, |census| (census.step as f64, census.schools), summary_row))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Float64Array>")]
    pub fn read_fish(&mut self, school: Option<usize>) -> Result<Promise> {
        let school = school.map(|school| self.id(school)).transpose()?;
        let pending = self.recorder.submit(|encoder| match school {
            Some(school) => self.simulation.read_school(encoder, school),
            None => self.simulation.read_fish(encoder),
        })?;
        Ok(self.answer(pending, |fish| (fish.len() as f64, fish), fish_row))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Float64Array>")]
    pub fn find_fish(&mut self, region: Region, school: Option<usize>, cap: u32, remove: bool) -> Result<Promise> {
        let school = school.map(|school| self.id(school)).transpose()?;
        let query = school.into_iter().fold(region.0, Query::with_school);
        let pending = self.recorder.submit(|encoder| match remove {
            true => self.simulation.remove_found(encoder, &query, cap),
            false => self.simulation.find_fish(encoder, &query, cap),
        })?;
        Ok(self.answer(pending, |found| (found.count.into(), found.fish), fish_row))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Float64Array>")]
    pub fn take_events(&mut self) -> Result<Promise> {
        let pending = self.recorder.submit(|encoder| self.simulation.take_events(encoder))?;
        Ok(self.answer(pending, |events| (events.lost as f64, events.list), event_row))
    }
}

#[wasm_bindgen]
pub struct Region(Query);

#[wasm_bindgen]
impl Region {
    pub fn sphere(centre: &[f64], radius: f32, groups: u32) -> Result<Region> {
        Ok(Self(Query::sphere(array::<_, 3>("centre", centre)?, radius).with_groups(groups)))
    }

    pub fn inside(solid: u32, groups: u32) -> Region {
        Self(Query::inside(solid).with_groups(groups))
    }
}

impl Sea {
    fn answer<T: 'static, Item: 'static, const N: usize>(
        &self,
        pending: Pending<T>,
        split: fn(T) -> (f64, Vec<Item>),
        row: fn(&[SchoolId], Item) -> [f64; N],
    ) -> Promise {
        let schools = self.schools.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            let (head, items) = split(pending.await.map_err(Refusal::from)?);
            let numbers = [head].into_iter().chain(items.into_iter().flat_map(|item| row(&schools, item)));
            Ok(Float64Array::from(Vec::from_iter(numbers).as_slice()).into())
        })
    }
}

/// Ids sort in spawn order.
fn number(schools: &[SchoolId], school: SchoolId) -> f64 {
    schools.partition_point(|earlier| *earlier < school) as f64
}

fn fish_row(schools: &[SchoolId], fish: Fish) -> [f64; 9] {
    let ([x, y, z], [vx, vy, vz]) = (fish.position.to_array(), fish.velocity.as_dvec3().to_array());
    let is_stranded = fish.state == FishState::Stranded;
    [number(schools, fish.school), fish.id.into(), x, y, z, vx, vy, vz, is_stranded.into()]
}

fn summary_row(schools: &[SchoolId], summary: SchoolSummary) -> [f64; 13] {
    let SchoolSummary { school, count, stranded, centre, min, max, polarisation, .. } = summary;
    let head = [number(schools, school), count.into(), stranded.into(), polarisation.into()];
    let mut numbers = head.into_iter().chain([centre, min, max].into_iter().flat_map(|point| point.to_array()));
    std::array::from_fn(|_| numbers.next().unwrap_or_default())
}

fn event_row(schools: &[SchoolId], event: Event) -> [f64; 9] {
    let (kind, [by_school, by_id]) = match event.kind {
        EventKind::Eaten { by_school, by_id } => (0.0, [number(schools, by_school), by_id.into()]),
        EventKind::Startled => (1.0, [0.0; 2]),
        EventKind::Lured => (2.0, [0.0; 2]),
        EventKind::Stranded => (3.0, [0.0; 2]),
        _ => (-1.0, [0.0; 2]),
    };
    let [x, y, z] = event.position.to_array();
    [event.step as f64, kind, number(schools, event.school), event.id.into(), by_school, by_id, x, y, z]
}
