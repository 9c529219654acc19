namespace Prefabric;

/// <summary>A clip of a document.</summary>
public sealed class DocumentAnimation
{
    /// <summary>Its name, or "".</summary>
    public string Name { get; set; } = "";
    /// <summary>Its channels.</summary>
    public DocumentChannel[] Channels { get; set; } = [];
    /// <summary>The time of its last key in seconds, in a clip that was read from a document.</summary>
    public float Duration { get; internal set; }
}

/// <summary>The keys of one property of one target.</summary>
public sealed unsafe class DocumentChannel
{
    /// <summary>What it changes, which says what the target is and how many floats make a value.</summary>
    public ChannelProperty Property { get; set; }
    /// <summary>The index of the node, mesh or camera, or the ID of the light.</summary>
    public int Target { get; set; }
    /// <summary>For morph weights: the morph target that the first float of a value goes to.</summary>
    public int FirstWeight { get; set; }
    /// <summary>How it gets from key to key.</summary>
    public ChannelInterpolation Interpolation { get; set; }
    /// <summary>In seconds, never decreasing. There is at least one.</summary>
    public float[] Times { get; set; } = [];
    /// <summary>The floats of all keys, one key after another.</summary>
    public float[] Values { get; set; } = [];
    /// <summary>
    /// For <see cref="ChannelProperty.Other"/>: a JSON pointer, such as "/materials/0/emissiveFactor".
    /// </summary>
    public string Pointer { get; set; } = "";

    internal static DocumentChannel From(pf_channel raw) => new()
    {
        Property = (ChannelProperty)raw.property,
        Target = unchecked((int)raw.target),
        FirstWeight = (int)raw.first_weight,
        Interpolation = (ChannelInterpolation)raw.interpolation,
        Times = ToArray(raw.times, raw.key_count),
        Values = ToArray(raw.values, raw.float_count),
        Pointer = Text(raw.pointer),
    };

    internal pf_channel ToNative(Arena arena)
    {
        var raw = new pf_channel
        {
            struct_size = (uint)sizeof(pf_channel),
            property = (uint)Property,
            target = unchecked((uint)Target),
            first_weight = Index(FirstWeight),
            interpolation = (uint)Interpolation,
            pointer = arena.Text(Pointer),
        };
        raw.times = arena.Copy(Times, out raw.key_count);
        raw.values = arena.Copy(Values, out raw.float_count);
        return raw;
    }
}
