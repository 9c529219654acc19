//! The host's handle on a query.

use std::sync::atomic::Ordering;

use super::CollectionRef;
use crate::base::{Result, fail};
use crate::collection::{Query, Runs};

/// A query of one collection, which it keeps alive. Dropping it closes it.
pub struct QueryRef {
    collection: CollectionRef,
    query: Query,
    is_open: bool,
}

impl QueryRef {
    pub fn new(collection: &CollectionRef, query: Query) -> Self {
        Self { collection: collection.clone(), query, is_open: false }
    }

    pub fn term_count(&self) -> usize {
        self.query.term_count()
    }

    /// The runs point into the collection until `close`.
    pub fn open(&mut self) -> Result<&Runs> {
        if self.is_open {
            fail!(Busy, "the query is open already; close it first");
        }
        self.collection.peek(|schema, collection| {
            collection.open_query(schema, &mut self.query)?;
            self.collection.cache().context().open_views.fetch_add(1, Ordering::Relaxed);
            self.is_open = true;
            Ok(&self.query.runs)
        })
    }

    /// Does nothing if it is not open.
    pub fn close(&mut self) {
        if std::mem::take(&mut self.is_open) {
            self.collection.peek(|_, collection| {
                collection.close_query(&self.query);
                self.collection.cache().context().open_views.fetch_sub(1, Ordering::Relaxed);
            });
        }
    }
}

impl Drop for QueryRef {
    fn drop(&mut self) {
        self.close();
    }
}
