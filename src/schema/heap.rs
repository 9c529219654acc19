//! Strings and other values of variable size. A struct holds an 8-byte handle to one, and zero for an empty one.
//!
//! They are immutable, and equal contents share a handle, so comparing the bytes of two structs compares their
//! values. Handles are never reused, and every use looks one up, so a stale handle is an error and not a crash.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock, Weak};

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};
use parking_lot::Mutex;

use super::Kind;
use crate::base::{Result, Str, fail};

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Text(Str),
    /// The elements of an array or list.
    Sequence(Packed),
    Instance(Packed),
    Bag(Vec<(Str, Packed)>),
}

/// Values of one kind, laid out as a C array.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Packed {
    pub kind: Kind,
    /// The `Type::layout` of the type that `kind` names, which tells bytes from before a type change.
    pub layout: u64,
    pub count: usize,
    pub bytes: Vec<u8>,
    pub held: Vec<Held>,
}

/// Keeps a handle valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Held(Arc<Token>);

#[derive(Debug, PartialEq, Eq)]
struct Token(u64);

struct HeapValue {
    content: Arc<Content>,
    hash: u64,
    token: Weak<Token>,
    /// One for each time the host has retained it.
    retained: Vec<Held>,
}

#[derive(Default)]
struct Heap {
    values: HashMap<u64, HeapValue>,
    by_content: HashTable<(u64, u64)>,
    issued: u64,
}

// Dropping a `Held` takes this lock, so none is dropped while it is locked.
static HEAP: LazyLock<Mutex<Heap>> = LazyLock::new(Mutex::default);
static HASHER: LazyLock<DefaultHashBuilder> = LazyLock::new(DefaultHashBuilder::default);

/// No pointer or small integer that a host leaves in a field by mistake looks like this.
const HANDLE_MARK: u64 = 0x5A << 56;

pub fn intern(content: Content) -> Held {
    let (hash, content) = (HASHER.hash_one(&content), Arc::new(content));
    let heap = &mut *HEAP.lock();
    let twins = heap.by_content.iter_hash(hash).map(|(_, handle)| &heap.values[handle]);
    if let Some(token) = twins.filter(|value| value.content == content).find_map(|value| value.token.upgrade()) {
        return Held(token);
    }
    heap.issued += 1;
    let token = Arc::new(Token(HANDLE_MARK | heap.issued));
    heap.by_content.insert_unique(hash, (hash, token.0), |(hash, _)| *hash);
    heap.values.insert(
        token.0,
        HeapValue { content: content.clone(), hash, token: Arc::downgrade(&token), retained: Vec::new() },
    );
    Held(token)
}

fn with_value<T>(handle: u64, read: impl FnOnce(&mut HeapValue) -> Option<T>) -> Result<T> {
    match HEAP.lock().values.get_mut(&handle).and_then(read) {
        Some(found) => Ok(found),
        None => fail!(BadHandle, "{handle:#x} is not a live value handle; retain one that must outlive its field"),
    }
}

/// `None` for the empty value.
pub fn content(handle: u64) -> Result<Option<Arc<Content>>> {
    (handle != 0).then(|| with_value(handle, |value| Some(value.content.clone()))).transpose()
}

pub fn hold(handle: u64) -> Result<Held> {
    with_value(handle, |value| value.token.upgrade().map(Held))
}

pub fn retain(handle: u64) -> Result<()> {
    if handle == 0 {
        return Ok(());
    }
    with_value(handle, |value| value.token.upgrade().map(|token| value.retained.push(Held(token))))
}

pub fn release(handle: u64) -> Result<()> {
    if handle != 0 && with_value(handle, |value| Some(value.retained.pop()))?.is_none() {
        fail!(BadHandle, "value handle {handle:#x} is released more often than it was created or retained");
    }
    Ok(())
}

impl Held {
    pub fn handle(&self) -> u64 {
        self.0.0
    }
}

impl Hash for Held {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.handle().hash(state);
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        let mut heap = HEAP.lock();
        let value = heap.values.remove(&self.0);
        if let Some(Ok(entry)) =
            value.as_ref().map(|value| heap.by_content.find_entry(value.hash, |(_, handle)| *handle == self.0))
        {
            entry.remove();
        }
        drop(heap);
        drop(value);
    }
}
