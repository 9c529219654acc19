//! The component types that a model's objects carry, and reading them back from a collection.

use std::sync::Arc;

use bytemuck::Pod;

use super::{LightKind, Projection};
use crate::base::Result;
use crate::cache::Types;
use crate::collection::{Collection, Loc};
use crate::schema::heap::{self, Content};
use crate::schema::{Body, EnumMember, FieldDef, Kind, LeafIndex, Schema, Type, TypeDef, Value};

pub const MODEL: &str = "pf.Model";
pub const NODE: &str = "pf.Node";
pub const MESH: &str = "pf.Mesh";
pub const MORPH: &str = "pf.Morph";
pub const SKIN: &str = "pf.Skin";
pub const POSE: &str = "pf.Pose";
pub const CAMERA: &str = "pf.Camera";
pub const LIGHT: &str = "pf.Light";

/// What an index field holds for none.
pub const NO_INDEX: u32 = u32::MAX;

impl Projection {
    pub fn name(self) -> &'static str {
        match self {
            Self::Perspective => "perspective",
            Self::Orthographic => "orthographic",
        }
    }
}

impl LightKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Spot => "spot",
            Self::Directional => "directional",
        }
    }
}

/// Their C structs are in `ffi/model_components.rs`.
pub fn built_in_types() -> Vec<TypeDef> {
    const U32: Kind = Kind::Int { signed: false, bytes: 4 };
    let field = |name: &str, kind: Kind| FieldDef::new(name, kind, None);
    let index = |name: &str| FieldDef::new(name, U32, Some(Value::Int(NO_INDEX.into())));
    let float = |name: &str, default: f32| FieldDef::new(name, Kind::F32, Some(Value::from_f32(default)));
    let array = |name: &str, element: Kind| field(name, Kind::Array(element.into()));
    let enumeration = |name: &str, members: &[(&str, i128)]| {
        let members = members.iter().map(|&(name, value)| EnumMember { name: name.into(), value }).collect();
        TypeDef::new(name, Body::Enum { base: U32, members })
    };
    let projections = [Projection::Perspective, Projection::Orthographic];
    let light_kinds = [LightKind::Point, LightKind::Spot, LightKind::Directional];
    let pose = vec![
        field("asset", Kind::Asset),
        array("joints", Kind::Ref),
        array("inverse_bind_matrices", Kind::Fixed(Kind::F32.into(), 16)),
        index("index"),
    ];
    let camera = vec![
        field("projection", Kind::Named("pf.Projection".into())),
        float("y_fov", 0.8),
        float("aspect_ratio", 0.0),
        float("x_mag", 0.0),
        float("y_mag", 0.0),
        float("z_near", 0.1),
        float("z_far", 0.0),
    ];
    let light = vec![
        field("kind", Kind::Named("pf.LightKind".into())),
        FieldDef::new("color", Kind::Vector(3), Some(Value::from_floats(&[1.0; 3]))),
        float("intensity", 1.0),
        float("range", 0.0),
        float("inner_cone_angle", 0.0),
        float("outer_cone_angle", std::f32::consts::FRAC_PI_4),
        index("light_id"),
    ];
    vec![
        enumeration("pf.Projection", &projections.map(|it| (it.name(), it as i128))),
        enumeration("pf.LightKind", &light_kinds.map(|it| (it.name(), it as i128))),
        TypeDef::of_fields(MODEL, vec![field("source", Kind::Uuid), field("numbering", Kind::Uuid)]),
        TypeDef::of_fields(NODE, vec![field("root", Kind::Ref), index("index")]),
        TypeDef::of_fields(MESH, vec![field("asset", Kind::Asset), index("index")]),
        TypeDef::of_fields(MORPH, vec![array("weights", Kind::F32)]),
        TypeDef::of_fields(SKIN, vec![field("pose", Kind::Ref)]),
        TypeDef::of_fields(POSE, pose),
        TypeDef::of_fields(CAMERA, camera),
        TypeDef::of_fields(LIGHT, light),
        TypeDef::of_fields("pf.Material", vec![field("asset", Kind::Asset), field("replaces", Kind::Asset)]),
    ]
}

/// The live bytes of one component.
#[derive(Clone, Copy)]
pub struct Live<'a> {
    pub loc: Loc,
    pub ty: &'a Type,
    bytes: &'a [u8],
}

impl<'a> Live<'a> {
    /// `None` unless `loc` is a component of this type.
    pub fn at(schema: &'a Schema, collection: &'a Collection, loc: Loc, type_name: &str) -> Option<Self> {
        let ty = schema.find(type_name)?;
        Some(Self { loc, ty, bytes: collection.raw_bytes(loc, ty) }).filter(|live| !live.bytes.is_empty())
    }

    /// The object's first component of this type.
    pub fn on(schema: &'a Schema, collection: &'a Collection, object: Loc, type_name: &str) -> Option<Self> {
        collection.components(object).into_iter().find_map(|loc| Self::at(schema, collection, loc, type_name))
    }

    pub fn leaf(&self, field: &str) -> LeafIndex {
        self.ty.leaf(field).expect("a built-in type should have the field")
    }

    pub fn get<T: Pod>(&self, field: &str) -> T {
        bytemuck::pod_read_unaligned(&self.bytes[self.ty.leaves[self.leaf(field)].range.clone()])
    }

    pub fn index(&self, field: &str) -> Option<u32> {
        Some(self.get(field)).filter(|index| *index != NO_INDEX)
    }

    /// Fails if a view has left something other than such an array in the field.
    pub fn array<T: Pod>(&self, schema: &Schema, field: &str) -> Result<Vec<T>> {
        let leaf = &self.ty.leaves[self.leaf(field)];
        Ok(match schema.content(&leaf.kind, &self.bytes[leaf.range.clone()])?.as_deref() {
            Some(Content::Sequence(items)) => {
                items.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
            }
            _ => Vec::new(),
        })
    }

    /// The name of the member that an enum field holds.
    pub fn member(&self, schema: &'a Schema, field: &str) -> Option<&'a str> {
        let ty = schema.find(self.ty.leaves[self.leaf(field)].kind.type_name()?)?;
        let member = ty.def.members().iter().find(|member| member.value == i128::from(self.get::<u32>(field)))?;
        Some(&member.name)
    }
}

/// An `array<f32>` as a field holds it.
pub(super) fn float_array(schema: &Schema, numbers: &[f32]) -> heap::Held {
    let (kind, bytes) = (Kind::F32, bytemuck::cast_slice(numbers).to_vec());
    let layout = schema.layout_of(&kind);
    heap::intern(Content::Sequence(heap::Packed { kind, layout, count: numbers.len(), bytes, held: Vec::new() }))
}

/// A registry with the library's own types alone.
impl Default for Types {
    fn default() -> Self {
        Arc::new(Schema::new(built_in_types())).into()
    }
}
