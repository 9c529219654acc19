namespace Prefabric;

/// <summary>
/// Throws unless <typeparamref name="T"/> is laid out as the registered type of its name is, which the library cannot
/// see. A type that is not registered is left to the library. A verdict is kept, so the check allocates only once.
/// </summary>
internal static class LayoutCheck<T> where T : unmanaged
{
    // The last few layout numbers that matched: one for each registry in use.
    private static readonly long[] Matches = new long[8];
    private static int next;
    // Both are empty unless T is a struct or enum of the user's, or an inline array of one.
    private static string name = "";
    private static volatile byte[]? nameBytes;

    /// <summary>A call that gives another kind than that of T vouches for the bytes itself.</summary>
    public static void Against(Collection collection, string? kind = null)
    {
        if (Applies(kind)) Against(collection.Types);
    }

    public static void Against(TypeRegistry types, string? kind = null)
    {
        if (!Applies(kind)) return;
        long number = RegisteredLayout.NumberOf(Required(types), nameBytes);
        if (number != 0 && !IsMatch(number)) Against(new RegisteredLayout(types, name));
    }

    public static void Against(RegisteredLayout layout)
    {
        if (!Applies(null) || IsMatch(layout.Number)) return;
        layout.Require(Reflector.DescribeUsed(typeof(T)));
        Interlocked.Exchange(ref Matches[(uint)Interlocked.Increment(ref next) % Matches.Length], layout.Number);
    }

    private static bool Applies(string? kind)
    {
        if (nameBytes == null)
        {
            var used = new List<Type>();
            try { Kinds.Of(typeof(T), used); }
            catch (ArgumentException) { /* It has no kind of its own, as a Value has not. */ }
            if (used.Count > 0) name = Kinds.NameOf(used[0]);
            nameBytes = Utf8(name);
        }
        return name.Length > 0 && (kind == null || kind == name);
    }

    private static bool IsMatch(long number)
    {
        for (int index = 0; index < Matches.Length; index++)
            if (Volatile.Read(ref Matches[index]) == number) return number != 0;
        return false;
    }
}
