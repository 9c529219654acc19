using System.Runtime.InteropServices;

internal unsafe class TypeTests : Fixture
{
    [Flags] private enum Senses : ushort { Sight = 1, Hearing = 2 }

    private struct Vector3 { public float x, y, z; }

    private struct Inner() { public bool On = true; public short Level = 7; }

    [StructLayout(LayoutKind.Sequential, Pack = 4)]
    private struct Packed { public byte Tag; public int Count; public byte Last; }

    [StructLayout(LayoutKind.Explicit, Size = 16)]
    private struct Spread { [FieldOffset(8)] public int Late; [FieldOffset(2)] public bool Early; }

    private struct Awkward()
    {
        public bool A = true, B = false;
        public char Letter = 'é';
        public byte Odd = 3;
        public Uuid Id = Guid.Parse("00112233-4455-6677-8899-aabbccddeeff");
        public Inner Nested = new();
        public long Wide = -5;
        public fixed float Weights[3];
        public Senses Senses = Senses.Sight | Senses.Hearing;
        public Vector3 Place = default;
        public Packed Tight = default;
        public Spread Loose = default;
        [Transient] public void* Body = null;
        public int Score { get; set; } = 9;
    }

    private struct Tag;

    private struct HoldsGuid { public Guid Id; }

    private struct HoldsValue { public Value Name; }

    private struct HoldsDate { public DateTime When; }

    [StoredName("Fighter"), FormerName("Stats")]
    private struct NewStats()
    {
        public float Armour = 3;
        [FormerName("Hp")] public long Health = 120;
    }

    [StoredName("Stats"), TypeVersion(4)]
    private struct TwiceRenamed { [FormerName("Health", Version = 4), FormerName("Hp", Version = 2)] public int Life; }

    public void ReflectionFindsTheOffsetsThatTheRuntimeUses()
    {
        Awkward it = new();
        long start = (long)&it;
        long[] addresses =
        [
            (long)&it.A, (long)&it.B, (long)&it.Letter, (long)&it.Odd, (long)&it.Id, (long)&it.Nested, (long)&it.Wide,
            (long)it.Weights, (long)&it.Senses, (long)&it.Place, (long)&it.Tight, (long)&it.Loose, (long)&it.Body,
        ];
        Types.Define<Awkward>();
        TypeDefinition type = Types.Find("Awkward")!;
        Same(addresses, type.Fields.Take(addresses.Length).Select(field => start + field.Offset));
        Equal("bool bool u16 u8 uuid Inner i64 f32[3] u16 vec3 Packed Spread u64 i32",
            string.Join(" ", type.Fields.Select(field => field.Kind)));
        Same(["Body"], type.Fields.Where(field => field.IsTransient).Select(field => field.Name));

        (it.Weights[2], it.Loose.Late, it.Loose.Early, it.Tight.Last) = (2.5f, 11, true, 4);
        SceneComponent component = First.Add(it);
        Equal(2.5f, component.GetField<float>("Weights[2]"));
        Equal((11, true, (byte)4), (component.GetField<int>("Loose.Late"), component.GetField<bool>("Loose.Early"),
            component.GetField<byte>("Tight.Last")));
        Equal("\"00112233-4455-6677-8899-aabbccddeeff\"", component.GetJson("Id"));
    }

    public void DefaultsComeFromTheConstructorAndAttributes()
    {
        Types.Define<Awkward>();
        Awkward it = Types.Defaults<Awkward>();
        Equal((true, false, 'é', -5L, (short)7, 9, (Senses)3),
            (it.A, it.B, it.Letter, it.Wide, it.Nested.Level, it.Score, it.Senses));
        Equal((short)7, Types.Defaults<Inner>().Level);
        Stats stats = Scene.Create("New").Add<Stats>().Get<Stats>();
        Equal((100, 1.5, "nobody", Team.Blue), (stats.Hp, stats.Speed, stats.Title.ToText(), stats.Team));
    }

#if NET
    [System.Runtime.CompilerServices.InlineArray(4)]
    private struct Slots { public Handle Slot; }

    private record struct Modern(System.Numerics.Quaternion Turn, Slots Slots);

    public void RecordsInlineArraysAndNumericsAreUnderstood()
    {
        Types.Define<Modern>();
        Same(["Turn quat", "Slots ref[4]"], Types.Find("Modern")!.Fields.Select(field => $"{field.Name} {field.Kind}"));
        Equal(System.Numerics.Quaternion.Identity, Types.Defaults<Modern>().Turn);
    }
#endif

    public void AnEmptyStructIsATag()
    {
        Types.Define<Tag>();
        First.Add(new Tag());
        using View<Tag> view = Scene.OpenView<Tag>();
        Equal(1, view.Count);
    }

