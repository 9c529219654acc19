//! The `prefabric` tool, run as a user runs it.

mod check;
mod diff;
mod files;
mod format2;
mod git;
mod import;
mod merge;
mod merge_games;
mod merge_lists;
mod merge_prefabs;
mod questions;
mod resolve;
mod support;
mod terminal;
mod views;
mod week;
