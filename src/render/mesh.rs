//! Indexed meshes made of grids.

use wgpu::util::DeviceExt;

use crate::wgpu;

#[derive(Default)]
pub struct Grids<V> {
    pub vertices: Vec<V>,
    pub indices: Vec<u32>,
}

pub struct Mesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    pub index_count: u32,
}

impl<V: bytemuck::Pod> Grids<V> {
    /// Adds `columns` × `rows` quads. `vertex` is given coordinates from 0 to 1.
    pub fn add(&mut self, [columns, rows]: [u32; 2], mut vertex: impl FnMut(f32, f32) -> V) {
        let first = self.vertices.len() as u32;
        for row in 0..=rows {
            for column in 0..=columns {
                self.vertices.push(vertex(column as f32 / columns as f32, row as f32 / rows as f32));
                if row < rows && column < columns {
                    let corner = first + row * (columns + 1) + column;
                    self.indices.extend([0, 1, columns + 1, 1, columns + 2, columns + 1].map(|offset| corner + offset));
                }
            }
        }
    }

    pub fn upload(&self, device: &wgpu::Device) -> Mesh {
        Mesh::new(device, &self.vertices, &self.indices)
    }
}

impl Mesh {
    pub fn new<V: bytemuck::Pod>(device: &wgpu::Device, vertices: &[V], indices: &[u32]) -> Self {
        Self {
            vertices: filled(device, vertices, wgpu::BufferUsages::VERTEX),
            indices: filled(device, indices, wgpu::BufferUsages::INDEX),
            index_count: indices.len() as u32,
        }
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

pub fn filled<T: bytemuck::Pod>(device: &wgpu::Device, values: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(values);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("shoaling drawing"), contents, usage })
}
