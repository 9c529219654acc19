//! `prefabric convert`: the same content in the other form.

use std::path::PathBuf;
use std::process::ExitCode;

use prefabric::base::{Error, ErrorKind, Result, files, quoted};
use prefabric::format::{Form, Head};

use crate::file::{self, Stored};

/// Endings that promise another program's content.
const OTHER_FORMATS: &[&str] = &[
    "glb", "gltf", "fbx", "obj", "dae", "stl", "ply", "abc", "blend", "usd", "usda", "usdc", "usdz", "tscn", "scn",
    "unity", "uasset", "umap", "yaml", "yml", "xml", "toml", "csv", "png", "zip",
];

/// Converts a prefab, scene or save game between text and binary
#[derive(clap::Args)]
pub struct Arguments {
    /// The file to read, in either form
    input: PathBuf,
    /// The file to write, which may be the input
    output: PathBuf,
    /// The form to write [default: the one that the input does not have]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Binary,
}

pub fn run(Arguments { input, output, format }: &Arguments) -> Result<ExitCode> {
    if file::ends_in(output, OTHER_FORMATS) {
        let message =
            format!("{} names a format that convert cannot write; it writes only prefabric's own", quoted(&output));
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    let mut stored = Stored::read(input)?;
    let own_ending = match stored.content.head {
        Head::Scene => "scene",
        Head::Prefab(_) => "prefab",
        Head::SaveGame(_) => "save",
    };
    if file::ends_in(output, &["scene", "prefab", "types", "pack"])
        && !file::ends_in(output, &[own_ending])
        && input != output
    {
        let message = format!(
            "{} holds a {own_ending}, and convert cannot make of it what {} names",
            quoted(&input),
            quoted(&output)
        );
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    stored.form = match (format, stored.form) {
        (Some(Format::Text), _) | (None, Form::Binary) => Form::Text,
        (Some(Format::Binary), _) | (None, Form::Text) => Form::Binary,
    };
    // A save game has the UUID of its scene.
    let identity = |stored: &Stored| (stored.content.id, std::mem::discriminant(&stored.content.head));
    let is_same = |bytes: &[u8]| Stored::parse(bytes).is_ok_and(|old| identity(&old) == identity(&stored));
    if file::holds_other(output, is_same)? {
        let message = format!("{} exists and is not a version of the input; delete it first", quoted(&output));
        return Err(Error::new(ErrorKind::Conflict, message));
    }
    file::make_folder_for(output)?;
    let [from, to] = [input, output].map(|path| files::resolved(files::folder_of(path)));
    if let Head::Prefab(head) = &mut stored.content.head
        && from != to
    {
        head.make_source_absolute(&from);
        head.make_source_relative(Some(&to));
    }
    stored.write(output).map(|()| ExitCode::SUCCESS)
}
