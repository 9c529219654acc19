namespace Prefabric;

/// <summary>
/// A component of a scene or prefab. A field's path is its name, then <c>.name</c> into a struct or bag and <c>[2]</c>
/// into an array or list; "" is the whole component. An edit by path is recorded even if the value is the inherited
/// one.
/// </summary>
public readonly unsafe struct SceneComponent : IEquatable<SceneComponent>
{
    private readonly Collection? collection;

    internal SceneComponent(Collection collection, ulong bits) =>
        (this.collection, Handle) = (collection, new Handle(bits));

    private delegate uint FieldText(
        pf_collection owner, ulong component, byte[]? path, byte* text, nuint capacity, nuint* length);

    /// <summary>Its collection.</summary>
    public Collection Collection =>
        collection ?? throw new InvalidOperationException("A default SceneComponent names nothing.");

    /// <summary>Its handle, for a field of kind ref.</summary>
    public Handle Handle { get; }

    private pf_collection Owner => Collection.Raw;

    private ulong Bits => Handle.Bits;

    /// <summary>Whether it exists now. A member that was removed is alive again when it returns.</summary>
    public bool IsAlive => collection != null && !Owner.IsClosed && collection.KindOf(Handle) == HandleKind.Component;

    /// <summary>Its permanent UUID.</summary>
    public Guid Id => Collection.IdOf(Handle);

    /// <summary>Where it comes from; null for a scene's own component.</summary>
    public Link? Link => Collection.LinkOf(Handle);

    /// <summary>The object that holds it.</summary>
    public SceneObject Object
    {
        get
        {
            ulong holder;
            Check(pf_component_object(Owner, Bits, &holder));
            return new SceneObject(Collection, holder);
        }
    }

    /// <summary>The name of its type, which may be one that is not registered.</summary>
    public string TypeName
    {
        get
        {
            var (owner, bits) = (Owner, Bits);
            return ReadText((text, capacity, length) => pf_component_type(owner, bits, text, capacity, length));
        }
    }

    /// <summary>Removes it. For a member this records a removal, which can be reverted.</summary>
    public void Destroy() => Check(pf_component_destroy(Owner, Bits));

    /// <summary>Copies the struct out. A <see cref="Value"/> in it lives until that field next changes.</summary>
    public T Get<T>() where T : unmanaged
    {
        LayoutCheck<T>.Against(Collection);
        T value;
        Check(pf_component_get(Owner, Bits, Kind<T>.Name, &value, Kind<T>.Size));
        return value;
    }

    /// <summary>Writes the struct, and records the fields that changed.</summary>
    public void Set<T>(T value) where T : unmanaged
    {
        LayoutCheck<T>.Against(Collection);
        Check(pf_component_set(Owner, Bits, Kind<T>.Name, &value, Kind<T>.Size));
    }

    /// <summary>
    /// Writes the struct as a runtime write: it records nothing, and in a prefab it reaches no instance.
    /// </summary>
    public void SetRuntime<T>(T value) where T : unmanaged
    {
        LayoutCheck<T>.Against(Collection);
        Check(pf_component_set_runtime(Owner, Bits, Kind<T>.Name, &value, Kind<T>.Size));
    }

    /// <summary>Copies one field out. Give its kind if <typeparamref name="T"/> does not say it.</summary>
    public T GetField<T>(string path, string? kind = null) where T : unmanaged
    {
        LayoutCheck<T>.Against(Collection, kind);
        T value;
        Check(pf_field_get(Owner, Bits, Utf8(path), Kind<T>.Or(kind), &value, Kind<T>.Size));
        return value;
    }

    /// <summary>
    /// Sets one field, or creates a bag's entry. Give its kind if <typeparamref name="T"/> does not say it.
    /// </summary>
    public void SetField<T>(string path, T value, string? kind = null) where T : unmanaged
    {
        LayoutCheck<T>.Against(Collection, kind);
        Check(pf_field_set(Owner, Bits, Utf8(path), Kind<T>.Or(kind), &value, Kind<T>.Size));
    }

    /// <summary>The text of a string, or the name of an enum's member.</summary>
    public string GetText(string path) => ReadField(pf_field_get_text, path);

    /// <summary>Sets a string, or an enum by the name of a member.</summary>
    public void SetText(string path, string text) => Check(pf_field_set_text(Owner, Bits, Utf8(path), Utf8(text)));

    /// <summary>The UUID that a reference names, also if that is in another scene or gone. Empty for none.</summary>
    public Guid GetReference(string path)
    {
        pf_uuid id;
        Check(pf_field_reference(Owner, Bits, Utf8(path), &id));
        return id.ToGuid();
    }

    /// <summary>Makes a reference name a UUID, which may be in another scene.</summary>
    public void SetReference(string path, Guid id) =>
        SetJson(path, id == Guid.Empty ? "null" : $"{{\"$ref\": \"{id}\"}}");

    /// <summary>Any field as JSON, on one line.</summary>
    public string GetJson(string path = "") => ReadField(pf_field_get_json, path);

    /// <summary>Sets any field from JSON. For a struct, it sets just the fields that the JSON names.</summary>
    public void SetJson(string path, string json) => Check(pf_field_set_json(Owner, Bits, Utf8(path), Utf8(json)));

    /// <summary>The kind of what a path names. For an instanced struct it is the type that it holds.</summary>
    public string GetKind(string path) => ReadField(pf_field_kind, path);

    /// <summary>The number of elements in an array or list, or of entries in a bag.</summary>
    public int GetCount(string path)
    {
        nuint count;
        Check(pf_field_count(Owner, Bits, Utf8(path), &count));
        return Length(count);
    }

    /// <summary>The name of a bag's entry at an index. Entries are sorted by name.</summary>
    public string GetEntryName(string path, int index)
    {
        var (owner, bits) = (Owner, Bits);
        return ReadText((text, capacity, length) =>
            pf_field_entry_name(owner, bits, Utf8(path), Index(index), text, capacity, length));
    }

    /// <summary>
    /// Copies the elements of an array or list. Give their kind if <typeparamref name="T"/> does not say it.
    /// </summary>
    public T[] GetArray<T>(string path, string? elementKind = null) where T : unmanaged
    {
        LayoutCheck<T>.Against(Collection, elementKind);
        var (owner, bits, kind) = (Owner, Bits, elementKind ?? Kinds.Of(typeof(T)));
        return ReadList<T>((items, capacity, count) =>
            pf_field_get_array(owner, bits, Utf8(path), Utf8(kind), items, Kind<T>.Size, capacity, count));
    }

    /// <summary>
    /// Inserts a default element into an array or list, before the one at an index; the count appends.
    /// </summary>
    public void InsertElement(string path, int index) => Check(pf_field_insert(Owner, Bits, Utf8(path), Index(index)));

    /// <summary>Removes the element or bag entry that the path ends at, such as "items[2]".</summary>
    public void RemoveElement(string path) => Check(pf_field_remove(Owner, Bits, Utf8(path)));

    /// <summary>Moves an element of an array or list, so that it ends up at index <paramref name="to"/>.</summary>
    public void MoveElement(string path, int from, int to) =>
        Check(pf_field_move(Owner, Bits, Utf8(path), Index(from), Index(to)));

    /// <summary>
    /// The prefab that a field of kind prefab names, which is loaded if need be. Null if there is none.
    /// </summary>
    public Prefab? FindPrefab(string path, ICollection<ReportEntry>? report = null)
    {
        // A path that leads nowhere has the same status as a missing prefab, and should throw.
        _ = GetKind(path);
        uint status = pf_field_find_prefab(Owner, Bits, Utf8(path), out var prefab, out var entries);
        return Prefab.Found(status, prefab, Owner, entries, report);
    }

    /// <summary>
    /// For a <see cref="PoseComponent"/> or <see cref="SkinComponent"/>, fills what fits with each joint's world matrix
    /// times its inverse bind matrix. Returns the full number.
    /// </summary>
    public int ReadJointMatrices(Mat4[] into)
    {
        nuint count;
        fixed (Mat4* start = Required(into))
            Check(pf_component_joint_matrices(Owner, Bits, (pf_matrix*)start, (nuint)into.Length, &count));
        return Length(count);
    }

    /// <summary>Its handle.</summary>
    public static implicit operator Handle(SceneComponent thing) => thing.Handle;
    /// <summary>Whether they are the same component.</summary>
    public static bool operator ==(SceneComponent left, SceneComponent right) => left.Equals(right);
    /// <summary>Whether they are different components.</summary>
    public static bool operator !=(SceneComponent left, SceneComponent right) => !left.Equals(right);
    /// <inheritdoc/>
    public bool Equals(SceneComponent other) => Handle == other.Handle;
    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is SceneComponent other && Equals(other);
    /// <inheritdoc/>
    public override int GetHashCode() => Handle.GetHashCode();
    /// <inheritdoc/>
    public override string ToString() => IsAlive ? $"{TypeName} ({Id})" : "(dead component)";

    private string ReadField(FieldText read, string path)
    {
        var (owner, bits) = (Owner, Bits);
        return ReadText((text, capacity, length) => read(owner, bits, Utf8(path), text, capacity, length));
    }
}
