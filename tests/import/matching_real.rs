//! Re-import matching on real re-exports, and on real rigs put through an artist's edits.

use prefabric::base::Limits;
use prefabric::model::{Contents, Document, Fingerprint, Mapping, Matches, Node};

use crate::support::{Dice, all_models, fingerprint, load, models};

/// Each real re-export, its file ending, how many nodes survive it, and how many of those are renamed.
pub const PAIRS: [(&str, &str, usize, usize); 4] = [
    ("RaylibRobot", "glb", 58, 0),
    ("RenamedNodes", "gltf", 29, 4),
    ("BlenvyWorld", "glb", 16, 0),
    ("SkinnedCylinder", "gltf", 7, 0),
];

pub const RIGS: [&str; 6] = ["Fox", "GodotPlayer", "Greenman", "KayKitKnight", "RobotExpressive", "RobotPacked"];

/// The node behind each position of the default scene.
fn occurring(document: &Document) -> Vec<usize> {
    document.occurrences(None, &Limits::default()).unwrap().items.iter().map(|item| item.node as usize).collect()
}

/// Goes through text, as it does between two runs of an editor.
fn matches(old: &Document, new: &Document) -> Matches {
    let saved: Fingerprint = serde_json::from_str(&serde_json::to_string(&fingerprint(old)).unwrap()).unwrap();
    saved.match_with(&fingerprint(new), &Mapping::default()).unwrap()
}

#[test]
fn every_unchanged_model_matches_itself() {
    for path in all_models() {
        let Matches { nodes, meshes, skins, animations } = matches(&load(&path), &load(&path));
        for outcome in [nodes, meshes, skins, animations] {
            assert!(outcome.matched.iter().all(|pair| pair.old == pair.new), "{path:?}");
            assert!(outcome.gone.is_empty() && outcome.added.is_empty() && outcome.ambiguous.is_empty(), "{path:?}");
        }
    }
}

#[test]
fn every_survivor_of_a_real_re_export_is_found() {
    let Some(folder) = models() else { return };
    for (name, extension, survivors, renamed) in PAIRS {
        let [old, new] =
            ["before", "after"].map(|side| load(&folder.join(format!("reimport/{name}/{side}.{extension}"))));
        let (found, old_nodes, new_nodes) = (matches(&old, &new), occurring(&old), occurring(&new));
        assert_eq!((found.nodes.matched.len(), found.nodes.ambiguous.len()), (survivors, 0), "{name}");
        let mut renames = 0;
        for pair in &found.nodes.matched {
            let (was, is) = (&old.nodes[old_nodes[pair.old as usize]], &new.nodes[new_nodes[pair.new as usize]]);
            assert_eq!(was.mesh.is_some(), is.mesh.is_some(), "{name}: {}", was.name);
            if was.name != is.name {
                assert_eq!(was.transform, is.transform, "{name}: {} became {}", was.name, is.name);
                renames += 1;
            }
            if let (Some(was), Some(is)) = (was.mesh, is.mesh) {
                assert!(found.meshes.matched.iter().any(|pair| (pair.old, pair.new) == (was, is)), "{name}");
            }
        }
        assert_eq!(renames, renamed, "{name}");
        assert_eq!(found.skins.matched.len(), old.skins.len(), "{name}");
        // The newer exporter both renamed and resampled the cylinder's one clip.
        let doubtful = usize::from(name == "SkinnedCylinder");
        assert_eq!(found.animations.ambiguous.len(), doubtful, "{name}");
        assert_eq!(found.animations.matched.len(), old.animations.len() - doubtful, "{name}");
    }
}

fn is_within(nodes: &[Node], root: usize, node: usize) -> bool {
    root == node || nodes[root].children.iter().any(|&child| is_within(nodes, child as usize, node))
}

/// Renames a tenth of the nodes, moves three, and shuffles indices and children. Also returns each node's new index.
pub fn reworked(document: &Document, dice: &mut Dice) -> (Document, Vec<u32>) {
    let mut all = Contents { animations: Vec::new(), ..Contents::clone(document) };
    let mut present = occurring(document);
    dice.shuffle(&mut present);
    for &node in &present[..present.len().div_ceil(10)] {
        all.nodes[node].name = format!("Renamed {}", dice.below(1 << 30));
    }
    for _ in 0..3 {
        let [node, parent] = [(); 2].map(|()| present[dice.below(present.len())]);
        if !is_within(&all.nodes, node, parent) {
            let lists =
                all.nodes.iter_mut().map(|it| &mut it.children).chain(all.scenes.iter_mut().map(|it| &mut it.roots));
            for list in lists {
                list.retain(|&child| child as usize != node);
            }
            all.nodes[parent].children.push(node as u32);
        }
    }
    let mut places: Vec<u32> = (0..all.nodes.len() as u32).collect();
    dice.shuffle(&mut places);
    let renumber = |index: &mut u32| *index = places[*index as usize];
    for index in all.scenes.iter_mut().flat_map(|scene| &mut scene.roots) {
        renumber(index);
    }
    for index in all.skins.iter_mut().flat_map(|skin| skin.joints.iter_mut().chain(&mut skin.skeleton)) {
        renumber(index);
    }
    for (mut node, &place) in all.nodes.clone().into_iter().zip(&places) {
        for index in &mut node.children {
            renumber(index);
        }
        dice.shuffle(&mut node.children);
        all.nodes[place as usize] = node;
    }
    (Document::new(all, &Limits::default()).unwrap(), places)
}

#[test]
fn a_reworked_rig_keeps_98_percent_and_confuses_nothing() {
    for path in all_models().iter().filter(|path| RIGS.iter().any(|rig| path.file_stem().unwrap() == *rig)) {
        let (old, seeds, mut kept) = (load(path), 200, 0);
        let (print, old_nodes) = (fingerprint(&old), occurring(&old));
        for seed in 0..seeds {
            let (new, places) = reworked(&old, &mut Dice::new(seed));
            let (found, new_nodes) =
                (print.match_with(&fingerprint(&new), &Mapping::default()).unwrap(), occurring(&new));
            for pair in &found.nodes.matched {
                let was = old_nodes[pair.old as usize];
                assert_eq!(places[was] as usize, new_nodes[pair.new as usize], "{path:?}, seed {seed}: {pair:?}");
            }
            kept += found.nodes.matched.len();
        }
        let share = kept as f64 / (old_nodes.len() as f64 * seeds as f64);
        println!("{path:?}: {:.2}% kept", 100.0 * share);
        assert!(share >= 0.98, "{path:?} kept only {share}");
    }
}
