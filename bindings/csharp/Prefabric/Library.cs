namespace Prefabric;

/// <summary>The native library.</summary>
public static unsafe class Library
{
    /// <summary>Its version, such as "1.2.0".</summary>
    public static string Version => Text(pf_version());

    /// <summary>The bytes that it has allocated and not freed, in the whole process.</summary>
    public static long MemoryInUse => (long)pf_memory_in_use();

    /// <summary>
    /// Uses <paramref name="files"/> for every file in the process, or with null the system's again. No other thread
    /// may be in a call.
    /// </summary>
    public static void SetFileSystem(FileSystem? files) => FileSystemBridge.Set(files);
}

/// <summary>A failed call, with the library's message. The call has changed nothing.</summary>
public sealed class PrefabricException : Exception
{
    internal PrefabricException(ErrorCode code, string message, Exception? cause = null) : base(message, cause) =>
        Code = code;

    /// <summary>Why it failed.</summary>
    public ErrorCode Code { get; }
}

/// <summary>Caps on what input may make the library do. One that is left zero takes its default.</summary>
public sealed class Limits
{
    /// <summary>How deep JSON may nest: 100 by default, 120 at most.</summary>
    public int JsonDepth { get; set; }
    /// <summary>The size of one file: 1 GiB by default.</summary>
    public long FileBytes { get; set; }
    /// <summary>Objects in one collection, once instances are expanded: 4,000,000 by default.</summary>
    public long Objects { get; set; }
    /// <summary>How many prefabs may be inside one another: 64 by default.</summary>
    public int PrefabNesting { get; set; }
    /// <summary>The bytes of one collection. By default only the system limits them.</summary>
    public long Bytes { get; set; }

    internal static unsafe pf_limits ToNative(Limits? limits)
    {
        limits ??= new Limits();
        if (limits.JsonDepth < 0 || limits.FileBytes < 0 || limits.Objects < 0 || limits.PrefabNesting < 0 ||
            limits.Bytes < 0)
            throw new ArgumentOutOfRangeException(nameof(limits), "A limit is negative.");
        return new pf_limits
        {
            struct_size = (uint)sizeof(pf_limits),
            json_depth = (uint)limits.JsonDepth,
            file_bytes = (ulong)limits.FileBytes,
            objects = (ulong)limits.Objects,
            prefab_nesting = (uint)limits.PrefabNesting,
            bytes = (ulong)limits.Bytes,
        };
    }
}

/// <summary>A warning, an override, an orphan or the like. What its kind does not use is zero or "".</summary>
public sealed class ReportEntry
{
    internal unsafe ReportEntry(pf_entry entry)
    {
        Kind = (EntryKind)entry.kind;
        Attribute = (AttributeKind)entry.attribute;
        Count = entry.count;
        Id = entry.id.ToGuid();
        Other = entry.other.ToGuid();
        Handle = new Handle(entry.handle);
        Path = Text(entry.path);
        Message = Text(entry.message);
    }

    /// <summary>What it is about, which says what the other properties mean.</summary>
    public EntryKind Kind { get; }
    /// <summary>The part that an override or orphan sets.</summary>
    public AttributeKind Attribute { get; }
    /// <summary>How many values or instances it stands for.</summary>
    public long Count { get; }
    /// <summary>The UUID of the object or component.</summary>
    public Guid Id { get; }
    /// <summary>A second UUID, such as a prefab's.</summary>
    public Guid Other { get; }
    /// <summary>The live object or component with UUID <see cref="Id"/>, if there is one.</summary>
    public Handle Handle { get; }
    /// <summary>A field's path, a file or a key.</summary>
    public string Path { get; }
    /// <summary>A line for people.</summary>
    public string Message { get; }

    /// <inheritdoc/>
    public override string ToString() => Message;
}
