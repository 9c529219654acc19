//! The C ABI: one file for each handle, which checks arguments and calls safe Rust.
//!
//! Every export has the same safety contract, stated at the top of the header: a pointer is NULL or valid for its
//! type and stated length. Exports take `Option<&T>` where they can, and wrappers from `args` elsewhere, so the
//! `unsafe` blocks that rely on that contract are few and in one place.
#![allow(non_camel_case_types)]

mod args;
mod growable;

pub mod status;

pub mod common;

pub mod report;

pub mod buffer;

pub mod type_def;

pub mod types;

pub mod type_listing;

pub mod reinstancer;

pub mod value;

pub mod key;

pub mod cache;

pub mod hooks;

pub mod conversion;

pub mod remap;

pub mod collection;

pub mod prefab;

pub mod assets;

pub mod object;

pub mod restructuring;

pub mod exposed;

pub mod patches;

pub mod component;

pub mod field;

pub mod field_prefab;

pub mod view;

pub mod data;

pub mod query;

pub mod commands;

pub mod overrides;

pub mod inspect;

pub mod template;

pub mod uids;

pub mod game;

pub mod pack;

pub mod undo;

pub mod events;

pub mod reload;

pub mod document;

pub mod mesh;

pub mod document_parts;

pub mod document_read;

pub mod document_animation;

pub mod document_builder;

pub mod model_components;

pub mod model;

pub mod reimport;
