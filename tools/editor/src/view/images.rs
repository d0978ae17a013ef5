//! The images of sprites, read when they are first seen.

use super::figures::{Figure, Sprite};
use foldhash::HashMap;
use muster::{
    Project,
    egui::{ColorImage, Context, Pos2, Rect, TextureHandle, TextureOptions},
    glam::{DVec2, DVec3},
};
use std::path::{Path, PathBuf};

/// So that a level with many images does not hold up its first frame.
const READS_A_FRAME: usize = 8;

pub struct Image {
    pub texture: TextureHandle,
    /// In pixels. The texture may be smaller.
    size: DVec2,
}

#[derive(Default)]
pub struct Images {
    /// By asset path. `None` for one that is not there, or is no PNG or JPEG.
    known: HashMap<String, Option<Image>>,
    reads: usize,
}

fn read(ctx: &Context, file: &Path) -> Option<Image> {
    let image = image::open(file).ok()?;
    let size = DVec2::new(image.width().into(), image.height().into());
    let side = ctx.input(|input| input.max_texture_side) as u32;
    let pixels = if size.max_element() > side.into() { image.thumbnail(side, side) } else { image }
        .into_rgba8();
    let pixels = ColorImage::from_rgba_unmultiplied(
        [pixels.width() as usize, pixels.height() as usize],
        &pixels,
    );
    let options = TextureOptions {
        magnification: muster::egui::TextureFilter::Nearest,
        ..TextureOptions::LINEAR_REPEAT
    };
    Some(Image { texture: ctx.load_texture(file.to_string_lossy(), pixels, options), size })
}

impl Images {
    pub fn start_frame(&mut self) {
        self.reads = 0;
    }

    pub fn get(&mut self, ctx: &Context, project: &Project, path: &str) -> Option<&Image> {
        if !self.known.contains_key(path) {
            if self.reads == READS_A_FRAME {
                ctx.request_repaint();
                return None;
            }
            self.reads += 1;
            self.known
                .insert(path.into(), project.asset_file(path).and_then(|file| read(ctx, &file)));
        }
        self.known.get(path)?.as_ref()
    }

    /// For files or folders that have changed.
    pub fn forget(&mut self, changed: &[PathBuf]) {
        let has_folder = changed.iter().any(|path| path.is_dir());
        self.known.retain(|path, _| {
            !has_folder && !changed.iter().any(|changed| changed.ends_with(path))
        });
    }
}

/// The corners of a sprite in the level, from the top left and clockwise, and the part of the image between them. With no
/// image it has a size only if it says so.
pub fn corners(
    figure: &Figure,
    sprite: &Sprite,
    image: Option<&Image>,
) -> Option<([DVec3; 4], Rect)> {
    let pixels = image.map(|image| image.size);
    let [mut low, mut high] = match (sprite.part, pixels) {
        (Some(([left, top, right, bottom], is_in_pixels)), Some(pixels)) => {
            [DVec2::new(left, top), DVec2::new(right, bottom)]
                .map(|at| if is_in_pixels { at / pixels } else { at })
        }
        _ => [DVec2::ZERO, DVec2::ONE],
    };
    let size = sprite
        .size
        .or(pixels.map(|pixels| pixels * (high - low) / sprite.pixels_per_unit.unwrap_or(1.0)))?;
    if let (Some(scale), Some(pixels), None) = (sprite.tile_scale, pixels, sprite.part) {
        high = size * sprite.pixels_per_unit.unwrap_or(1.0) / (pixels * scale);
    }
    for axis in (0..2).filter(|&axis| sprite.flips[axis]) {
        std::mem::swap(&mut low[axis], &mut high[axis]);
    }
    let corner = |(x, y)| {
        figure.world.transform_point3(((DVec2::new(x, y) - sprite.anchor) * size).extend(0.0))
    };
    let [min, max] = [low, high].map(|at| Pos2::new(at.x as f32, at.y as f32));
    Some(([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)].map(corner), Rect { min, max }))
}
