namespace Prefabric;

/// <summary>
/// Throws unless a C# type is laid out as the registered type of its name is, which the library cannot see. A type
/// that is not registered is left to the library. A verdict is kept, so the check allocates only once.
/// </summary>
/// <param name="type">The class, struct or enum.</param>
/// <param name="describe">Its definition, and those of the types inside it.</param>
internal sealed class LayoutCheck(Type type, Func<TypeDefinition[]> describe)
{
    private readonly string? source = Kinds.SourceOf(type);
    // The last few layout numbers that matched: one for each registry in use.
    private readonly long[] matches = new long[8];
    private readonly byte[] nameBytes = Utf8(Kinds.NameOf(type))!;
    private int next;
    private long ownedAt;

    public string Name { get; } = Kinds.NameOf(type);

    public void Against(TypeRegistry types)
    {
        long number = RegisteredLayout.NumberOf(Required(types), nameBytes);
        if (number == 0 || IsMatch(number)) return;
        foreach (TypeDefinition used in describe())
            types.State.RequireOwner(used.Name, used.Source, ErrorCode.WrongType);
        Against(new RegisteredLayout(types, Name));
    }

    public void Against(RegisteredLayout layout)
    {
        if (IsMatch(layout.Number)) return;
        layout.Require(describe());
        Interlocked.Exchange(ref matches[(uint)Interlocked.Increment(ref next) % matches.Length], layout.Number);
    }

    /// <summary>For a call that touches no value, only a namesake is wrong.</summary>
    public void RequireName(RegistryState registry)
    {
        long stamp = registry.Stamp;
        if (Volatile.Read(ref ownedAt) == stamp) return;
        registry.RequireOwner(Name, source, ErrorCode.WrongType);
        Volatile.Write(ref ownedAt, stamp);
    }

    private bool IsMatch(long number)
    {
        for (int index = 0; index < matches.Length; index++)
            if (Volatile.Read(ref matches[index]) == number) return number != 0;
        return false;
    }
}

/// <summary>The <see cref="LayoutCheck"/> of an unmanaged type.</summary>
internal static class LayoutCheck<T> where T : unmanaged
{
    // Null unless T is a struct or enum of the user's, or an inline array of one.
    private static readonly LayoutCheck? Own = Create();

    /// <summary>A call that gives another kind than that of T vouches for the bytes itself.</summary>
    public static void Against(Collection collection, string? kind = null) => For(kind)?.Against(collection.Types);

    public static void Against(TypeRegistry types, string? kind = null) => For(kind)?.Against(types);

    public static void Against(RegisteredLayout layout) => Own?.Against(layout);

    /// <summary>The name of T, unless it belongs to another C# type there.</summary>
    public static byte[] NameIn(Collection collection)
    {
        Own?.RequireName(collection.Raw.Project!.Registry);
        return Kind<T>.Name;
    }

    private static LayoutCheck? For(string? kind) => kind == null || kind == Own?.Name ? Own : null;

    private static LayoutCheck? Create()
    {
        var used = new List<Type>();
        try { Kinds.Of(typeof(T), used); }
        catch (ArgumentException) { /* It has no kind of its own, as a Value has not. */ }
        return used.Count == 0 ? null : new LayoutCheck(used[0], () => Reflector.DescribeUsed(typeof(T)));
    }
}
