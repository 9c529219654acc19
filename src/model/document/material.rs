//! What a simple renderer needs of a glTF material. The rest is in its JSON.

use serde_json::Value;

use super::{Contents, item_at};
use crate::base::Result;

/// What the source leaves out, or gets wrong, has glTF's default.
pub struct Material {
    pub base_color: [f32; 4],
    pub base_color_image: Option<u32>,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: [f32; 3],
    /// Set if the material is masked.
    pub alpha_cutoff: Option<f32>,
    pub is_blended: bool,
    pub is_double_sided: bool,
}

fn number(json: &Value, default: f32) -> f32 {
    json.as_f64().map_or(default, |number| number as f32)
}

impl Contents {
    pub fn material(&self, index: u32) -> Result<Material> {
        let parse = |json: &str| serde_json::from_str::<Value>(json).unwrap_or_default();
        let material = parse(&item_at(&self.materials, index, "material")?.json);
        let pbr = &material["pbrMetallicRoughness"];
        let image = || {
            let texture = self.textures.get(usize::try_from(pbr["baseColorTexture"]["index"].as_u64()?).ok()?)?;
            let image = parse(&texture.json)["source"].as_u64()?;
            (image < self.images.len() as u64).then_some(image as u32)
        };
        Ok(Material {
            base_color: std::array::from_fn(|at| number(&pbr["baseColorFactor"][at], 1.0)),
            base_color_image: image(),
            metallic: number(&pbr["metallicFactor"], 1.0),
            roughness: number(&pbr["roughnessFactor"], 1.0),
            emissive: std::array::from_fn(|at| number(&material["emissiveFactor"][at], 0.0)),
            alpha_cutoff: (material["alphaMode"] == "MASK").then(|| number(&material["alphaCutoff"], 0.5)),
            is_blended: material["alphaMode"] == "BLEND",
            is_double_sided: material["doubleSided"] == true,
        })
    }
}
