// Generated from include/prefabric.h by `make header`.
#nullable enable

namespace Prefabric;

/// <summary>Why a call failed.</summary>
public enum ErrorCode : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_ERROR_INVALID_ARGUMENT</c>. A NULL pointer, bad UTF-8, an unknown tag, a wrong struct_size or another malformed argument.</summary>
    InvalidArgument = 1,
    /// <summary><c>PF_ERROR_BAD_HANDLE</c>. A handle is null, stale, or from another collection or cache.</summary>
    BadHandle = 2,
    /// <summary><c>PF_ERROR_WRONG_TYPE</c>. A type, kind or size is not the one that the data has.</summary>
    WrongType = 3,
    /// <summary><c>PF_ERROR_NOT_FOUND</c>. No such file, type, field, element or override.</summary>
    NotFound = 4,
    /// <summary><c>PF_ERROR_CONFLICT</c>. A name, key, UUID or UID is already taken.</summary>
    Conflict = 5,
    /// <summary><c>PF_ERROR_REFUSED</c>. The edit would break a rule of prefabs, or lose data.</summary>
    Refused = 6,
    /// <summary><c>PF_ERROR_CYCLE</c>. An object, node, type or prefab would be inside itself.</summary>
    Cycle = 7,
    /// <summary><c>PF_ERROR_BUSY</c>. Something that the call needs is in use, as by an open view.</summary>
    Busy = 8,
    /// <summary><c>PF_ERROR_LIMIT</c>. The input is past a limit, or needs more memory than the system will give.</summary>
    Limit = 9,
    /// <summary><c>PF_ERROR_IO</c>. The operating system refused a read or write.</summary>
    Io = 10,
    /// <summary><c>PF_ERROR_DAMAGED</c>. A file is truncated, corrupted or malformed.</summary>
    Damaged = 11,
    /// <summary><c>PF_ERROR_TOO_NEW</c>. A file comes from a later version of the library or of the host.</summary>
    TooNew = 12,
    /// <summary><c>PF_ERROR_UNSUPPORTED</c>. The input is valid but uses something that this library does not implement.</summary>
    Unsupported = 13,
    /// <summary><c>PF_ERROR_INTERNAL</c>. A fault in the library itself. From then on the cache refuses edits and saves, other than with PF_SAVE_COPY.</summary>
    Internal = 14,
}

