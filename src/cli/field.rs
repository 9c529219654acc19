//! `prefabric get` and `prefabric set`: one field of one object.

use std::path::PathBuf;
use std::process::ExitCode;

use prefabric::base::{Error, ErrorKind, Result, quoted};
use prefabric::cache::CollectionRef;
use prefabric::collection::{Aspect, Collection, Loc};
use prefabric::edit::{Editor, read_field};
use prefabric::files::{SaveOptions, Wanted};
use prefabric::identity::Id;
use prefabric::schema::{Decoder, Encoder, Kind, Schema, Update, Value};
use uuid::Uuid;

use crate::output::{self, PLAIN, paint};
use crate::project::ProjectOptions;

/// Prints a field as JSON, with what it inherits: get level.scene Guard/Gun Stats.hp
#[derive(clap::Args)]
pub struct Get {
    /// A prefab or scene
    file: PathBuf,
    /// The object's path, as messages give it, or its UUID
    object: String,
    /// TYPE.PATH, or TYPE for a whole component; or name, visible, translation, rotation, scale or parameters.NAME
    field: String,
    #[command(flatten)]
    project: ProjectOptions,
}

/// Sets a field and saves the file; on a member that is an override: set level.scene Guard/Gun Stats.hp 50
#[derive(clap::Args)]
pub struct Set {
    #[command(flatten)]
    place: Get,
    /// JSON; a string or an enum's member needs no quotes
    #[arg(allow_hyphen_values = true)]
    value: String,
}

enum Field<'a> {
    Name,
    /// The visibility, or a part of the transform.
    Plain(Aspect, Kind),
    Of(Loc, &'a str),
}

impl Get {
    fn load(&self) -> Result<CollectionRef> {
        let (collection, report) = self.project.around(&self.file).open()?.load(&self.file, Wanted::Either)?;
        output::warn(&report);
        Ok(collection)
    }

    fn object(&self, collection: &Collection) -> Result<Loc> {
        let uuid = Uuid::try_parse(&self.object).ok();
        let plain_path = |loc| {
            let names: Vec<&str> = collection.lineage(loc).map(|above| &**collection.name(above)).collect();
            names.into_iter().rev().collect::<Vec<_>>().join("/")
        };
        let is_it = |loc: &Loc| match uuid {
            Some(uuid) => collection.uuid(*loc) == uuid,
            None if !self.object.contains(&**collection.name(*loc)) => false,
            None => plain_path(*loc) == self.object || collection.path_text(*loc) == self.object,
        };
        only(collection, collection.subtree(None, false).into_iter().filter(is_it).collect(), "object", &self.object)
    }

    fn field(&self, collection: &Collection, object: Loc) -> Result<Field<'_>> {
        let named = |name: &str| {
            self.field.strip_prefix(name).and_then(|rest| rest.strip_prefix('.').or(rest.is_empty().then_some("")))
        };
        let path_in = |loc: Loc| named(&collection.distinct_name(loc)).or_else(|| named(collection.name(loc)));
        Ok(match &*self.field {
            "name" => Field::Name,
            "visible" => Field::Plain(Aspect::Visible, Kind::Bool),
            "translation" => Field::Plain(Aspect::TRANSLATION, Kind::Vector(3)),
            "rotation" => Field::Plain(Aspect::ROTATION, Kind::Quat),
            "scale" => Field::Plain(Aspect::SCALE, Kind::Vector(3)),
            _ => {
                // Type names may hold dots, so the longest that matches is meant.
                let mut components = collection.components(object);
                let shortest = components.iter().filter_map(|loc| Some(path_in(*loc)?.len())).min();
                components.retain(|loc| path_in(*loc).is_some_and(|path| Some(path.len()) == shortest));
                if components.is_empty()
                    && ["parameters", "translation", "scale"].iter().any(|it| self.field.starts_with(it))
                {
                    return Ok(Field::Of(object, &self.field));
                }
                let component = only(collection, components, "component", &self.field)
                    .map_err(|it| it.within(collection.describe(object)))?;
                Field::Of(component, path_in(component).unwrap_or_default())
            }
        })
    }
}

fn only(collection: &Collection, found: Vec<Loc>, what: &str, text: &str) -> Result<Loc> {
    match found[..] {
        [only] => Ok(only),
        [] => Err(Error::new(ErrorKind::NotFound, format!("there is no {what} for {text:?}"))),
        _ => {
            let some: Vec<String> = found.iter().take(5).map(|loc| collection.describe(*loc)).collect();
            let message = format!("{} {what}s answer to {text:?}, such as {}", found.len(), some.join(", "));
            Err(Error::new(ErrorKind::Conflict, message))
        }
    }
}

fn read(schema: &Schema, collection: &Collection, object: Loc, field: &Field) -> Result<Value> {
    let transform = collection.transform(object);
    Ok(match field {
        Field::Name => Value::Text(collection.name(object).clone()),
        Field::Plain(Aspect::Visible, _) => Value::Bool(collection.visible(object)),
        Field::Plain(Aspect::TRANSLATION, _) => Value::from_floats(&transform.translation),
        Field::Plain(Aspect::ROTATION, _) => Value::from_floats(&transform.rotation),
        Field::Plain(..) => Value::from_floats(&transform.scale),
        Field::Of(component, path) => {
            let part = read_field(schema, collection, *component, path)?;
            let references = |handle| Ok(collection.find(handle).map(|target| Id::own(collection.uuid(target)).into()));
            Decoder { schema, references: &references, sparse: false }.read(&part.kind, &part.bytes)?
        }
    })
}

pub fn get(arguments: &Get) -> Result<ExitCode> {
    let value = arguments.load()?.read(|schema, collection| {
        let object = arguments.object(collection)?;
        read(schema, collection, object, &arguments.field(collection, object)?)
    })?;
    output::print_lines([paint(PLAIN, value)]).map(|()| ExitCode::SUCCESS)
}

pub fn set(Set { place, value }: &Set) -> Result<ExitCode> {
    let collection = place.load()?;
    collection.edit(|editor| write(editor, place, value).map_err(|error| error.within(quoted(&place.file))))?;
    let report = collection.save(None, SaveOptions::default())?;
    output::warn(&report.into_iter().filter(|entry| entry.kind == prefabric::base::EntryKind::Warning).collect());
    Ok(ExitCode::SUCCESS)
}

fn write(editor: &mut Editor, place: &Get, text: &str) -> Result<()> {
    let object = place.object(editor.collection)?;
    let field = place.field(editor.collection, object)?;
    let is_text = read(editor.schema, editor.collection, object, &field).is_ok_and(|old| old.as_text().is_some());
    let value = match Value::from_json(text) {
        Ok(value) if !is_text || value.as_text().is_some() => editor.admit(&value),
        Err(error) if text.starts_with(['{', '[']) && !is_text => return Err(error),
        _ => Value::text(text),
    };
    match field {
        Field::Name => editor.set_name(object, value.as_text().map_or(text, |name| name)),
        Field::Plain(aspect, kind) => {
            let mut bytes = vec![0; editor.schema.size_of(&kind)];
            Encoder::new(editor.schema, &|_| 0).write(&kind, &value, &mut bytes)?;
            editor.set_object_aspect(object, aspect, &bytes)
        }
        Field::Of(component, path) => editor.update(component, path, &Update::Set(None, value)),
    }
}
