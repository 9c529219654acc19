//! A registered type: its layout in memory, flattened into the leaves that overrides address.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use oxc_index::{IndexVec, define_index_type};

use super::guess::Guesses;
use super::{Body, FieldDef, Kind, Schema, TypeDef, TypeTag, Value};
use crate::base::{OrderBy, Result, Str, fail};

const LARGEST_STRUCT: usize = 1 << 20;
const LARGEST_ALIGNMENT: usize = 16;
const MOST_LEAVES: usize = 1 << 16;

define_index_type! {
    /// The place of a type in its registry, which renames and changes keep.
    pub struct TypeIndex = u32;
}

define_index_type! {
    /// The place of a leaf in its type. A change of the type renumbers them.
    pub struct LeafIndex = u32;
}

#[derive(Clone, Debug)]
pub struct Type {
    pub def: TypeDef,
    pub index: TypeIndex,
    /// Unique in the process, and new whenever the type or one inside it changes.
    pub layout: u64,
    pub size: usize,
    pub align: usize,
    /// Where each of `def.fields()` starts.
    pub offsets: Vec<usize>,
    pub tag: Arc<TypeTag>,
    pub leaves: IndexVec<LeafIndex, Leaf>,
    /// The default of each leaf.
    pub defaults: Arc<[Value]>,
    /// Where the struct itself holds references.
    pub references: Vec<usize>,
    /// Whether it can hold instanced structs or bags, and so values of any other type.
    pub is_open: bool,
    /// Whether a leaf of it holds heap values.
    pub has_heap_leaves: bool,
    /// The stamp of each of `def.conversions`.
    pub stamps: Vec<Str>,
    /// Whether it, or a type inside it, has a conversion that needs the host.
    pub(super) has_callbacks: bool,
    pub(super) leaf_by_path: HashMap<Str, LeafIndex>,
    pub(super) guesses: Guesses,
}

/// A field that is neither a nested struct nor a fixed array of them.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub path: Str,
    pub kind: Kind,
    pub range: Range<usize>,
    pub transient: bool,
}

impl Leaf {
    /// Whether every eight bytes of it are a heap handle.
    pub fn holds_heap_values(&self) -> bool {
        let mut kind = &self.kind;
        while let Kind::Fixed(element, _) = kind {
            kind = element;
        }
        kind.is_on_heap() && !self.transient
    }
}

impl Type {
    pub fn name(&self) -> &Str {
        &self.def.name
    }

    pub fn is_struct(&self) -> bool {
        matches!(self.def.body, Body::Struct { .. })
    }

    /// Its definition with the real size and offsets, whether the host gave those or left them to the registry.
    pub fn laid_out_def(&self) -> TypeDef {
        let mut def = self.def.clone();
        if let Body::Struct { size, align, fields } = &mut def.body {
            (*size, *align) = (self.size as u32, self.align as u32);
            for (field, offset) in fields.iter_mut().zip(&self.offsets) {
                field.offset = *offset as u32;
            }
        }
        def
    }

    pub fn leaf(&self, path: &str) -> Option<LeafIndex> {
        self.leaf_by_path.get(path).copied()
    }

    pub fn fields(&self) -> impl Iterator<Item = (&FieldDef, usize)> {
        self.def.fields().iter().zip(self.offsets.iter().copied())
    }

    pub fn field(&self, name: &str) -> Result<(&FieldDef, usize)> {
        match self.fields().find(|(field, _)| *field.name == *name) {
            Some(found) => Ok(found),
            None => fail!(NotFound, "type {:?} has no field {name:?}", self.name()),
        }
    }

    /// The leaves that are saved and compared.
    pub fn stored_leaves(&self) -> impl Iterator<Item = (LeafIndex, &Leaf)> {
        self.leaves.iter_enumerated().filter(|(_, leaf)| !leaf.transient)
    }

    /// A type whose layout is yet to be worked out.
    pub(super) fn unmeasured(def: TypeDef, index: TypeIndex, layout: u64, guesses: Guesses) -> Self {
        let (guesses, stamps) = (guesses.brought_up_to(&def), def.stamps());
        let tag = Arc::new(TypeTag::new(def.name.clone(), def.version));
        let (offsets, leaves, references, leaf_by_path) = Default::default();
        let defaults = Arc::default();
        Self {
            def,
            index,
            layout,
            guesses,
            size: 0,
            align: 0,
            offsets,
            tag,
            leaves,
            defaults,
            references,
            is_open: false,
            has_heap_leaves: false,
            stamps,
            has_callbacks: false,
            leaf_by_path,
        }
    }

