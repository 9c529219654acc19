//! Describing your types. It also converts those structs to definitions.

use std::ffi::c_void;

use super::args::{In, Text};
use crate::base::{Error, Result, fail};
use crate::schema::{
    Attributes, Body, Conversion, EnumMember, FieldDef, Kind, Rename, Rule, Schema, TypeDef, Value, parse_attributes,
};

/// The field is zero on spawn, never saved or compared, and kept through re-instancing.
pub const PF_FIELD_TRANSIENT: u32 = 1;

/// A field of a struct. PF_FIELD and PF_FIELD_WITH fill one in.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_field_def {
    pub struct_size: u32,
    /// Zero or PF_FIELD_TRANSIENT.
    pub flags: u32,
    pub name: Text,
    /// Such as "i32", "Stats", "f32[4]" or "array<ref>".
    pub kind: Text,
    /// Ignored if the type's size is zero.
    pub offset: u32,
    /// The size of your member, to check the kind against; zero skips the check.
    pub size: u32,
    /// NULL, or the default as JSON. It wins over the type's `defaults`.
    pub default_json: Text,
}

/// A member of an enum. PF_MEMBER fills one in.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_member_def {
    pub struct_size: u32,
    pub reserved: u32,
    pub name: Text,
    /// For an enum of kind "u64", the same bits.
    pub value: i64,
}

/// A rename of a field, an enum member or the type itself. PF_RENAME fills one in.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_rename_def {
    pub struct_size: u32,
    /// The version that made it, from 2. Zero means this one, unless the registry knows the rename already.
    pub version: u32,
    pub from: Text,
    /// NULL if `from` is a former name of the type itself.
    pub to: Text,
}

/// A change to what a struct's field holds, or to where it is, which each stored value undergoes once. PF_CONVERSION
/// fills in a plain move. It can also have one of: a scale and offset, a map, or a callback.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_conversion_def {
    pub struct_size: u32,
    /// The version that made it, from 2. Zero means this one, unless the registry knows the conversion already.
    pub version: u32,
    /// Paths, such as "fov", "lens.fov" or "sides[0]". They may be the same. For a callback, "" is the whole struct.
    pub from: Text,
    pub to: Text,
    /// NULL, or the type of another component of the same object, which `to` is then a path in.
    pub component: Text,
    /// Each number becomes `number * scale + offset`. A scale of zero stands for one.
    pub scale: f64,
    pub offset: f64,
    /// NULL, or a JSON object that gives new values for old ones, such as {"Wood": "Plank", "2": "Stone"}.
    pub map_json: Text,
    /// NULL, or the name of a converter that you supply with pf_types_set_converter.
    pub callback: Text,
}

/// What a field or a type tells an inspector. PF_ATTRIBUTES fills one in. Attributes limit no value.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_attributes_def {
    pub struct_size: u32,
    pub reserved: u32,
    /// NULL for the type itself.
    pub field: Text,
    /// An object, such as {"range": [0, 100], "unit": "m", "tooltip": "How far it sees"}. "color" and "hidden" are true
    /// or false. Any other name is yours.
    pub json: Text,
}

/// A struct or an enum. PF_STRUCT and PF_ENUM fill one in, but for its version, history and attributes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_type_def {
    pub struct_size: u32,
    /// Zero lets the registry count: 1 at first, and one more for each definition with new renames or conversions.
    pub version: u32,
    pub name: Text,
    /// Of a struct. Zero lays the fields out as C would.
    pub size: u32,
    /// Of a struct, up to 16. Zero takes that of its fields.
    pub align: u32,
    pub fields: In<pf_field_def>,
    pub field_count: usize,
    /// NULL, or one of your structs that holds the defaults. Its pf_value and reference fields must be zero.
    pub defaults: In<c_void>,
    /// The integer kind of an enum, such as "u8"; NULL for a struct.
    pub enum_kind: Text,
    pub members: In<pf_member_def>,
    pub member_count: usize,
    pub renames: In<pf_rename_def>,
    pub rename_count: usize,
    /// Of a struct, in the order that they apply.
    pub conversions: In<pf_conversion_def>,
    pub conversion_count: usize,
    pub attributes: In<pf_attributes_def>,
    pub attribute_count: usize,
}

/// Copies the host's definitions, and checks that `schema` could take them.
pub(super) fn definitions(defs: In<pf_type_def>, count: usize, schema: &Schema) -> Result<Vec<TypeDef>> {
    let given = defs.each(count, "defs")?;
    let mut defs = given.iter().map(pf_type_def::convert).collect::<Result<Vec<_>>>()?;
    // A kind of the wrong size would otherwise be reported as an overlap.
    for (given, def) in given.iter().zip(&defs) {
        given.check_sizes(def, schema, false).map_err(within("type", &def.name))?;
    }
    // Types in one batch may hold each other, so sizes and offsets are known only once all are laid out.
    let laid_out = schema.with(defs.clone())?;
    for (given, def) in given.iter().zip(&mut defs) {
        let checked = given.check_sizes(def, &laid_out, true);
        checked.and_then(|()| given.take_defaults(def, &laid_out)).map_err(within("type", &def.name))?;
    }
    Ok(defs)
}

fn within<'a>(what: &'a str, name: &'a str) -> impl Fn(Error) -> Error {
    move |error| error.within(format_args!("{what} {name:?}"))
}

