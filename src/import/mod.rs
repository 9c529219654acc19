//! Imported documents and the glTF reader.
