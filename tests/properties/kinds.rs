//! Types with every kind of field, random values for them, and random changes to them.

use prefabric::schema::{Body, Conversion, EnumMember, FieldDef, Kind, Rename, Schema, TypeDef, Value};
use uuid::Uuid;

use crate::dice::Dice;

fn fields(list: &[(&str, &str)]) -> Vec<FieldDef> {
    list.iter().map(|(name, kind)| FieldDef::new(name, kind.parse().unwrap(), None)).collect()
}

/// A type with one transient field. No history changes it.
pub const BODY: &str = "Body";

pub fn definitions() -> Vec<TypeDef> {
    let members =
        ["Wood", "Stone", "Glass"].iter().zip(0..).map(|(name, value)| EnumMember { name: (*name).into(), value });
    let stats = [("hp", "i32"), ("target", "ref"), ("title", "string"), ("inner", "Inner"), ("items", "list<Inner>")];
    let misc = [
        ("flag", "bool"),
        ("big", "u64"),
        ("exact", "f64"),
        ("at", "vec3"),
        ("turn", "quat"),
        ("id", "uuid"),
        ("prefab", "prefab"),
        ("asset", "asset"),
        ("pair", "ref[2]"),
        ("twins", "Inner[2]"),
        ("friends", "array<ref>"),
        ("grid", "array<list<Inner>>"),
        ("shape", "any"),
        ("props", "bag"),
        ("numbers", "list<i16>"),
    ];
    vec![
        TypeDef::new("Stuff", Body::Enum { base: "u8".parse().unwrap(), members: members.collect() }),
        TypeDef::of_fields("Inner", fields(&[("x", "f32"), ("stuff", "Stuff"), ("link", "ref")])),
        TypeDef::of_fields("Stats", fields(&stats)),
        TypeDef::of_fields("Misc", fields(&misc)),
        TypeDef::of_fields(BODY, vec![FieldDef { transient: true, ..fields(&[("body", "u32")]).remove(0) }]),
    ]
}

/// The host's own types, in the order that they were first defined.
pub fn own_types(schema: &Schema) -> Vec<TypeDef> {
    schema.types().iter().filter(|ty| !Schema::is_built_in(ty.name())).map(|ty| ty.def.clone()).collect()
}

pub fn random_value(schema: &Schema, kind: &Kind, targets: &[Uuid], dice: &mut Dice) -> Value {
    let uuid = |dice: &mut Dice| Value::text(Uuid::from_u128(1 + dice.below(99) as u128).to_string());
    let many = |kind: &Kind, count: usize, dice: &mut Dice| {
        Value::Array((0..count).map(|_| random_value(schema, kind, targets, dice)).collect())
    };
    let inner = Kind::Named(own_types(schema)[1].name.clone());
    match kind {
        Kind::Bool => Value::Bool(dice.one_in(2)),
        Kind::Int { .. } => Value::Int(dice.below(100) as i128),
        Kind::F32 | Kind::F64 => Value::Float(dice.below(100) as f64 / 10.0),
        Kind::Vector(_) | Kind::Quat => many(&Kind::F32, kind.float_count().unwrap(), dice),
        Kind::Uuid => uuid(dice),
        Kind::String => Value::text(format!("text \"{}\"", dice.below(9))),
        Kind::Ref => dice
            .pick(targets)
            .filter(|_| !dice.one_in(6))
            .map_or(Value::Null, |uuid| Value::reference(prefabric::identity::Id::own(uuid))),
        Kind::Prefab => Value::map([("prefab", uuid(dice))]),
        Kind::Asset => Value::map([("source", uuid(dice)), ("item", uuid(dice))]),
        Kind::Any => schema.typed(&inner, random_value(schema, &inner, targets, dice)),
        Kind::Bag => Value::map((0..dice.below(3)).map(|_| {
            let kind = dice.pick(&[Kind::Ref, Kind::String, inner.clone()]).unwrap();
            (format!("e{}", dice.below(3)), schema.typed(&kind, random_value(schema, &kind, targets, dice)))
        })),
        Kind::Fixed(element, length) => many(element, *length as usize, dice),
        Kind::Array(element) | Kind::List(element) => many(element, dice.below(4), dice),
        Kind::Named(name) => {
            let def = &schema.get(name).unwrap().def;
            let fields =
                def.fields().iter().map(|field| (field.name.clone(), random_value(schema, &field.kind, targets, dice)));
            let fields = Value::map(fields.collect::<Vec<_>>());
            dice.pick(def.members()).map_or(fields, |member| Value::Text(member.name))
        }
    }
}

/// One of the types with a field or member renamed, converted, swapped, removed, added or retyped, or itself renamed.
pub fn changed_type(schema: &Schema, dice: &mut Dice) -> TypeDef {
    let known = dice.pick(&own_types(schema)[..4]).unwrap();
    let (mut def, fresh) = (TypeDef::new(&known.name, known.body), format!("n{}", dice.below(1_000_000)));
    let rename = |from: &str, to: &str| Rename { version: known.version + 1, from: from.into(), to: to.into() };
    match (&mut def.body, dice.below(9)) {
        (_, 0) => {
            def.former_names.push(rename(&known.name, &fresh));
            def.name = fresh.into();
        }
        (Body::Enum { members, .. }, 1 | 2) if members.len() > 1 => _ = members.remove(dice.below(members.len())),
        (Body::Enum { members, .. }, _) => {
            def.renames.push(rename(&members[0].name, &fresh));
            members[0].name = fresh.into();
            members.rotate_left(1);
        }
        (Body::Struct { fields, .. }, choice) => {
            dice.shuffle(fields);
            match choice {
                // Without one of two swapped names, the history reads as a rename there and back.
                1 if fields.len() > 2 && known.renames.iter().all(|it| it.from != fields[fields.len() - 1].name) => {
                    fields.pop();
                }
                2 => fields.push(FieldDef::new(&fresh, Kind::F32, Some(Value::Float(7.5)))),
                3 => (fields[0].kind, fields[0].default) = (Kind::F64, None),
                4 => {
                    let (a, b) = (fields[0].name.clone(), fields[1].name.clone());
                    def.renames.extend([rename(&a, &b), rename(&b, &a)]);
                    (fields[0].name, fields[1].name) = (b, a);
                }
                // A conversion that moves a field, and one that scales it where it is.
                7 => {
                    def.conversions.push(Conversion::new(known.version + 1, &fields[0].name, &fresh));
                    fields[0].name = fresh.into();
                }
                8 => {
                    let mut conversion = Conversion::new(known.version + 1, &fields[0].name, &fields[0].name);
                    conversion.rule.scale = 2.0;
                    def.conversions.push(conversion);
                }
                _ => {
                    def.renames.push(rename(&fields[0].name, &fresh));
                    fields[0].name = fresh.into();
                }
            }
        }
    }
    def
}
