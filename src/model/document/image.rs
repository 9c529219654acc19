//! Images, which are passed on still encoded.

use std::borrow::Cow;
use std::sync::Arc;

use super::uri::{self, Folder};
use super::view::View;
use crate::base::{Error, Limits, Result, files};

#[derive(Clone, Debug)]
pub struct Image {
    pub name: String,
    /// As written. Empty if the image is inside the model.
    pub uri: String,
    /// Empty if the source does not say.
    pub mime_type: String,
    pub extras: String,
    pub(crate) source: Result<ImageSource>,
}

#[derive(Clone, Debug)]
pub(crate) enum ImageSource {
    View(Arc<View>),
    Data { media_type: String, payload: String },
    File(Arc<Folder>, Limits),
}

impl Image {
    /// The encoded bytes. A separate file is read now, under the rules that the model was loaded with.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self.source.as_ref().map_err(Error::clone)? {
            ImageSource::View(view) => view.bytes()?.into(),
            ImageSource::Data { media_type, payload } => uri::decode_data(media_type, payload)?.into(),
            ImageSource::File(folder, limits) => files::read(&folder.locate(&self.uri)?, limits)?.into(),
        })
    }
}