    public void AFieldThatCannotBeStoredIsRefusedByName()
    {
        Contains("HoldsGuid.Id: A Guid", Throws<ArgumentException>(Types.Define<HoldsGuid>).Message);
        Contains(
            "HoldsValue.Name: A Value needs its kind", Throws<ArgumentException>(Types.Define<HoldsValue>).Message);
        Contains("DateTime", Throws<ArgumentException>(Types.Define<HoldsDate>).Message);
        Contains("i32", Throws<ArgumentException>(Types.Define<int>).Message);
        True(Types.Find("HoldsGuid") == null);
    }

    public void FormerNamesCarryValuesOver()
    {
        Fails(ErrorCode.Conflict, Types.Define<TwiceRenamed>);
        True(Types.Redefine<NewStats>().Any(entry => entry.Kind == EntryKind.TypeRenamed));
        Equal((80L, 3f), (First.Get<NewStats>().Health, First.Get<NewStats>().Armour));
        Same([new Rename("Stats", null, 2), new Rename("Hp", "Health", 2)], Types.Find("Fighter")!.Renames);
    }

    public void SeveralFormerNamesFormAChain()
    {
        Types.Redefine<TwiceRenamed>();
        Equal(80, First.Get<TwiceRenamed>().Life);
        Same([new Rename("Hp", "Health", 2), new Rename("Health", "Life", 4)], Types.Find("Stats")!.Renames);
    }

    public void TypesNeedNoStructAndSurviveTheirFile()
    {
        Types.Define(new TypeDefinition(
            "Door", new FieldDefinition("open", "bool"), new FieldDefinition("width", "f64") { DefaultJson = "2" }));
        Equal(2.0, First.Add("Door").GetField<double>("width"));
        Equal((32, 8), Types.Measure("Door[2]"));
        Types.Save(InFolder("project.types"));
        using TypeRegistry fromFile = new(), fromBytes = new();
        fromFile.Load(InFolder("project.types"));
        fromBytes.LoadBytes(Types.SaveBytes());
        Same(Types.SaveBytes(), fromFile.SaveBytes());
        fromBytes.Define<Stats>();
        Same([new EnumMember("Red", 1), new EnumMember("Blue", 2)],
            fromBytes.List().Single(type => type.Name == "Team").Members);
        Fails(ErrorCode.Limit, () => fromBytes.LoadBytes(Types.SaveBytes(), new Limits { FileBytes = 10 }));
    }

    public void ValuesAreMadeAndRead()
    {
        string text = string.Concat(Enumerable.Repeat("é😀", 100));
        using OwnedValue title = OwnedValue.FromText(text), numbers = OwnedValue.FromArray(Types, [4, 5]);
        using OwnedValue titles = OwnedValue.FromArray(Types, [title.Value], "string");
        using OwnedValue boxed = OwnedValue.FromStruct(Types, new Stats { Hp = 3 });
        using OwnedValue parsed = OwnedValue.FromJson(Types, "array<i32>", "[4, 5]");
        Equal(text, titles.Value.ToArray<Value>(Types, "string")[0].ToText());
        Same([4, 5], parsed.Value.ToArray<int>(Types));
        Equal(numbers.Value, parsed.Value);
        Equal("[4,5]", numbers.Value.ToJson(Types, "array<i32>").Replace(" ", ""));
        Equal(("Stats", 3), (boxed.Value.GetKind(), boxed.Value.ToStruct<Stats>(Types).Hp));
        Fails(ErrorCode.WrongType, () => numbers.Value.ToArray<float>(Types));
    }

    public void AReinstancerCarriesTheHostsOwnStructs()
    {
        using var change = new Reinstancer(Types);
        change.AddType("Stats");
        True(change.Collect() > 0 && change.IsChanging("Stats"));
        Stats plain = Types.Defaults<Stats>();
        Throws<ArgumentException>(() => change.AddValues([plain, plain], alwaysModified: [true]));
        int mine = change.AddValues([plain, plain with { Hp = 5 }, plain], alwaysModified: [false, false, true]);
        int derived = change.AddValues([plain with { Hp = 6 }], plain with { Hp = 6 });
        change.Define<NewStats>();
        var (before, after) = change.CopyDefinitions();
        using (before) using (after) True(before.Find("Fighter") == null && after.Find("Fighter") != null);
        True(change.Run(dryRun: true).Count > 0);
        Equal(ReinstancerStage.Defining, change.Stage);
        change.Run();
        Same([120L, 5L, 100L], change.GetValues<NewStats>(mine).Select(stats => stats.Health));
        Equal(6L, change.GetValues<NewStats>(derived)[0].Health);
    }

    [StoredName("Stats"), Conversion("Hp", "Count", Scale = 0.1), Conversion("Count", "Count", Callback = "twice")]
    private struct Hearts()
    {
        public int Count = 0;
    }

    public void ConversionsScaleAndAskTheHost()
    {
        Types.SetConverter("twice", json => ((int)(2 * double.Parse(json, System.Globalization.CultureInfo.InvariantCulture))).ToString());
        Types.Redefine<Hearts>();
        Types.SetConverter("twice", null);
        Equal(16, First.Get<Hearts>().Count);
        Same([0.1, 1.0], Types.Find("Stats")!.Conversions.Select(conversion => conversion.Scale));
    }
}
