//! Animation clips: channels of keys, and what each one drives.

use std::ffi::CString;
use std::ops::Deref;
use std::sync::Arc;

use crate::base::{Result, fail};

#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
    pub extras: String,
}

impl Animation {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }
}

/// What a channel changes. The numbers are those of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Translation = 1,
    Rotation = 2,
    Scale = 3,
    Weights = 4,
    Visible = 5,
    /// A mesh's default weights, which reach each node as far as it has none of its own.
    MeshWeights = 6,
    LightColor = 7,
    LightIntensity = 8,
    LightRange = 9,
    LightInnerConeAngle = 10,
    LightOuterConeAngle = 11,
    CameraYFov = 12,
    CameraAspectRatio = 13,
    CameraXMag = 14,
    CameraYMag = 15,
    CameraZNear = 16,
    CameraZFar = 17,
    /// Something that only the host understands, such as a material's colour.
    Other = 18,
}

/// What `Target::index` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Node,
    Mesh,
    /// Not an index, but the `light_id` of any number of nodes.
    Light,
    Camera,
    Other,
}

impl Property {
    pub const ALL: [Self; 18] = {
        use Property::*;
        [
            Translation,
            Rotation,
            Scale,
            Weights,
            Visible,
            MeshWeights,
            LightColor,
            LightIntensity,
            LightRange,
            LightInnerConeAngle,
            LightOuterConeAngle,
            CameraYFov,
            CameraAspectRatio,
            CameraXMag,
            CameraYMag,
            CameraZNear,
            CameraZFar,
            Other,
        ]
    };

    pub fn subject(self) -> Subject {
        use Property::*;
        match self {
            Translation | Rotation | Scale | Weights | Visible => Subject::Node,
            MeshWeights => Subject::Mesh,
            LightColor | LightIntensity | LightRange | LightInnerConeAngle | LightOuterConeAngle => Subject::Light,
            CameraYFov | CameraAspectRatio | CameraXMag | CameraYMag | CameraZNear | CameraZFar => Subject::Camera,
            Other => Subject::Other,
        }
    }

    /// The numbers in one value, unless that depends on the channel.
    fn fixed_width(self) -> Option<usize> {
        match self {
            Self::Translation | Self::Scale | Self::LightColor => Some(3),
            Self::Rotation => Some(4),
            Self::Weights | Self::MeshWeights | Self::Other => None,
            _ => Some(1),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub property: Property,
    pub index: u32,
    /// The morph target that the first number of a weights channel goes to.
    pub first_weight: u32,
    /// The JSON pointer of `Property::Other`. It ends with a zero byte so that hosts can borrow it.
    pub pointer: Option<CString>,
}

impl Target {
    pub fn new(property: Property, index: u32) -> Self {
        Self { property, index, first_weight: 0, pointer: None }
    }
}

/// The numbers are those of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Linear = 0,
    Step = 1,
    /// Each key holds an in-tangent, a value and an out-tangent.
    Cubic = 2,
}

/// Numbers that many channels may share, and which are therefore examined only once.
#[derive(Clone, Debug)]
pub struct Series {
    numbers: Arc<Vec<f32>>,
    finite: bool,
    sorted: bool,
}

impl From<Vec<f32>> for Series {
    fn from(numbers: Vec<f32>) -> Self {
        let finite = numbers.iter().all(|number| number.is_finite());
        Self { finite, sorted: numbers.is_sorted(), numbers: Arc::new(numbers) }
    }
}

impl Deref for Series {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.numbers
    }
}

/// At least one key, in order of time, each with a whole value.
#[derive(Clone, Debug)]
pub struct Channel {
    target: Target,
    interpolation: Interpolation,
    times: Series,
    values: Series,
    width: usize,
}

impl Channel {
    pub fn new(target: Target, interpolation: Interpolation, times: Series, values: Series) -> Result<Self> {
        if times.is_empty() {
            fail!(InvalidArgument, "it has no keys");
        }
        if !times.finite || !values.finite {
            fail!(InvalidArgument, "a number in its keys is not finite");
        }
        if !times.sorted {
            fail!(InvalidArgument, "its key times go backwards");
        }
        let slots = times.len() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let width = target.property.fixed_width().unwrap_or(values.len() / slots);
        if width == 0 || values.len() != slots * width {
            fail!(InvalidArgument, "{} numbers do not fit {} keys of {:?}", values.len(), times.len(), target.property);
        }
        Ok(Self { target, interpolation, times, values, width })
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    pub fn times(&self) -> &[f32] {
        &self.times
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The numbers in one sampled value.
    pub fn width(&self) -> usize {
        self.width
    }
}