impl pf_type_def {
    fn convert(&self) -> Result<TypeDef> {
        let name = self.name.get("name")?;
        let mut def = TypeDef::new(name, self.body().map_err(within("type", name))?);
        def.version = self.version;
        self.add_attributes(&mut def).map_err(within("type", name))?;
        self.add_renames(&mut def).map_err(within("type", name))?;
        let conversions = self.conversions.each(self.conversion_count, "conversions")?;
        def.conversions =
            conversions.iter().map(pf_conversion_def::convert).collect::<Result<_>>().map_err(within("type", name))?;
        def.check_not_built_in()?;
        Ok(def)
    }

    fn add_attributes(&self, def: &mut TypeDef) -> Result<()> {
        for given in self.attributes.each(self.attribute_count, "attributes")? {
            let (name, json) = (given.field.optional("field")?, given.json.get("json")?);
            let parsed = parse_attributes(json).map_err(within("the attributes of", name.unwrap_or(&def.name)))?;
            match (name, def.fields_mut().iter_mut().find(|field| Some(&*field.name) == name)) {
                (_, Some(field)) => field.attributes.extend(parsed),
                (None, _) => def.attributes.extend(parsed),
                (Some(name), None) => fail!(NotFound, "it has no field {name:?} to give attributes to"),
            }
        }
        Ok(())
    }

    fn add_renames(&self, def: &mut TypeDef) -> Result<()> {
        for rename in self.renames.each(self.rename_count, "renames")? {
            let (version, from) = (rename.version, rename.from.get("from")?.into());
            match rename.to.optional("to")? {
                Some(to) => def.renames.push(Rename { version, from, to: to.into() }),
                None => def.former_names.push(Rename { version, from, to: def.name.clone() }),
            }
        }
        Ok(())
    }

    fn body(&self) -> Result<Body> {
        let Some(base) = self.enum_kind.optional("enum_kind")? else {
            if self.member_count != 0 {
                fail!(InvalidArgument, "it has enum members, so it needs an `enum_kind`");
            }
            let fields = self.fields.each(self.field_count, "fields")?;
            let fields = fields.iter().map(|field| field.convert(self.size != 0)).collect::<Result<_>>()?;
            return Ok(Body::Struct { size: self.size, align: self.align, fields });
        };
        if self.field_count != 0 || !self.defaults.is_null() {
            fail!(InvalidArgument, "an enum has no fields or defaults");
        }
        let base: Kind = base.parse()?;
        let is_u64 = base == Kind::Int { signed: false, bytes: 8 };
        let member = |member: &pf_member_def| {
            let value = if is_u64 { member.value.cast_unsigned().into() } else { member.value.into() };
            Ok(EnumMember { name: member.name.get("the name of a member")?.into(), value })
        };
        let members = self.members.each(self.member_count, "members")?.iter().map(member).collect::<Result<_>>()?;
        Ok(Body::Enum { base, members })
    }

    /// Checks either the fields whose kinds name a type, or the others.
    fn check_sizes(&self, def: &TypeDef, schema: &Schema, named: bool) -> Result<()> {
        for (given, FieldDef { name, kind, .. }) in
            self.fields.each(self.field_count, "fields")?.iter().zip(def.fields())
        {
            if given.size != 0 && kind.type_name().is_some() == named {
                let (size, _) = schema.measure(kind).map_err(within("field", name))?;
                if size != given.size as usize {
                    fail!(WrongType, "field {name:?} takes {} bytes, but {kind} takes {size}", given.size);
                }
            }
        }
        Ok(())
    }

    fn take_defaults(&self, def: &mut TypeDef, laid_out: &Schema) -> Result<()> {
        let ty = laid_out.get(&def.name)?;
        let bytes = (!self.defaults.is_null()).then(|| self.defaults.bytes(ty.size, "defaults")).transpose()?;
        for (field, offset) in def.fields_mut().iter_mut().zip(&ty.offsets) {
            if let Some(bytes) = bytes.filter(|_| field.default.is_none() && !field.transient) {
                let found = laid_out.read_default(&field.kind, &bytes[*offset..]);
                field.default = found.map_err(within("the default of", &field.name))?;
            }
            // One spelling for each definition, so that a repeated one compares equal. An enum's zero is its first
            // member, which a later order would change.
            field.default.take_if(|value| field.kind.type_name().is_none() && *value == laid_out.zero(&field.kind));
        }
        Ok(())
    }
}

impl pf_conversion_def {
    fn convert(&self) -> Result<Conversion> {
        let mut rule = Rule::new(self.from.get("from")?, self.to.get("to")?);
        rule.component = self.component.optional("component")?.map(Into::into);
        rule.callback = self.callback.optional("callback")?.map(Into::into);
        (rule.scale, rule.offset) = (if self.scale == 0.0 { 1.0 } else { self.scale }, self.offset + 0.0);
        if let Some(map) = self.map_json.optional("map_json")?.map(Value::from_json).transpose()? {
            let Some(entries) = map.entries() else { fail!(InvalidArgument, "`map_json` must be a JSON object") };
            rule.map = entries.clone();
        }
        Ok(Conversion { version: self.version, rule, uses: Default::default() })
    }
}

impl pf_field_def {
    fn convert(&self, has_offset: bool) -> Result<FieldDef> {
        let name = self.name.get("the name of a field")?;
        let convert = || {
            if self.flags & !PF_FIELD_TRANSIENT != 0 {
                fail!(InvalidArgument, "its flags, {:#x}, hold one that does not exist", self.flags);
            }
            Ok(FieldDef {
                name: name.into(),
                kind: self.kind.get("kind")?.parse()?,
                offset: if has_offset { self.offset } else { 0 },
                transient: self.flags & PF_FIELD_TRANSIENT != 0,
                default: self.default_json.optional("default_json")?.map(Value::from_json).transpose()?,
                attributes: Attributes::new(),
            })
        };
        convert().map_err(within("field", name))
    }
}
