//! The user's own force, and the numbers that it is given.

use crate::step::force::Force;
use crate::{Error, Result, SchoolId, Simulation, limits};

/// # A force and data of your own
impl Simulation {
    /// Adds your own acceleration to every swimming fish or, with `None`, stops. The WGSL declares
    /// `fn force(fish: ForceInput) -> vec3f`, and any functions, structs and constants of its own, by any names.
    /// The species' limits and the walls still apply, and a NaN counts as zero.
    ///
    /// It is compiled here, with all of wgpu's checks. It is code, so no snapshot or scene holds it, and
    /// [`load`](Self::load) leaves it as it is. Later releases may add fields to what it is given:
    ///
    /// ```wgsl
    #[doc = include_str!("../../wgsl/force/input.wgsl")]
    /// ```
    ///
    /// ```
    /// # let mut simulation = shoaling::Simulation::new(shoaling::Headless::new()?.device(), 60.0)?;
    /// let spring = "fn force(fish: ForceInput) -> vec3f { return fish.uniforms[0].xyz - fish.position; }";
    /// simulation.set_force(Some(spring))?;
    /// simulation.set_force_uniforms(&[[4.0, -2.0, 0.0, 0.0]])?;
    /// # Ok::<(), shoaling::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Force`], with the line, and [`Error::Invalid`] past [`limits::FORCE_BYTES`]. The last force then stays.
    pub fn set_force(&mut self, wgsl: Option<&str>) -> Result<()> {
        self.stages.force = wgsl.map(|wgsl| Force::compile(&self.gpu.device, wgsl)).transpose()?;
        Ok(())
    }

    /// Sets the force's `uniforms`, for the steps recorded from now on. Those that are left out are zero.
    ///
    /// # Errors
    /// [`Error::Invalid`] for more than [`limits::FORCE_UNIFORMS`], or a number that is not finite.
    pub fn set_force_uniforms(&mut self, uniforms: &[[f32; 4]]) -> Result<()> {
        if uniforms.len() > limits::FORCE_UNIFORMS as usize {
            let fix = format!("give at most {}", limits::FORCE_UNIFORMS);
            return Err(Error::invalid("uniforms", format!("{} long", uniforms.len()), fix));
        }
        if let Some(index) = uniforms.iter().position(|vector| !vector.iter().all(|number| number.is_finite())) {
            let value = format!("{:?}", uniforms[index]);
            return Err(Error::invalid(format!("uniforms[{index}]"), value, "use finite numbers"));
        }
        self.around.force_uniforms = std::array::from_fn(|index| uniforms.get(index).copied().unwrap_or_default());
        Ok(())
    }

    /// Gives some of a school's fish a word of your own each, as pairs of an id and a word. It is zero until it is set.
    /// The force, [`Fish`](crate::Fish), [`FishInstance`](crate::FishInstance) and snapshots all have it.
    ///
    /// # Errors
    /// [`Error::StaleSchool`], or [`Error::Invalid`] for an id that the school never had.
    pub fn set_fish_data(&mut self, school: SchoolId, words: &[(u32, u32)]) -> Result<()> {
        let member = self.roster.get(school)?;
        words.iter().try_for_each(|(id, _)| member.check_id(*id))?;
        let first = member.first;
        words.iter().for_each(|(id, word)| self.gpu.tables.data.write(first + id, &[*word]));
        Ok(())
    }
}
