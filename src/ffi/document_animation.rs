//! Reading and sampling the clips of a document.

use std::ffi::CString;

use super::args::{In, Out, Text};
use super::document::pf_document;
use super::document_read::contents;
use super::status::{c_string, call, pf_status};
use crate::base::{Result, fail};
use crate::model::{Animation, Channel, Interpolation, Property, Target, item_at};

/// What a channel changes. That also says what its `target` is, and how many floats make a value: one unless stated.
pub type pf_property = u32;

/// Of node `target`: 3 floats.
pub const PF_PROPERTY_TRANSLATION: pf_property = 1;
/// Of node `target`: a quaternion.
pub const PF_PROPERTY_ROTATION: pf_property = 2;
/// Of node `target`: 3 floats.
pub const PF_PROPERTY_SCALE: pf_property = 3;
/// Of node `target`: any number of morph weights.
pub const PF_PROPERTY_WEIGHTS: pf_property = 4;
/// Of node `target`: 0 or 1, never blended.
pub const PF_PROPERTY_VISIBLE: pf_property = 5;
/// Of mesh `target`: any number of its default morph weights.
pub const PF_PROPERTY_MESH_WEIGHTS: pf_property = 6;
/// This and the next four: of every light whose node has `target` as its light_id. A colour is 3 floats.
pub const PF_PROPERTY_LIGHT_COLOR: pf_property = 7;
pub const PF_PROPERTY_LIGHT_INTENSITY: pf_property = 8;
pub const PF_PROPERTY_LIGHT_RANGE: pf_property = 9;
pub const PF_PROPERTY_LIGHT_INNER_CONE_ANGLE: pf_property = 10;
pub const PF_PROPERTY_LIGHT_OUTER_CONE_ANGLE: pf_property = 11;
/// This and the next five: of camera `target`.
pub const PF_PROPERTY_CAMERA_Y_FOV: pf_property = 12;
pub const PF_PROPERTY_CAMERA_ASPECT_RATIO: pf_property = 13;
pub const PF_PROPERTY_CAMERA_X_MAG: pf_property = 14;
pub const PF_PROPERTY_CAMERA_Y_MAG: pf_property = 15;
pub const PF_PROPERTY_CAMERA_Z_NEAR: pf_property = 16;
pub const PF_PROPERTY_CAMERA_Z_FAR: pf_property = 17;
/// Whatever `pointer` names, such as a material's colour: any number of floats, for you to apply.
pub const PF_PROPERTY_OTHER: pf_property = 18;

pub type pf_interpolation = u32;

/// Rotations take the shorter arc at constant speed.
pub const PF_INTERPOLATION_LINEAR: pf_interpolation = 0;
pub const PF_INTERPOLATION_STEP: pf_interpolation = 1;
/// A Hermite spline. Each key has three values: in-tangent, value, out-tangent.
pub const PF_INTERPOLATION_CUBIC: pf_interpolation = 2;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_animation {
    pub struct_size: u32,
    pub channel_count: u32,
    /// The time of its last key, in seconds. It may be zero.
    pub duration: f32,
}

/// The keys of one property of one target.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_channel {
    pub struct_size: u32,
    pub property: pf_property,
    pub target: u32,
    /// For morph weights: the morph target that the first float of a value goes to.
    pub first_weight: u32,
    pub interpolation: pf_interpolation,
    pub reserved: u32,
    /// In seconds, never decreasing. There is at least one.
    pub times: In<f32>,
    pub key_count: usize,
    /// The floats of all keys, one key after another.
    pub values: In<f32>,
    pub float_count: usize,
    /// For PF_PROPERTY_OTHER: a JSON pointer, such as "/materials/0/emissiveFactor". Otherwise "", or NULL in an input.
    pub pointer: Text,
}

impl pf_channel {
    fn lend(channel: &Channel) -> Self {
        let target = channel.target();
        Self {
            struct_size: 0,
            property: target.property as u32,
            target: target.index,
            first_weight: target.first_weight,
            interpolation: channel.interpolation() as u32,
            reserved: 0,
            times: In::lend(channel.times()),
            key_count: channel.times().len(),
            values: In::lend(channel.values()),
            float_count: channel.values().len(),
            pointer: Text::lend(target.pointer.as_ref().map_or(c"", CString::as_c_str)),
        }
    }

    pub(super) fn copy(&self) -> Result<Channel> {
        let Some(property) = Property::ALL.into_iter().find(|&property| property as u32 == self.property) else {
            fail!(InvalidArgument, "{} is not a pf_property", self.property);
        };
        let interpolation = match self.interpolation {
            PF_INTERPOLATION_LINEAR => Interpolation::Linear,
            PF_INTERPOLATION_STEP => Interpolation::Step,
            PF_INTERPOLATION_CUBIC => Interpolation::Cubic,
            other => fail!(InvalidArgument, "{other} is not a pf_interpolation"),
        };
        let pointer = (property == Property::Other).then(|| self.pointer.get("pointer").map(c_string)).transpose()?;
        let target = Target { property, index: self.target, first_weight: self.first_weight, pointer };
        let times = self.times.slice(self.key_count, "times")?.to_vec();
        let values = self.values.slice(self.float_count, "values")?.to_vec();
        Channel::new(target, interpolation, times.into(), values.into())
    }
}

fn animation_of(document: Option<&pf_document>, index: u32) -> Result<&Animation> {
    item_at(&contents(document)?.animations, index, "animation")
}

/// Describes a clip. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_animation(
    document: Option<&pf_document>,
    index: u32,
    mut animation: Out<pf_animation>,
) -> pf_status {
    call(|| {
        let clip = animation_of(document, index)?;
        let value =
            pf_animation { struct_size: 0, channel_count: clip.channels.len() as u32, duration: clip.duration() };
        animation.fill(value, "animation")
    })
}

/// Describes a channel of a clip. Its arrays and text are borrowed until the document is freed. Fails with
/// PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_channel(
    document: Option<&pf_document>,
    animation: u32,
    index: u32,
    mut channel: Out<pf_channel>,
) -> pf_status {
    call(|| {
        let found = item_at(&animation_of(document, animation)?.channels, index, "channel")?;
        channel.fill(pf_channel::lend(found), "channel")
    })
}

/// Copies the value of a channel at a time in seconds. Before the first key and after the last, that key's value
/// holds. Fails with PF_ERROR_NOT_FOUND past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pf_document_sample_channel(
    document: Option<&pf_document>,
    animation: u32,
    channel: u32,
    time: f32,
    mut floats: Out<f32>,
    capacity: usize,
    count: Out<usize>,
) -> pf_status {
    call(|| {
        if time.is_nan() {
            fail!(InvalidArgument, "`time` is not a number");
        }
        let mut value = Vec::new();
        item_at(&animation_of(document, animation)?.channels, channel, "channel")?.sample(time, &mut value);
        floats.list(capacity, count, value)
    })
}
