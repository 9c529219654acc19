//! `prefabric graph`: which scenes and prefabs hold which prefabs.

use prefabric::base::quoted;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use prefabric::base::Result;
use prefabric::base::text::printable;
use serde::Serialize;
use uuid::Uuid;

use crate::inventory::Inventory;
use crate::output;
use crate::project::{Project, ProjectOptions};

/// Prints which scenes and prefabs use which prefabs, as DOT or Mermaid
#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders of .prefab and .scene files, to show with all that they use [default: the project]
    paths: Vec<PathBuf>,
    /// The language of the graph
    #[arg(long, value_enum, default_value = "dot", conflicts_with = "json")]
    format: Language,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Dot,
    Mermaid,
}

#[derive(Default, Serialize)]
struct Graph {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Serialize)]
struct Node {
    id: Uuid,
    kind: Kind,
    name: String,
    file: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Scene,
    Prefab,
    Missing,
}

#[derive(Serialize)]
struct Edge {
    from: usize,
    to: usize,
    instances: usize,
    /// How many of its fields name `to`.
    fields: usize,
    /// Whether `from` is a variant of `to`.
    variant: bool,
    /// Whether `from` is a patch over `to`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    patch: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (project, paths) = arguments.project.around_all(&arguments.paths);
    let inventory = Inventory::read(&project.folder, &paths)?;
    for (path, error) in &inventory.damaged {
        output::error(&error.clone().within(quoted(&path)));
    }
    let graph = Graph::of(&project, &inventory);
    match arguments.format {
        _ if arguments.json => output::print_json(&graph)?,
        Language::Dot => output::print_lines(graph.dot())?,
        Language::Mermaid => output::print_lines(graph.mermaid())?,
    }
    Ok(output::status(inventory.damaged.is_empty()))
}

impl Graph {
    fn of(project: &Project, inventory: &Inventory) -> Self {
        let (mut graph, mut shown) = (Self::default(), inventory.with_all_uses(inventory.chosen()));
        shown.sort_unstable();
        for item in shown.iter().map(|at| &inventory.items[*at]) {
            let file = project.show(&item.path);
            let (kind, name) = match item.stored.prefab() {
                Some(head) => (Kind::Prefab, head.key.as_str().into()),
                None => (Kind::Scene, file.clone()),
            };
            graph.nodes.push(Node { id: item.stored.content.id, kind, name, file: Some(file) });
        }
        let (mut missing, mut edges) = (BTreeMap::new(), BTreeMap::new());
        for (from, at) in shown.iter().enumerate() {
            let stored = &inventory.items[*at].stored;
            let root =
                stored.prefab().and_then(|head| stored.content.records.get(&prefabric::identity::Id::own(head.root)));
            let base = root.and_then(|root| root.instance.as_ref()).map(|instance| &instance.prefab);
            let placed = inventory.placed(*at).into_iter().map(|(it, count)| (it.id, Some(it.key.clone()), count, 0));
            let named = inventory.named(*at).into_iter().map(|((id, key), count)| (id, key, 0, count));
            for (id, key, instances, fields) in placed.chain(named) {
                let found =
                    inventory.prefabs.find_named(id, key.as_ref()).and_then(|found| shown.binary_search(found).ok());
                let to = match (found, key) {
                    (Some(to), _) => to,
                    (None, Some(key)) => *missing.entry(id).or_insert_with(|| {
                        graph.nodes.push(Node { id, kind: Kind::Missing, name: key.as_str().into(), file: None });
                        graph.nodes.len() - 1
                    }),
                    (None, None) => continue,
                };
                let edge = edges.entry((from, to)).or_insert(Edge {
                    from,
                    to,
                    instances: 0,
                    fields: 0,
                    variant: false,
                    patch: false,
                });
                (edge.instances, edge.fields) = (edge.instances + instances, edge.fields + fields);
                if instances > 0 && base.is_some_and(|base| base.id == id) {
                    edge.patch = stored.prefab().is_some_and(|head| head.patches.is_some());
                    edge.variant = !edge.patch;
                }
            }
        }
        graph.edges = edges.into_values().collect();
        graph
    }

    fn dot(&self) -> Vec<String> {
        let mut lines = vec!["digraph prefabs {".to_owned(), "  rankdir=LR;".to_owned()];
        for (index, node) in self.nodes.iter().enumerate() {
            let label = node.label().replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
            let look = match node.kind {
                Kind::Scene => "shape=ellipse",
                Kind::Prefab => "shape=box",
                Kind::Missing => "shape=box, style=dashed",
            };
            lines.push(format!("  n{index} [label=\"{label}\", {look}];"));
        }
        for edge in &self.edges {
            let label = edge.label().map_or(String::new(), |label| format!(" [label=\"{label}\"]"));
            lines.push(format!("  n{} -> n{}{label};", edge.from, edge.to));
        }
        lines.push("}".into());
        lines
    }

    fn mermaid(&self) -> Vec<String> {
        // Mermaid reads HTML and Markdown in labels, so most punctuation goes as entities.
        let escaped = |c: char| match c.is_ascii_punctuation() && !":./-()".contains(c) {
            true => format!("#{};", u32::from(c)),
            false => c.to_string(),
        };
        let mut lines = vec!["flowchart LR".to_owned()];
        for (index, node) in self.nodes.iter().enumerate() {
            let label: String = node.label().chars().map(escaped).collect();
            let (open, close) = if matches!(node.kind, Kind::Scene) { ("([", "])") } else { ("[", "]") };
            lines.push(format!("  n{index}{open}\"{label}\"{close}"));
        }
        for edge in &self.edges {
            let label = edge.label().map_or(String::new(), |label| format!("|{label}|"));
            lines.push(format!("  n{} -->{label} n{}", edge.from, edge.to));
        }
        lines
    }
}

impl Node {
    fn label(&self) -> String {
        printable(&self.name) + if matches!(self.kind, Kind::Missing) { " (missing)" } else { "" }
    }
}

impl Edge {
    fn label(&self) -> Option<String> {
        match self.instances {
            _ if self.variant => Some("variant of".into()),
            _ if self.patch => Some("patches".into()),
            0 => Some("names".into()),
            1 => None,
            instances => Some(instances.to_string()),
        }
    }
}
