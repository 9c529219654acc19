namespace Prefabric;

/// <summary>
/// What a struct holds for a field of kind string, array, list, any or bag; the default is the empty value. Values
/// never change, and equal ones are equal handles. One lives as long as a field or an <see cref="OwnedValue"/> holds
/// it. After that, every use throws with <see cref="ErrorCode.BadHandle"/>.
/// </summary>
public readonly unsafe record struct Value
{
    internal readonly ulong Bits;

    internal Value(ulong bits) => Bits = bits;

    /// <summary>Whether it is the empty value.</summary>
    public bool IsEmpty => Bits == 0;

    /// <summary>"string", "bag", "array&lt;...&gt;", the type of an instanced struct, or "" if it is empty.</summary>
    public string GetKind()
    {
        ulong bits = Bits;
        return ReadText((text, capacity, length) => pf_value_kind(bits, text, capacity, length));
    }

    /// <summary>Copies a string.</summary>
    public string ToText()
    {
        ulong bits = Bits;
        return ReadText((text, capacity, length) => pf_value_text(bits, text, capacity, length));
    }

    /// <summary>
    /// Copies the elements of an array or list. Give their kind if <typeparamref name="T"/> does not say it.
    /// </summary>
    public T[] ToArray<T>(TypeRegistry types, string? elementKind = null) where T : unmanaged
    {
        LayoutCheck<T>.Against(types, elementKind);
        var (bits, kind) = (Bits, Kind<T>.Or(elementKind));
        return ReadList<T>((items, capacity, count) =>
            pf_value_array(Required(types).Raw, bits, kind, items, Kind<T>.Size, capacity, count));
    }

    /// <summary>Copies an instanced struct.</summary>
    public T ToStruct<T>(TypeRegistry types) where T : unmanaged
    {
        LayoutCheck<T>.Against(types);
        T value;
        Check(pf_value_struct(Required(types).Raw, Bits, Kind<T>.Name, &value, Kind<T>.Size));
        return value;
    }

    /// <summary>The JSON that <see cref="OwnedValue.FromJson"/> takes for this kind.</summary>
    public string ToJson(TypeRegistry types, string kind)
    {
        ulong bits = Bits;
        return ReadText((text, capacity, length) =>
            pf_value_json(Required(types).Raw, bits, Utf8(kind), text, capacity, length));
    }

    /// <summary>Keeps it alive until the result is disposed.</summary>
    public OwnedValue Retain()
    {
        Check(pf_value_retain(Bits));
        return new OwnedValue(Bits);
    }
}

/// <summary>
/// Keeps a <see cref="Prefabric.Value"/> alive. Hold it with <c>using</c> until a field has the value.
/// </summary>
public sealed unsafe class OwnedValue : IDisposable
{
    // A SafeHandle would be too narrow for it on a 32-bit platform.
    private long bits;
    private volatile bool isDisposed;

    internal OwnedValue(ulong owned) => bits = unchecked((long)owned);

    /// <summary>Releases the value if it was not disposed.</summary>
    ~OwnedValue() => Release();

    /// <summary>The value, to put in a struct.</summary>
    public Value Value
    {
        get
        {
            var value = new Value(unchecked((ulong)Interlocked.Read(ref bits)));
            return isDisposed ? throw new ObjectDisposedException(nameof(OwnedValue)) : value;
        }
    }

    /// <summary>Makes a string.</summary>
    public static OwnedValue FromText(string text)
    {
        ulong value;
        Check(pf_value_from_text(Utf8(text), &value));
        return new OwnedValue(value);
    }

    /// <summary>Makes an array or list. Give the elements' kind if <typeparamref name="T"/> does not say it.</summary>
    public static OwnedValue FromArray<T>(
        TypeRegistry types, T[] elements, string? elementKind = null) where T : unmanaged
    {
        LayoutCheck<T>.Against(types, elementKind);
        ulong value;
        byte[]? kind = Kind<T>.Or(elementKind);
        fixed (T* start = Required(elements))
            Check(pf_value_from_array(Required(types).Raw, kind, start, Kind<T>.Size, (nuint)elements.Length, &value));
        return new OwnedValue(value);
    }

    /// <summary>Makes an instanced struct, for a field of kind any.</summary>
    public static OwnedValue FromStruct<T>(TypeRegistry types, T content) where T : unmanaged
    {
        LayoutCheck<T>.Against(types);
        ulong value;
        Check(pf_value_from_struct(Required(types).Raw, Kind<T>.Name, &content, Kind<T>.Size, &value));
        return new OwnedValue(value);
    }

    /// <summary>Makes a value of kind string, array, list, any or bag from JSON that holds no reference.</summary>
    public static OwnedValue FromJson(TypeRegistry types, string kind, string json)
    {
        ulong value;
        Check(pf_value_from_json(Required(types).Raw, Utf8(kind), Utf8(json), &value));
        return new OwnedValue(value);
    }

    /// <summary>Gives up this reference.</summary>
    public void Dispose()
    {
        Release();
        GC.SuppressFinalize(this);
    }

    private void Release()
    {
        isDisposed = true;
        _ = pf_value_release(unchecked((ulong)Interlocked.Exchange(ref bits, 0)));
    }
}
