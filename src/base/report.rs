use uuid::Uuid;

/// What an entry of a report is about. The numbers are those of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum EntryKind {
    Warning = 1,
    IdMapped = 2,
    ReferenceKept = 3,
    Override = 4,
    FileSaved = 5,
    Prefab = 6,
    OrphanLostTarget = 10,
    OrphanBadParent = 11,
    OrphanMissingPrefab = 12,
    OrphanUnknownType = 13,
    OrphanUnknownField = 14,
    OrphanBadValue = 15,
    ValueKept = 20,
    ValueRenamed = 21,
    ValueConverted = 22,
    ValueRounded = 23,
    ValueOrphaned = 24,
    ValueLost = 25,
    TypeRenamed = 26,
    FileReloaded = 50,
    FileAdded = 51,
    FileMoved = 52,
    FileMissing = 53,
    FileFailed = 54,
    FileHeldBack = 55,
    Scene = 56,
    MemberLost = 40,
    MatchedByMapping = 60,
    MatchedByUid = 61,
    MatchedByPath = 62,
    MatchedByName = 63,
    MatchedByContent = 64,
    MatchedByNeighbours = 65,
    PartAdded = 66,
    PartGone = 67,
    PartAmbiguous = 68,
    EditConflict = 69,
    MeshChanged = 70,
    ModelMoved = 71,
    PatchConflict = 80,
}

/// The part of an object or component that an override or orphan sets. The numbers are those of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attribute {
    Name = 1,
    Visible = 2,
    Translation = 3,
    Rotation = 4,
    Scale = 5,
    Parent = 6,
    Position = 7,
    Removed = 8,
    Added = 9,
    Field = 10,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub kind: EntryKind,
    pub attribute: Option<Attribute>,
    pub id: Uuid,
    pub other: Uuid,
    /// The live object or component with that `id`, or zero.
    pub handle: u64,
    /// How many values it stands for, where it sums them.
    pub count: u32,
    pub path: String,
    pub message: String,
}

impl Entry {
    pub fn new(kind: EntryKind, message: impl Into<String>) -> Self {
        let (id, other, path) = (Uuid::nil(), Uuid::nil(), String::new());
        Self { kind, attribute: None, id, other, handle: 0, count: 0, path, message: message.into() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(EntryKind::Warning, message)
    }
}

/// What a call that succeeded has to say.
pub type Report = Vec<Entry>;
