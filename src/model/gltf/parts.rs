//! Reads the small parts: skins, cameras, lights, materials and images.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use serde::Deserialize;

use super::data::Data;
use super::lenient::{self, Json, Name};
use super::mend::mend;
use super::{Warnings, json};
use crate::base::{Error, ErrorKind, Limits, Result, fail};
use crate::model::document::image::ImageSource;
use crate::model::document::uri::{self, Folder};
use crate::model::{Camera, Image, Light, LightKind, Projection, Skin, Verbatim};

pub fn skin(json: json::Skin, data: &mut Data) -> Result<Skin> {
    let joints = lenient::indices(json.joints);
    let inverse_bind_matrices = match json.inverse_bind_matrices.0 {
        Some(index) if data.accessor(index)?.components() != 16 => {
            fail!(Damaged, "accessor {index} does not hold 4 by 4 matrices")
        }
        Some(index) => data.series(index)?.as_chunks().0.iter().take(joints.len()).copied().collect(),
        None => vec![glam::Mat4::IDENTITY.to_cols_array(); joints.len()],
    };
    Ok(Skin { name: json.name.0, joints, inverse_bind_matrices, skeleton: json.skeleton.0, extras: json.extras.0 })
}

pub fn camera(json: json::Camera) -> Result<Camera> {
    let (projection, lens) = match (json.r#type.0.as_str(), json.perspective, json.orthographic) {
        ("perspective" | "", Some(lens), _) => (Projection::Perspective, lens),
        ("orthographic" | "", _, Some(lens)) => (Projection::Orthographic, lens),
        (kind, ..) => fail!(Damaged, "it has no projection of its type {kind:?}"),
    };
    Ok(Camera {
        name: json.name.0,
        projection,
        y_fov: lens.yfov.unwrap_or(0.0),
        aspect_ratio: lens.aspect_ratio.unwrap_or(0.0),
        x_mag: lens.xmag.unwrap_or(0.0),
        y_mag: lens.ymag.unwrap_or(0.0),
        z_near: lens.znear.unwrap_or(0.0),
        z_far: lens.zfar.unwrap_or(0.0),
        extras: json.extras.0,
    })
}

pub fn light(json: json::Light) -> Result<Light> {
    let kind = match json.r#type.0.as_str() {
        "point" => LightKind::Point,
        "spot" => LightKind::Spot,
        "directional" => LightKind::Directional,
        other => fail!(Damaged, "its type {other:?} is unknown"),
    };
    // Some exporters add an alpha.
    let Some(&color) = json.color.as_deref().unwrap_or(&[1.0; 3]).first_chunk() else {
        fail!(Damaged, "its color has fewer than three numbers");
    };
    let spot = json.spot.unwrap_or_default();
    Ok(Light {
        name: json.name.0,
        kind,
        color,
        intensity: json.intensity.unwrap_or(1.0),
        range: json.range.unwrap_or(0.0),
        inner_cone_angle: spot.inner_cone_angle.unwrap_or(0.0),
        outer_cone_angle: spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
        extras: json.extras.0,
    })
}

pub fn verbatim(Json(json): Json) -> Verbatim {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Common {
        name: Name,
        extras: Json,
    }
    let mended = || serde_json::from_str(&mend(&json, &mut Warnings::default())?).ok();
    let Common { name, extras } = serde_json::from_str(&json).ok().or_else(mended).unwrap_or_default();
    Verbatim { name: name.0, json, extras: extras.0 }
}

/// A faulty image troubles only the host that reads it.
pub fn image(json: json::Image, data: &Data, folder: &Arc<Folder>, limits: &Limits) -> Image {
    let (mut uri, mut mime_type) = (String::new(), json.mime_type.0);
    let source = match (json.buffer_view.0, uri::split_data_uri(&json.uri.0)) {
        (Some(view), _) => data.view(view).map(|(view, _)| ImageSource::View(view)).map_err(super::blame_file),
        (None, Some((media_type, payload))) => {
            if mime_type.is_empty() {
                mime_type = media_type.split(';').next().unwrap_or_default().to_owned();
            }
            Ok(ImageSource::Data { media_type: media_type.to_owned(), payload: payload.to_owned() })
        }
        (None, None) if json.uri.0.is_empty() => {
            Err(Error::new(ErrorKind::Damaged, "it has no URI and no buffer view"))
        }
        (None, None) => {
            uri = json.uri.0;
            Ok(ImageSource::File(folder.clone(), *limits))
        }
    };
    Image { name: json.name.0, uri, mime_type, extras: json.extras.0, source }
}
