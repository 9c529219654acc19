namespace Prefabric;

/// <summary>
/// Changes to a scene that wait for <see cref="Apply"/>. Any thread may give them, also while a query is open. What one
/// will make has its handle at once, though that finds nothing yet. A command on something that is gone is skipped.
/// </summary>
public sealed unsafe class Commands : IDisposable
{
    private readonly pf_commands raw;
    // A reference of its own, since the scene's may be disposed first.
    private readonly TypeRegistry types;

    /// <summary>Makes an empty list for a scene.</summary>
    public Commands(Collection scene)
    {
        Check(pf_commands_create(Required(scene).Raw, out raw));
        raw.JoinProjectOf(scene.Raw);
        types = scene.GetTypes();
    }

    /// <summary>Places an instance, as a root if the parent is the null handle. The values are copied.</summary>
    public Handle Spawn(Prefab prefab, InitialValues? values = null, Handle parent = default)
    {
        ulong root;
        using var lent = new InitialValues.Loan(values, types, 1);
        Check(pf_commands_spawn(raw, Required(prefab).Raw, parent.Bits, lent.Items, lent.Count, &root));
        return new Handle(root);
    }

    /// <summary>Destroys an object with its subtree, or a component, after all the other commands.</summary>
    public void Destroy(Handle thing) => Check(pf_commands_destroy(raw, thing.Bits));

    /// <summary>Adds a component with its type's defaults, also if the object has one already.</summary>
    public Handle Add(Handle holder, DataId type) => Add(holder, type, null, 0);

    /// <summary>Adds a component, whose value is a runtime write.</summary>
    public Handle Add<T>(Handle holder, DataId<T> type, T value) where T : unmanaged =>
        Add(holder, type, &value, Kind<T>.Size);

    /// <summary>Removes the first component of a type that the earlier commands leave an object, if any.</summary>
    public void Remove(Handle holder, DataId type) =>
        Check(pf_commands_remove(raw, holder.Bits, Required(type).In(types)));

    /// <summary>As <see cref="SceneObject.SetEnabled"/>.</summary>
    public void SetEnabled(Handle thing, bool enabled) =>
        Check(pf_commands_set_enabled(raw, thing.Bits, Flag(enabled)));

    /// <summary>
    /// Makes all the changes as one edit, and empties the list. If it throws, as it does while a query or a view is
    /// open, it makes none and keeps them.
    /// </summary>
    public void Apply() => Check(pf_commands_apply(raw));

    /// <summary>Empties the list. The handles that it has given out will never find anything.</summary>
    public void Clear() => Check(pf_commands_clear(raw));

    /// <summary>Frees the list without applying it.</summary>
    public void Dispose()
    {
        raw.Dispose();
        types.Dispose();
    }

    private Handle Add(Handle holder, DataId type, void* value, nuint size)
    {
        ulong added;
        Check(pf_commands_add(raw, holder.Bits, Required(type).In(types), value, size, &added));
        return new Handle(added);
    }
}
