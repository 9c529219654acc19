namespace Prefabric;

/// <summary>One field that a parameter drives, or one public name.</summary>
/// <param name="Name">The parameter, or the public name.</param>
/// <param name="Target">The component that has the field, or what has the name. Null if it is removed.</param>
/// <param name="Path">The field; null for a public name.</param>
public readonly record struct Exposed(string Name, Handle Target, string? Path);

public readonly unsafe partial struct SceneObject
{
    /// <summary>The pf_field_ calls take an object as they take a component.</summary>
    private SceneComponent Fields => new(Collection, Bits);

    /// <summary>The parameters of the instance, nested instance or prefab with this root.</summary>
    public string[] GetParameterNames()
    {
        SceneComponent fields = Fields;
        return Tabulate((nuint)fields.GetCount("parameters"), index => fields.GetEntryName("parameters", (int)index));
    }

    /// <summary>The value of a parameter. Give its kind if <typeparamref name="T"/> does not say it.</summary>
    public T GetParameter<T>(string name, string? kind = null) where T : unmanaged =>
        Fields.GetField<T>(ParameterPath(name), kind);

    /// <summary>Sets a parameter. Give its kind if <typeparamref name="T"/> does not say it.</summary>
    public void SetParameter<T>(string name, T value, string? kind = null) where T : unmanaged =>
        Fields.SetField(ParameterPath(name), value, kind);

    /// <summary>Any parameter as JSON.</summary>
    public string GetParameterJson(string name) => Fields.GetJson(ParameterPath(name));

    /// <summary>Sets any parameter from JSON.</summary>
    public void SetParameterJson(string name, string json) => Fields.SetJson(ParameterPath(name), json);

    /// <summary>Takes back the value that this collection gives a parameter.</summary>
    public void RevertParameter(string name) => Fields.RemoveElement(ParameterPath(name));

    /// <summary>Sets one axis, such as "translation.y" or "scale.x". The others go on following the prefab.</summary>
    public void SetAxis(string path, float value) => Fields.SetField(path, value);

    /// <summary>Each field that one of its parameters drives, and then its public names.</summary>
    public Exposed[] ListExposed()
    {
        var (owner, bits) = (Owner, Bits);
        using var lease = owner.Hold();
        pf_exposed[] rows = ReadList<pf_exposed>((items, capacity, count) =>
            pf_object_exposed(owner, bits, items, (nuint)sizeof(pf_exposed), capacity, count));
        return Array.ConvertAll(rows, row =>
            new Exposed(Text(row.name), new Handle(row.thing), OptionalText(row.path)));
    }

    /// <summary>What has this public name in the instance or prefab with this root, or the null handle.</summary>
    public Handle FindPublic(string name)
    {
        ulong found;
        Check(pf_object_find_public(Owner, Bits, Utf8(name), &found));
        return new Handle(found);
    }

    private static string ParameterPath(string name) =>
        $"parameters[\"{Required(name).Replace("\\", "\\\\").Replace("\"", "\\\"")}\"]";
}