/// <summary>What an entry of a report is about. Later versions may add kinds.</summary>
public enum EntryKind : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_ENTRY_WARNING</c>. Something that the user should know; the call went on.</summary>
    Warning = 1,
    /// <summary><c>PF_ENTRY_ID_MAPPED</c>. The thing with UUID `id` in the instance has UUID `other` in the prefab.</summary>
    IdMapped = 2,
    /// <summary><c>PF_ENTRY_REFERENCE_KEPT</c>. Field `path` of component `id` refers to something outside the prefab, so it stays an override.</summary>
    ReferenceKept = 3,
    /// <summary><c>PF_ENTRY_OVERRIDE</c>. The collection overrides `attribute` of the thing with UUID `id`. For a removal, `other` is its parent in the prefab.</summary>
    Override = 4,
    /// <summary><c>PF_ENTRY_FILE_SAVED</c>. The file `path` was written.</summary>
    FileSaved = 5,
    /// <summary><c>PF_ENTRY_PREFAB</c>. A prefab with UUID `other` and key `path`.</summary>
    Prefab = 6,
    /// <summary><c>PF_ENTRY_ORPHAN_LOST_TARGET</c>. An orphan: the member that it overrides, or was added under, is gone.</summary>
    OrphanLostTarget = 10,
    /// <summary><c>PF_ENTRY_ORPHAN_BAD_PARENT</c>. An orphan: a parent override points at nothing, or forms a loop.</summary>
    OrphanBadParent = 11,
    /// <summary><c>PF_ENTRY_ORPHAN_MISSING_PREFAB</c>. An orphan: the prefab with UUID `other` and key `path` is missing, so instance `id` is a placeholder.</summary>
    OrphanMissingPrefab = 12,
    /// <summary><c>PF_ENTRY_ORPHAN_UNKNOWN_TYPE</c>. An orphan: the component's type is not registered.</summary>
    OrphanUnknownType = 13,
    /// <summary><c>PF_ENTRY_ORPHAN_UNKNOWN_FIELD</c>. An orphan: the type has no field `path`.</summary>
    OrphanUnknownField = 14,
    /// <summary><c>PF_ENTRY_ORPHAN_BAD_VALUE</c>. An orphan: the value does not fit field `path`, or names an enum member that is gone.</summary>
    OrphanBadValue = 15,
    /// <summary><c>PF_ENTRY_VALUE_KEPT</c>. A type change left `count` set values of the field `path`, which is written `Type/field`, as they were.</summary>
    ValueKept = 20,
    /// <summary><c>PF_ENTRY_VALUE_RENAMED</c>. As PF_ENTRY_VALUE_KEPT, but they followed a rename of the field or of something inside them.</summary>
    ValueRenamed = 21,
    /// <summary><c>PF_ENTRY_VALUE_CONVERTED</c>. As PF_ENTRY_VALUE_KEPT, but they were converted to another kind, with nothing lost.</summary>
    ValueConverted = 22,
    /// <summary><c>PF_ENTRY_VALUE_ROUNDED</c>. As PF_ENTRY_VALUE_KEPT, but they were rounded from f64 to f32.</summary>
    ValueRounded = 23,
    /// <summary><c>PF_ENTRY_VALUE_ORPHANED</c>. As PF_ENTRY_VALUE_KEPT, but they no longer fit, whole or in part. Their layers keep them as orphans.</summary>
    ValueOrphaned = 24,
    /// <summary><c>PF_ENTRY_VALUE_LOST</c>. As PF_ENTRY_VALUE_ORPHANED, but no layer holds them: they were runtime writes, transient or in a host's buffer.</summary>
    ValueLost = 25,
    /// <summary><c>PF_ENTRY_TYPE_RENAMED</c>. A type change gave a type the name `path`.</summary>
    TypeRenamed = 26,
    /// <summary><c>PF_ENTRY_FILE_RELOADED</c>. A reload brought the file `path` into the scene or prefab with UUID `other`, which is zero for a types file.</summary>
    FileReloaded = 50,
    /// <summary><c>PF_ENTRY_FILE_ADDED</c>. The folder has a new file `path`, of the prefab with UUID `other`.</summary>
    FileAdded = 51,
    /// <summary><c>PF_ENTRY_FILE_MOVED</c>. The file of the prefab with UUID `other` is now at `path`.</summary>
    FileMoved = 52,
    /// <summary><c>PF_ENTRY_FILE_MISSING</c>. The file `path` is gone. What was loaded from it stays.</summary>
    FileMissing = 53,
    /// <summary><c>PF_ENTRY_FILE_FAILED</c>. The file `path` is broken or cannot be brought in, as the message says. The last good state stays.</summary>
    FileFailed = 54,
    /// <summary><c>PF_ENTRY_FILE_HELD_BACK</c>. The file `path` has changed, but the scene or prefab with UUID `other` has unsaved changes or holds a game.</summary>
    FileHeldBack = 55,
    /// <summary><c>PF_ENTRY_SCENE</c>. A scene with UUID `other` and the file `path`, if it has one.</summary>
    Scene = 56,
    /// <summary><c>PF_ENTRY_MEMBER_LOST</c>. The member with UUID `id` has no match in the prefab that replaced its own.</summary>
    MemberLost = 40,
    /// <summary><c>PF_ENTRY_MATCHED_BY_MAPPING</c>. A re-import kept UUID `id` for the part at `path`, such as "nodes/3", "meshes/0", "skins/0" or "animations/2", because your mapping said so. The next five say the same, on weaker and weaker evidence.</summary>
    MatchedByMapping = 60,
    /// <summary><c>PF_ENTRY_MATCHED_BY_UID</c>.</summary>
    MatchedByUid = 61,
    /// <summary><c>PF_ENTRY_MATCHED_BY_PATH</c>. The same name under a matched parent.</summary>
    MatchedByPath = 62,
    /// <summary><c>PF_ENTRY_MATCHED_BY_NAME</c>.</summary>
    MatchedByName = 63,
    /// <summary><c>PF_ENTRY_MATCHED_BY_CONTENT</c>.</summary>
    MatchedByContent = 64,
    /// <summary><c>PF_ENTRY_MATCHED_BY_NEIGHBOURS</c>.</summary>
    MatchedByNeighbours = 65,
    /// <summary><c>PF_ENTRY_PART_ADDED</c>. The part at `path` is new in the model, and gets UUID `id`.</summary>
    PartAdded = 66,
    /// <summary><c>PF_ENTRY_PART_GONE</c>. The model no longer has the part with UUID `id`. `path` is its list, such as "nodes".</summary>
    PartGone = 67,
    /// <summary><c>PF_ENTRY_PART_AMBIGUOUS</c>. As one of the last two, but it may be the same as another entry with this `other`. A mapping settles it.</summary>
    PartAmbiguous = 68,
    /// <summary><c>PF_ENTRY_EDIT_CONFLICT</c>. A re-import could not keep both the model's change and an edit inside the prefab to `attribute` of `id`.</summary>
    EditConflict = 69,
    /// <summary><c>PF_ENTRY_MESH_CHANGED</c>. A re-import changed the geometry of the mesh at `path`, whose asset has item `id` and source `other`. Your handle is not passed on to the new mesh, and each component that names it gets PF_EVENT_VALUE.</summary>
    MeshChanged = 70,
    /// <summary><c>PF_ENTRY_MODEL_MOVED</c>. The model of the prefab with UUID `other` is not where the prefab said, but at `path`. Saving the prefab keeps that.</summary>
    ModelMoved = 71,
    /// <summary><c>PF_ENTRY_PATCH_CONFLICT</c>. Two patches set `attribute` of the thing with UUID `id`, or expose different things as the name `path`. The one with UUID `other` came later, and wins.</summary>
    PatchConflict = 80,
}

