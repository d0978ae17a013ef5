//! Ground.

/// Ground made from a height map.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct TerrainComponent {
    pub terrain_asset_path: String,
    pub heightmap_resolution: i32,
    pub terrain_size: f32,
    pub height_scale: f32,
    pub min_height: f32,
    pub max_height: f32,
    pub lod_levels: i32,
    pub lod_bias: f32,
    pub generate_collider: bool,
    pub cast_shadows: bool,
    pub receive_shadows: bool,
    pub visible: bool,
}

impl Default for TerrainComponent {
    fn default() -> Self {
        Self {
            terrain_asset_path: String::new(),
            heightmap_resolution: 513,
            terrain_size: 1000.0,
            height_scale: 1.0,
            min_height: 0.0,
            max_height: 100.0,
            lod_levels: 4,
            lod_bias: 1.0,
            generate_collider: true,
            cast_shadows: true,
            receive_shadows: true,
            visible: true,
        }
    }
}
