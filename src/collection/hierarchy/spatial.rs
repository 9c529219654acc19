//! World matrices and effective visibility. They are computed when asked for, so views can write transforms freely.

use glam::Mat4;

use crate::collection::{Collection, Loc};

impl Collection {
    pub fn world_matrix(&self, object: Loc) -> Mat4 {
        // From the root down, to round exactly as `visit_world` does.
        let lineage: Vec<Loc> = self.lineage(object).collect();
        lineage.into_iter().rev().fold(Mat4::IDENTITY, |above, loc| above * self.transform(loc).matrix())
    }

    pub fn is_shown(&self, object: Loc) -> bool {
        self.lineage(object).all(|loc| self.visible(loc))
    }

    /// Visits a subtree, or everything, depth first, with each object's world matrix and effective visibility.
    pub fn visit_world(&self, from: Option<Loc>, mut visit: impl FnMut(Loc, &Mat4, bool)) {
        let parent = from.and_then(|from| self.parent(from));
        let mut above =
            vec![parent.map_or((Mat4::IDENTITY, true), |parent| (self.world_matrix(parent), self.is_shown(parent)))];
        self.walk(from, false, 0, |loc, depth: usize| {
            let (matrix, shown) = (above[depth].0 * self.transform(loc).matrix(), above[depth].1 && self.visible(loc));
            visit(loc, &matrix, shown);
            above.truncate(depth + 1);
            above.push((matrix, shown));
            Some(depth + 1)
        });
    }
}
