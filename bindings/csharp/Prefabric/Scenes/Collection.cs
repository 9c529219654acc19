namespace Prefabric;

/// <summary>A forest of objects: a scene, or the inside of a prefab. Both are edited with the same calls.</summary>
public sealed unsafe partial class Collection : IDisposable
{
    private readonly bool isBorrowed;
    private TypeRegistry? types;

    /// <summary>Makes an empty scene.</summary>
    public Collection(PrefabCache cache)
    {
        Check(pf_collection_create(Required(cache).Raw, out pf_collection scene));
        scene.JoinProjectOf(cache.Raw);
        Raw = scene;
    }

    /// <summary>Makes a new scene with no file, and the content of this one under new UUIDs.</summary>
    public Collection Clone()
    {
        Check(pf_collection_clone(Raw, out pf_collection scene));
        scene.JoinProjectOf(Raw);
        return new Collection(scene, false);
    }

    internal Collection(pf_collection collection, bool isBorrowed) => (Raw, this.isBorrowed) = (collection, isBorrowed);

    internal pf_collection Raw { get; }

    /// <summary>A reference of its own to the registry, since the user's may be disposed first.</summary>
    internal TypeRegistry Types
    {
        get
        {
            if (types is { } known) return known;
            TypeRegistry found = GetTypes();
            if (Interlocked.CompareExchange(ref types, found, null) != null) found.Dispose();
            return types;
        }
    }

    /// <summary>The UUID of the scene or prefab.</summary>
    public Guid Id
    {
        get
        {
            pf_uuid id;
            Check(pf_collection_id(Raw, &id));
            return id.ToGuid();
        }
    }

    /// <summary>A new reference to the registry that it uses.</summary>
    public TypeRegistry GetTypes()
    {
        Check(pf_collection_types(Raw, out pf_types found));
        return new TypeRegistry(found, Raw.Project!.Registry);
    }

    /// <summary>Makes an object, as the last child of <paramref name="parent"/> or as a root.</summary>
    public SceneObject Create(string name, SceneObject? parent = null)
    {
        ulong created;
        Check(pf_object_create(Raw, SceneObject.BitsOf(parent), Utf8(name), &created));
        return new SceneObject(this, created);
    }

    /// <summary>Places an instance. With no transform, it follows the prefab's own.</summary>
    public SceneObject Instantiate(Prefab prefab, SceneObject? parent = null, LocalTransform? transform = null)
    {
        LocalTransform place = transform.GetValueOrDefault();
        pf_transform* given = transform.HasValue ? (pf_transform*)&place : null;
        ulong root;
        Check(pf_prefab_instantiate(Required(prefab).Raw, Raw, SceneObject.BitsOf(parent), given, 1, &root));
        return new SceneObject(this, root);
    }

    /// <summary>Places many instances in one edit, and allocates nothing.</summary>
    /// <param name="prefab">What to place.</param>
    /// <param name="count">How many.</param>
    /// <param name="transforms">Null to follow the prefab's own, or at least one for each.</param>
    /// <param name="roots">Null, or room for the root of each.</param>
    /// <param name="parent">Null to make them roots.</param>
    public void InstantiateMany(
        Prefab prefab, int count, LocalTransform[]? transforms = null, Handle[]? roots = null,
        SceneObject? parent = null)
    {
        if (count < 0 || transforms?.Length < count || roots?.Length < count)
            throw new ArgumentOutOfRangeException(nameof(count), count, "It is negative, or more than an array holds.");
        ulong under = SceneObject.BitsOf(parent);
        fixed (LocalTransform* places = transforms)
        fixed (Handle* made = roots)
            Check(pf_prefab_instantiate(
                Required(prefab).Raw, Raw, under, (pf_transform*)places, (nuint)count, (ulong*)made));
    }

    /// <summary>
    /// Makes a root, and below it own objects for the nodes of a document's scene, or of its default one.
    /// </summary>
    public SceneObject Instantiate(Document document, SceneObject? parent = null, int? scene = null)
    {
        ulong root;
        Check(pf_document_instantiate(Required(document).Raw, Index(scene), Raw, SceneObject.BitsOf(parent), &root));
        return new SceneObject(this, root);
    }

