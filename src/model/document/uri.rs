//! Fetches what a model's URIs name, without leaving its folder or project.

use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::base::{Error, ErrorKind, Result, fail, files};

const LONGEST_URI: usize = 4096;

/// The media type and the payload of a `data:` URI.
pub(crate) fn split_data_uri(uri: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = uri.split_at_checked("data:".len())?;
    scheme.eq_ignore_ascii_case("data:").then(|| rest.split_once(',').unwrap_or((rest, "")))
}

pub(crate) fn decode_data(media_type: &str, payload: &str) -> Result<Vec<u8>> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let unescaped = || percent_decode_str(payload).collect::<Vec<u8>>();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(unescaped());
    }
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT);
    let tidied =
        |_| engine.decode(unescaped().into_iter().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>());
    let damaged = |cause| Error::new(ErrorKind::Damaged, format!("its data URI is not valid base64: {cause}"));
    engine.decode(payload).or_else(tidied).map_err(damaged)
}

/// Where a model's other files are.
#[derive(Debug)]
pub(crate) struct Folder {
    /// With links followed. A model in memory may have none.
    path: Option<PathBuf>,
    /// The project around it, within which URIs may leave the folder.
    project: Option<PathBuf>,
    allow_outside: bool,
}

impl Folder {
    pub fn new(path: Option<&Path>, project: Option<&Path>, allow_outside: bool) -> Result<Self> {
        let real = |path: &Path| files::real_path("open the folder", path);
        let path = path.map(real).transpose()?;
        let project = project.filter(|project| path.as_ref().is_some_and(|path| path.starts_with(project)));
        Ok(Self { path, project: project.map(Into::into), allow_outside })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The real path of the file that a URI names. Fails with `NotFound` if it is absent and `Refused` if forbidden.
    pub fn locate(&self, uri: &str) -> Result<PathBuf> {
        if uri.len() > LONGEST_URI {
            fail!(Damaged, "its URI of {} bytes is too long for a path", uri.len());
        }
        // Only a bare colon ends a scheme or a drive. An escaped one is part of a file's name.
        match uri.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| is_scheme(scheme)).map(str::len) {
            Some(1) if !self.allow_outside => return Err(self.outside(uri)),
            Some(2..) => return Err(not_local(uri)),
            _ => {}
        }
        // Exporters often leave names unescaped, so "a%20b" may be just that.
        match percent_decode_str(uri).decode_utf8() {
            Ok(decoded) if decoded != uri => self.locate_name(&decoded).or_else(|error| match error.kind {
                ErrorKind::NotFound => self.locate_name(uri).map_err(|_| error),
                _ => Err(error),
            }),
            _ => self.locate_name(uri),
        }
    }

    fn locate_name(&self, name: &str) -> Result<PathBuf> {
        let portable = name.replace('\\', "/");
        let is_url = portable.split_once("://").is_some_and(|(scheme, _)| scheme.len() > 1 && is_scheme(scheme));
        // "/??/" opens the namespace of Windows devices, which includes shares.
        if is_url || portable.starts_with("//") || portable.starts_with("/??/") {
            return Err(not_local(name));
        }
        // Judged by spelling first, so that the answer says nothing about what exists out there.
        if !self.allow_outside && climbs_out(Path::new(&portable), self.depth_in_project()) {
            return Err(self.outside(name));
        }
        let Some(folder) = &self.path else { fail!(NotFound, "{name:?} cannot be found, as no folder was given") };
        let real = files::real_path("read", &folder.join(portable))?;
        if !self.allow_outside && !real.starts_with(self.project.as_ref().unwrap_or(folder)) {
            return Err(self.outside(name));
        }
        Ok(real)
    }

    fn depth_in_project(&self) -> usize {
        let both = self.path.as_ref().zip(self.project.as_ref());
        both.map_or(0, |(path, project)| path.components().count() - project.components().count())
    }

    fn outside(&self, name: &str) -> Error {
        let and_project = if self.project.is_some() { " and the project" } else { "" };
        Error::new(ErrorKind::Refused, format!("{name:?} is outside the model's folder{and_project}"))
    }
}

fn not_local(name: &str) -> Error {
    Error::new(ErrorKind::Refused, format!("{name:?} is not a path on this machine; only files and data URIs are read"))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
}

fn climbs_out(path: &Path, depth: usize) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(depth, step).is_none()
}
