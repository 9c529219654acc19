//! The report of a type change: a count for each type, field and outcome, however many values there are.

use hashbrown::HashMap;

use super::{Revision, TypeIndex, Waiting};
use crate::base::{Entry, EntryKind, OrderBy, Report, Str};

/// Keyed by the type's index, the field's new and old path, and the outcome.
#[derive(Default)]
pub struct MigrationReport(HashMap<(TypeIndex, Str, Str, EntryKind), u32>);

impl MigrationReport {
    /// From best to worst, as they are numbered.
    pub const OUTCOMES: [EntryKind; 6] = [
        EntryKind::ValueKept,
        EntryKind::ValueRenamed,
        EntryKind::ValueConverted,
        EntryKind::ValueRounded,
        EntryKind::ValueOrphaned,
        EntryKind::ValueLost,
    ];

    pub fn add(&mut self, ty: TypeIndex, old_path: &Str, new_path: &Str, outcome: EntryKind, count: u32) {
        if count > 0 {
            let outcome = if old_path == new_path { outcome } else { outcome.max(EntryKind::ValueRenamed) };
            let total = self.0.entry((ty, new_path.clone(), old_path.clone(), outcome)).or_default();
            *total = total.saturating_add(count);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for ((ty, new_path, old_path, outcome), count) in other.0 {
            self.add(ty, &old_path, &new_path, outcome, count);
        }
    }

    pub fn report(self, revision: Revision) -> Report {
        let mut report = Report::new();
        for (old, new) in revision.old.types().iter().zip(revision.new.types()) {
            if old.name() != new.name() {
                let message = format!("type {:?} is now {:?}", old.name(), new.name());
                report.push(Entry { path: new.name().to_string(), ..Entry::new(EntryKind::TypeRenamed, message) });
            }
        }
        let mut lines: Vec<_> = self.0.into_iter().collect();
        lines.order();
        for ((ty, new_path, old_path, outcome), count) in lines {
            let new = &revision.new.types()[ty];
            let kind = new.leaf(&new_path).map(|leaf| &new.leaves[leaf].kind);
            let waiting = revision.new.why_waiting(&new_path);
            let moved_to =
                revision.new.awaited_by(&new_path, Waiting::ForMove).map(|(ty, at)| &ty.def.conversions[at].rule);
            let new_path = if waiting.is_some() { old_path.clone() } else { new_path.clone() };
            let what = match (outcome, kind) {
                (EntryKind::ValueConverted, None) if moved_to.is_some() => {
                    format!("moved to {:?}", moved_to.and_then(|rule| rule.component.as_deref()).unwrap_or_default())
                }
                (EntryKind::ValueOrphaned, None) if waiting.is_some() => {
                    format!("orphaned, since {}", waiting.unwrap_or_default())
                }
                (EntryKind::ValueKept, _) => "kept".into(),
                (EntryKind::ValueRenamed, _) => "kept through a rename".into(),
                (EntryKind::ValueConverted, Some(kind)) => format!("converted to {kind}"),
                (EntryKind::ValueRounded, _) => "rounded to f32".into(),
                (EntryKind::ValueOrphaned, Some(kind)) => format!("orphaned, whole or in part, by the new {kind}"),
                (EntryKind::ValueOrphaned, None) => "orphaned, since the field is gone".into(),
                (_, Some(kind)) => format!("held only in memory and lost, whole or in part, to the new {kind}"),
                (_, None) => "held only in memory and lost, since the field is gone".into(),
            };
            let was = if old_path == new_path { String::new() } else { format!(" (was {old_path:?})") };
            let values = if count == 1 { "value" } else { "values" };
            let message = format!("{:?} field {new_path:?}{was}: {count} {values} {what}", new.name());
            report.push(Entry { path: format!("{}/{new_path}", new.name()), count, ..Entry::new(outcome, message) });
        }
        report
    }
}
