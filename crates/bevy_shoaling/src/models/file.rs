//! A whole model from a file, by the library's own reader, which can bake its clips.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use shoaling::render::Model;

/// A glTF or OBJ file as an animal, for [`FishModel::from_file`](crate::FishModel::from_file). Load it by its path,
/// with no label, or add a [`Model`] of your own making.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ModelFile(pub Model);

/// It claims no extension, so Bevy's own loader keeps every path that is not asked for as a [`ModelFile`].
#[derive(Default, TypePath)]
pub struct Loader;

impl AssetLoader for Loader {
    type Asset = ModelFile;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<ModelFile> {
        let (path, mut bytes, mut beside) = (context.path().clone(), Vec::new(), HashMap::new());
        reader.read_to_end(&mut bytes).await?;
        // The reader cannot wait, so it starts again when a file that it asked for has come.
        loop {
            let name = match read(path.path(), &bytes, &beside) {
                (_, Some(missing)) => missing,
                (model, None) => return Ok(ModelFile(model?)),
            };
            let sibling =
                AssetPath::from(path.path().with_file_name("").join(&name)).with_source(path.source().clone_owned());
            beside.insert(name, context.read_asset_bytes(sibling).await?);
        }
    }
}

fn read(path: &Path, bytes: &[u8], beside: &HashMap<PathBuf, Vec<u8>>) -> (shoaling::Result<Model>, Option<PathBuf>) {
    let missing = RefCell::new(None);
    let model = Model::from_bytes(path, bytes.to_vec(), |name| {
        beside.get(name).cloned().ok_or_else(|| {
            missing.replace(Some(name.into()));
            String::new()
        })
    });
    (model, missing.into_inner())
}
