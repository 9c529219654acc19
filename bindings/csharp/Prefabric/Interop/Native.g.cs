// Generated from include/prefabric.h by `make header`.
#nullable enable
#pragma warning disable CS0649 // The library fills these fields.
using System;
using System.Runtime.InteropServices;

namespace Prefabric.Interop;

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_uuid
{
    public fixed byte bytes[16];
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_transform
{
    public fixed float translation[3];
    public fixed float rotation[4];
    public fixed float scale[3];
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_matrix
{
    public fixed float m[16];
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_limits
{
    public uint struct_size;
    public uint json_depth;
    public ulong file_bytes;
    public ulong objects;
    public uint prefab_nesting;
    public uint reserved;
    public ulong bytes;
}

internal sealed class pf_report : NativeHandle
{
    public pf_report() { }
    protected override void Free() => Native.pf_report_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_entry
{
    public uint struct_size;
    public uint kind;
    public uint attribute;
    public uint count;
    public pf_uuid id;
    public pf_uuid other;
    public ulong handle;
    public byte* path;
    public byte* message;
}

internal sealed class pf_buffer : NativeHandle
{
    public pf_buffer() { }
    protected override void Free() => Native.pf_buffer_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_field_def
{
    public uint struct_size;
    public uint flags;
    public byte* name;
    public byte* kind;
    public uint offset;
    public uint size;
    public byte* default_json;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_member_def
{
    public uint struct_size;
    public uint reserved;
    public byte* name;
    public long value;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_rename_def
{
    public uint struct_size;
    public uint version;
    public byte* from;
    public byte* to;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_conversion_def
{
    public uint struct_size;
    public uint version;
    public byte* from;
    public byte* to;
    public byte* component;
    public double scale;
    public double offset;
    public byte* map_json;
    public byte* callback;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_attributes_def
{
    public uint struct_size;
    public uint reserved;
    public byte* field;
    public byte* json;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_type_def
{
    public uint struct_size;
    public uint version;
    public byte* name;
    public uint size;
    public uint align;
    public pf_field_def* fields;
    public nuint field_count;
    public void* defaults;
    public byte* enum_kind;
    public pf_member_def* members;
    public nuint member_count;
    public pf_rename_def* renames;
    public nuint rename_count;
    public pf_conversion_def* conversions;
    public nuint conversion_count;
    public pf_attributes_def* attributes;
    public nuint attribute_count;
}

internal sealed class pf_types : NativeHandle
{
    public pf_types() { }
    protected override void Free() => Native.pf_types_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_type_info
{
    public uint struct_size;
    public uint version;
    public byte* name;
    public uint size;
    public uint align;
    public byte* enum_kind;
    public nuint field_count;
    public nuint member_count;
    public nuint rename_count;
    public ulong layout;
    public ulong conversion_count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_attributes
{
    public uint struct_size;
    public uint flags;
    public double least;
    public double most;
    public byte* tooltip;
    public byte* unit;
    public byte* json;
    public void* reserved;
}

internal sealed class pf_reinstancer : NativeHandle
{
    public pf_reinstancer() { }
    protected override void Free() => Native.pf_reinstancer_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_host_values
{
    public uint struct_size;
    public uint size;
    public byte* type_name;
    public void* values;
    public nuint count;
    public void* archetype;
    public byte* always_modified;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_asset
{
    public pf_uuid source;
    public pf_uuid item;
}

internal sealed class pf_key_rules : NativeHandle
{
    public pf_key_rules() { }
    protected override void Free() => Native.pf_key_rules_free(handle);
}

internal sealed class pf_cache : NativeHandle
{
    public pf_cache() { }
    protected override void Free() => Native.pf_cache_free(handle);
}

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate uint pf_reader(void* user, pf_uuid* id, byte* key, IntPtr sink);

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_cache_options
{
    public uint struct_size;
    public uint flags;
    public ulong uuid_seed;
    public byte* folder;
    public IntPtr reader;
    public void* reader_user;
    public pf_limits* limits;
    public IntPtr key_rules;
    public void* reserved;
}

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate void* pf_allocate(void* user, nuint size, nuint alignment);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate void pf_deallocate(void* user, void* memory, nuint size, nuint alignment);

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_allocator
{
    public uint struct_size;
    public uint reserved;
    public void* user;
    public IntPtr allocate;
    public IntPtr deallocate;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_file_info
{
    public uint struct_size;
    public uint flags;
    public ulong size;
    public ulong version;
}

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate uint pf_file_describe(void* user, byte* path, pf_file_info* info);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate uint pf_file_read(void* user, byte* path, IntPtr sink);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate uint pf_file_write(void* user, byte* path, void* bytes, nuint size);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate uint pf_file_remove(void* user, byte* path);

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_file_system
{
    public uint struct_size;
    public uint reserved;
    public void* user;
    public IntPtr describe;
    public IntPtr read;
    public IntPtr list;
    public IntPtr write;
    public IntPtr remove;
}

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate uint pf_converter(void* user, byte* json, IntPtr sink);

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_link
{
    public pf_uuid object_id;
    public pf_uuid resource_id;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_remap_row
{
    public uint struct_size;
    public pf_uuid id;
    public pf_uuid parent;
    public pf_link link;
}

internal sealed class pf_collection : NativeHandle
{
    public pf_collection() { }
    protected override void Free() => Native.pf_collection_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_placed
{
    public pf_matrix world;
    public ulong @object;
    public uint shown;
    public uint reserved;
}

internal sealed class pf_prefab : NativeHandle
{
    public pf_prefab() { }
    protected override void Free() => Native.pf_prefab_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_prefab_info
{
    public pf_uuid id;
    public uint flags;
    public uint reserved;
    public byte* key;
    public byte* path;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_make_options
{
    public uint struct_size;
    public uint reserved;
    public ulong parent;
    public pf_uuid id;
    public IntPtr prefab;
    public byte* type_name;
    public byte* name;
    public pf_transform* transform;
    public byte* parameters_json;
    public void* reserved_pointer;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_exposed
{
    public ulong thing;
    public byte* name;
    public byte* path;
}

internal sealed class pf_view : NativeHandle
{
    public pf_view() { }
    protected override void Free() => Native.pf_view_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_run
{
    public void* data;
    public nuint count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_initial
{
    public uint struct_size;
    public uint reserved;
    public ulong data;
    public void* values;
    public nuint size;
    public ulong stride;
}

internal sealed class pf_query : NativeHandle
{
    public pf_query() { }
    protected override void Free() => Native.pf_query_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_term
{
    public uint struct_size;
    public uint flags;
    public ulong data;
    public ulong size;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_column
{
    public void* data;
    public nuint stride;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_query_run
{
    public nuint count;
    public pf_column objects;
    public pf_column* columns;
}

internal sealed class pf_commands : NativeHandle
{
    public pf_commands() { }
    protected override void Free() => Native.pf_commands_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_provenance
{
    public uint struct_size;
    public uint flags;
    public uint layer;
    public uint reserved;
    public pf_link prefab;
}

internal sealed class pf_template : NativeHandle
{
    public pf_template() { }
    protected override void Free() => Native.pf_template_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_template_member
{
    public pf_uuid id;
    public byte* name;
    public uint parent;
    public uint column;
    public uint row;
    public uint reserved;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_template_column
{
    public byte* type_name;
    public void* data;
    public nuint size;
    public nuint count;
    public uint* owners;
    public nuint* references;
    public nuint reference_count;
    public nuint* indirect_references;
    public nuint indirect_reference_count;
}

internal sealed class pf_uids : NativeHandle
{
    public pf_uids() { }
    protected override void Free() => Native.pf_uids_free(handle);
}

internal sealed class pf_snapshot : NativeHandle
{
    public pf_snapshot() { }
    protected override void Free() => Native.pf_snapshot_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_event
{
    public ulong handle;
    public uint what;
    public uint reserved;
}

internal sealed class pf_document : NativeHandle
{
    public pf_document() { }
    protected override void Free() => Native.pf_document_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_document_options
{
    public uint struct_size;
    public uint flags;
    public byte* folder;
    public pf_limits* limits;
}

internal sealed class pf_mesh : NativeHandle
{
    public pf_mesh() { }
    protected override void Free() => Native.pf_mesh_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_mesh_info
{
    public uint struct_size;
    public uint primitive_count;
    public ulong handle;
    public float* weights;
    public nuint morph_target_count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_bounds
{
    public fixed float least[3];
    public fixed float most[3];
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_primitive
{
    public uint struct_size;
    public uint topology;
    public uint material;
    public uint stream_count;
    public nuint vertex_count;
    public nuint index_count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_stream
{
    public uint struct_size;
    public uint morph_target;
    public uint components;
    public uint reserved;
    public byte* name;
    public nuint element_count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_node
{
    public uint struct_size;
    public uint visible;
    public pf_transform transform;
    public uint mesh;
    public uint skin;
    public uint camera;
    public uint light;
    public uint light_id;
    public uint instance_stream_count;
    public uint* children;
    public nuint child_count;
    public float* weights;
    public nuint weight_count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_scene
{
    public uint struct_size;
    public uint is_default;
    public uint* roots;
    public nuint root_count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_skin
{
    public uint struct_size;
    public uint skeleton;
    public uint* joints;
    public pf_matrix* inverse_bind_matrices;
    public nuint joint_count;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_camera
{
    public uint struct_size;
    public uint projection;
    public float y_fov;
    public float aspect_ratio;
    public float x_mag;
    public float y_mag;
    public float z_near;
    public float z_far;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_light
{
    public uint struct_size;
    public uint kind;
    public fixed float color[3];
    public float intensity;
    public float range;
    public float inner_cone_angle;
    public float outer_cone_angle;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_material
{
    public uint struct_size;
    public uint flags;
    public fixed float base_color[4];
    public uint base_color_image;
    public float metallic;
    public float roughness;
    public fixed float emissive[3];
    public float alpha_cutoff;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_animation
{
    public uint struct_size;
    public uint channel_count;
    public float duration;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_channel
{
    public uint struct_size;
    public uint property;
    public uint target;
    public uint first_weight;
    public uint interpolation;
    public uint reserved;
    public float* times;
    public nuint key_count;
    public float* values;
    public nuint float_count;
    public byte* pointer;
}

internal sealed class pf_document_builder : NativeHandle
{
    public pf_document_builder() { }
    protected override void Free() => Native.pf_document_builder_free(handle);
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_model_component
{
    public pf_uuid source;
    public pf_uuid numbering;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_node_component
{
    public ulong root;
    public uint index;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_mesh_component
{
    public pf_asset asset;
    public uint index;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_material_component
{
    public pf_asset asset;
    public pf_asset replaces;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_morph_component
{
    public ulong weights;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_skin_component
{
    public ulong pose;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_pose_component
{
    public pf_asset asset;
    public ulong joints;
    public ulong inverse_bind_matrices;
    public uint index;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_camera_component
{
    public uint projection;
    public float y_fov;
    public float aspect_ratio;
    public float x_mag;
    public float y_mag;
    public float z_near;
    public float z_far;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_light_component
{
    public uint kind;
    public fixed float color[3];
    public float intensity;
    public float range;
    public float inner_cone_angle;
    public float outer_cone_angle;
    public uint light_id;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_known_part
{
    public uint struct_size;
    public pf_uuid id;
    public uint index;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct pf_reimport_options
{
    public uint struct_size;
    public uint flags;
    public pf_known_part* mapping;
    public nuint mapping_count;
}

internal static unsafe partial class Native
{
    public const uint PF_OK = 0;
    public const uint PF_ERROR_INVALID_ARGUMENT = 1;
    public const uint PF_ERROR_BAD_HANDLE = 2;
    public const uint PF_ERROR_WRONG_TYPE = 3;
    public const uint PF_ERROR_NOT_FOUND = 4;
    public const uint PF_ERROR_CONFLICT = 5;
    public const uint PF_ERROR_REFUSED = 6;
    public const uint PF_ERROR_CYCLE = 7;
    public const uint PF_ERROR_BUSY = 8;
    public const uint PF_ERROR_LIMIT = 9;
    public const uint PF_ERROR_IO = 10;
    public const uint PF_ERROR_DAMAGED = 11;
    public const uint PF_ERROR_TOO_NEW = 12;
    public const uint PF_ERROR_UNSUPPORTED = 13;
    public const uint PF_ERROR_INTERNAL = 14;
    public const uint PF_VERSION_MAJOR = 0;
    public const uint PF_VERSION_MINOR = 1;
    public const uint PF_VERSION_PATCH = 0;
    public const uint PF_UUID_TEXT_SIZE = 37;
    public const uint PF_ENTRY_WARNING = 1;
    public const uint PF_ENTRY_ID_MAPPED = 2;
    public const uint PF_ENTRY_REFERENCE_KEPT = 3;
    public const uint PF_ENTRY_OVERRIDE = 4;
    public const uint PF_ENTRY_FILE_SAVED = 5;
    public const uint PF_ENTRY_PREFAB = 6;
    public const uint PF_ENTRY_ORPHAN_LOST_TARGET = 10;
    public const uint PF_ENTRY_ORPHAN_BAD_PARENT = 11;
    public const uint PF_ENTRY_ORPHAN_MISSING_PREFAB = 12;
    public const uint PF_ENTRY_ORPHAN_UNKNOWN_TYPE = 13;
    public const uint PF_ENTRY_ORPHAN_UNKNOWN_FIELD = 14;
    public const uint PF_ENTRY_ORPHAN_BAD_VALUE = 15;
    public const uint PF_ENTRY_VALUE_KEPT = 20;
    public const uint PF_ENTRY_VALUE_RENAMED = 21;
    public const uint PF_ENTRY_VALUE_CONVERTED = 22;
    public const uint PF_ENTRY_VALUE_ROUNDED = 23;
    public const uint PF_ENTRY_VALUE_ORPHANED = 24;
    public const uint PF_ENTRY_VALUE_LOST = 25;
    public const uint PF_ENTRY_TYPE_RENAMED = 26;
    public const uint PF_ENTRY_FILE_RELOADED = 50;
    public const uint PF_ENTRY_FILE_ADDED = 51;
    public const uint PF_ENTRY_FILE_MOVED = 52;
    public const uint PF_ENTRY_FILE_MISSING = 53;
    public const uint PF_ENTRY_FILE_FAILED = 54;
    public const uint PF_ENTRY_FILE_HELD_BACK = 55;
    public const uint PF_ENTRY_SCENE = 56;
    public const uint PF_ENTRY_MEMBER_LOST = 40;
    public const uint PF_ENTRY_MATCHED_BY_MAPPING = 60;
    public const uint PF_ENTRY_MATCHED_BY_UID = 61;
    public const uint PF_ENTRY_MATCHED_BY_PATH = 62;
    public const uint PF_ENTRY_MATCHED_BY_NAME = 63;
    public const uint PF_ENTRY_MATCHED_BY_CONTENT = 64;
    public const uint PF_ENTRY_MATCHED_BY_NEIGHBOURS = 65;
    public const uint PF_ENTRY_PART_ADDED = 66;
    public const uint PF_ENTRY_PART_GONE = 67;
    public const uint PF_ENTRY_PART_AMBIGUOUS = 68;
    public const uint PF_ENTRY_EDIT_CONFLICT = 69;
    public const uint PF_ENTRY_MESH_CHANGED = 70;
    public const uint PF_ENTRY_MODEL_MOVED = 71;
    public const uint PF_ENTRY_PATCH_CONFLICT = 80;
    public const uint PF_ATTRIBUTE_NAME = 1;
    public const uint PF_ATTRIBUTE_VISIBLE = 2;
    public const uint PF_ATTRIBUTE_TRANSLATION = 3;
    public const uint PF_ATTRIBUTE_ROTATION = 4;
    public const uint PF_ATTRIBUTE_SCALE = 5;
    public const uint PF_ATTRIBUTE_PARENT = 6;
    public const uint PF_ATTRIBUTE_ORDER = 7;
    public const uint PF_ATTRIBUTE_REMOVED = 8;
    public const uint PF_ATTRIBUTE_ADDED = 9;
    public const uint PF_ATTRIBUTE_FIELD = 10;
    public const uint PF_FIELD_TRANSIENT = 1;
    public const uint PF_HINT_RANGE = 1;
    public const uint PF_HINT_COLOR = 2;
    public const uint PF_HINT_HIDDEN = 4;
    public const uint PF_STAGE_ADDING = 1;
    public const uint PF_STAGE_SAVING = 2;
    public const uint PF_STAGE_DEFINING = 3;
    public const uint PF_STAGE_DONE = 4;
    public const uint PF_REINSTANCER_DRY_RUN = 1;
    public const uint PF_CACHE_ALLOW_OUTSIDE_FOLDER = 1;
    public const uint PF_CACHE_FINE_OVERRIDES = 2;
    public const uint PF_UNLOAD_DISCARD_CHANGES = 1;
    public const uint PF_FILE_FOLDER = 1;
    public const uint PF_FILE_READ_ONLY = 2;
    public const uint PF_SAVE_TEXT = 1;
    public const uint PF_SAVE_BINARY = 2;
    public const uint PF_SAVE_COPY = 4;
    public const uint PF_SAVE_OVERWRITE = 8;
    public const uint PF_DISCARD_POSES = 1;
    public const uint PF_HANDLE_DEAD = 0;
    public const uint PF_HANDLE_OBJECT = 1;
    public const uint PF_HANDLE_COMPONENT = 2;
    public const uint PF_PREFAB_LOADED = 1;
    public const uint PF_PREFAB_UNSAVED = 2;
    public const uint PF_PREFAB_FILE_MISSING = 4;
    public const uint PF_PREFAB_KEY_TAKEN = 8;
    public const uint PF_PREFAB_PATCH = 16;
    public const uint PF_UNPACK_COMPLETELY = 1;
    public const uint PF_OBJECT_VISIBLE = 1;
    public const uint PF_OBJECT_DO_NOT_SAVE = 2;
    public const uint PF_OBJECT_INSTANCE_ROOT = 4;
    public const uint PF_OBJECT_MEMBER = 8;
    public const uint PF_OBJECT_PLACEHOLDER = 16;
    public const uint PF_OBJECT_NESTED_ROOT = 32;
    public const uint PF_OBJECT_LEFT_INSTANCE = 64;
    public const uint PF_MOVE_KEEP_WORLD = 1;
    public const uint PF_MOVE_LEAVE_INSTANCE = 2;
    public const uint PF_VIEW_WRITE = 1;
    public const uint PF_WRITE_SKIP_MISSING = 1;
    public const uint PF_WRITE_POSE = 2;
    public const uint PF_TERM_WRITE = 1;
    public const uint PF_TERM_OPTIONAL = 2;
    public const uint PF_TERM_WITHOUT = 4;
    public const uint PF_QUERY_DISABLED = 1;
    public const uint PF_PRUNE_MISSING = 1;
    public const uint PF_LAYER_DEFAULT = 0;
    public const uint PF_LAYER_PREFAB = 1;
    public const uint PF_LAYER_COLLECTION = 2;
    public const uint PF_PROVENANCE_OVERRIDE = 1;
    public const uint PF_DEPENDENTS_READ_FILES = 1;
    public const uint PF_SAVE_NO_POSES = 16;
    public const uint PF_HISTORY_UNDO = 0;
    public const uint PF_HISTORY_REDO = 1;
    public const uint PF_EVENT_CREATED = 1;
    public const uint PF_EVENT_DESTROYED = 2;
    public const uint PF_EVENT_PARENT = 4;
    public const uint PF_EVENT_CHILDREN = 8;
    public const uint PF_EVENT_NAME = 16;
    public const uint PF_EVENT_TRANSFORM = 32;
    public const uint PF_EVENT_VISIBLE = 64;
    public const uint PF_EVENT_VALUE = 128;
    public const uint PF_EVENT_LINK = 256;
    public const uint PF_RELOAD_DISCARD_CHANGES = 1;
    public const uint PF_DOCUMENT_ALLOW_OUTSIDE_FOLDER = 1;
    public const uint PF_NO_INDEX = 4294967295;
    public const uint PF_PART_DOCUMENT = 1;
    public const uint PF_PART_NODE = 2;
    public const uint PF_PART_SCENE = 3;
    public const uint PF_PART_MESH = 4;
    public const uint PF_PART_SKIN = 5;
    public const uint PF_PART_CAMERA = 6;
    public const uint PF_PART_LIGHT = 7;
    public const uint PF_PART_ANIMATION = 8;
    public const uint PF_PART_MATERIAL = 9;
    public const uint PF_PART_TEXTURE = 10;
    public const uint PF_PART_SAMPLER = 11;
    public const uint PF_PART_IMAGE = 12;
    public const uint PF_TEXT_NAME = 1;
    public const uint PF_TEXT_EXTRAS = 2;
    public const uint PF_TEXT_UID = 3;
    public const uint PF_TEXT_JSON = 4;
    public const uint PF_TEXT_URI = 5;
    public const uint PF_TEXT_MIME_TYPE = 6;
    public const uint PF_PROJECTION_PERSPECTIVE = 1;
    public const uint PF_PROJECTION_ORTHOGRAPHIC = 2;
    public const uint PF_LIGHT_POINT = 1;
    public const uint PF_LIGHT_SPOT = 2;
    public const uint PF_LIGHT_DIRECTIONAL = 3;
    public const uint PF_MATERIAL_DOUBLE_SIDED = 1;
    public const uint PF_MATERIAL_BLENDED = 2;
    public const uint PF_PROPERTY_TRANSLATION = 1;
    public const uint PF_PROPERTY_ROTATION = 2;
    public const uint PF_PROPERTY_SCALE = 3;
    public const uint PF_PROPERTY_WEIGHTS = 4;
    public const uint PF_PROPERTY_VISIBLE = 5;
    public const uint PF_PROPERTY_MESH_WEIGHTS = 6;
    public const uint PF_PROPERTY_LIGHT_COLOR = 7;
    public const uint PF_PROPERTY_LIGHT_INTENSITY = 8;
    public const uint PF_PROPERTY_LIGHT_RANGE = 9;
    public const uint PF_PROPERTY_LIGHT_INNER_CONE_ANGLE = 10;
    public const uint PF_PROPERTY_LIGHT_OUTER_CONE_ANGLE = 11;
    public const uint PF_PROPERTY_CAMERA_Y_FOV = 12;
    public const uint PF_PROPERTY_CAMERA_ASPECT_RATIO = 13;
    public const uint PF_PROPERTY_CAMERA_X_MAG = 14;
    public const uint PF_PROPERTY_CAMERA_Y_MAG = 15;
    public const uint PF_PROPERTY_CAMERA_Z_NEAR = 16;
    public const uint PF_PROPERTY_CAMERA_Z_FAR = 17;
    public const uint PF_PROPERTY_OTHER = 18;
    public const uint PF_INTERPOLATION_LINEAR = 0;
    public const uint PF_INTERPOLATION_STEP = 1;
    public const uint PF_INTERPOLATION_CUBIC = 2;
    public const uint PF_REIMPORT_DRY_RUN = 1;

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern byte* pf_last_error();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern byte* pf_status_name(uint status);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern byte* pf_version();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uuid_format(pf_uuid id, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uuid_parse(byte[]? text, pf_uuid* id);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern nuint pf_report_count(pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_report_entry(pf_report report, nuint index, pf_entry* entry);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_report_free(IntPtr report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void* pf_buffer_data(pf_buffer buffer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern nuint pf_buffer_size(pf_buffer buffer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_buffer_free(IntPtr buffer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_create(out pf_types types);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_types_free(IntPtr types);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_define(pf_types types, pf_type_def* defs, nuint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_redefine(pf_types types, pf_type_def* defs, nuint count, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_save(pf_types types, byte[]? path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_save_memory(pf_types types, out pf_buffer buffer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_load(pf_types types, byte[]? path, pf_limits* limits, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_load_memory(pf_types types, void* bytes, nuint size, pf_limits* limits, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern nuint pf_types_count(pf_types types);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_at(pf_types types, nuint index, pf_type_info* info);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_find(pf_types types, byte[]? type_name, pf_type_info* info);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_field_at(pf_types types, byte[]? type_name, nuint index, pf_field_def* field);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_member_at(pf_types types, byte[]? type_name, nuint index, pf_member_def* member);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_rename_at(pf_types types, byte[]? type_name, nuint index, pf_rename_def* rename);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_attributes(pf_types types, byte[]? type_name, byte[]? field, pf_attributes* attributes);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_defaults(pf_types types, byte[]? type_name, void* bytes, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_measure(pf_types types, byte[]? kind, nuint* size, nuint* align);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_create(pf_types types, out pf_reinstancer reinstancer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_reinstancer_free(IntPtr reinstancer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_add_type(pf_reinstancer reinstancer, byte[]? type_name);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_collect(pf_reinstancer reinstancer, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_add_values(pf_reinstancer reinstancer, pf_host_values* values, nuint* index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_define(pf_reinstancer reinstancer, pf_type_def* defs, nuint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_run(pf_reinstancer reinstancer, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_values(pf_reinstancer reinstancer, nuint index, void* values, nuint size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_stage(pf_reinstancer reinstancer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_is_changing(pf_reinstancer reinstancer, byte[]? type_name, uint* changing);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_reinstancer_definitions(pf_reinstancer reinstancer, out pf_types old_types, out pf_types new_types);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_from_text(byte[]? text, ulong* value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_from_array(pf_types types, byte[]? element_kind, void* elements, nuint element_size, nuint count, ulong* value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_from_struct(pf_types types, byte[]? type_name, void* bytes, nuint size, ulong* value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_from_json(pf_types types, byte[]? kind, byte[]? json, ulong* value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_kind(ulong value, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_text(ulong value, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_array(pf_types types, ulong value, byte[]? element_kind, void* elements, nuint element_size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_struct(pf_types types, ulong value, byte[]? type_name, void* bytes, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_json(pf_types types, ulong value, byte[]? kind, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_retain(ulong value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_value_release(ulong value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_make(byte[]? type_name, byte[]? name, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_type(byte[]? key, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_name(byte[]? key, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_equal(byte[]? a, byte[]? b, uint* equal);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_hash(byte[]? key, ulong* hash);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_to_bytes(byte[]? key, void* bytes, nuint capacity, nuint* size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_rules_create(uint version, uint split_version, out pf_key_rules rules);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_key_rules_free(IntPtr rules);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_rules_rename_type(pf_key_rules rules, uint below, byte[]? from, byte[]? to);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_rules_rename_key(pf_key_rules rules, uint below, byte[]? from, byte[]? to);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_rules_migrate(pf_key_rules rules, uint saved, byte[]? key, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_key_rules_read(pf_key_rules rules, uint saved, void* bytes, nuint size, byte* text, nuint capacity, nuint* length, nuint* used);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_sink_write(IntPtr sink, void* bytes, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_create(pf_types types, pf_cache_options* options, out pf_cache cache, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_cache_free(IntPtr cache);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_list(pf_cache cache, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_unload_unused(pf_cache cache, uint flags, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_save_all(pf_cache cache, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_allocator_set(pf_allocator* allocator);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern ulong pf_memory_in_use();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_file_system_set(pf_file_system* file_system);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_set_converter(pf_types types, byte[]? name, IntPtr converter, void* user);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_conversion_at(pf_types types, byte[]? type_name, nuint index, pf_conversion_def* conversion);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_remap(pf_cache cache, pf_uuid target, pf_remap_row* rows, nuint count, pf_remap_row* remapped);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_create(pf_cache cache, out pf_collection collection);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_load(pf_cache cache, byte[]? path, out pf_collection collection, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_load_memory(pf_cache cache, void* bytes, nuint size, out pf_collection collection, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_collection_free(IntPtr collection);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_save(pf_collection collection, byte[]? path, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_save_memory(pf_collection collection, uint flags, out pf_buffer buffer, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_id(pf_collection collection, pf_uuid* id);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_types(pf_collection collection, out pf_types types);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_is_unsaved(pf_collection collection, uint* unsaved);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_revision(pf_collection collection, ulong* revision);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_find_id(pf_collection collection, pf_uuid id, ulong* found);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_find_name(pf_collection collection, ulong under, byte[]? name, ulong* found);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_find_path(pf_collection collection, ulong under, byte[]? path, ulong* found);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_objects(pf_collection collection, ulong top, ulong* objects, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_world(pf_collection collection, ulong top, pf_placed* placed, nuint item_size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_capture(pf_collection collection, ulong @object);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_discard(pf_collection collection, ulong @object, uint flags);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_handle_kind(pf_collection collection, ulong handle, uint* kind);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_handle_id(pf_collection collection, ulong handle, pf_uuid* id);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_handle_link(pf_collection collection, ulong handle, pf_link* link);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_create(pf_collection collection, ulong @object, byte[]? key, out pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_duplicate(pf_prefab prefab, byte[]? key, out pf_prefab copy);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_load(pf_cache cache, byte[]? path, out pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_load_memory(pf_cache cache, void* bytes, nuint size, out pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_find(pf_cache cache, pf_uuid* id, byte[]? key, out pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_prefab_free(IntPtr prefab);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern IntPtr pf_prefab_collection(pf_prefab prefab);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_root(pf_prefab prefab, ulong* root);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_key(pf_prefab prefab, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_set_key(pf_prefab prefab, byte[]? key);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_instantiate(pf_prefab prefab, pf_collection collection, ulong parent, pf_transform* transforms, nuint count, ulong* roots);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_prefabs(pf_cache cache, pf_prefab_info* prefabs, nuint item_size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_delete(pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_move_file(pf_prefab prefab, byte[]? path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_clone(pf_collection collection, out pf_collection clone);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_create(pf_collection collection, ulong parent, byte[]? name, ulong* @object);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_destroy(pf_collection collection, ulong @object);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_move(pf_collection collection, ulong @object, ulong parent, ulong before);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_duplicate(pf_collection collection, ulong @object, pf_collection target, ulong parent, ulong* copy);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_copy(pf_collection collection, ulong @object, out pf_buffer buffer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_paste(pf_collection collection, ulong parent, void* bytes, nuint size, ulong* @object, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_replace_prefab(pf_collection collection, ulong @object, pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_unpack(pf_collection collection, ulong @object, uint flags);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_parent(pf_collection collection, ulong @object, ulong* parent);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_children(pf_collection collection, ulong @object, ulong* children, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_components(pf_collection collection, ulong @object, byte[]? type_name, ulong* components, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_name(pf_collection collection, ulong @object, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_name(pf_collection collection, ulong @object, byte[]? name);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_flags(pf_collection collection, ulong @object, uint* flags);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_visible(pf_collection collection, ulong @object, uint visible);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_is_shown(pf_collection collection, ulong @object, uint* shown);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_do_not_save(pf_collection collection, ulong @object, uint do_not_save);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_transform(pf_collection collection, ulong @object, pf_transform* transform);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_transform(pf_collection collection, ulong @object, pf_transform* transform);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_transform_runtime(pf_collection collection, ulong @object, pf_transform* transform);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_translation(pf_collection collection, ulong @object, float* xyz);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_rotation(pf_collection collection, ulong @object, float* xyzw);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_scale(pf_collection collection, ulong @object, float* xyz);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_world(pf_collection collection, ulong @object, pf_matrix* world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_world(pf_collection collection, ulong @object, pf_matrix* world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_make(pf_collection collection, pf_make_options* options, ulong* made);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_reparent(pf_collection collection, ulong @object, ulong parent, ulong before, uint flags);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_transfer(pf_collection collection, ulong @object, pf_collection target, ulong parent, ulong* moved);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_find_id(pf_cache cache, pf_uuid id, out pf_collection scene, ulong* found);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_objects_duplicate(pf_collection collection, ulong* objects, nuint count, pf_collection target, ulong parent, ulong* copies);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_objects_copy(pf_collection collection, ulong* objects, nuint count, out pf_buffer buffer);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_objects_paste(pf_collection collection, ulong parent, void* bytes, nuint size, nuint* count, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_create_variant(pf_prefab @base, byte[]? key, out pf_prefab variant);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_set_base(pf_prefab prefab, pf_prefab @base, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_expose(pf_prefab prefab, byte[]? name, ulong thing, byte[]? path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_unexpose(pf_prefab prefab, byte[]? name, ulong thing, byte[]? path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_rename_parameter(pf_prefab prefab, byte[]? from, byte[]? to);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_exposed(pf_collection collection, ulong @object, pf_exposed* exposed, nuint item_size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_find_public(pf_collection collection, ulong @object, byte[]? name, ulong* found);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_create_patch(pf_prefab prefab, byte[]? key, out pf_prefab patch);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_patches(pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_remove_patch(pf_prefab patch);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_component_add(pf_collection collection, ulong @object, byte[]? type_name, void* value, nuint size, ulong* component);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_component_destroy(pf_collection collection, ulong component);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_component_object(pf_collection collection, ulong component, ulong* @object);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_component_type(pf_collection collection, ulong component, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_component_get(pf_collection collection, ulong component, byte[]? type_name, void* value, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_component_set(pf_collection collection, ulong component, byte[]? type_name, void* value, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_component_set_runtime(pf_collection collection, ulong component, byte[]? type_name, void* value, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_get(pf_collection collection, ulong component, byte[]? path, byte[]? kind, void* value, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_set(pf_collection collection, ulong component, byte[]? path, byte[]? kind, void* value, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_get_text(pf_collection collection, ulong component, byte[]? path, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_set_text(pf_collection collection, ulong component, byte[]? path, byte[]? text);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_get_json(pf_collection collection, ulong component, byte[]? path, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_set_json(pf_collection collection, ulong component, byte[]? path, byte[]? json);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_reference(pf_collection collection, ulong component, byte[]? path, pf_uuid* id);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_kind(pf_collection collection, ulong component, byte[]? path, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_count(pf_collection collection, ulong component, byte[]? path, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_entry_name(pf_collection collection, ulong component, byte[]? path, nuint index, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_get_array(pf_collection collection, ulong component, byte[]? path, byte[]? element_kind, void* elements, nuint element_size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_insert(pf_collection collection, ulong component, byte[]? path, nuint index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_remove(pf_collection collection, ulong component, byte[]? path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_move(pf_collection collection, ulong component, byte[]? path, nuint from, nuint to);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_field_find_prefab(pf_collection collection, ulong component, byte[]? path, out pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_view_open(pf_collection collection, byte[]? type_name, nuint size, uint flags, out pf_view view);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_view_runs(pf_view view, pf_run* runs, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_view_components(pf_view view, ulong* components, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_view_objects(pf_view view, ulong* objects, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_view_free(IntPtr view);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_types_data_id(pf_types types, byte[]? type_name, byte[]? field, ulong* id);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_component(pf_collection collection, ulong @object, ulong type_id, ulong* component);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_objects_component(pf_collection collection, ulong* objects, nuint count, ulong type_id, ulong* components);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_read(pf_collection collection, ulong @object, ulong data, void* value, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_objects_read(pf_collection collection, ulong* objects, nuint count, ulong data, void* values, nuint size, byte* found);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_write(pf_collection collection, ulong @object, ulong data, void* value, nuint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_objects_write(pf_collection collection, ulong* objects, nuint count, ulong data, void* values, nuint size, uint flags);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_spawn(pf_prefab prefab, pf_collection collection, ulong parent, pf_initial* values, nuint value_count, nuint count, ulong* roots);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_objects_destroy(pf_collection collection, ulong* objects, nuint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_set_enabled(pf_collection collection, ulong @object, uint enabled);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_object_is_enabled(pf_collection collection, ulong @object, uint* enabled);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_track_destroyed(pf_collection collection, ulong type_id, uint tracked);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_take_destroyed(pf_collection collection, ulong type_id, void* values, nuint size, ulong* objects, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_query_create(pf_collection collection, pf_term* terms, nuint count, uint flags, out pf_query query);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_query_open(pf_query query, pf_query_run** runs, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_query_close(pf_query query);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_query_free(IntPtr query);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_commands_create(pf_collection scene, out pf_commands commands);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_commands_spawn(pf_commands commands, pf_prefab prefab, ulong parent, pf_initial* values, nuint value_count, ulong* root);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_commands_destroy(pf_commands commands, ulong thing);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_commands_add(pf_commands commands, ulong @object, ulong type_id, void* value, nuint size, ulong* component);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_commands_remove(pf_commands commands, ulong @object, ulong type_id);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_commands_set_enabled(pf_commands commands, ulong @object, uint enabled);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_commands_apply(pf_commands commands);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_commands_clear(pf_commands commands);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_commands_free(IntPtr commands);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_override_list(pf_collection collection, ulong top, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_override_apply(pf_collection collection, pf_uuid id, uint attribute, byte[]? path, pf_prefab target, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_override_apply_all(pf_collection collection, ulong top, pf_prefab target, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_override_revert(pf_collection collection, pf_uuid id, uint attribute, byte[]? path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_override_revert_all(pf_collection collection, ulong top);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_orphan_list(pf_collection collection, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_orphan_prune(pf_collection collection, pf_uuid id, uint attribute, byte[]? path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_orphan_prune_all(pf_collection collection, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_orphan_reattach(pf_collection collection, pf_uuid id, uint attribute, byte[]? path, ulong target, byte[]? target_path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_handle_provenance(pf_collection collection, ulong handle, uint attribute, byte[]? path, pf_provenance* provenance);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_handle_inherited_json(pf_collection collection, ulong handle, uint attribute, byte[]? path, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_handle_prefabs(pf_collection collection, ulong handle, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_dependents(pf_prefab prefab, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_former_keys(pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_list_unsaved(pf_cache cache, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_path(pf_collection collection, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_template_create(pf_prefab prefab, out pf_template flat, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_template_free(IntPtr flat);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_template_members(pf_template flat, pf_template_member* members, nuint item_size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_template_columns(pf_template flat, pf_template_column* columns, nuint item_size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_template_get_json(pf_template flat, uint member, byte[]? path, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uuid_derive(pf_uuid instance, pf_uuid in_prefab, pf_uuid* id);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_create(out pf_uids uids);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_attach(pf_collection collection, out pf_uids uids);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_uids_free(IntPtr uids);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_assign(pf_uids uids, ulong entity, uint* uid);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_register(pf_uids uids, ulong entity, uint uid);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_find_entity(pf_uids uids, uint uid, ulong* entity);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_find_uid(pf_uids uids, ulong entity, uint* uid);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_list(pf_uids uids, uint* items, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_release(pf_uids uids, uint uid);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_reset(pf_uids uids);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_max(pf_uids uids, uint* max);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_uids_set_max(pf_uids uids, uint max);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_game_start(pf_collection collection, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_game_save(pf_collection collection, byte[]? path, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_game_save_memory(pf_collection collection, uint flags, out pf_buffer buffer, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_game_snapshot(pf_collection collection, uint flags, out pf_snapshot snapshot);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_snapshot_save(pf_snapshot snapshot, byte[]? path, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_snapshot_save_memory(pf_snapshot snapshot, uint flags, out pf_buffer buffer, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_snapshot_free(IntPtr snapshot);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_game_load(pf_collection collection, byte[]? path, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_game_load_memory(pf_collection collection, void* bytes, nuint size, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_pack_save(pf_cache cache, byte[]? path, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_pack_save_memory(pf_cache cache, out pf_buffer buffer, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_pack_load(pf_cache cache, byte[]? path, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_pack_load_memory(pf_cache cache, void* bytes, nuint size, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_transaction_begin(pf_cache cache, byte[]? name);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_transaction_propagate(pf_cache cache);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_transaction_commit(pf_cache cache);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_transaction_roll_back(pf_cache cache);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_history_set_limit(pf_cache cache, nuint bytes);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_set_undoable(pf_collection collection, uint undoable);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_is_undoable(pf_collection collection, uint* undoable);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_history_step(pf_cache cache, uint direction);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_history_count(pf_cache cache, uint direction, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_history_name(pf_cache cache, uint direction, nuint index, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_events_enable(pf_collection collection, uint enabled);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_events_poll(pf_collection collection, pf_event* events, nuint item_size, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_cache_reload(pf_cache cache, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_reload(pf_collection collection, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_collection_reload_memory(pf_collection collection, void* bytes, nuint size, uint flags, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_load(byte[]? path, pf_document_options* options, out pf_document document, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_load_memory(void* bytes, nuint size, pf_document_options* options, out pf_document document, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_document_free(IntPtr document);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_create(byte[]? name, byte[]? extras, float* weights, nuint morph_target_count, out pf_mesh mesh);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_set_handle(pf_mesh mesh, ulong handle);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_describe(pf_mesh mesh, pf_mesh_info* info);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_bounds(pf_mesh mesh, pf_bounds* bounds);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_text(pf_mesh mesh, uint kind, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_primitive(pf_mesh mesh, uint index, pf_primitive* primitive);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_stream(pf_mesh mesh, uint primitive, uint index, pf_stream* stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_read_stream(pf_mesh mesh, uint primitive, byte[]? name, uint morph_target, float* floats, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_read_indices(pf_mesh mesh, uint primitive, uint* indices, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_mesh_free(IntPtr mesh);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_node_defaults(pf_node* node);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_count(pf_document document, uint part);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_text(pf_document document, uint part, uint index, uint kind, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_node(pf_document document, uint index, pf_node* node);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_scene(pf_document document, uint index, pf_scene* scene);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_mesh(pf_document document, uint index, out pf_mesh mesh);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_skin(pf_document document, uint index, pf_skin* skin);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_camera(pf_document document, uint index, pf_camera* camera);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_light(pf_document document, uint index, pf_light* light);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_material(pf_document document, uint index, pf_material* material);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_instance_stream(pf_document document, uint node, uint index, pf_stream* stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_read_instance_stream(pf_document document, uint node, byte[]? name, float* floats, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_read_image(pf_document document, uint index, void* bytes, nuint capacity, nuint* size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_animation(pf_document document, uint index, pf_animation* animation);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_channel(pf_document document, uint animation, uint index, pf_channel* channel);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_sample_channel(pf_document document, uint animation, uint channel, float time, float* floats, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_create(out pf_document_builder builder);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_add_node(pf_document_builder builder, byte[]? name, pf_node* node, uint* index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_add_scene(pf_document_builder builder, byte[]? name, pf_scene* scene, uint* index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_add_mesh(pf_document_builder builder, pf_mesh mesh, uint* index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_add_skin(pf_document_builder builder, byte[]? name, pf_skin* skin, uint* index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_add_camera(pf_document_builder builder, byte[]? name, pf_camera* camera, uint* index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_add_light(pf_document_builder builder, byte[]? name, pf_light* light, uint* index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_add_animation(pf_document_builder builder, byte[]? name, pf_channel* channels, nuint channel_count, uint* index);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_set_text(pf_document_builder builder, uint part, uint index, uint kind, byte[]? text);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_builder_build(pf_document_builder builder, pf_limits* limits, out pf_document document);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern void pf_document_builder_free(IntPtr builder);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_instantiate(pf_document document, uint scene, pf_collection collection, ulong parent, ulong* root);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_import(pf_cache cache, pf_document document, uint scene, byte[]? key, out pf_prefab prefab, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_mesh_find(pf_cache cache, pf_asset* asset, out pf_mesh mesh);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_document_animate(pf_document document, uint animation, float time, pf_collection collection, ulong @object);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_component_joint_matrices(pf_collection collection, ulong component, pf_matrix* matrices, nuint capacity, nuint* count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_reimport(pf_prefab prefab, pf_document document, uint scene, pf_reimport_options* options, out pf_report report);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_source(pf_prefab prefab, byte* text, nuint capacity, nuint* length);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_document(pf_prefab prefab, out pf_document document);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
    public static extern uint pf_prefab_assets(pf_prefab prefab, uint part, pf_asset* assets, nuint capacity, nuint* count);
}
