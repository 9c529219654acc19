//! The rules for meshes, skins and clips.

use super::digest::NONE;
use super::evidence::Evidence;
use super::fingerprint::AssetPrint;
use super::{MatchedBy, Outcome};
use crate::base::pairing::{NEW, OLD};
use crate::base::{OrderBy, Result, fail};

/// Which of the assets that matched nodes use can be the same asset.
pub type Plausible = fn(&AssetPrint, &AssetPrint) -> bool;

/// A node that now has a mesh of another name and shape was given another mesh.
pub const SAME_NAME_OR_CONTENT: Plausible =
    |old, new| old.name == new.name || (old.content == new.content && old.content != NONE);

/// A node keeps its skin even when the skin and its joints are renamed.
pub const ANY: Plausible = |_, _| true;

/// `uses` holds the old and the new asset of each matched node that has one.
pub fn match_assets(
    what: &str,
    prints: [&[AssetPrint]; 2],
    mapping: &[(u32, u32)],
    uses: Vec<(u32, u32)>,
    plausible: Plausible,
) -> Result<Outcome> {
    let mut pairing = Evidence::new(what, prints.map(|side| side.iter().map(|print| print.uid).collect()), mapping)?;
    let [old, new] = pairing.everything();
    let all = [&old[..], &new[..]];
    let name = |side: usize, index: usize| prints[side][index].name.as_str();
    let content = |side: usize, index: usize| Some(prints[side][index].content).filter(|&content| content != NONE);
    let whole = |side: usize, index: usize| Some((name(side, index), prints[side][index].uid, content(side, index)));

    // Having no name identifies it too, if it is the only one without.
    pairing.unique_overall(MatchedBy::UniqueName, |side, index| Some(name(side, index)));
    pairing.unique(all, MatchedBy::Content, |side, index| content(side, index).and(whole(side, index)));
    for (old, new) in exclusive(what, prints, uses)? {
        if plausible(&prints[OLD][old], &prints[NEW][new]) {
            pairing.pair(old, new, MatchedBy::Neighbours);
        }
    }
    pairing.in_order(all, MatchedBy::Content, whole);
    pairing.unique(all, MatchedBy::Content, content);

    let by_name = |side, index| Some((name(side, index), None));
    let by_content = |side, index| content(side, index).map(|content| ("", Some(content)));
    let as_the_only_one = |side: usize, _| (prints[side].len() == 1).then_some(("", None));
    Ok(pairing.finish(&[&by_name, &by_content, &as_the_only_one]))
}

/// The pairs on which all the nodes that use either asset agree.
fn exclusive(what: &str, prints: [&[AssetPrint]; 2], mut uses: Vec<(u32, u32)>) -> Result<Vec<(usize, usize)>> {
    uses.order();
    uses.dedup();
    let uses: Vec<_> = uses.into_iter().map(|(old, new)| (old as usize, new as usize)).collect();
    let [mut old_links, mut new_links] = prints.map(|side| vec![0usize; side.len()]);
    for &(old, new) in &uses {
        let (Some(from_old), Some(from_new)) = (old_links.get_mut(old), new_links.get_mut(new)) else {
            fail!(Damaged, "the model's fingerprint is damaged: a node uses a {what} that it does not list");
        };
        *from_old += 1;
        *from_new += 1;
    }
    Ok(uses.into_iter().filter(|&(old, new)| old_links[old] == 1 && new_links[new] == 1).collect())
}