/// <summary>The part of an object or component that an override or orphan sets.</summary>
public enum AttributeKind : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_ATTRIBUTE_NAME</c>.</summary>
    Name = 1,
    /// <summary><c>PF_ATTRIBUTE_VISIBLE</c>.</summary>
    Visible = 2,
    /// <summary><c>PF_ATTRIBUTE_TRANSLATION</c>.</summary>
    Translation = 3,
    /// <summary><c>PF_ATTRIBUTE_ROTATION</c>.</summary>
    Rotation = 4,
    /// <summary><c>PF_ATTRIBUTE_SCALE</c>.</summary>
    Scale = 5,
    /// <summary><c>PF_ATTRIBUTE_PARENT</c>.</summary>
    Parent = 6,
    /// <summary><c>PF_ATTRIBUTE_ORDER</c>. The place among its siblings.</summary>
    Order = 7,
    /// <summary><c>PF_ATTRIBUTE_REMOVED</c>. The member is removed.</summary>
    Removed = 8,
    /// <summary><c>PF_ATTRIBUTE_ADDED</c>. The thing is the collection's own, added under or onto a member.</summary>
    Added = 9,
    /// <summary><c>PF_ATTRIBUTE_FIELD</c>. The component field that `path` names. On an object: one axis, a parameter, or with "prefab" a swap.</summary>
    Field = 10,
}

/// <summary>How far a re-instancer has come.</summary>
public enum ReinstancerStage : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_STAGE_ADDING</c>. It takes the types that will change.</summary>
    Adding = 1,
    /// <summary><c>PF_STAGE_SAVING</c>. It has collected, and old values are being saved: add your own now.</summary>
    Saving = 2,
    /// <summary><c>PF_STAGE_DEFINING</c>. It has new definitions, and can take more or run.</summary>
    Defining = 3,
    /// <summary><c>PF_STAGE_DONE</c>. It has run, and your values can be read back.</summary>
    Done = 4,
}

/// <summary>What a handle names.</summary>
public enum HandleKind : uint
{
    /// <summary><c>PF_HANDLE_DEAD</c>.</summary>
    Dead = 0,
    /// <summary><c>PF_HANDLE_OBJECT</c>.</summary>
    Object = 1,
    /// <summary><c>PF_HANDLE_COMPONENT</c>.</summary>
    Component = 2,
}

