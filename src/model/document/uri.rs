//! Fetches what a model's URIs name, without leaving its folder.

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
    allow_outside: bool,
}

impl Folder {
    pub fn new(path: Option<&Path>, allow_outside: bool) -> Result<Self> {
        let real = |path: &Path| files::real_path("open the folder", path);
        Ok(Self { path: path.map(real).transpose()?, allow_outside })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The real path of the file that a URI names. Fails with `NotFound` if it is absent and `Refused` if forbidden.
    pub fn locate(&self, uri: &str) -> Result<PathBuf> {
        if uri.len() > LONGEST_URI {
            fail!(Damaged, "its URI of {} bytes is too long for a path", uri.len());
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
        let scheme = portable.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| is_scheme(scheme));
        let has_drive = scheme.is_some_and(|scheme| scheme.len() == 1);
        // "/??/" opens the namespace of Windows devices, which includes shares.
        if (scheme.is_some() && !has_drive) || portable.starts_with("//") || portable.starts_with("/??/") {
            fail!(Refused, "{name:?} is not a path on this machine; only files and data URIs are read");
        }
        let outside = || Error::new(ErrorKind::Refused, format!("{name:?} is outside the model's folder"));
        // Judged by spelling first, so that the answer says nothing about what exists out there.
        if !self.allow_outside && (has_drive || climbs_out(Path::new(&portable))) {
            return Err(outside());
        }
        let Some(folder) = &self.path else { fail!(NotFound, "{name:?} cannot be found, as no folder was given") };
        let path = folder.join(portable);
        let real = files::real_path("read", &path)?;
        if !self.allow_outside && !real.starts_with(folder) {
            return Err(outside());
        }
        Ok(real)
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "+-.".contains(letter))
}

fn climbs_out(path: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, step).is_none()
}
