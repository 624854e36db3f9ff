//! The parts of glTF's JSON that are read. All else is passed over unchecked, so that no optional data can stop a file
//! from loading. That is why the `gltf` crate is not used: its types refuse valid files.

use std::collections::BTreeMap;

use serde::Deserialize;

macro_rules! objects {
    ($($name:ident { $($(#[$rename:meta])? $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$rename])? pub $field: $kind),* }
    )*};
}

/// Accessors, or Draco's attributes, by the name of what they hold.
pub type Attributes = BTreeMap<String, usize>;

objects! {
    Head { asset: Asset }
    Asset { version: serde_json::Value }
    Root {
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
    }

    Scene { nodes: Vec<usize> }
    Node {
        children: Vec<usize>,
        matrix: Option<Box<[f32; 16]>>,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Vec<f32>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Instancing,
        #[serde(rename = "KHR_node_visibility")] visibility: Visibility,
    }
    Instancing { attributes: Attributes }
    Visibility { visible: Option<bool> }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }

    Mesh { primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: usize, attributes: Attributes }

    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Curve> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String, extensions: TargetExtensions }
    TargetExtensions { #[serde(rename = "KHR_animation_pointer")] pointer: Pointer }
    Pointer { pointer: String }
    Curve { input: usize, output: usize, interpolation: String }

    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Box<Sparse>>,
    }
    Sparse { count: usize, indices: SparsePart, values: SparsePart }
    SparsePart { buffer_view: usize, byte_offset: usize, component_type: u32 }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize, extensions: ViewExtensions }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")] meshopt: Option<Box<Meshopt>>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String,
    }
    Buffer { uri: Option<String> }

    Material {
        pbr_metallic_roughness: BaseColor,
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        extensions: MaterialExtensions,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] diffuse: Option<Box<BaseColor>>,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
    }
    BaseColor {
        #[serde(alias = "diffuseFactor")] base_color_factor: Option<[f32; 4]>,
        #[serde(alias = "diffuseTexture")] base_color_texture: Option<Box<TextureUse>>,
    }
    Transmission { transmission_factor: f32 }
    TextureUse { index: usize, tex_coord: u32, extensions: TextureUseExtensions }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<u32> }
    Texture { source: Option<usize>, sampler: Option<usize>, extensions: BTreeMap<String, TextureSource> }
    TextureSource { source: Option<usize> }
    Sampler { mag_filter: u32, min_filter: u32, wrap_s: u32, wrap_t: u32 }
    Image { uri: Option<String>, buffer_view: Option<usize> }
}

/// An item of one of the file's lists.
pub fn item<'a, T>(list: &'a [T], kind: &str, index: usize) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("it is not valid glTF: it has no {kind} {index}"))
}

impl Material {
    pub fn base_color(&self) -> &BaseColor {
        self.extensions.diffuse.as_deref().unwrap_or(&self.pbr_metallic_roughness)
    }
}

impl Root {
    /// One that has no name goes by its index.
    pub fn clip_names(&self) -> impl Iterator<Item = String> {
        let name = |(index, clip): (usize, &Animation)| {
            if clip.name.is_empty() { index.to_string() } else { clip.name.clone() }
        };
        self.animations.iter().enumerate().map(name)
    }
}