    /// Sets the size, alignment and offsets. The structs that it holds by value are measured already.
    pub(super) fn measure(&mut self, schema: &Schema) -> Result<()> {
        let (given_size, given_align, fields) = match &self.def.body {
            Body::Struct { size, align, fields } => (*size as usize, *align as usize, fields),
            Body::Enum { base, members } => {
                let range = int_range(base);
                if members.is_empty() || range.is_empty() {
                    fail!(InvalidArgument, "an enum needs an integer kind and at least one member");
                }
                if let Some(member) = members.iter().find(|member| !range.contains(&member.value)) {
                    fail!(InvalidArgument, "member {:?} is {}, which does not fit {base}", member.name, member.value);
                }
                (self.size, self.align) = schema.measure(base)?;
                return Ok(());
            }
        };
        if given_align != 0 && (!given_align.is_power_of_two() || given_align > LARGEST_ALIGNMENT) {
            fail!(
                InvalidArgument,
                "its alignment is {given_align}; it must be a power of two up to {LARGEST_ALIGNMENT}"
            );
        }
        let (mut spans, mut end, mut align) = (Vec::new(), 0usize, 1);
        for field in fields {
            let measured =
                schema.measure(&field.kind).map_err(|error| error.within(format_args!("field {:?}", field.name)));
            let (field_size, field_align) = measured?;
            let start = if given_size == 0 { end.next_multiple_of(field_align) } else { field.offset as usize };
            (end, align) = (start + field_size, align.max(field_align));
            if given_size != 0 && end > given_size {
                fail!(InvalidArgument, "field {:?} ends at byte {end}, past the struct's {given_size}", field.name);
            }
            spans.push((start, end, &field.name));
        }
        self.offsets = spans.iter().map(|span| span.0).collect();
        self.align = if given_align == 0 { align } else { given_align };
        self.size = if given_size == 0 { end.next_multiple_of(self.align) } else { given_size };
        if self.size > LARGEST_STRUCT {
            fail!(Limit, "it takes {} bytes, and a struct can take {LARGEST_STRUCT}", self.size);
        }
        spans.order();
        if let Some(pair) = spans.windows(2).find(|pair| pair[0].1 > pair[1].0) {
            fail!(InvalidArgument, "fields {:?} and {:?} overlap", pair[0].2, pair[1].2);
        }
        Ok(())
    }

    /// Sets everything that follows from the layout. Every type is measured already.
    pub(super) fn flatten(&mut self, schema: &Schema) -> Result<()> {
        let mut flat = Flattener { schema, leaves: Vec::new(), defaults: Vec::new() };
        if self.is_struct() {
            flat.add(String::new(), &Kind::Named(self.name().clone()), 0, &[])?;
        }
        for leaf in flat.leaves.iter().filter(|leaf| !leaf.transient) {
            schema.reference_offsets(&leaf.kind, leaf.range.start, &mut self.references);
        }
        self.has_heap_leaves = flat.leaves.iter().any(Leaf::holds_heap_values);
        self.leaf_by_path =
            flat.leaves.iter().enumerate().map(|(index, leaf)| (leaf.path.clone(), index.into())).collect();
        (self.leaves, self.defaults) = (flat.leaves.into(), flat.defaults.into());
        Ok(())
    }

    /// Completes its tag with the types inside it.
    pub(super) fn find_uses(&mut self, schema: &Schema) -> Result<()> {
        let mut seen: HashSet<Str> = HashSet::from([self.name().clone()]);
        let mut queue = self.def.fields().to_vec();
        while let Some(field) = queue.pop() {
            self.is_open |= matches!(field.kind.innermost(), Kind::Any | Kind::Bag);
            if let Some(name) = field.kind.type_name().filter(|name| seen.insert(Str::clone(name))) {
                let inner = schema.get(name)?;
                Arc::make_mut(&mut self.tag).uses.insert(name.clone(), inner.def.version);
                queue.extend_from_slice(inner.def.fields());
            }
        }
        for held in seen.iter().filter_map(|name| schema.find(name)) {
            Arc::make_mut(&mut self.tag).converted.extend(held.stamps.iter().cloned());
            self.has_callbacks |= held.def.conversions.iter().any(|conversion| conversion.rule.callback.is_some());
        }
        Ok(())
    }
}

pub(super) fn int_range(kind: &Kind) -> Range<i128> {
    match *kind {
        Kind::Int { signed: true, bytes } => -(1 << (bytes * 8 - 1))..1 << (bytes * 8 - 1),
        Kind::Int { signed: false, bytes } => 0..1 << (bytes * 8),
        _ => 0..0,
    }
}

struct Flattener<'a> {
    schema: &'a Schema,
    leaves: Vec<Leaf>,
    defaults: Vec<Value>,
}

