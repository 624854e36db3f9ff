//! The tree of nodes.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::schema::{Node, Root, item};

/// All that a clip can change of a node.
#[derive(Clone)]
pub struct Local {
    /// In place of the next three, until one of them is changed.
    pub matrix: Option<Mat4>,
    pub translation: Vec3,
    pub rotation: Vec4,
    pub scale: Vec3,
    /// Of its morph targets, if they are not its mesh's own.
    pub weights: Vec<f32>,
}

pub struct Tree {
    pub rest: Vec<Local>,
    parents: Vec<Option<usize>>,
    /// Each node comes after its parent.
    order: Vec<usize>,
}

pub fn transform(translation: Vec3, rotation: Vec4, scale: Vec3) -> Mat4 {
    Mat4::from_scale_rotation_translation(scale, Quat::from_vec4(rotation.normalize_or(Vec4::W)), translation)
}

impl Local {
    fn of(node: &Node) -> Self {
        let matrix = node.matrix.as_deref().map(Mat4::from_cols_array);
        let (scale, rotation, translation) = match matrix.filter(|matrix| matrix.determinant() != 0.0) {
            Some(matrix) => matrix.to_scale_rotation_translation(),
            None => {
                (node.scale.map_or(Vec3::ONE, Vec3::from), Quat::from_array(node.rotation), node.translation.into())
            }
        };
        Self { matrix, translation, rotation: rotation.into(), scale, weights: node.weights.clone() }
    }
}

impl Tree {
    pub fn read(nodes: &[Node]) -> Result<Self, String> {
        let tangled = |node: usize| format!("its node {node} has two parents, or is its own ancestor");
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                item(nodes, "node", child)?;
                parents[child].replace(parent).map_or(Ok(()), |_| Err(tangled(child)))?;
            }
        }
        let mut order = Vec::from_iter((0..nodes.len()).filter(|node| parents[*node].is_none()));
        let mut is_reached = vec![false; nodes.len()];
        for next in 0..nodes.len() {
            let lost = || tangled(is_reached.iter().position(|is_reached| !is_reached).unwrap_or_default());
            let node = *order.get(next).ok_or_else(lost)?;
            is_reached[node] = true;
            order.extend(&nodes[node].children);
        }
        Ok(Self { rest: nodes.iter().map(Local::of).collect(), parents, order })
    }

    /// The nodes that the file's scene shows. Without a scene, all of them are in it.
    pub fn shown(&self, root: &Root) -> Result<Vec<usize>, String> {
        let chosen = root.scene.map(|scene| item(&root.scenes, "scene", scene)).transpose()?;
        let scene = chosen.or_else(|| root.scenes.iter().find(|scene| !scene.nodes.is_empty()));
        let mut is_shown = Vec::from_iter(self.parents.iter().map(|parent| scene.is_none() && parent.is_none()));
        for &node in scene.iter().flat_map(|scene| &scene.nodes) {
            item(&root.nodes, "node", node)?;
            is_shown[node] = true;
        }
        for &node in &self.order {
            is_shown[node] |= self.parents[node].is_some_and(|parent| is_shown[parent]);
            is_shown[node] &= root.nodes[node].extensions.visibility.visible != Some(false);
        }
        Ok((0..is_shown.len()).filter(|node| is_shown[*node]).collect())
    }

    /// Each node's transform to the file's own axes.
    pub fn transforms(&self, locals: &[Local]) -> Vec<Mat4> {
        let mut transforms = vec![Mat4::IDENTITY; locals.len()];
        for &node in &self.order {
            let Local { matrix, translation, rotation, scale, .. } = locals[node];
            let parent = self.parents[node].map_or(Mat4::IDENTITY, |parent| transforms[parent]);
            transforms[node] = parent * matrix.unwrap_or_else(|| transform(translation, rotation, scale));
        }
        transforms
    }
}
