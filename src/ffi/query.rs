//! Queries: the objects that have several types, as aligned runs.

use std::ffi::c_void;

use parking_lot::Mutex;

use super::args::{In, Out, clamped, known_flags, owned, required};
use super::collection::pf_collection;
use super::data::pf_data_id;
use super::status::{call, free, pf_status};
use crate::base::{Result, fail, memory};
use crate::cache::QueryRef;
use crate::collection::{Presence, Query, Strided, Term};
use crate::schema::Schema;

/// The objects of one collection that match some terms: own objects and members of instances alike. Make it once, and
/// open and close it each frame. It keeps its collection alive.
pub struct pf_query {
    state: Mutex<QueryState>,
}

/// A query, and its runs as the host reads them.
struct QueryState {
    query: QueryRef,
    runs: Vec<pf_query_run>,
    columns: Vec<pf_column>,
}

/// You write to the term. These are runtime writes, as through a view.
pub const PF_TERM_WRITE: u32 = 1;
/// Objects without it match too.
pub const PF_TERM_OPTIONAL: u32 = 2;
/// Only objects without this component match. It takes no other flag.
pub const PF_TERM_WITHOUT: u32 = 4;

/// A type, or a field of one, that a query asks of each object. Of several components of the type it gives the first,
/// so an object comes once; a view gives them all.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_term {
    pub struct_size: u32,
    /// PF_TERM_ bits.
    pub flags: u32,
    pub data: pf_data_id,
    /// The size of your struct or field. It is ignored with PF_TERM_WITHOUT.
    pub size: u64,
}

/// Values that lie `stride` bytes apart. PF_AT reads one. `data` is NULL if the run's objects lack the term.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_column {
    pub data: *mut c_void,
    pub stride: usize,
}

/// From 1 to 4,096 objects. No two runs share a value, so threads can each work on their own.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct pf_query_run {
    pub count: usize,
    /// The pf_object of each.
    pub objects: pf_column,
    /// One for each term, in their order.
    pub columns: *const pf_column,
}

/// Objects that are switched off match too.
pub const PF_QUERY_DISABLED: u32 = 1;

fn term(schema: &Schema, given: &pf_term) -> Result<Term> {
    let flags = known_flags(given.flags, PF_TERM_WRITE | PF_TERM_OPTIONAL | PF_TERM_WITHOUT)?;
    let (presence, data) = match flags & !PF_TERM_WRITE {
        0 => (Presence::Required, schema.sized_data(given.data, clamped(given.size))?),
        PF_TERM_OPTIONAL => (Presence::Optional, schema.sized_data(given.data, clamped(given.size))?),
        PF_TERM_WITHOUT => (Presence::Excluded, schema.data(given.data)?),
        _ => fail!(InvalidArgument, "it is both optional and excluded"),
    };
    Term::new(data, presence, flags & PF_TERM_WRITE != 0)
}

impl From<&Strided> for pf_column {
    fn from(values: &Strided) -> Self {
        Self { data: values.start.cast(), stride: values.stride }
    }
}

/// Makes a query. `flags` are PF_QUERY_ bits. With no term, every object matches. Fails with PF_ERROR_WRONG_TYPE if a
/// size is wrong, and PF_ERROR_REFUSED for a term that writes "pf.World".
#[unsafe(no_mangle)]
pub extern "C" fn pf_query_create(
    collection: Option<&pf_collection>,
    terms: In<pf_term>,
    count: usize,
    flags: u32,
    mut query: Out<*mut pf_query>,
) -> pf_status {
    call(|| {
        let (collection, given) = (&required(collection, "collection")?.collection, terms.each(count, "terms")?);
        let (includes_off, out) = (known_flags(flags, PF_QUERY_DISABLED)? != 0, query.required("query")?);
        let terms = collection.peek(|schema, _| {
            let nth_term = |(nth, given)| term(schema, given).map_err(|error| error.within(format_args!("term {nth}")));
            given.iter().enumerate().map(nth_term).collect::<Result<_>>()
        })?;
        let query = QueryRef::new(collection, Query::new(terms, includes_off));
        out.write(owned(pf_query { state: Mutex::new(QueryState { query, runs: Vec::new(), columns: Vec::new() }) }));
        Ok(())
    })
}

/// Opens a query, and lends its runs until it is closed. They are in no particular order. Meanwhile, as with a view,
/// any edit of the structure or of a term's values fails with PF_ERROR_BUSY; use a pf_commands, and pf_object_write.
/// Other queries and views may be open too.
///
/// "pf.World" is brought up to date now, wherever something may have moved, unless another open query has that term.
/// A reference to something that is gone keeps a handle that finds nothing. Fails with PF_ERROR_BUSY if the query is
/// open, and PF_ERROR_WRONG_TYPE if the type of a term has changed since it was made.
#[unsafe(no_mangle)]
pub extern "C" fn pf_query_open(
    query: Option<&pf_query>,
    mut runs: Out<*const pf_query_run>,
    mut count: Out<usize>,
) -> pf_status {
    call(|| {
        let (first, count) = (runs.required("runs")?, count.required("count")?);
        let QueryState { query, runs, columns } = &mut *required(query, "query")?.state.lock();
        let (width, found) = (query.term_count() + 1, query.open()?);
        if found.values.len() > columns.capacity()
            && let Err(error) = memory::check_each(found.values.len(), 2 * size_of::<pf_query_run>())
        {
            query.close();
            return Err(error);
        }
        columns.clear();
        columns.extend(found.values.iter().map(pf_column::from));
        runs.clear();
        runs.extend(found.counts.iter().zip(columns.chunks_exact(width)).map(|(count, columns)| pf_query_run {
            count: *count,
            objects: columns[0],
            columns: columns[1..].as_ptr(),
        }));
        first.write(runs.as_ptr());
        count.write(runs.len());
        Ok(())
    })
}

/// Closes a query. It does nothing if that is not open.
#[unsafe(no_mangle)]
pub extern "C" fn pf_query_close(query: Option<&pf_query>) -> pf_status {
    call(|| required(query, "query").map(|query| query.state.lock().query.close()))
}

/// Closes a query if it is open, and frees it.
#[unsafe(no_mangle)]
pub extern "C" fn pf_query_free(query: Option<Box<pf_query>>) {
    free(query);
}