impl<'a> Flattener<'a> {
    /// `defaults` are those that the enclosing fields give this part, the strongest first.
    fn add(&mut self, path: String, kind: &Kind, offset: usize, defaults: &[&'a Value]) -> Result<()> {
        if let Some(inner) = self.schema.struct_of(kind) {
            for (field, start) in inner.fields() {
                let path = if path.is_empty() { field.name.to_string() } else { format!("{path}.{}", field.name) };
                let given = defaults.iter().filter_map(|outer| outer.get(&field.name)).chain(&field.default);
                if field.transient {
                    self.leaf(path, &field.kind, offset + start, Value::Null, true)?;
                } else {
                    self.add(path, &field.kind, offset + start, &given.collect::<Vec<_>>())?;
                }
            }
        } else if let Kind::Fixed(element, length) = kind
            && self.schema.is_flattened(kind)
        {
            for index in 0..*length as usize {
                let given: Vec<_> = defaults.iter().filter_map(|outer| outer.elements()?.get(index).copied()).collect();
                self.add(format!("{path}[{index}]"), element, offset + index * self.schema.size_of(element), &given)?;
            }
        } else {
            let default = defaults.iter().copied().find(|default| self.schema.fits(kind, default));
            self.leaf(path, kind, offset, default.cloned().unwrap_or_else(|| self.schema.zero(kind)), false)?;
        }
        Ok(())
    }

    fn leaf(&mut self, path: String, kind: &Kind, offset: usize, default: Value, transient: bool) -> Result<()> {
        if self.leaves.len() == MOST_LEAVES {
            fail!(Limit, "it has more than {MOST_LEAVES} fields, counting those of nested structs");
        }
        let range = offset..offset + self.schema.size_of(kind);
        self.leaves.push(Leaf { path: path.into(), kind: kind.clone(), range, transient });
        self.defaults.push(default);
        Ok(())
    }
}

impl Schema {
    /// Size and alignment. Fails if the kind names an unknown type.
    pub fn measure(&self, kind: &Kind) -> Result<(usize, usize)> {
        Ok(match kind {
            Kind::Bool => (1, 1),
            Kind::Int { bytes, .. } => (usize::from(*bytes), usize::from(*bytes)),
            Kind::F32 => (4, 4),
            Kind::Vector(count) => (4 * usize::from(*count), 4),
            Kind::Quat => (16, 4),
            Kind::Uuid | Kind::Prefab => (16, 1),
            Kind::Asset => (32, 1),
            Kind::F64 | Kind::String | Kind::Ref | Kind::Any | Kind::Bag => (8, 8),
            Kind::Array(element) | Kind::List(element) => self.measure(element).map(|_| (8, 8))?,
            Kind::Named(name) => self.get(name).map(|ty| (ty.size, ty.align))?,
            Kind::Fixed(element, length) => {
                let (size, align) = self.measure(element)?;
                if size.max(1).saturating_mul(*length as usize) > LARGEST_STRUCT {
                    fail!(Limit, "{kind} takes more than {LARGEST_STRUCT} bytes");
                }
                (size * *length as usize, align)
            }
        })
    }

    /// For a kind that is known to be valid.
    pub fn size_of(&self, kind: &Kind) -> usize {
        self.measure(kind).map_or(0, |(size, _)| size)
    }

    pub fn struct_of(&self, kind: &Kind) -> Option<&Arc<Type>> {
        match kind {
            Kind::Named(name) => self.find(name).filter(|ty| ty.is_struct()),
            _ => None,
        }
    }

    /// Whether its parts are leaves of their own.
    pub fn is_flattened(&self, kind: &Kind) -> bool {
        match kind {
            Kind::Fixed(element, _) => self.is_flattened(element),
            _ => self.struct_of(kind).is_some(),
        }
    }

    /// Adds where a value of this kind at `start` holds references, not counting those behind heap handles.
    pub fn reference_offsets(&self, kind: &Kind, start: usize, offsets: &mut Vec<usize>) {
        match kind {
            Kind::Ref => offsets.push(start),
            Kind::Named(name) => {
                offsets.extend(self.find(name).iter().flat_map(|ty| &ty.references).map(|at| start + at))
            }
            Kind::Fixed(element, length) if matches!(element.innermost(), Kind::Ref | Kind::Named(_)) => {
                let stride = self.size_of(element);
                for index in 0..*length as usize {
                    self.reference_offsets(element, start + index * stride, offsets);
                }
            }
            _ => {}
        }
    }

    /// The value of a field that has no default.
    pub fn zero(&self, kind: &Kind) -> Value {
        match kind {
            Kind::Bool => Value::Bool(false),
            Kind::Int { .. } => Value::Int(0),
            Kind::F32 | Kind::F64 => Value::Float(0.0),
            Kind::Vector(count) => Value::from_floats(&[0.0; 4][..usize::from(*count)]),
            Kind::Quat => Value::from_floats(&[0.0, 0.0, 0.0, 1.0]),
            Kind::String => Value::text(""),
            Kind::Uuid | Kind::Ref | Kind::Prefab | Kind::Asset | Kind::Any => Value::Null,
            Kind::Fixed(..) | Kind::Array(_) | Kind::List(_) => Value::Array(Arc::default()),
            Kind::Bag => Value::Map(Arc::default()),
            Kind::Named(name) => match self.find(name).and_then(|ty| ty.def.members().first()) {
                Some(first) => Value::Text(first.name.clone()),
                None => Value::Map(Arc::default()),
            },
        }
    }
}