    /// <summary>
    /// Adds, with new UUIDs, a subtree that <see cref="SceneObject.Copy"/> wrote in any cache or process.
    /// </summary>
    public SceneObject Paste(string text, SceneObject? parent = null, ICollection<ReportEntry>? report = null)
    {
        byte[] bytes = Utf8(Required(text))!;
        ulong pasted;
        fixed (byte* start = bytes)
        {
            uint status = pf_object_paste(
                Raw, SceneObject.BitsOf(parent), start, (nuint)bytes.Length - 1, &pasted, out var entries);
            TakeReport(status, entries, report);
        }
        return new SceneObject(this, pasted);
    }

    /// <summary>What a handle names here. A null, stale or foreign one is dead.</summary>
    public HandleKind KindOf(Handle handle)
    {
        uint kind;
        Check(pf_handle_kind(Raw, handle.Bits, &kind));
        return (HandleKind)kind;
    }

    /// <summary>The live object that a handle names here, or null.</summary>
    public SceneObject? GetObject(Handle handle) =>
        KindOf(handle) == HandleKind.Object ? new SceneObject(this, handle.Bits) : null;

    /// <summary>The live component that a handle names here, or null.</summary>
    public SceneComponent? GetComponent(Handle handle) =>
        KindOf(handle) == HandleKind.Component ? new SceneComponent(this, handle.Bits) : null;

    /// <summary>The object or component with this UUID, or the null handle.</summary>
    public Handle FindId(Guid id)
    {
        ulong found;
        Check(pf_collection_find_id(Raw, id.ToNative(), &found));
        return new Handle(found);
    }

    /// <summary>The first object at a path from the roots, such as "Guard/Arm", or null.</summary>
    public SceneObject? Find(string path) => Find(0, path);

    /// <summary>The first object with this name, depth first, or null.</summary>
    public SceneObject? FindName(string name) => FindName(0, name);

    /// <summary>The roots, in order.</summary>
    public SceneObject[] GetRoots() => GetChildren(0);

    /// <summary>Every object, depth first in child order.</summary>
    public SceneObject[] GetObjects() => GetSubtree(0);

    /// <summary>Turns all runtime writes into edits.</summary>
    public void Capture() => Check(pf_collection_capture(Raw, 0));

    /// <summary>Takes back all runtime writes, or only poses. Transient fields stay. It cannot be undone.</summary>
    public void Discard(bool onlyPoses = false) =>
        Check(pf_collection_discard(Raw, 0, Flag(onlyPoses, PF_DISCARD_POSES)));

    /// <summary>
    /// Frees a scene, with any changes that are not saved. On the inside of a prefab it does nothing.
    /// </summary>
    public void Dispose()
    {
        if (!isBorrowed) Close();
    }

    internal void Close()
    {
        Raw.Dispose();
        types?.Dispose();
    }

    internal SceneObject? Find(ulong under, string path)
    {
        ulong found;
        Check(pf_collection_find_path(Raw, under, Utf8(path), &found));
        return ObjectOrNull(found);
    }

    internal SceneObject? FindName(ulong under, string name)
    {
        ulong found;
        Check(pf_collection_find_name(Raw, under, Utf8(name), &found));
        return ObjectOrNull(found);
    }

    internal SceneObject? ObjectOrNull(ulong bits) => bits == 0 ? null : new SceneObject(this, bits);

    internal SceneObject[] GetChildren(ulong parent) =>
        ListObjects((items, capacity, count) => pf_object_children(Raw, parent, items, capacity, count));

    internal SceneObject[] GetSubtree(ulong top) =>
        ListObjects((items, capacity, count) => pf_collection_objects(Raw, top, items, capacity, count));

    private SceneObject[] ListObjects(ListCall<ulong> call) =>
        Array.ConvertAll(ReadList(call), bits => new SceneObject(this, bits));
}