/// <summary>What is true of an object.</summary>
[System.Flags]
public enum ObjectFlags : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_OBJECT_VISIBLE</c>. Its own visibility flag is set.</summary>
    Visible = 1,
    /// <summary><c>PF_OBJECT_DO_NOT_SAVE</c>. It and its subtree stay out of files and prefabs.</summary>
    DoNotSave = 2,
    /// <summary><c>PF_OBJECT_INSTANCE_ROOT</c>. It is the root of an instance that this collection placed.</summary>
    InstanceRoot = 4,
    /// <summary><c>PF_OBJECT_MEMBER</c>. It is part of an instance, as its root or below; otherwise it is the collection's own.</summary>
    Member = 8,
    /// <summary><c>PF_OBJECT_PLACEHOLDER</c>. It is the root of an instance whose prefab is missing.</summary>
    Placeholder = 16,
    /// <summary><c>PF_OBJECT_NESTED_ROOT</c>. It is a member, and the root of an instance that a prefab placed.</summary>
    NestedRoot = 32,
    /// <summary><c>PF_OBJECT_LEFT_INSTANCE</c>. It is a member that this collection has moved out of its instance.</summary>
    LeftInstance = 64,
}

/// <summary>A layer that can supply a value.</summary>
public enum LayerKind : uint
{
    /// <summary><c>PF_LAYER_DEFAULT</c>. No layer sets it.</summary>
    Default = 0,
    /// <summary><c>PF_LAYER_PREFAB</c>.</summary>
    Prefab = 1,
    /// <summary><c>PF_LAYER_COLLECTION</c>.</summary>
    Collection = 2,
}

/// <summary>What changed about an object or component.</summary>
[System.Flags]
public enum ChangeFlags : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_EVENT_CREATED</c>. It is new: read all of it, the order of its children too. No other bit is set.</summary>
    Created = 1,
    /// <summary><c>PF_EVENT_DESTROYED</c>. It is gone, and its handle is stale. Each of its descendants has an event too. No other bit is set.</summary>
    Destroyed = 2,
    /// <summary><c>PF_EVENT_PARENT</c>.</summary>
    Parent = 4,
    /// <summary><c>PF_EVENT_CHILDREN</c>. Its children or components, or their order, may differ. With a zero handle, the collection's roots.</summary>
    Children = 8,
    /// <summary><c>PF_EVENT_NAME</c>. Its name or, for a component, the name of its type.</summary>
    Name = 16,
    /// <summary><c>PF_EVENT_TRANSFORM</c>.</summary>
    Transform = 32,
    /// <summary><c>PF_EVENT_VISIBLE</c>. Its own visibility flag.</summary>
    Visible = 64,
    /// <summary><c>PF_EVENT_VALUE</c>. A component's value, or the layout of its type.</summary>
    Value = 128,
    /// <summary><c>PF_EVENT_LINK</c>.</summary>
    Link = 256,
}

/// <summary>One of the lists in a document.</summary>
public enum DocumentPart : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_PART_DOCUMENT</c>. The document itself: a list of one.</summary>
    Document = 1,
    /// <summary><c>PF_PART_NODE</c>.</summary>
    Node = 2,
    /// <summary><c>PF_PART_SCENE</c>.</summary>
    Scene = 3,
    /// <summary><c>PF_PART_MESH</c>.</summary>
    Mesh = 4,
    /// <summary><c>PF_PART_SKIN</c>.</summary>
    Skin = 5,
    /// <summary><c>PF_PART_CAMERA</c>.</summary>
    Camera = 6,
    /// <summary><c>PF_PART_LIGHT</c>.</summary>
    Light = 7,
    /// <summary><c>PF_PART_ANIMATION</c>.</summary>
    Animation = 8,
    /// <summary><c>PF_PART_MATERIAL</c>.</summary>
    Material = 9,
    /// <summary><c>PF_PART_TEXTURE</c>.</summary>
    Texture = 10,
    /// <summary><c>PF_PART_SAMPLER</c>.</summary>
    Sampler = 11,
    /// <summary><c>PF_PART_IMAGE</c>.</summary>
    Image = 12,
}

/// <summary>One of the texts of a document's part.</summary>
public enum TextKind : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_TEXT_NAME</c>. Of every part but the document.</summary>
    Name = 1,
    /// <summary><c>PF_TEXT_EXTRAS</c>. Of every part: the JSON that the source attached to it.</summary>
    Extras = 2,
    /// <summary><c>PF_TEXT_UID</c>. Of a node: an identifier that the source keeps from one export to the next.</summary>
    Uid = 3,
    /// <summary><c>PF_TEXT_JSON</c>. Of a material, texture or sampler: the whole glTF object.</summary>
    Json = 4,
    /// <summary><c>PF_TEXT_URI</c>. Of an image in a file of its own: its URI as written, which has not been checked.</summary>
    Uri = 5,
    /// <summary><c>PF_TEXT_MIME_TYPE</c>. Of an image.</summary>
    MimeType = 6,
}

