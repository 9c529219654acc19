using System.Reflection;
using System.Runtime.CompilerServices;

namespace Prefabric;

/// <summary>A stored member, and where it lies in its registered struct.</summary>
internal sealed class RecordField(Member member, Codec codec)
{
    public Member Member { get; } = member;
    public Codec Codec { get; } = codec;
    public string Name { get; } = member.Name;
    public bool IsTransient { get; } = member.IsTransient;
    public int Offset { get; set; }
}

/// <summary>A class, or a struct whose bytes cannot be stored as they are, laid out as C would.</summary>
internal sealed class RecordCodec(Type type) : Codec(Kinds.NameOf(type))
{
    // One for each type, so that a definition can be repeated even if an initialiser gives a new value each time.
    private static readonly ConditionalWeakTable<Type, object> Prototypes = new();

    private readonly ConstructorInfo? constructor = ConstructorOf(type);
    private int size, align;

    public List<RecordField> Fields { get; } = [];

    public override int Size => size;

    public override int Align => align;

    private object Prototype => Prototypes.GetValue(type, _ => Create());

    /// <summary>Places the fields, once every type has its own: a type may hold itself through a list.</summary>
    public void LayOut()
    {
        if (size > 0) return;
        align = 1;
        int end = 0;
        foreach (RecordField field in Fields)
        {
            if (field.Codec is RecordCodec inner)
            {
                if (inner is { size: 0, align: > 0 })
                    throw field.Member.Refusal($"{inner.Kind} would hold itself; declare it as {inner.Kind}?.");
                inner.LayOut();
            }
            field.Offset = Layout.RoundUp(end, field.Codec.Align);
            (end, align) = (field.Offset + field.Codec.Size, Math.Max(align, field.Codec.Align));
        }
        size = Math.Max(1, Layout.RoundUp(end, align));
    }

    public TypeDefinition Describe(bool withDefaults)
    {
        TypeDefinition definition = Reflector.Begin(type);
        (definition.Size, definition.Align) = (size, align);
        using var transfer = new Transfer(DefaultsJson.BuiltIns, type);
        foreach (RecordField field in Fields)
        {
            FieldDefinition added = Reflector.AddField(definition, field.Member, field.Codec.Kind);
            (added.Offset, added.Size) = (field.Offset, field.Codec.Size);
            if (withDefaults && constructor != null && !field.IsTransient)
                added.DefaultJson ??= JsonOf(transfer, field, Prototype);
        }
        return definition;
    }

    public override void Write(Transfer transfer, object? value, byte[] bytes, int start)
    {
        object whole = Exact(transfer, transfer.NotNull(value));
        foreach (RecordField field in Fields)
        {
            using (transfer.Enter(field.Name))
                field.Codec.Write(transfer, field.Member.Get(whole), bytes, start + field.Offset);
        }
    }

    public override object? Read(Transfer transfer, byte[] bytes, int start)
    {
        object whole = Create();
        List<(Member Member, object? Value)>? adjusted = null;
        foreach (RecordField field in Fields)
        {
            using (transfer.Enter(field.Name))
            {
                object? value = field.Codec.Read(transfer, bytes, start + field.Offset);
                field.Member.Set(whole, value);
                if (field.Member.IsAdjusted(whole, value)) (adjusted ??= []).Add((field.Member, value));
            }
        }
        // A setter may clamp its value to a member that had not been set yet, or to one that was clamped in turn.
        while (adjusted is { Count: > 0 })
        {
            foreach (var (member, value) in adjusted) member.Set(whole, value);
            if (adjusted.RemoveAll(it => !it.Member.IsAdjusted(whole, it.Value)) == 0) break;
        }
        return whole;
    }

    public override string? ToJson(Transfer transfer, object? value)
    {
        if (value == null) return "{}";
        var parts = new List<string>();
        foreach (RecordField field in Fields.Where(it => !it.IsTransient))
        {
            string? json = JsonOf(transfer, field, Exact(transfer, value));
            // A member that the holder leaves as its constructor set it must still follow its [DefaultJson].
            bool follows = field.Member.Attribute<DefaultJsonAttribute>() != null &&
                json == JsonOf(transfer, field, Prototype);
            if (json != null && !follows) parts.Add($"{DefaultsJson.Quoted(field.Name)}: {json}");
        }
        return $"{{{string.Join(", ", parts)}}}";
    }

    private static string? JsonOf(Transfer transfer, RecordField field, object whole)
    {
        using (transfer.Enter(field.Name)) return field.Codec.ToJson(transfer, field.Member.Get(whole));
    }

    private object Exact(Transfer transfer, object value) => value.GetType() == type
        ? value
        : throw transfer.Refusal($"is a {value.GetType()}, but only the members of {type} would be stored");

    private object Create()
    {
        if (constructor == null) return Reflected.Zeroed(type);
        object?[] arguments =
            Array.ConvertAll(constructor.GetParameters(), parameter => parameter.IsOptional ? Type.Missing : null);
        try { return constructor.Invoke(arguments); }
        catch (TargetInvocationException failure)
        {
            Exception cause = failure.InnerException ?? failure;
            throw new ArgumentException($"The constructor of {type} threw: {cause.Message}", cause);
        }
    }

    /// <summary>Initialisers run only in a constructor, so a positional record has its own called.</summary>
    private static ConstructorInfo? ConstructorOf(Type type)
    {
        ConstructorInfo[] all = Reflected.ConstructorsOf(type);
        ConstructorInfo? parameterless = Array.Find(all, it => it.GetParameters().Length == 0);
        if (parameterless != null || type.IsValueType) return parameterless;
        return Array.FindAll(all, it => it.IsPublic) is { Length: 1 } only
            ? only[0]
            : throw new ArgumentException($"{type} needs a parameterless constructor, or just one public one.");
    }
}
