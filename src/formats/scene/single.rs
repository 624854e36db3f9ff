//! One table of a scene, read alone for a world that is already running.

use std::collections::HashSet;

use super::table::Table;
use super::timed::SceneSchool;
use super::{capsules, files, models, parse, threats};
use crate::formats::file::Fault;
use crate::{Error, Mesh, Obstacle, Result, School, Simulation, Solid, Threat};

const TIMED: (&[&str], &str) = (&["start", "end"], "add and remove this yourself, when the time comes");

/// The keys of one table of a scene, without its header: for a prefab, a console or a binding to another language.
///
/// It has a scene's defaults and errors. Keys that play out over time or that name a file are refused.
///
/// ```
/// # use shoaling::{Headless, SceneTable, Simulation};
/// # let mut simulation = Simulation::new(Headless::new()?.device(), 60.0)?;
/// let koi = SceneTable::new("preset = 'koi'\ncount = 7\nhome = [0, 0]\nhome_radius = 4").school(&simulation, 0)?;
/// simulation.spawn(koi)?;
/// # Ok::<(), shoaling::Error>(())
/// ```
///
/// # Errors
/// Each reading gives [`Error::File`], with the line and the key. Its path is the kind of table.
#[derive(Clone, Copy, Debug)]
pub struct SceneTable<'a>(&'a str);

impl<'a> SceneTable<'a> {
    /// The table of this TOML text.
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// As a `[[school]]` of a scene with this seed, to spawn in `simulation`, which is where a `goal` is looked for.
    pub fn school(self, simulation: &Simulation, seed: u64) -> Result<School> {
        self.read("school", (&models::KEYS, "give the school a `look`, and that a model"), |table| {
            let (mut item, around) = (parse::school(table)?, simulation.surroundings());
            let taken: HashSet<u64> = simulation.schools().map(|(_, school)| school.seed).collect();
            let seed_of = |item: &SceneSchool| item.seed_in(seed, 0, &around.floor);
            while item.seed.is_none() && taken.contains(&seed_of(&item)) {
                item.copy += 1;
            }
            let school = School { seed: seed_of(&item), ..item.school.clone() };
            item.on_its_way(school, around, simulation.step_rate()).map_err(|error| match error {
                Error::NoRoute { .. } => table.fault("goal", format!("`goal`: {error}")),
                other => table.locate(other),
            })
        })
    }

    /// As a `[[threat]]`.
    pub fn threat(self) -> Result<Threat> {
        let moving = (threats::PATH_KEYS.as_slice(), "give it a `velocity`, or set it again as it moves");
        self.read("threat", moving, |table| Ok(capsules::threat(table, &mut 0)?.threat))
    }

    /// As a `[[refuge]]`.
    pub fn refuge(self) -> Result<Threat> {
        self.read("refuge", TIMED, |table| Ok(capsules::refuge(table)?.threat))
    }

    /// As an `[[obstacle]]`.
    pub fn obstacle(self) -> Result<Obstacle> {
        self.read("obstacle", TIMED, capsules::obstacle)
    }

    /// As a `[[solid]]` whose `file` is this mesh.
    pub fn solid(self, mesh: &Mesh) -> Result<Solid> {
        self.read("solid", (&["file"], "give the mesh itself"), |table| {
            table.refuse_keys_but(&files::SOLID_KEYS)?;
            files::placed(table, mesh)
        })
    }

    /// `refused` are keys that only a whole scene can honour, with what to do instead.
    fn read<T>(
        self,
        kind: &str,
        refused: (&[&str], &str),
        read: impl FnOnce(&Table<'_>) -> Result<T, Fault>,
    ) -> Result<T> {
        let item = parse::entries(self.0).and_then(|entries| {
            let table = Table::root(self.0, &entries);
            for (keys, fix) in [TIMED, refused] {
                if let Some(key) = keys.iter().find(|key| table.has(key)) {
                    return Err(table.fault(key, format!("`{key}` works only in a scene file: {fix}")));
                }
            }
            read(&table)
        });
        item.map_err(|fault| fault.in_file(kind.as_ref()))
    }
}

#[cfg(all(test, feature = "headless"))]
mod tests {
    use super::*;
    use crate::{Headless, Pipelines, Scene};

    const KOI: &str = "preset = 'koi'\ncount = 5\nhome = [3, 0]\nhome_radius = 4\n";

    #[test]
    fn tables_read_alone_make_the_world_of_their_scene() -> Result<()> {
        let traveller = format!("{KOI}goal = [30, -1, 0]\nseed = 4\ncohesion = 2\n");
        let (threat, refuge) = ("position = [1, -2, 3]\nfear_radius = 4", "position = [0, -9, 0]\nradius = 2");
        let obstacle = "a = [15, -30, 0]\nb = [15, 5, 0]\nradius = 3";
        let text = format!(
            "seed = 7\n[[threat]]\n{threat}\n[[refuge]]\n{refuge}\n[[obstacle]]\n{obstacle}\n\
             [[school]]\n{KOI}[[school]]\n{KOI}[[school]]\n{traveller}"
        );
        let pipelines = Pipelines::new(Headless::new()?.device())?;
        let whole = Scene::from_text("whole", &text)?.start_with(&pipelines)?;

        let mut pieced = Simulation::with_pipelines(&pipelines, 60.0)?;
        pieced.set_threats(&[SceneTable::new(threat).threat()?, SceneTable::new(refuge).refuge()?])?;
        pieced.set_obstacles(&[SceneTable::new(obstacle).obstacle()?])?;
        for (label, keys) in (0..).zip([KOI, KOI, &traveller]) {
            pieced.spawn(School { label, ..SceneTable::new(keys).school(&pieced, 7)? })?;
        }
        assert_eq!(Vec::from_iter(pieced.schools()), Vec::from_iter(whole.schools()));
        assert_eq!(Vec::from_iter(pieced.threats()), Vec::from_iter(whole.threats()));
        assert_eq!(Vec::from_iter(pieced.obstacles()), Vec::from_iter(whole.obstacles()));

        for mistake in ["cohesion = -1", "cohesoin = 1", "look = 'blue'", "path_loop = true"] {
            let keys = format!("{KOI}{mistake}");
            let in_scene = Scene::from_text("school", &format!("[[school]]\n{keys}")).unwrap_err().to_string();
            let alone = SceneTable::new(&keys).school(&pieced, 0).unwrap_err().to_string();
            assert_eq!(alone, in_scene.replace("school:6:", "school:5:"));
        }
        Ok(())
    }

    #[test]
    fn keys_that_need_a_whole_scene_are_refused() {
        for (keys, key) in [("position = [0, 0, 0]\nend = 3", "end"), ("path = [[0, 0, 0], [9, 0, 0]]", "path")] {
            let error = SceneTable::new(&format!("fear_radius = 1\n{keys}")).threat().unwrap_err();
            assert!(error.to_string().contains(&format!("`{key}` works only in a scene file")), "{error}");
        }
    }
}
