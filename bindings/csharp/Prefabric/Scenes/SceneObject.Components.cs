namespace Prefabric;

public readonly unsafe partial struct SceneObject
{
    /// <summary>Adds a component with its type's defaults. An object may hold several of one type.</summary>
    public SceneComponent Add(string typeName) => Add(Utf8(typeName), null, 0);

    /// <summary>Adds a component with its type's defaults.</summary>
    public SceneComponent Add<T>() where T : unmanaged => Add(LayoutCheck<T>.NameIn(Collection), null, 0);

    /// <summary>Adds a component, and records the fields that differ from the defaults.</summary>
    public SceneComponent Add<T>(T value) where T : unmanaged
    {
        LayoutCheck<T>.Against(Collection);
        return Add(Kind<T>.Name, &value, Kind<T>.Size);
    }

    /// <summary>Its first component of a type, or null.</summary>
    public SceneComponent? GetComponent(string typeName) => First(Utf8(Required(typeName)));

    /// <summary>Its first component of a type, or null.</summary>
    public SceneComponent? GetComponent<T>() where T : unmanaged => First(LayoutCheck<T>.NameIn(Collection));

    /// <summary>Its components of one type, or all of them: the inherited first, then as added.</summary>
    public SceneComponent[] GetComponents(string? typeName = null) => All(Utf8(typeName));

    /// <summary>Its components of one type: the inherited first, then as added.</summary>
    public SceneComponent[] GetComponents<T>() where T : unmanaged => All(LayoutCheck<T>.NameIn(Collection));

    /// <summary>The struct of its first component of a type. It throws if there is none.</summary>
    public T Get<T>() where T : unmanaged => Expect<T>().Get<T>();

    /// <summary>
    /// Writes its first component of a type, and records the fields that changed. It throws if there is none.
    /// </summary>
    public void Set<T>(T value) where T : unmanaged => Expect<T>().Set(value);

    private SceneComponent Expect<T>() where T : unmanaged => GetComponent<T>() ?? throw Lacks(Kinds.Of(typeof(T)));

    internal PrefabricException Lacks(string typeName) =>
        new(ErrorCode.NotFound, $"object {Id} has no {typeName} component");

    internal SceneComponent Add(byte[]? typeName, void* value, nuint size)
    {
        ulong added;
        Check(pf_component_add(Owner, Bits, typeName, value, size, &added));
        return new SceneComponent(Collection, added);
    }

    internal SceneComponent? First(byte[]? typeName)
    {
        ulong first = 0;
        Check(pf_object_components(Owner, Bits, typeName, &first, 1, null));
        return first == 0 ? null : new SceneComponent(Collection, first);
    }

    internal SceneComponent[] All(byte[]? typeName)
    {
        var (holder, bits) = (Collection, Bits);
        ulong[] found = ReadList<ulong>((items, capacity, count) =>
            pf_object_components(holder.Raw, bits, typeName, items, capacity, count));
        return Array.ConvertAll(found, component => new SceneComponent(holder, component));
    }
}