/// <summary>How a camera projects.</summary>
public enum ProjectionKind : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_PROJECTION_PERSPECTIVE</c>.</summary>
    Perspective = 1,
    /// <summary><c>PF_PROJECTION_ORTHOGRAPHIC</c>.</summary>
    Orthographic = 2,
}

/// <summary>How a light shines.</summary>
public enum LightKind : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_LIGHT_POINT</c>.</summary>
    Point = 1,
    /// <summary><c>PF_LIGHT_SPOT</c>.</summary>
    Spot = 2,
    /// <summary><c>PF_LIGHT_DIRECTIONAL</c>.</summary>
    Directional = 3,
}

/// <summary>What an animation channel changes.</summary>
public enum ChannelProperty : uint
{
    /// <summary>None of these.</summary>
    None = 0,
    /// <summary><c>PF_PROPERTY_TRANSLATION</c>. Of node `target`: 3 floats.</summary>
    Translation = 1,
    /// <summary><c>PF_PROPERTY_ROTATION</c>. Of node `target`: a quaternion.</summary>
    Rotation = 2,
    /// <summary><c>PF_PROPERTY_SCALE</c>. Of node `target`: 3 floats.</summary>
    Scale = 3,
    /// <summary><c>PF_PROPERTY_WEIGHTS</c>. Of node `target`: any number of morph weights.</summary>
    Weights = 4,
    /// <summary><c>PF_PROPERTY_VISIBLE</c>. Of node `target`: 0 or 1, never blended.</summary>
    Visible = 5,
    /// <summary><c>PF_PROPERTY_MESH_WEIGHTS</c>. Of mesh `target`: any number of its default morph weights.</summary>
    MeshWeights = 6,
    /// <summary><c>PF_PROPERTY_LIGHT_COLOR</c>. This and the next four: of every light whose node has `target` as its light_id. A colour is 3 floats.</summary>
    LightColor = 7,
    /// <summary><c>PF_PROPERTY_LIGHT_INTENSITY</c>.</summary>
    LightIntensity = 8,
    /// <summary><c>PF_PROPERTY_LIGHT_RANGE</c>.</summary>
    LightRange = 9,
    /// <summary><c>PF_PROPERTY_LIGHT_INNER_CONE_ANGLE</c>.</summary>
    LightInnerConeAngle = 10,
    /// <summary><c>PF_PROPERTY_LIGHT_OUTER_CONE_ANGLE</c>.</summary>
    LightOuterConeAngle = 11,
    /// <summary><c>PF_PROPERTY_CAMERA_Y_FOV</c>. This and the next five: of camera `target`.</summary>
    CameraYFov = 12,
    /// <summary><c>PF_PROPERTY_CAMERA_ASPECT_RATIO</c>.</summary>
    CameraAspectRatio = 13,
    /// <summary><c>PF_PROPERTY_CAMERA_X_MAG</c>.</summary>
    CameraXMag = 14,
    /// <summary><c>PF_PROPERTY_CAMERA_Y_MAG</c>.</summary>
    CameraYMag = 15,
    /// <summary><c>PF_PROPERTY_CAMERA_Z_NEAR</c>.</summary>
    CameraZNear = 16,
    /// <summary><c>PF_PROPERTY_CAMERA_Z_FAR</c>.</summary>
    CameraZFar = 17,
    /// <summary><c>PF_PROPERTY_OTHER</c>. Whatever `pointer` names, such as a material's colour: any number of floats, for you to apply.</summary>
    Other = 18,
}

/// <summary>How an animation channel gets from key to key.</summary>
public enum ChannelInterpolation : uint
{
    /// <summary><c>PF_INTERPOLATION_LINEAR</c>. Rotations take the shorter arc at constant speed.</summary>
    Linear = 0,
    /// <summary><c>PF_INTERPOLATION_STEP</c>.</summary>
    Step = 1,
    /// <summary><c>PF_INTERPOLATION_CUBIC</c>. A Hermite spline. Each key has three values: in-tangent, value, out-tangent.</summary>
    Cubic = 2,
}
